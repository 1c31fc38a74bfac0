"""Reading similarities from a table: a matrix, a list of pairs, or people's groups."""

import re
from pathlib import Path

import numpy as np
import pandas as pd

from texturist.core.arrays import Array
from texturist.core.cells import Cells
from texturist.core.errors import TexturistError
from texturist.psychometrics.column_options import ColumnOptions
from texturist.psychometrics.column_patterns import (
    check_conditions,
    codes_of,
    take_numbered_participant,
)
from texturist.psychometrics.names import folded, headers_for, match_names
from texturist.psychometrics.rating_files import keep_answered_rows, keep_with_stimulus
from texturist.psychometrics.similarity import check_count
from texturist.psychometrics.stimulus_columns import no_stimulus, take_pair, take_stimulus
from texturist.psychometrics.table import (
    Sources,
    Table,
    file_names,
    listed,
    option,
    read_grids,
    with_header,
)
from texturist.psychometrics.trial_formats import program_of

_DISTANCE = re.compile(r"diss?im|distance|differen|unlike|(?<![a-z])(dist|diff|rdm)s?(?![a-z])")
_SIMILARITY = re.compile(r"similar|alike|likeness|resembl|(?<![a-z])sim(?![a-z])")
_FORMS = (
    "Give a square matrix, pairs headed first, second and similarity, or groups headed "
    "participant, stimulus and group."
)
_VALUE = "similarity or distance"  # the role of the numbers until their direction is known


def read_similarity(
    sources: Sources, distances: bool = False, options: ColumnOptions | None = None
) -> pd.DataFrame:
    """Read judgments of similarity into one row for each, as `pool_similarity` takes them.

    Parameters
    ----------
    sources : path or list of paths
        A table, or a folder or a list with a table for each participant. A table may be a matrix
        or one triangle of it, a list of pairs, or people's groups. Pairs may also be in a data
        file of PsychoPy or jsPsych.
    distances : bool, default False
        Whether the numbers grow as stimuli differ. A header such as "dissimilarity" says so too.
    options : ColumnOptions, optional
        The roles that the user gave to columns, and the rows that they chose.

    Returns
    -------
    DataFrame
        For groups, the columns `participant`, `stimulus`, `group` and perhaps `merged`. Otherwise
        `participant`, `first`, `second` and `similarity`, from 0 to 1. `attrs["notes"]` says how
        the table was read. If the stimuli have no names, `attrs["named"]` is False.

    Examples
    --------
    >>> from pathlib import Path
    >>> lines = ["first,second,dissim", "a,b,1", "a,c,4", "b,c,3"]
    >>> _ = Path("d.csv").write_text("\\n".join(lines))
    >>> read_similarity("d.csv")["similarity"].tolist()
    [0.75, 0.0, 0.25]
    """
    grids = read_grids(sources)
    if not _is_list(grids[0], options):
        return _matrices(grids, distances)
    table = Table(list(map(_ensure_header, grids)), "similarity", options)
    table.take_participant()
    frame = _groups(table) if _holds_groups(table) else _pairs(table, distances)
    frame.attrs |= {"named": True, "notes": table.report()}
    return frame


def _is_list(cells: Cells, options: ColumnOptions | None) -> bool:
    (rows, columns), headers = cells.text.shape, cells.text[0]
    roles = ("participant", "group", "rating")
    return bool(
        rows > columns + 1
        or (columns > 2 and cells.is_word[1:, :2].all())
        or program_of(headers)
        or (options and options.mentions(headers) and cells.is_word[1:, 1:].any())
        or (
            (
                any(headers_for(role, headers) for role in roles)
                or any(map(_role_from_name, headers[1:]))
            )
            and not set(headers[1:]) <= set(cells.text[1:, 0])
        )
    )


def _ensure_header(cells: Cells) -> Cells:
    if cells.is_word[0].all() or np.isnan(cells.values[0, -1]):
        return cells
    if cells.text.shape[1] != 3:
        rows, columns = cells.text.shape
        raise cells.error(
            f"its {rows} rows and {columns} columns are no square matrix, and it has no header. "
            f"{_FORMS}"
        )
    return with_header(cells, ["first", "second", "column 3"])


def _role_from_name(name: str) -> str:
    """Return "similarity" or "distance" if a header or file name says which, or else ""."""
    words = folded(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name))
    if re.search(r"(?<![a-z])(not|non|un|in|1 ?-)[ _-]?(diss|sim|alike|diff)", words):
        return ""
    if _DISTANCE.search(words):
        return "distance"
    return "similarity" if _SIMILARITY.search(words) else ""


