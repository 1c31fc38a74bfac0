"""Reading ratings and statistics from tables of any layout."""

import re

import numpy as np
import pandas as pd

from texturist.core.arrays import Array
from texturist.core.cells import Cells
from texturist.psychometrics.column_options import ColumnOptions
from texturist.psychometrics.column_patterns import (
    check_conditions,
    codes_of,
    count_of,
    non_rating_columns,
    take_numbered_participant,
    varies_within,
)
from texturist.psychometrics.names import folded, headers_for, is_media, plain
from texturist.psychometrics.stimulus_columns import no_stimulus, take_stimulus
from texturist.psychometrics.table import Sources, Table, listed, option, read_grids, with_header
from texturist.psychometrics.trial_formats import STUDY

STUDY_RECORDS = ("shown_whole", "kind", "lowest", "highest")
"""The columns of a study's own ratings that the analysis uses, besides the usual ones."""

_NUMBERED = re.compile(r"(\D*?)[\W_]*\d+")


def read_ratings(
    sources: Sources, options: ColumnOptions | None = None, kind: str = "ratings"
) -> pd.DataFrame:
    """Read ratings, or statistics, into one row for each judgment.

    Parameters
    ----------
    sources : path or list of paths
        A table, or a folder or a list with a table for each participant. A table may have a row
        for each rating, or a column for each scale, stimulus or participant. It may also be a data
        file of PsychoPy or jsPsych.
    options : ColumnOptions, optional
        The roles that the user gave to columns, and the rows that they chose.
    kind : {"ratings", "test_ratings", "statistics"}, default "ratings"
        Statistics may have any range, so their columns are not checked for looking like ratings.

    Returns
    -------
    DataFrame
        The columns `participant` (perhaps empty), `stimulus`, `scale` and `rating`, without
        practice trials and empty cells. `attrs["notes"]` says how the table was read. If stimuli
        have no names they are numbered from 1, and `attrs["named"]` is False.

    Examples
    --------
    >>> from pathlib import Path
    >>> lines = ["ID,image,rough", "1,oak,3", "1,ash,7", "2,oak,4", "2,ash,8"]
    >>> _ = Path("r.csv").write_text("\\n".join(lines))
    >>> read_ratings("r.csv").attrs["notes"]
    ['Read r.csv: stimulus = image; participant = ID; rating = rough.']
    """
    table = Table([_ensure_header(cells, options) for cells in read_grids(sources)], kind, options)
    role = "statistic" if kind == "statistics" else "rating"
    table.take_participant()
    table.take("milliseconds")
    table.take("condition")
    keep_answered_rows(table, role)
    is_long = table.take("scale", table.is_text) is not None
    if not table.layout.answers or role not in table.roles:
        if is_long or role == "rating":
            table.take(role, table.is_numeric, "rating")
        if is_long:
            table.take(role, table.is_numeric, "value")
    stimulus_column = take_stimulus(table)
    if stimulus_column and table.layout.answers:
        keep_with_stimulus(table, role, stimulus_column)
    if stimulus_column:
        take_numbered_participant(table, table.frame[stimulus_column].to_numpy())
    header_role = _take_rating_columns(table, role, stimulus_column)
    frame = _long_form(table, role, stimulus_column, header_role)
    frame.attrs |= {
        "named": stimulus_column is not None or header_role == "stimulus",
        "notes": table.report(),
    }
    return frame


def keep_answered_rows(table: Table, role: str) -> None:
    """In a program's data file, take the answers that are numbers, and the rows that have any."""
    if table.layout.program in ("", STUDY):
        return
    answers = [h for h in table.layout.answers if h not in table.roles.get("ignore", ())]
    taken = {header for own in table.roles.values() for header in own}
    numeric = [h for h in answers if h not in taken and not np.isnan(table.parse(h)[0]).all()]
    own = list(filter(table.is_numeric, headers_for("rating", table.free)))
    # The experimenter's code may have saved the answers, where a component only ends the session.
    if own and (not numeric or table.has_any(own[:1]).sum() > 2 * table.has_any(numeric).sum()):
        numeric = own[:1]
    if not (headers := table.roles.get(role) or numeric):
        raise _no_numbers(table, role, answers)
    table.roles[role] = headers
    table.keep(table.has_any(headers))


