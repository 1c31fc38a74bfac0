"""The command lines that the page shows, quoted for this computer's shell."""

import re
import shlex
import sys


def command(*words: object, **options: object) -> str:
    """A line that runs texturist. A true option is a bare flag, and an unset one is left out."""
    parts = [f"./{word}" if str(word).startswith("-") else str(word) for word in words]
    for name, given in options.items():
        flag = "-o" if name == "o" else "--" + name.replace("_", "-")
        for value in given if isinstance(given, list) else [given]:
            if value is True:
                parts.append(flag)
            elif value is not None and value is not False and value != "":
                parts += [flag, str(value)]
    quoted = _quoted_for_windows if sys.platform == "win32" else shlex.quote
    return " ".join(map(quoted, ["texturist", *parts]))


def _quoted_for_windows(word: str) -> str:
    """Put a word in double quotes, which PowerShell and the Command Prompt both read.

    PowerShell still acts on $, on the backtick and on curly quotes there, so those are escaped.
    """
    if re.fullmatch(r"[\w.:/\\=+-]+", word):
        return word
    return '"' + re.sub("([$`\u201c-\u201e])", r"`\1", word).replace('"', '""') + '"'
