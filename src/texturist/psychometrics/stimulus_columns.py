"""Finding the column that names a trial's stimulus, or the two that name its pair."""

import re
from collections import defaultdict
from itertools import combinations

from texturist.core.arrays import Array
from texturist.psychometrics.column_patterns import count_of
from texturist.psychometrics.names import folded, headers_for, is_media
from texturist.psychometrics.table import Table, listed, option

_SIDE = re.compile(r"left|right|first|second|\d$|(?<![a-z])[ablr]$|(?<=stim)[ablr]$")
_UNSUPPORTED = "Choices among several stimuli, as in triplets or MLDS, are not analysed."


def take_stimulus(table: Table) -> str | None:
    """Find the stimulus column: by its header, by its file names, or as the only text column."""
    if "stimulus" in table.roles:
        return table.one("stimulus")
    free = table.free
    # Further right than the first column, a "texture" that holds numbers is the judgment.
    headed = [
        header
        for header in headers_for("stimulus", free)
        if folded(header) != "texture" or header == table.frame.columns[0] or table.is_text(header)
    ]
    files = [header for header in free if table.count_media(header) > 1]
    files = _distinct(table, sorted(files, key=lambda header: header not in headed))
    candidates = (files or headed[:1]) if table.layout.program else (headed[:1] or files)
    candidates = candidates or _unheaded(table)
    if len(candidates) > 1:
        raise no_stimulus(table, candidates)
    table.roles |= {"stimulus": candidates} if candidates else {}
    return table.one("stimulus")


def no_stimulus(table: Table, candidates: list[str]) -> Exception:
    """Make the error for a table whose stimulus column is missing or ambiguous."""
    if not candidates:
        return table.unclear(
            "no column says which stimulus was judged. Add one, headed 'stimulus'."
        )
    return table.unclear(
        f"it is unclear which column names the stimulus: {listed(candidates)}. Say which, as in "
        f"{option('stimulus', candidates[0])}, or leave them out with --column ignore=HEADER. "
        f"Pairs go to --similarity. {_UNSUPPORTED}"
    )


def _unheaded(table: Table) -> list[str]:
    """List the possible stimulus columns, when no header or file name identifies one."""
    known = [table.frame[h].to_numpy() for r in ("participant", "scale") if (h := table.one(r))]
    known += [table.frame[h].to_numpy() for h in table.roles.get("condition", ())]

    def tells_rows_apart(header: str) -> bool:
        return count_of(table.frame[header].to_numpy(), *known) == len(table.frame)

    if known and count_of(*known) == len(table.frame):
        return []  # each row is a participant's, so the stimuli are across the columns
    free = table.free
    if sum(map(is_media, free)) > 1:
        return []  # the headers are the stimuli
    words = [h for h in free if table.is_text(h) and not headers_for("label", [h])]
    numbered = headers_for("identifier", free) + [h for h in free[:1] if h in table.unnamed]
    naming = [*(h for h in words if h in numbered), *words, *numbered]
    if unique := list(filter(tells_rows_apart, naming)):
        return unique[:1]
    return _distinct(table, [h for h in words if h not in numbered and _varies(table, h)] or words)


def _varies(table: Table, header: str) -> bool:
    return bool(table.frame[header].nunique() > 1)


def _distinct(table: Table, headers: list[str]) -> list[str]:
    """Drop the columns that only spell an earlier column's names in another way."""
    kept: dict[str, Array] = {}
    for header in headers:
        own = table.frame[header].to_numpy()
        if not any(
            count_of(own) == count_of(own, other) == count_of(other)
            and not _share_names(own, other)
            for other in kept.values()
        ):
            kept[header] = own
    return list(kept)


def _share_names(first: Array, second: Array) -> bool:
    """Whether two columns draw on the same names, without being copies of each other."""
    return bool(set(first) & set(second) - {""}) and bool((first != second).any())


def take_pair(table: Table) -> tuple[str, str]:
    """Find a pair's two columns: by file names, by headers like stim1, or by shared values."""
    first, second = table.one("first"), table.one("second")
    if first and second:
        return first, second
    files = list(filter(table.count_media, table.free))
    free = [h for h in table.free if h in files or _varies(table, h) or _SIDE.search(folded(h))]
    cells = {header: table.frame[header].to_numpy() for header in filter(table.is_text, free)}
    sharing = [pair for pair in combinations(cells, 2) if _share_names(*(cells[h] for h in pair))]
    evidence = (
        _distinct(table, [h for h in files if len(files) == 2 or _varies(table, h)]),
        _sides(free) if len(sharing) != 1 else [],
        list(dict.fromkeys(header for pair in sharing for header in pair)),
    )
    # A third column of the same stimuli makes it a choice among three.
    found = next(filter(None, evidence), free)
    found += [h for pair in sharing if set(pair) & set(found) for h in pair if h not in found]
    found = _distinct(table, found) if len(found) > 2 else found
    if first or second or len(found) != 2:
        example = [*found, "HEADER", "HEADER"]
        raise table.unclear(
            f"it is unclear which two columns name the pair: {listed(found) or 'there are none'}. "
            f"Say which, as in {option('first', example[0])} {option('second', example[1])}. "
            f"{_UNSUPPORTED}"
        )
    table.roles |= {"first": found[:1], "second": found[1:]}
    return found[0], found[1]


def _sides(headers: list[str]) -> list[str]:
    """The headers that differ only in a side or a number, if there is just one such family."""
    families: dict[str, list[str]] = defaultdict(list)
    for header in headers:
        stem, count = _SIDE.subn("", folded(header))
        families[stem] += [header] * bool(count or re.fullmatch("[a-d]", stem))
    families[""] += [h for stem in "cd" for h in families.pop(stem, [])]
    found = {stem: own for stem, own in families.items() if len(own) > 1}
    named = [own for stem, own in found.items() if not stem or headers_for("stimulus", [stem])]
    return [header for own in (named or found.values()) for header in own]
