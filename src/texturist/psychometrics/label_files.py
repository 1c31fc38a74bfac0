"""Each stimulus's model or category, from anyone's table."""

import numpy as np
import pandas as pd

from texturist.core.cells import Cells
from texturist.psychometrics.choices import Choices
from texturist.psychometrics.names import headers_for
from texturist.psychometrics.stimulus_columns import no_stimulus, take_stimulus
from texturist.psychometrics.table import Sources, Table, listed, option, read_grids, with_header


def read_labels(sources: Sources, choices: Choices | None = None) -> "pd.Series[str]":
    """Read each stimulus's model or category.

    Parameters
    ----------
    sources : path or list of paths
        A table with a column of stimuli and one of labels, or with only the labels, in the
        stimuli's order.
    choices : Choices, optional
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
    table = Table([_headed(cells, choices) for cells in read_grids(sources)], "labels", choices)
    table.take("label")
    if "label" in table.roles and len(table.unsettled) == 1:
        table.roles.setdefault("stimulus", table.unsettled)
    what = take_stimulus(table)
    if what is None and table.unsettled:
        raise no_stimulus(table, table.unsettled)
    if not table.roles.setdefault("label", table.unsettled):
        raise table.unclear("it has no labels. Add a column of them, headed 'label'.")
    if len(table.roles["label"]) > 1:
        raise table.unclear(
            f"it is unclear which column holds the labels: {listed(table.roles['label'])}. Say "
            f"which, with {option('label', 'HEADER')}."
        )
    label = table.roles["label"][0]
    numbers = np.flatnonzero(is_labelled := (table.frame[label] != "").to_numpy()) + 1
    table.keep(is_labelled)
    labels = pd.Series(table.names(label), table.names(what) if what else numbers.astype(str))
    if (clash := labels.groupby(level=0).nunique() > 1).any():
        raise table.error(f"{clash.idxmax()!r} has two labels. Keep one.")
    labels = labels[~labels.index.duplicated()]
    labels.attrs |= {"named": what is not None, "notes": table.report()}
    return labels


def _headed(cells: Cells, choices: Choices | None) -> Cells:
    """One or two columns need no header."""
    first = cells.text[0]
    named = any(headers_for(role, first) for role in ("label", "stimulus", "identifier"))
    if named or len(first) > 2 or (choices and choices.mentions(first)):
        return cells
    return with_header(cells, ["stimulus", "label"][-len(first) :])