def keep_with_stimulus(table: Table, role: str, *stimuli: str) -> None:
    """Leave out a program's other screens, such as consent, and the answers that only they have."""
    shown = np.all([table.has_any([header]) for header in stimuli], axis=0)
    table.keep(shown, "with an answer but no stimulus")
    if not (headers := list(filter(table.is_numeric, table.roles[role]))):
        raise _no_numbers(table, role, table.roles[role])
    table.roles[role] = headers
    table.keep(table.has_any(headers))
    if any(re.search("button|likert", kind) for kind in set(table.frame.get("trial_type", ()))):
        table.notes.append("jsPsych counts buttons and Likert points from 0.")


def _no_numbers(table: Table, role: str, answers: list[str]) -> Exception:
    words = [word for h in answers for word in table.frame[h].unique() if word]
    found = f"its answers are words, such as {listed(words[:3])}" if words else "it has no answers"
    others = listed(filter(table.is_numeric, table.free)) or "none"
    return table.unclear(
        f"{found}. Recode them as numbers, or name a column with {option(role, 'HEADER')}. "
        f"The other columns of numbers are: {others}."
    )


def _ensure_header(cells: Cells, options: ColumnOptions | None) -> Cells:
    """Add the header "scale 1", "scale 2" and so on, if the first row looks like data."""
    first, words, usual = cells.text[0], cells.is_word[0], cells.is_word[1:].mean(0) > 0.5
    named = any(headers_for(role, first) for role in ("participant", "stimulus", "identifier"))
    if (
        named
        or (words & ~usual).any()
        or words.all()
        or (options and options.mentions(first[words]))
    ):
        return cells
    if usual.sum() > 1:
        raise cells.error("it has no header. Name the columns: participant, stimulus, and so on.")
    return with_header(
        cells, list(np.where(usual, "stimulus", [f"scale {n}" for n in np.cumsum(~usual)]))
    )


def _take_rating_columns(table: Table, role: str, stimulus_column: str | None) -> str:
    """Assign the numeric columns, and return what their headers name: scales, stimuli or people."""
    for header_role in ("stimulus", "participant"):
        if len(table.roles.get(header_role, ())) > 1:
            return header_role
    if role in table.roles:
        # With no stimulus column each row is one stimulus, unless other columns suggest trials.
        others = [h for h in table.free if not headers_for("label", [h])]
        are_trials = table.layout.program or table.roles.keys() & {"participant", "scale"}
        if stimulus_column is None and (others or are_trials):
            raise no_stimulus(table, others)
        return "scale"
    worded = [h for h in headers_for("rating", table.free) if not h.lower().endswith("id")]
    if worded and role == "rating":
        raise _no_numbers(table, role, worded)
    naming = {
        h for each in ("identifier", "label", "stimulus") for h in headers_for(each, table.free)
    }
    numeric = [
        header
        for header in filter(table.is_numeric, table.free)
        if header not in table.unnamed and (header not in naming or folded(header) == "texture")
    ]
    if not numeric:
        raise table.unclear(f"it has no {role}s. Give it a column of numbers.")
    header_role = _role_of_headers(table, numeric, stimulus_column) if role == "rating" else "scale"
    if header_role == "participant":
        numeric = list(filter(_NUMBERED.fullmatch, numeric))
    if role == "rating" and len(numeric) > 1:
        _check_rating_columns(
            table, numeric, stimulus_column, role if header_role == "scale" else header_role
        )
    table.roles[role if header_role == "scale" else header_role] = numeric
    return header_role


def _check_rating_columns(
    table: Table, numeric: list[str], stimulus_column: str | None, role: str
) -> None:
    rows = (
        table.frame[stimulus_column].to_numpy() if stimulus_column else np.arange(len(table.frame))
    )
    suspect = non_rating_columns(table, numeric, rows)
    others = [h for h in numeric if not (is_media(h) or _NUMBERED.fullmatch(h))]
    if role == "stimulus" and 4 * len(others) < len(numeric):
        suspect |= dict.fromkeys(others, "is not headed like the stimuli")
    if suspect:
        reasons = "; ".join(f"{header!r} {reason}" for header, reason in list(suspect.items())[:6])
        likely = [h for h in numeric if h not in suspect and table.frame[h].nunique() > 1]
        raise table.unclear(
            f"it is unclear which of {listed(numeric)} hold ratings: {reasons}. Name those that "
            f"do, as in {option(role, *(likely or numeric))}."
        )


