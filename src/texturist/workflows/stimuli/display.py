"""A display's transfer function: the light that each pixel value gives."""

import re
from dataclasses import dataclass

import numpy as np

from texturist.core.arrays import Array
from texturist.core.cells import read_cells
from texturist.core.errors import TexturistError, check_number, suggestion
from texturist.core.files import PathLike
from texturist.images.colour import to_linear


@dataclass(frozen=True, eq=False)
class Display:
    levels: Array
    """The light at each level, as a share of white's; it never falls."""
    white: float = 1
    """In the units of the measured table, if there was one."""

    def light(self, picture: Array) -> Array:
        light: Array = self.levels[np.rint(picture * (len(self.levels) - 1)).astype(int)]
        return light

    def picture(self, light: Array) -> Array:
        """The nearest levels, from 0 to 1."""
        nearest = np.searchsorted((self.levels[1:] + self.levels[:-1]) / 2, light)
        picture: Array = (nearest / (len(self.levels) - 1)).astype(np.float32)
        return picture


def display_for(transfer: PathLike | float, bits: int) -> Display:
    """From "srgb", "linear", a gamma, or a CSV file of levels and their luminances."""
    values, name = np.linspace(0, 1, 2**bits), str(transfer).strip().lower()
    if name in ("srgb", "linear"):
        return Display(to_linear(values) if name == "srgb" else values)
    if re.fullmatch(r"-?[\d]*[.,]?\d+", name):
        return Display(values ** check_number("A gamma", float(name.replace(",", ".")), 0.2, 5))
    if not name.endswith((".csv", ".tsv", ".txt")):
        hint = suggestion(name, ("srgb", "linear"))
        raise TexturistError(
            f"transfer is srgb, linear, a gamma or a .csv table, not {name!r}.{hint}"
        )
    levels, luminances = _measured(transfer if not isinstance(transfer, int | float) else name)
    # Between measurements it follows a power law, as displays nearly do.
    above_black = (luminances - luminances[0]) ** (1 / 2.2)
    light = np.interp(values, levels, above_black) ** 2.2 + luminances[0]
    if _is_straighter(levels, luminances, above_black):
        light = np.interp(values, levels, luminances)
    return Display(light / light[-1], float(light[-1]))


def _is_straighter(levels: Array, luminances: Array, rooted: Array) -> bool:
    """A display that has been linearised follows no power law."""
    return (
        len(levels) > 2
        and np.corrcoef(levels, luminances)[0, 1] > np.corrcoef(levels, rooted)[0, 1]
    )


def _measured(path: PathLike) -> tuple[Array, Array]:
    cells = read_cells(path)
    headers = [header.lower() for header in cells.text[0]] if cells.is_word[0].any() else []
    body = cells[slice(int(bool(headers)), None), :]
    columns = [c for c in range(body.text.shape[1]) if (~np.isnan(body.values[:, c])).mean() > 0.5]
    named = [c for c in columns if headers and re.search(r"lum|cd|nit|light", headers[c])]
    if len(columns) != 2:
        raise cells.error("it needs two columns of numbers: the pixel level and its luminance.")
    table = body[:, columns[::-1] if named == columns[:1] else columns].numbers()
    table = table[~np.isnan(table).any(1)]
    levels, places = np.unique(table[:, 0], return_inverse=True)
    luminances = np.bincount(places, table[:, 1]) / np.bincount(places)
    if levels[0] != 0 or levels[-1] not in (1, 100, 255, 1023, 4095, 65535):
        raise cells.error(
            f"its levels run from {levels[0]:g} to {levels[-1]:g}. Measure from 0 to 255, "
            "or 0 to 1."
        )
    rising = np.maximum.accumulate(luminances)
    if (
        luminances[0] < 0
        or rising[-1] <= rising[0]
        or (rising - luminances).max() > 0.01 * rising[-1]
    ):
        raise cells.error(
            "its luminance must be positive, and rise with the level. Check the readings."
        )
    return levels / levels[-1], rising
