"""Reading each stimulus's model or category from a table."""

import numpy as np
import pandas as pd

from texturist.core.cells import Cells
from texturist.psychometrics.column_options import ColumnOptions
from texturist.psychometrics.names import headers_for
from texturist.psychometrics.stimulus_columns import no_stimulus, take_stimulus
from texturist.psychometrics.table import Sources, Table, listed, option, read_grids, with_header


def read_labels(sources: Sources, options: ColumnOptions | None = None) -> "pd.Series[str]":
    """Read each stimulus's model or category.

    Parameters
    ----------
    sources : path or list of paths
        A table with a column of stimuli and one of labels, or with only the labels, in the
        stimuli's order.
    options : ColumnOptions, optional
        The roles that the user gave to columns, and the rows that they chose.

    Returns
    -------
    Series
        The labels, by stimulus. `attrs["notes"]` says how the table was read. If stimuli have no
        names they are numbered from 1, and `attrs["named"]` is False.

    Examples
    --------
    >>> from pathlib import Path
    >>> lines = ["file,category", "oak.png,wood", "felt.png,cloth"]
    >>> _ = Path("kinds.csv").write_text("\\n".join(lines))
    >>> read_labels("kinds.csv").to_dict()
    {'oak.png': 'wood', 'felt.png': 'cloth'}
    """
    table = Table(
        [_ensure_header(cells, options) for cells in read_grids(sources)], "labels", options
    )
    table.take("label")
    if "label" in table.roles and len(table.unassigned) == 1:
        table.roles.setdefault("stimulus", table.unassigned)
    stimulus_column = take_stimulus(table)
    if stimulus_column is None and table.unassigned:
        raise no_stimulus(table, table.unassigned)
    if not table.roles.setdefault("label", table.unassigned):
        raise table.unclear("it has no labels. Add a column of them, headed 'label'.")
    if len(table.roles["label"]) > 1:
        raise table.unclear(
            f"it is unclear which column holds the labels: {listed(table.roles['label'])}. Say "
            f"which, with {option('label', 'HEADER')}."
        )
    label = table.roles["label"][0]
    numbers = np.flatnonzero(is_labelled := (table.frame[label] != "").to_numpy()) + 1
    table.keep(is_labelled)
    labels = pd.Series(
        table.names(label), table.names(stimulus_column) if stimulus_column else numbers.astype(str)
    )
    if (clash := labels.groupby(level=0).nunique() > 1).any():
        raise table.error(f"{clash.idxmax()!r} has two labels. Keep one.")
    labels = labels[~labels.index.duplicated()]
    labels.attrs |= {"named": stimulus_column is not None, "notes": table.report()}
    return labels


def _ensure_header(cells: Cells, options: ColumnOptions | None) -> Cells:
    """Add a header to a table of one or two columns that has none."""
    first = cells.text[0]
    named = any(headers_for(role, first) for role in ("label", "stimulus", "identifier"))
    if named or len(first) > 2 or (options and options.mentions(first)):
        return cells
    return with_header(cells, ["stimulus", "label"][-len(first) :])
