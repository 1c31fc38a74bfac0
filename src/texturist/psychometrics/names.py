"""What people call their columns and their stimuli."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Sequence

from texturist.core.cells import Cells
from texturist.core.errors import TexturistError

# In order of preference. Headers are compared in lower case, without spaces or a last "id".
_ROLES = {
    "participant": "participant subject subj observer rater worker respondent judge user",
    "stimulus": "stimulus stim file filename image img output item sample material video name "
    "texture picture id no number index",
    "scale": "scale attribute feature dimension question variable property task",
    "rating": "rating response score value answer judgment judgement",
    "group": "group pile cluster",
    "merged": "merged",
    "label": "model label category class family",
    "practice": "practice",
    "milliseconds": "milliseconds ms",
}
_BOOKKEEPING = re.compile(
    r"trial|block|repeat|order|session|task|seed|age|date|timestamp|received|shown.*|original"
    r"|rt(ms|s)?|(response|reaction)?time(ms|s)?"
)
_ENDING = re.compile(r"\.(png|jpe?g|tiff?|bmp|gif|webp|tga|p[gpn]m|mp4|m4v|mov|webm|avi|mkv)$")


def folded(name: str) -> str:
    """Without case, and with one form for each letter: a Mac stores é as two characters."""
    return unicodedata.normalize("NFKC", name).casefold()


def plain(header: str) -> str:
    return re.sub(r"(?<=.{3})(id|name|code)$", "", re.sub(r"[\W_]", "", folded(header)))


def column_for(role: str, cells: Cells, taken: Iterable[int | None] = ()) -> int | None:
    """The column whose header names this role, if there is one."""
    headers = {plain(h): c for c, h in reversed(list(enumerate(cells.text[0]))) if c not in taken}
    return next((headers[name] for name in _ROLES[role].split() if name in headers), None)


def is_bookkeeping(header: str) -> bool:
    return bool(_BOOKKEEPING.fullmatch(plain(header)))


def key_of(name: str) -> str:
    """A stimulus's name without its case, its image ending or a number's leading zeros."""
    key = _ENDING.sub("", folded(name).replace("\\", "/"))
    return re.sub(r"^0*(\d+)(\.0+)?$", r"\1", key)


def one_spelling(names: Iterable[str]) -> list[str]:
    """Names that differ only in case get the spelling that comes first."""
    first: dict[str, str] = {}
    return [first.setdefault(folded(name), name) for name in names]


def counterparts(names: Sequence[str], others: Sequence[str]) -> list[int]:
    """For each name, the place of the same stimulus among `others`, or -1.

    Exact names are tried first, then keys, then the last part of a path, and for a bare number,
    the number in the other's name.

    Examples
    --------
    >>> counterparts(["Oak", "7", "elm"], ["woods/oak.JPG", "007_ash.png"])
    [0, 1, -1]
    """

    def forms(name: str) -> list[str]:
        return [f"={name}", key_of(name), "/" + key_of(name).rpartition("/")[2]]

    places = defaultdict(list)
    for place, other in enumerate(others):
        number = re.search(r"\d{1,9}", forms(other)[-1])
        for form in [*forms(other), *([f"#{int(number[0])}"] if number else [])]:
            places[form].append(place)
    found = []
    for name in names:
        tried = [*forms(name), f"#{key_of(name)}"]
        matches = next((places[form] for form in tried if form in places), [-1])
        if len(matches) > 1:
            first, second = (others[place] for place in matches[:2])
            raise TexturistError(f"{name!r} could be {first!r} or {second!r}. Name it in full.")
        found.append(matches[0])
    return found
