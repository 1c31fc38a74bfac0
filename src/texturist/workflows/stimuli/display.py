"""A display's transfer function: the light that each pixel value gives."""

import re
from dataclasses import dataclass

import numpy as np

from texturist.core.arrays import Array
from texturist.core.errors import TexturistError, check_number, suggestion
from texturist.core.files import PathLike
from texturist.core.table_files import TABLE_ENDINGS, file_and_sheet
from texturist.images.colour import to_linear
from texturist.workflows.stimuli.calibration import read_luminances


@dataclass(frozen=True, eq=False)
class Display:
    levels: Array
    """The light at each level, as a share of white's; it never falls."""
    white: float = 1
    """White's luminance, in the units of the measured table if there was one."""

    def light(self, picture: Array) -> Array:
        light: Array = self.levels[np.rint(picture * (len(self.levels) - 1)).astype(int)]
        return light

    def picture(self, light: Array) -> Array:
        """Return the pixel values, from 0 to 1, that give the nearest light."""
        nearest = np.searchsorted((self.levels[1:] + self.levels[:-1]) / 2, light)
        picture: Array = (nearest / (len(self.levels) - 1)).astype(np.float32)
        return picture


def display_for(transfer: PathLike | float, bits: int) -> Display:
    """Make a display from "srgb", "linear", a gamma, or a table of levels and their luminances."""
    values, name = np.linspace(0, 1, 2**bits), str(transfer).strip().lower()
    if name in ("srgb", "linear"):
        return Display(to_linear(values) if name == "srgb" else values)
    if re.fullmatch(r"-?[\d]*[.,]?\d+", name):
        return Display(values ** check_number("A gamma", float(name.replace(",", ".")), 0.2, 5))
    if not file_and_sheet(name)[0].name.endswith(TABLE_ENDINGS):
        hint = suggestion(name, ("srgb", "linear"))
        raise TexturistError(
            f"transfer is srgb, linear, a gamma, or a .csv or .xlsx table, not {name!r}.{hint}"
        )
    levels, luminances = read_luminances(str(transfer))
    # Between measurements it follows a power law, as displays nearly do.
    power = 1 if _is_linearised(levels, luminances) else 2.2
    rooted = (luminances - luminances[0]) ** (1 / power)
    # If the measurements stop short of white, extrapolate the last segment.
    slope = (rooted[-1] - rooted[-2]) / (levels[-1] - levels[-2])
    curve = np.interp(values, levels, rooted) + slope * np.maximum(values - levels[-1], 0)
    light = curve**power + luminances[0]
    return Display(light / light[-1], float(light[-1]))


def _is_linearised(levels: Array, luminances: Array) -> bool:
    """Whether a straight line fits the measurements better than the usual power law."""
    rooted = (luminances - luminances[0]) ** (1 / 2.2)
    return (
        len(levels) > 2
        and np.corrcoef(levels, luminances)[0, 1] > np.corrcoef(levels, rooted)[0, 1]
    )