def _judgment_columns(table: Table, headers: list[str]) -> list[str]:
    """The columns of numbers whose headers could name a pair's judgment."""
    named = [h for h in headers if _role_from_name(h) or headers_for("rating", [h])]
    varying = [h for h in named if table.frame[h].nunique() > 1] or named
    return list(filter(table.is_numeric, varying))


def _holds_groups(table: Table) -> bool:
    """Tell whether it is a sorting task. In a table of pairs, "group" is a participant's group."""
    if table.roles.keys() & {"first", "second", "similarity", "distance"}:
        return False
    rated = _judgment_columns(table, table.free) or headers_for("value", table.free)
    return "group" in table.roles or bool(headers_for("group", table.free) and not rated)


def _groups(table: Table) -> pd.DataFrame:
    if "group" not in table.roles and len(piles := headers_for("group", table.free)) > 1:
        raise table.unclear(
            f"it is unclear which column holds the groups: {listed(piles)}. Say which, as in "
            f"{option('group', piles[-1])}."
        )
    group, merged = table.take("group"), table.take("merged")
    if (stimulus_column := take_stimulus(table)) is None or group is None:
        raise no_stimulus(table, table.free)
    table.keep(table.has_any([group]) & table.has_any([stimulus_column]))
    take_numbered_participant(table, table.names(stimulus_column))
    columns = {"participant": table.people(), "stimulus": table.names(stimulus_column)}
    table.take("condition")
    check_conditions(table, columns["stimulus"], guess=False)
    frame = pd.DataFrame(columns | {"group": table.names(group)})
    if merged:
        frame["merged"] = np.where(table.has_any([merged]), table.frame[merged].map(folded), "")
    frame = frame.drop_duplicates()
    for row in frame.index[frame.duplicated(["participant", "stimulus"])][:1]:
        raise table.error(
            f"{frame['stimulus'][row]!r} is in two groups. Name the column of people with "
            f"{option('participant', 'HEADER')}, or choose one sorting with --where HEADER=VALUE.",
            row,
        )
    return frame


def _pairs(table: Table, distances: bool) -> pd.DataFrame:
    given: list[str] = [role for role in ("similarity", "distance") if role in table.roles]
    if given:
        table.roles[_VALUE] = [header for role in given for header in table.roles.pop(role)]
    keep_answered_rows(table, _VALUE)
    if _VALUE not in table.roles:
        numeric = list(filter(table.is_numeric, table.free))
        named = _judgment_columns(table, numeric)
        named = named or headers_for("value", numeric) or numeric[-1:] * (len(table.free) == 3)
        table.roles |= {_VALUE: named} if named else {}
    first, second = take_pair(table)
    if table.layout.answers:
        keep_with_stimulus(table, _VALUE, first, second)
    candidates = table.roles.pop(_VALUE, None) or list(filter(table.is_numeric, table.free))
    if len(candidates) != 1:
        raise table.unclear(
            f"it is unclear which column holds the judgments: {listed(candidates) or 'none does'}. "
            f"Say which, with {option('similarity', 'HEADER')} or {option('distance', 'HEADER')}."
        )
    value = candidates[0]
    table.keep(~np.isnan(table.numbers(value)))
    firsts, others = table.names(first, second).reshape(2, -1)
    pairs = codes_of(np.minimum(firsts, others), np.maximum(firsts, others))
    take_numbered_participant(table, pairs)
    frame = pd.DataFrame({"participant": table.people(), "first": firsts, "second": others})
    frame["similarity"] = table.numbers(value)

    role = _similarity_or_distance(table, value, given, distances)
    table.roles[role] = [value]
    check_conditions(table, pairs)
    if problem := _problem_with(frame, role == "distance"):
        raise table.error(problem)
    return _rescaled(frame, role == "distance")


def _similarity_or_distance(table: Table, value: str, given: list[str], distances: bool) -> str:
    """Return the role that the user gave the column, or else the one that its header implies."""
    if distances and given == ["similarity"]:
        raise table.error(f"{value!r} cannot be both a similarity and a distance. Say one.")
    role = "distance" if distances else given[0] if given else _role_from_name(value)
    if not role and value in table.unnamed:  # with no header, go by the file's name
        role = _role_from_name(Path(table.frame.index[0][0]).stem) or "similarity"
    if not role:
        raise table.unclear(
            f"it is unclear whether a larger {value!r} means more alike or less. Say which, with "
            f"{option('similarity', value)} or {option('distance', value)}."
        )
    return role


