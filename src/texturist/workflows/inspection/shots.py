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
from texturist.images.pixels import as_rgb
from texturist.images.region import as_rectangle
from texturist.images.validation import ImageLike
from texturist.psychometrics.names import folded, headers_for, is_media, match_names, plain

_SCALE_WORDS = r"(per|px|pixels?)[cm]m|mm(per|px|pixel)|dpi|ppi|^scale$|^resolution$"
_CARD_WORDS = r"greycard|^card|^(r|g|b|red|green|blue)$"


@dataclass(frozen=True)
class Shot:
    """How a photo was taken, so that `Standard` can correct for its exposure and scale.

    Give each reading for all the photos that are compared, or for none.

    Parameters
    ----------
    grey_card : float, sequence of 3 floats, or path, optional
        The pixel level of an 18% grey card in the same light, from 10 to 250 on a scale of 255.
        Give one level, or red, green and blue, or a photo that the card fills.
    pixels_per_mm : float, optional
        The photo's resolution on the surface.

    Examples
    --------
    >>> import texturist as tx
    >>> tx.Shot(grey_card=118, pixels_per_mm=12)
    Shot(grey_card=(118.0,), pixels_per_mm=12)
    """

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
        """Compute the white-balance gains that bring the grey card to a given level.

        Parameters
        ----------
        grey : float
            The linear light that the card should have, such as 0.18.

        Returns
        -------
        (3,) float32 array
            The factors for linear red, green and blue. They are 1 if there is no card.

        Examples
        --------
        >>> import texturist as tx
        >>> round(float(tx.Shot(grey_card=118).gains(0.18)[0]), 1)
        1.0
        """
        card = grey if self.grey_card is None else to_linear(np.array(self.grey_card) / 255)
        gains: Array = (np.ones(3) * grey / card).astype(np.float32)
        return gains


ShotOf: TypeAlias = Callable[[ImageLike], Shot]


def read_shots(path: PathLike) -> ShotOf:
    """Read how each photo was taken from a table.

    Parameters
    ----------
    path : path
        A CSV file or a workbook with a row for each photo. It has the column `file`, and either or
        both of `pixels_per_mm` and the grey card's levels from 0 to 255. These are in one column,
        `grey_card`, or in three: `red`, `green` and `blue`. A file may be named with its folder.

    Returns
    -------
    callable
        Takes a photo's path, and returns its `Shot`.

    Examples
    --------
    >>> import texturist as tx
    >>> from pathlib import Path
    >>> lines = ["file,pixels_per_mm", "a.png,10", "b.png,12.5"]
    >>> _ = Path("shots.csv").write_text("\\n".join(lines))
    >>> tx.read_shots("shots.csv")("photos/b.png").pixels_per_mm
    12.5
    """
    cells = read_cells(path)
    headers = [plain(header).replace("gray", "grey") for header in cells.text[0]]

    def columns(*names: str) -> list[int]:
        found = [next((c for c, h in enumerate(headers) if re.fullmatch(n, h)), -1) for n in names]
        return [] if -1 in found else found

    card = columns("(greycard)?r(ed)?", "(greycard)?g(reen)?", "(greycard)?b(lue)?") or columns(
        "(grey)?card|grey"
    )
    scale = columns("(pixels|px)(per)?mm|ppmm")
    named = [h for role in ("stimulus", "identifier") for h in headers_for(role, cells.text[0])]
    if not named or not (card or scale):
        raise cells.error("it needs the column file, and grey_card or pixels_per_mm.", 0)
    # If several columns name things, use the one that holds file names.
    places = [list(cells.text[0]).index(header) for header in named]
    file_column = max(places, key=lambda place: any(map(is_media, cells.text[1:, place])))
    for place, header in enumerate(headers):
        is_unread = (not scale and re.search(_SCALE_WORDS, header)) or (
            not card and re.search(_CARD_WORDS, header)
        )
        if is_unread and place != file_column:
            raise cells.error(
                f"the column {cells.text[0, place]!r} would not be used. Give pixels_per_mm, and "
                "grey_card or red, green and blue, under those headers; or remove it.",
                0,
            )
    names, values = (
        list(cells.text[1:, file_column]),
        cells[slice(1, None), [*card, *scale]].numbers(),
    )
    rows: dict[str, int] = {}
    for row, name in enumerate(names):
        if not np.array_equal(values[rows.setdefault(folded(name), row)], values[row], True):
            raise cells.error(f"{name!r} has two different rows. Add its folder to each.", row + 1)

    def shot_of(image: ImageLike) -> Shot:
        """Find a photo's row. A row may include the folder, to tell apart files of one name."""
        tails = ["/".join(Path(str(image)).parts[start:]) for start in (-2, -1)]
        inside = [name for name in rows if f"/{name}".endswith(f"/{folded(tails[0])}")]
        among = inside or list(rows)
        if (place := match_names([folded(tails[1])], among)[0]) < 0:
            raise cells.error(f"it has no row for {image}. Add one.")
        row = rows[among[place]]
        if np.isnan(values[row]).any():
            raise cells.error("a reading is missing. Fill it in.", row + 1)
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
