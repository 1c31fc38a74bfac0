"""Ratings, statistics and labels from anyone's CSV files."""

import logging

import numpy as np
import pandas as pd

from texturist.core.arrays import Array
from texturist.core.cells import Cells, read_cells
from texturist.core.files import PathLike
from texturist.psychometrics.names import column_for, is_bookkeeping, one_spelling

_ANSWERS = {"yes": 1, "y": 1, "true": 1, "no": 0, "n": 0, "false": 0}
_BODY = slice(1, None)


def read_ratings(path: PathLike) -> pd.DataFrame:
    """One row a judgment: `participant`, `stimulus`, `scale` and `rating`.

    The file may be long, with a column that names the scale, or wide, with a column for each scale
    or for each stimulus. Without participants, that column is empty. Without names, stimuli are
    numbered from 1, and `attrs["named"]` is False. Practice trials and empty cells are left out.
    """
    cells = _with_header(read_cells(path))
    who, timing = column_for("participant", cells), column_for("milliseconds", cells)
    practice = column_for("practice", cells)
    if practice is not None:
        cells = cells[np.flatnonzero(_answers(cells[:, [practice]]).values[:, 0] != 1), :]
    scale = column_for("scale", cells)
    scale = scale if scale is not None and cells.is_word[1:, scale].any() else None
    what = _stimulus_column(cells, [who, scale])
    is_long = scale is not None and what is not None
    rated = _rated_columns(cells, [who, scale, what, timing, practice], is_long)
    values = _answers(cells[_BODY, rated]).numbers()
    rows, columns = np.nonzero(~np.isnan(values))
    headers = cells.text[0, rated][columns]

    def column(place: int) -> Array:
        for row in rows[cells.text[1:, place][rows] == ""][:1]:
            raise cells.error(f"this row's {cells.text[0, place] or 'name'} is empty.", row + 1)
        return np.array(one_spelling(cells.text[1:, place]), object)[rows]

    across = what is None and (who is not None or scale is not None)  # a column for each stimulus
    stimuli = headers if across else (rows + 1).astype(str) if what is None else column(what)
    frame = pd.DataFrame(
        {
            "participant": "" if who is None else column(who),
            "stimulus": stimuli,
            "scale": column(scale) if scale is not None else "rating" if across else headers,
            "rating": values[rows, columns],
        }
    )
    if frame.empty:
        raise cells.error("it has no ratings. Give it a column of numbers.")
    if timing is not None:
        frame["milliseconds"] = cells.values[1:, timing][rows]
    frame.attrs["named"] = across or what is not None
    return frame


def read_labels(path: PathLike) -> "pd.Series[str]":
    """Each stimulus's model or category, from two columns, or from one in the stimuli's order."""
    cells = read_cells(path)
    label = column_for("label", cells)
    what = column_for("stimulus", cells, [label])
    start, width = int(label is not None or what is not None), cells.text.shape[1]
    if width > 2 and label is None:
        raise cells.error("no column is headed 'model', 'label' or 'category'. Head one so.")
    label = (0 if what == 1 else width - 1) if label is None else label
    what = int(label == 0) if what is None and width > 1 else what
    labels = pd.Series(one_spelling(cells.text[start:, label]))
    named = width > 1
    labels.index = pd.Index(cells.text[start:, what] if named else (labels.index + 1).astype(str))
    if (clash := labels.groupby(level=0).nunique() > 1).any():
        raise cells.error(f"{clash.idxmax()!r} has two labels. Keep one.")
    labels = labels[~labels.index.duplicated() & (labels != "")]
    labels.attrs["named"] = named
    return labels


def _with_header(cells: Cells) -> Cells:
    """A table whose first row is like the others gets "scale 1", "scale 2" and so on above it."""
    words, usual = cells.is_word[0], cells.is_word[1:].mean(0) > 0.5
    named = any(column_for(role, cells) is not None for role in ("participant", "stimulus"))
    if named or (words & ~usual).any() or words.all():
        for row, _ in np.argwhere((cells.text != "")[:, np.flatnonzero(cells.text[0])[-1] + 1 :]):
            raise cells.error("this row has more cells than the header.", row)
        return cells
    if usual.sum() > 1:
        raise cells.error("it has no header. Name the columns: participant, stimulus, and so on.")
    headed = cells[np.r_[0, : len(cells.text)], :]
    headed.text[0] = np.where(usual, "stimulus", [f"scale {n}" for n in np.cumsum(~usual)])
    return headed


def _answers(cells: Cells) -> Cells:
    """With yes and no as 1 and 0."""
    values, is_word = cells.values.copy(), cells.is_word.copy()
    values[is_word] = [_ANSWERS.get(word.lower(), np.nan) for word in cells.text[is_word]]
    return Cells(cells.path, cells.text, values, is_word & np.isnan(values), cells.lines)


def _is_text(cells: Cells, column: int) -> bool:
    answers = _answers(cells[_BODY, [column]])
    return bool(answers.is_word.sum() > (~np.isnan(answers.values)).sum())


def _stimulus_column(cells: Cells, taken: list[int | None]) -> int | None:
    """By its header; else the first column of words; else a first column with no header."""
    found = column_for("stimulus", cells, taken)
    if found is not None and (found == 0 or cells.text[0, found].lower() != "texture"):
        return found  # further right, "texture" may be the judgment
    free = [c for c, h in enumerate(cells.text[0]) if c not in taken and not is_bookkeeping(h)]
    label = column_for("label", cells)
    worded = (c for c in free if c != label and _is_text(cells, c))
    return next(worded, 0 if not cells.text[0, 0] else None)


def _rated_columns(cells: Cells, taken: list[int | None], is_long: bool) -> list[int]:
    headers = cells.text[0]
    free = [c for c, h in enumerate(headers) if c not in taken and h and not is_bookkeeping(h)]
    if is_long and (rating := column_for("rating", cells, taken)) is not None:
        return [rating]
    unrated = [column_for("label", cells), column_for("stimulus", cells, taken)]
    rated = [
        c
        for c in free
        if not _is_text(cells, c) and (c not in unrated or headers[c].lower() == "texture")
    ]
    if is_long and len(rated) > 1:
        raise cells.error("several columns hold numbers. Head the right one 'rating'.")
    if len({headers[c].casefold() for c in rated}) < len(rated):
        raise cells.error("two columns have one name. Rename or remove one.", 0)
    if others := [h for c, h in enumerate(headers) if h and c not in (*taken, *rated)]:
        message = "Left out these columns of %s, which hold no ratings: %s."
        logging.getLogger("texturist").info(message, cells.path, ", ".join(others))
    return rated
