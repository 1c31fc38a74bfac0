"""A Sphinx extension that fills in the parts of the manual that come from the code.

A line `<!-- insert: NAME -->` in a Markdown page is replaced by what `PARTS[NAME]` returns.
"""

import inspect
import re
from functools import cached_property
from pathlib import Path

from typer.main import get_command

import texturist as tx
from texturist.cli.main import VERBS, build
from texturist.core.member_help import FamilyFunction
from texturist.descriptors.appearance.glossary import MEANINGS

ROOT = Path(__file__).parents[2]


def table(header, rows):
    def line(cells):
        return "| " + " | ".join(str(cell).replace("|", r"\|") for cell in cells) + " |"

    return "\n".join([line(header), "|---" * len(header) + "|", *map(line, rows)])


def as_markdown(text):
    """Plain help text, with what Markdown would take for markup escaped."""
    return re.sub(r"([*<])", r"\\\1", text or "")


def readme():
    """The README, with its links as seen from docs/."""
    text = re.sub(r"\]\((?!#)", "](../", (ROOT / "README.md").read_text("utf-8"))
    return text.replace("](../docs/", "](").replace("](examples)", "](gallery/index.rst)")


def families():
    """The formula and the options of every member of every family."""
    parts = []
    for function in (getattr(tx, name) for name in tx.__all__):
        if not isinstance(function, FamilyFunction):
            continue
        family, name = function.family, function.__name__
        kinds = re.sub("y$", "ie", family.kind.capitalize()) + "s"
        parts += [f"(options-of-{name})=\n## {kinds} of `tx.{name}`"]
        for member in family:
            parts += [f"### {member}", f"```text\n{inspect.getdoc(family.function(member))}\n```"]
            if rows := [
                (f"`{each.name}`", each.type_name, as_markdown(each.summary))
                for each in family.parameters(member).values()
            ]:
                parts.append(table(["option", "type", "meaning"], rows))
    return "\n\n".join(parts)


def appearance_measures():
    return table(["name begins", "meaning"], [(f"`{k}`", text) for k, text in MEANINGS.items()])


def verbs():
    parts = []
    for verb in VERBS:
        top = get_command(build(verb)).commands[verb]
        for name, command in getattr(top, "commands", {"": top}).items():
            rows = [argument_row(each) for each in command.params if not each.hidden]
            parts += [f"## {verb} {name}".rstrip(), as_markdown(inspect.cleandoc(command.help))]
            parts.append(table(["argument", "meaning", "default"], rows))
    return "\n\n".join(parts)


def argument_row(argument):
    flags = [flag for flag in argument.opts + argument.secondary_opts if flag.startswith("-")]
    shown = " ".join([*flags, argument.metavar or ""]).strip()
    default = "" if argument.default is None or argument.default is False else argument.default
    return f"`{shown}`", as_markdown(argument.help), "required" if argument.required else default


PARTS = {part.__name__: part for part in (readme, families, appearance_measures, verbs)}


def insert_parts(_app, _page, source):
    source[0] = re.sub(r"<!-- insert: (\w+) -->", lambda found: PARTS[found[1]](), source[0])


def offer_other_files(_app, _page, source):
    """A link to a Markdown file outside docs/ becomes a download, as it is not one of the pages."""
    source[0] = re.sub(r"\[([^]]+)\]\((\.\./[^)]+\.md)\)", r"{download}`\1 <\2>`", source[0])


def link_to_members(_app, _what, _name, thing, _options, lines):
    """`help()` lists a family's members after the docstring. The site has a page for them."""
    if isinstance(thing, FamilyFunction):
        summary, _, rest = inspect.getdoc(thing.__wrapped__).partition("\n\n")
        label = f"options-of-{thing.__name__}"
        link = f":ref:`Each {thing.family.kind}'s formula and options <{label}>`"
        lines[:] = f"{summary}\n\n{link} are on a page of their own.\n\n{rest}".splitlines()


def skip_fields(_app, _what, _name, thing, skip, _options):
    """A class's docstring already lists its fields, and scikit-learn documents its own methods."""
    is_ours = inspect.isroutine(thing) and str(getattr(thing, "__module__", "")).startswith(
        "texturist"
    )
    return skip or not (is_ours or isinstance(thing, property | cached_property))


def setup(app):
    app.connect("source-read", insert_parts)
    app.connect("source-read", offer_other_files)
    app.connect("autodoc-process-docstring", link_to_members, priority=100)  # before numpydoc
    app.connect("autodoc-skip-member", skip_fields)
    return {"parallel_read_safe": True}
