"""The pieces that a study's report is made of: a figure or a table, with its caption."""

from dataclasses import dataclass, field
from numbers import Integral
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from matplotlib import colormaps
from matplotlib.colors import to_hex
from matplotlib.figure import Figure

from texturist.reports.drawing import INK, SIGNED, figure_url

_MOST_ROWS, _MOST_COLUMNS = 60, 24


class Tile(NamedTuple):
    """One image of a gallery."""

    url: str
    name: str
    label: str
    is_marked: bool


@dataclass
class Block:
    lead: str
    caption: str
    source: str = ""
    """The table that holds its numbers."""
    wide: bool = False
    url: str = ""
    header: list[str] = field(default_factory=list)
    rows: list[list[dict[str, str]]] = field(default_factory=list)
    tiles: list[Tile] = field(default_factory=list)


def picture(figure: Figure, lead: str, caption: str, source: str, wide: bool = False) -> Block:
    return Block(lead, caption, source, wide, figure_url(figure))


def table(
    frame: pd.DataFrame, lead: str, caption: str, source: str, wide: bool = False, tint: float = 0
) -> Block:
    """Make a table block. If `tint` is set, cells run from blue at -tint to red at +tint."""
    shown = frame.iloc[:_MOST_ROWS, :_MOST_COLUMNS]
    if shown.shape != frame.shape:
        caption += " Only its start is shown here."
    header = [str(name).replace("_", " ") for name in (frame.index.name or "", *shown.columns)]
    rows = [
        [_cell(str(name), 0), *(_cell(value, tint) for value in values)]
        for name, *values in shown.itertuples(name=None)
    ]
    return Block(lead, caption, source, wide, header=header, rows=rows)


def two_decimals(value: float) -> str:
    """Format a correlation for a sentence. It is undefined if either side is constant."""
    return "undefined" if np.isnan(value) else f"{value:.2f}"


def _cell(value: Any, tint: float) -> dict[str, str]:
    if isinstance(value, bool | np.bool_):
        return {"text": "yes" if value else "", "style": ""}
    if isinstance(value, str | Integral):
        return {"text": str(value), "style": ""}
    if np.isnan(value):
        return {"text": "\u2013", "style": ""}
    text = f"{value:.0f}" if abs(value) >= 100 else f"{round(value, 2) + 0:.2f}"
    style = ""
    if tint:
        ground = to_hex(colormaps[SIGNED](0.5 + 0.42 * np.clip(value / tint, -1, 1)))
        style = f"background: {ground}; color: {'#fff' if abs(value) > 0.68 * tint else INK}"
    return {"text": text.replace("-", "\u2212"), "style": style}
