"""Similarities from anyone's CSV file: a matrix, a list of pairs, or people's groups."""

import numpy as np
import pandas as pd

from texturist.core.arrays import Array
from texturist.core.cells import Cells, read_cells
from texturist.core.files import PathLike
from texturist.psychometrics.names import (
    column_for,
    counterparts,
    is_bookkeeping,
    one_spelling,
    plain,
)
from texturist.psychometrics.similarity import check_count

_DISTANCES = ("distance", "dissimilarity")
_VALUES = ("similarity", *_DISTANCES, "rating", "response", "score", "value")


def read_similarity(path: PathLike, distances: bool = False) -> pd.DataFrame:
    """One row a judgment, for `pool_similarity`.

    People's groups give `participant`, `stimulus`, `group` and perhaps `merged`. A matrix, whole or
    a triangle, or a list of pairs gives `participant`, `first`, `second` and `similarity`, brought
    to the range 0 to 1. If the stimuli have no names, `attrs["named"]` is False.

    Parameters
    ----------
    distances
        The numbers grow as stimuli differ. A column headed "distance" says so by itself.
    """
    cells = read_cells(path)
    group, what = column_for("group", cells), column_for("stimulus", cells)
    if group is not None and what is not None:
        return _groups(cells, what, group)
    rows, columns = cells.text.shape
    headers = [plain(header) for header in cells.text[0]]
    is_list = rows > columns + 1 or bool({"similarity", *_DISTANCES} & set(headers[1:]))
    frame = _pairs(cells, headers) if is_list else _matrix(cells)
    values, own = frame["similarity"], frame["first"] == frame["second"]
    distances = distances or (is_list and bool(set(_DISTANCES) & set(headers)))
    if values[~own].nunique() < 2:
        raise cells.error("its pairs do not differ in similarity, so there is nothing to analyse.")
    if not distances and own.any() and values[own].mean() < values[~own].mean():
        raise cells.error(
            "a stimulus is less like itself than like the others. If these are distances, say so "
            "with --distances; if they are similarities, leave the diagonal empty."
        )
    low, high = min(0, values.min()), values.max() if distances else max(1, values.max())
    share = (values - low) / (high - low)
    frame["similarity"] = 1 - share if distances else share
    return frame


def _groups(cells: Cells, what: int, group: int) -> pd.DataFrame:
    places = {"participant": column_for("participant", cells), "stimulus": what, "group": group}
    places["merged"] = column_for("merged", cells)
    columns = {n: one_spelling(cells.text[1:, c]) for n, c in places.items() if c is not None}
    frame = pd.DataFrame({"participant": "", **columns})
    frame = frame[(frame["group"] != "") & (frame["stimulus"] != "")].drop_duplicates()
    for row in frame.index[frame.duplicated(["participant", "stimulus"])][:1]:
        problem = f"{frame['stimulus'][row]!r} is in two groups. Add a column 'participant'."
        raise cells.error(problem, row + 1)
    frame.attrs["named"] = True
    return frame


def _pairs(cells: Cells, headers: list[str]) -> pd.DataFrame:
    who = column_for("participant", cells)
    free = [c for c, h in enumerate(cells.text[0]) if c != who and h and not is_bookkeeping(h)]
    value = next((headers.index(name) for name in _VALUES if name in headers), None)
    if len(free) < 3 or (value is None and len(free) > 3):
        rows, columns = cells.text.shape
        raise cells.error(
            f"its {rows} rows and {columns} columns are neither a square matrix, nor pairs (first, "
            "second, similarity), nor groups (participant, stimulus, group)."
        )
    value = free[-1] if value is None else value
    body = cells[slice(int(cells.is_word[0, value]), None), :]
    names = body.text[:, [column for column in free if column != value][:2]]
    first, second = np.reshape(np.array(one_spelling(names.ravel()), object), names.shape).T
    people = "" if who is None else one_spelling(body.text[:, who])
    pairs = {"participant": people, "first": first, "second": second}
    frame = pd.DataFrame(pairs | {"similarity": body[:, [value]].numbers()[:, 0]}).dropna()
    frame.attrs["named"] = True
    return frame


def _matrix(cells: Cells) -> pd.DataFrame:
    top, left = _margins(cells)
    values = cells[slice(top, None), slice(left, None)].numbers()
    across, down = list(cells.text[0, left:]), list(cells.text[top:, 0])
    if top and left and len(across) == len(down):
        order = counterparts(down, across)
        if -1 in order:
            name = down[order.index(-1)]
            raise cells.error(f"{name!r} has a row but no column.", order.index(-1) + 1)
        values = values[:, order]
    if len(values) != values.shape[1]:
        raise cells.error(f"the matrix has {len(values)} rows but {values.shape[1]} columns.")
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
    # Distinct whole numbers are names if they stand round a corner unlike the rest of the diagonal.
    across = cells.values[0, 1:]
    cornered = rows == columns and np.isnan(cells.values[0, 0]) and cells.text[1, 1] != ""
    cornered = cornered and (across % 1 == 0).all() and len(set(across)) == len(across)
    return int(top or cornered), int(left or cornered)