def _problem_with(frame: pd.DataFrame, distances: bool) -> str:
    values, own = frame["similarity"], frame["first"] == frame["second"]
    if values[~own].nunique() < 2:
        return "its pairs do not differ in similarity, so there is nothing to analyse."
    gap = values[own].mean() - values[~own].mean()
    if distances and gap > 0:
        return "these are no distances: a stimulus's own is the larger. Call them similarities."
    if not distances and gap < 0:
        return (
            "a stimulus is less like itself than like the others. If these are distances, say so "
            "with --distances; if they are similarities, leave the diagonal empty."
        )
    return ""


def _rescaled(frame: pd.DataFrame, distances: bool) -> pd.DataFrame:
    values = frame["similarity"]
    low, high = min(0, values.min()), values.max() if distances else max(1, values.max())
    share = (values - low) / (high - low)
    frame["similarity"] = 1 - share if distances else share
    return frame


def _matrices(grids: list[Cells], distances: bool) -> pd.DataFrame:
    """Read one matrix, or one matrix for each participant."""
    cells, frames = grids[0], list(map(_matrix, grids))
    frame, name = frames[0], Path(cells.path).name
    if len(frames) > 1:
        stimuli = [list(own["first"].cat.categories) for own in frames]
        named, name = frame.attrs["named"], f"{name} and {len(frames) - 1} more"
        for other, names in zip(grids, stimuli, strict=True):
            if set(names) != set(stimuli[0]):
                raise other.error(f"its stimuli are not those of {cells.path}. Name them alike.")
        people = file_names([own.path for own in grids])
        frame = pd.concat(
            [own.assign(participant=who) for own, who in zip(frames, people, strict=True)],
            ignore_index=True,
        )
        for side in ("first", "second"):
            frame[side] = pd.Categorical(frame[side].astype(object), stimuli[0])
        frame.attrs["named"] = named
    has_diagonal = (frame["first"] == frame["second"]).any()
    hints = {_role_from_name(Path(cells.path).stem), _role_from_name(cells.text[0, 0])}
    if not distances and not has_diagonal and "distance" in hints:
        raise TexturistError(
            f"{cells.path} is named as if it held distances. If it does, say so with --distances; "
            "if it holds similarities, rename it."
        )
    if problem := _problem_with(frame, distances):
        raise cells.error(problem)
    meaning = (
        "distances: larger is less alike" if distances else "similarities: larger is more alike"
    )
    frame.attrs["notes"] = [f"Read {name} as a matrix of {meaning}."]
    return _rescaled(frame, distances)


def _matrix(cells: Cells) -> pd.DataFrame:
    top, left = _margins(cells)
    values = cells[slice(top, None), slice(left, None)].numbers()
    across, down = list(cells.text[0, left:]), list(cells.text[top:, 0])
    if top and left and len(across) == len(down):
        order = match_names(down, across)
        if -1 in order:
            name = down[order.index(-1)]
            raise cells.error(f"{name!r} has a row but no column. {_FORMS}", order.index(-1) + 1)
        values = values[:, order]
    if len(values) != values.shape[1]:
        raise cells.error(
            f"the matrix has {len(values)} rows but {values.shape[1]} columns. {_FORMS}"
        )
    check_count(len(values))
    names = down if left else across if top else [str(n + 1) for n in range(len(values))]
    if len(set(names)) < len(names):
        raise cells.error("two stimuli have one name. Rename one.")
    first, second = np.nonzero(~np.isnan(values))
    both = {"first": first, "second": second}
    columns = {key: pd.Categorical.from_codes(codes, names) for key, codes in both.items()}
    frame = pd.DataFrame({"participant": "", **columns, "similarity": values[first, second]})
    frame.attrs["named"] = bool(top or left)
    return frame


def _margins(cells: Cells) -> tuple[int, int]:
    """Whether the first row, and the first column, hold names; these may be numbers."""
    rows, columns = cells.text.shape

    def counts_up(numbers: Array) -> bool:
        return len(numbers) > 2 and bool((np.diff(numbers) == 1).all())

    top = cells.is_word[0, 1:].mean() > 0.5 or counts_up(cells.values[0, 1:])
    left = cells.is_word[1:, 0].mean() > 0.5 or counts_up(cells.values[1:, 0])
    # Distinct whole numbers along the top are names if the corner is empty and the diagonal is not.
    across = cells.values[0, 1:]
    cornered = rows == columns and np.isnan(cells.values[0, 0]) and cells.text[1, 1] != ""
    cornered = cornered and (across % 1 == 0).all() and len(set(across)) == len(across)
    return int(top or cornered), int(left or cornered)
