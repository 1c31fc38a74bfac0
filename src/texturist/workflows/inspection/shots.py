"""How a photo was taken, so that its exposure and its scale are not mistaken for the material."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TypeAlias

import numpy as np

from texturist.core.arrays import Array
from texturist.core.cells import read_cells
from texturist.core.errors import TexturistError, check_number
from texturist.core.files import PathLike
from texturist.images.colour import to_linear
from texturist.images.entrance import ImageLike
from texturist.images.pixels import as_rgb
from texturist.images.region import as_rectangle
from texturist.psychometrics.names import column_for, counterparts, plain


@dataclass(frozen=True)
class Shot:
    """A photo's readings. Either may be left out, if it is left out for all the photos."""

    grey_card: float | Sequence[float] | PathLike | None = None
    """An 18% grey card in the same light: its level, or red, green and blue, from 0 to 255; or a
    photo that it fills."""
    pixels_per_mm: float | None = None

    def __post_init__(self) -> None:
        if self.pixels_per_mm is not None:
            check_number("pixels_per_mm", self.pixels_per_mm, 1e-3, 1e5)
        if self.grey_card is not None:
            object.__setattr__(self, "grey_card", _card_levels(self.grey_card))

    def gains(self, grey: float) -> Array:
        """On red, green and blue light, to make the card this grey."""
        card = grey if self.grey_card is None else to_linear(np.array(self.grey_card) / 255)
        gains: Array = (np.ones(3) * grey / card).astype(np.float32)
        return gains


ShotOf: TypeAlias = Callable[[ImageLike], Shot]


def read_shots(path: PathLike) -> ShotOf:
    """From CSV columns `file`, `pixels_per_mm`, and `grey_card` or `red`, `green`, `blue`."""
    cells = read_cells(path)
    headers = [plain(header).replace("gray", "grey") for header in cells.text[0]]

    def columns(*names: str) -> list[int]:
        found = [next((c for c, h in enumerate(headers) if re.fullmatch(n, h)), -1) for n in names]
        return [] if -1 in found else found

    card = columns("(greycard)?r(ed)?", "(greycard)?g(reen)?", "(greycard)?b(lue)?") or columns(
        "(grey)?card|grey"
    )
    scale, what = columns("(pixels|px)(per)?mm|ppmm"), column_for("stimulus", cells)
    if what is None or not (card or scale):
        raise cells.error("it needs the column file, and grey_card or pixels_per_mm.", 0)
    names, values = list(cells.text[1:, what]), cells[slice(1, None), [*card, *scale]].numbers()

    def shot_of(image: ImageLike) -> Shot:
        """A row may name the file with its folder, to tell a sample from an approved namesake."""
        tails = ["/".join(Path(str(image)).parts[start:]) for start in (-2, -1)]
        row = next((names.index(tail) for tail in tails if tail in names), None)
        if (row := counterparts(tails[1:], names)[0] if row is None else row) < 0:
            raise cells.error(f"it has no row for {image}. Add one.")
        if np.isnan(values[row]).any():
            raise cells.error("a reading is missing.", row + 1)
        return Shot(
            values[row, : len(card)].tolist() or None, float(values[row, -1]) if scale else None
        )

    return shot_of


def _card_levels(card: object) -> tuple[float, ...]:
    if isinstance(card, str) and re.fullmatch(r"\s*\d+(\.\d+)?([\s,;]+\d+(\.\d+)?)*\s*", card):
        card = [float(part) for part in re.findall(r"[\d.]+", card)]
    if isinstance(card, str | Path):
        card = (255 * np.median(as_rgb(as_rectangle(card))[::4, ::4], (0, 1))).tolist()
    levels = np.ravel(np.asarray(card, object)).tolist()
    if len(levels) not in (1, 3):
        raise TexturistError("A grey card's reading is one level, or three: red, green and blue.")
    return tuple(check_number("A grey card's level", level, 10, 250) for level in levels)
