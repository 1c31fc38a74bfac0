"""Recognising the names that people give to their columns and their stimuli."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Sequence

from texturist.core.errors import TexturistError

# The headers that name each role, in order of preference, in the form that `plain` gives them.
_HEADERS = {
    "participant": "participant subject subj sub observer rater worker respondent judge user "
    "prolificp pid",
    "stimulus": "stimulus stim file filename image img output item sample material video texture "
    "picture",
    "identifier": "name id no number index",
    "scale": "scale attribute feature dimension question variable property task",
    "rating": "rating response resp answer judgment judgement",
    "value": "score value",
    "condition": "condition cond",
    "stage": "task block session",
    "group": "group pile cluster",
    "merged": "merged",
    "label": "model label category class family",
    "practice": "practice ispractice",
    "milliseconds": "milliseconds ms",
}
_BOOKKEEPING = re.compile(
    r"trial|block|repeat|repetition|order|session|task|seed|age|sex|gender|date|timestamp"
    r"|rt(ms|s)?|(response|reaction)?time(ms|s)?"
)
MEDIA_ENDING = r"\.(?:png|jpe?g|tiff?|bmp|gif|webp|tga|p[gpn]m|mp4|m4v|mov|webm|avi|mkv)"
_ENDING = re.compile(MEDIA_ENDING + "$")


def folded(name: str) -> str:
    """Normalise case, Unicode form and slashes. A Mac stores é as two characters."""
    return unicodedata.normalize("NFKC", name).casefold().replace("\\", "/")


def plain(header: str) -> str:
    """Drop case, spaces, punctuation and a last word like "id": "Subject ID" becomes "subject"."""
    letters = re.sub(r"[\W_]", "", folded(header))
    return re.sub(r"(?<=.{3})(id|name|code|nr|no|num|number|index)$", "", letters)


def headers_for(role: str, headers: Iterable[str]) -> list[str]:
    """Return the headers that name this role, the best match first."""
    names = _HEADERS[role].split()
    if role == "condition":  # also as the last word, as in "viewing_condition"
        return [h for h in headers if re.search(r"(?<!se)cond(ition)?$", plain(h))]
    return sorted((h for h in headers if plain(h) in names), key=lambda h: names.index(plain(h)))


def is_bookkeeping(header: str) -> bool:
    """Tell whether a header names a trial counter, a time or a participant's demographics."""
    return bool(_BOOKKEEPING.fullmatch(plain(header)))


def is_media(name: str) -> bool:
    """Whether a name is that of an image or a video file."""
    return bool(_ENDING.search(name.lower()))


def name_key(name: str) -> str:
    """A stimulus's name without its case, its image ending or a number's leading zeros."""
    key = _ENDING.sub("", folded(name))
    return re.sub(r"^0*(\d+)(\.0+)?$", r"\1", key)


def unify_spelling(names: Iterable[str]) -> list[str]:
    """Names that differ only in case or a last full stop get the spelling that comes first."""
    first: dict[str, str] = {}
    return [first.setdefault(folded(name).rstrip("."), name) for name in names]


def match_names(names: Sequence[str], others: Sequence[str]) -> list[int]:
    """Return, for each name, the index of the same stimulus in `others`, or -1.

    Exact names are tried first, then keys, then the last part of a path, and for a bare number,
    the number in the other's name.

    Examples
    --------
    >>> match_names(["Oak", "7", "elm"], ["woods/oak.JPG", "007_ash.png"])
    [0, 1, -1]
    """

    def forms(name: str) -> list[str]:
        return [f"={name}", name_key(name), "/" + name_key(name).rpartition("/")[2]]

    places = defaultdict(list)
    for place, other in enumerate(others):
        number = re.search(r"\d{1,9}", forms(other)[-1])
        for form in [*forms(other), *([f"#{int(number[0])}"] if number else [])]:
            places[form].append(place)
    found = []
    for name in names:
        tried = [*forms(name), f"#{name_key(name)}"]
        matches = next((places[form] for form in tried if form in places), [-1])
        if len(matches) > 1:
            first, second = (others[place] for place in matches[:2])
            raise TexturistError(f"{name!r} could be {first!r} or {second!r}. Name it in full.")
        found.append(matches[0])
    return found