def _role_of_headers(table: Table, numeric: list[str], stimulus_column: str | None) -> str:
    known = [h for r in ("participant", "scale", "condition") for h in table.roles.get(r, ())]
    if stimulus_column is None and (known or all(map(is_media, numeric))):
        table.take("participant", named="identifier")
        if known and count_of(*table.frame[known].to_numpy().T) < len(table.frame):
            raise no_stimulus(table, table.free)
        return "stimulus"
    if stimulus_column is None and (identifiers := headers_for("identifier", table.free)):
        raise no_stimulus(table, identifiers + numeric)
    numbered = {h: plain(found[1]) for h in numeric if (found := _NUMBERED.fullmatch(h))}
    stems = set(numbered.values())
    if "participant" in table.roles or len(stems) != 1 or len(numbered) < max(2, len(numeric) / 2):
        return "scale"
    if stems == {"p"} or headers_for("participant", stems):
        return "participant"
    if stems == {"q"} or headers_for("scale", stems):
        return "scale"
    role, meaning = ("participant", "people") if stimulus_column else ("stimulus", "stimuli")
    raise table.unclear(
        f"the columns {listed(list(numbered)[:3])} and their like could be {meaning} or scales. "
        f"Say which, with {option(role, *numbered)} or {option('rating', *numbered)}."
    )


def _long_form(
    table: Table, role: str, stimulus_column: str | None, header_role: str
) -> pd.DataFrame:
    headers = table.roles[role if header_role == "scale" else header_role]
    if len({folded(header) for header in headers}) < len(headers):
        raise table.error("two columns have one name. Rename or remove one.")
    values = np.column_stack([table.numbers(header) for header in headers])
    is_rated = ~np.isnan(values).all(1)
    if not is_rated.any():
        raise table.error(f"it has no {role}s. Give it a column of numbers.")
    table.keep(is_rated)
    values = values[is_rated]
    rows, columns = np.nonzero(~np.isnan(values))
    stimuli = (
        table.names(stimulus_column)
        if stimulus_column
        else (np.flatnonzero(is_rated) + 1).astype(str)
    )
    scale = table.one("scale")
    scales = table.names(scale) if scale else np.full(len(values), "", object)
    conditions = [table.names(header) for header in table.roles.get("condition", ())]
    check_conditions(table, stimuli, codes_of(scales, *conditions, *np.isnan(values).T[:50]))

    of_column = np.array([table.layout.answers.get(h, h) for h in headers], object)[columns]
    frame = pd.DataFrame({"participant": table.people()[rows], "stimulus": stimuli[rows]})
    names = of_column if header_role == "scale" else np.full(len(rows), "rating", object)
    if header_role != "scale":
        frame[header_role] = of_column
    # If there are several rating columns, a column such as "task" is a condition.
    if scale and (header_role != "scale" or len(headers) == 1) and not _is_one_task(scale, scales):
        names = scales[rows]
    elif scale:
        conditions.append(scales)
    frame["scale"] = _qualified(
        names, [own[rows] for own in conditions], frame["stimulus"].to_numpy()
    )
    frame["rating"] = values[rows, columns]
    if timing := table.one("milliseconds"):
        frame["milliseconds"] = table.parse(timing)[0][rows]
    if table.layout.program == STUDY:
        for header in set(STUDY_RECORDS) & set(table.frame) - set(table.roles.get("ignore", ())):
            cells = table.frame[header].to_numpy() if header == "kind" else table.parse(header)[0]
            frame[header] = cells[rows]
    return frame


def _is_one_task(header: str, scales: Array) -> bool:
    return plain(header) == "task" and count_of(scales) == 1


def _qualified(scales: Array, conditions: list[Array], stimuli: Array) -> Array:
    """A stimulus that was rated in several conditions gets a scale for each: "rough (fovea)"."""
    for condition in conditions:
        if varies_within(condition, scales, stimuli):
            scales = scales + " (" + condition + ")"
    return scales
