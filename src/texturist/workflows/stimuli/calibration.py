"""Reading a photometer's table: the luminance that a display gives at each grey level."""

import logging
import re
from pathlib import Path

import numpy as np

from texturist.core.arrays import Array
from texturist.core.cells import Cells, read_cells
from texturist.core.files import PathLike
from texturist.psychometrics.names import folded

_LEVELS = ("level", "pixel|input|dac|code|digital|drive|rgb|^dv$", "value|intensity", "^gr[ae]y$")
_LUMINANCE = r"lum|cd|nit|light|^lv?$"
_GREY = r"gr[ae]y|white|all|achromatic|rgb|lum|w|k"
_GUNS = (r"r|red", r"g|green", r"b|blue")
_WHITES = (1, 255, 1023, 4095, 65535)
_MIN_TOP_LEVEL = 0.93  # steps of 16 end at 240 of 255
_MAX_SCATTER = 0.1  # of a reading about the mean at its level, as a share of white


def read_luminances(path: PathLike) -> tuple[Array, Array]:
    """Return the measured levels, from 0 at black to 1 at white, and their rising luminances.

    Repeated readings are averaged. If the red, green and blue guns were measured separately, the
    readings of grey are used, or the sum of the three if there are none.
    """
    cells = read_cells(path)
    has_header = bool((cells.is_word[0] & ~cells.is_word[-1]).any())
    body = cells[slice(int(has_header), None), :]
    width = cells.text.shape[1]
    headers = list(cells.text[0]) if has_header else [f"column {c + 1}" for c in range(width)]
    numeric = {c: headers[c] for c in range(width) if (~np.isnan(body.values[:, c])).mean() > 0.5}
    drives, readings = _columns(cells, numeric)
    table = body[:, [*drives, *readings]].numbers()
    # Where a row gives the levels of the three guns, only a grey has them equal.
    is_grey = np.ptp(table[:, : len(drives)], axis=1) == 0
    is_grey &= ~np.isnan(table[:, len(drives) :]).all(1)
    levels, values = table[is_grey, 0], table[is_grey, len(drives) :]
    words = [body.text[is_grey, c] for c in range(width) if c not in numeric]
    if all(_guns({c: headers[c] for c in readings})):
        curves = [_curve(cells, levels, column) for column in values.T]
    else:
        curves = [
            _curve(cells, levels[own], values[own]) for own in _rows_by_gun(words, len(levels))
        ]
    levels = curves[0][0]
    if any(not np.array_equal(own, levels) for own, _ in curves):
        raise cells.error("its guns were read at different levels. Measure grey at each level.")
    # Each gun's reading includes the screen's black, which must count only once.
    blacks = [own[0] for _, own in curves]
    luminances = np.sum([own for _, own in curves], axis=0) - sum(blacks) + np.mean(blacks)
    shares = _shares_of_white(cells, levels)
    rising = np.maximum.accumulate(luminances)
    if rising[0] < 0 or rising[-1] <= rising[0] or (rising - luminances).max() > 0.01 * rising[-1]:
        raise cells.error(
            "its luminance must be positive, and rise with the level. Check the readings."
        )
    logging.getLogger("texturist").info(
        "Read %s: level = %s, from %g to %g; luminance = %s%s.%s",
        Path(path).name,
        ", ".join(headers[c] for c in drives),
        levels[0],
        levels[-1],
        ", ".join(headers[c] for c in readings),
        ", added up over the guns" * (len(curves) > 1),
        " The curve is extended from there to white." * bool(shares[-1] < 1),
    )
    return shares, rising


def _matching(pattern: str, headers: dict[int, str]) -> list[int]:
    return [column for column, header in headers.items() if re.search(pattern, folded(header))]


def _word(pattern: str) -> str:
    return rf"(?<![a-z])({pattern})(?![a-z])"


def _guns(headers: dict[int, str]) -> list[list[int]]:
    return [_matching(_word(gun), headers) for gun in _GUNS]


def _columns(cells: Cells, numeric: dict[int, str]) -> tuple[list[int], list[int]]:
    """The columns of levels, and those of luminances."""
    # CIE's capital Y is the luminance; its small y is not.
    named = _matching(_LUMINANCE, numeric) or [
        column
        for column, header in numeric.items()
        if re.search(r"(?<![A-Za-z])Y(?![A-Za-z])", header)
    ]
    if len(numeric) == 2:
        first, second = numeric
        swapped = named == [first] or (
            not named and _matching("|".join(_LEVELS), numeric) == [second]
        )
        return ([second], [first]) if swapped else ([first], [second])
    others = {column: header for column, header in numeric.items() if column not in named}
    guns = [column for own in _guns(others) for column in own]
    likely = [c for word in _LEVELS for c in _matching(word, others) if c not in guns]
    drives = likely[:1] or (guns if named and len(guns) == 3 else [])
    rest = {column: header for column, header in numeric.items() if column not in drives}
    of_guns = [column for own in _guns(rest) for column in own]
    greys = [c for c in _matching(_word("gr[ae]y|white|w"), rest) if c not in of_guns]
    plain = [column for column in named if column not in of_guns]
    repeats = _matching(r"^(reading|measurement|rep|repeat|run|m)[\W_]*\d", rest)
    found = greys or plain or repeats
    found = _matching("mean|average", {c: rest[c] for c in found}) or found
    names = {rest[column] for column in found}
    is_series = len(names) == len(found) and len({re.sub(r"\d", "", n) for n in names}) == 1
    readings = found if is_series else of_guns if not found and len(of_guns) == 3 else []
    if not (drives and readings):
        raise cells.error(
            "it needs two columns of numbers, the pixel level and its luminance, and it is unclear "
            f"which they are among: {', '.join(numeric.values()) or 'none'}. Head them 'level' and "
            "'luminance', and remove others that are headed alike."
        )
    return drives, readings


def _rows_by_gun(words: list[Array], count: int) -> list[Array]:
    """Select the rows of each curve: grey's, or each gun's, or all if no column names guns."""
    for column in words:
        grey, *guns = (
            np.array([bool(re.fullmatch(pattern, folded(word))) for word in column], bool)
            for pattern in (_GREY, *_GUNS)
        )
        if all(own.any() for own in guns):
            return [grey] if grey.any() else guns
    return [np.ones(count, bool)]


def _curve(cells: Cells, levels: Array, readings: Array) -> tuple[Array, Array]:
    """The distinct levels, and the mean of each one's readings."""
    readings = readings.reshape(len(levels), -1) if len(levels) else np.empty((0, 1))
    rows, columns = np.nonzero(~np.isnan(readings))
    values = readings[rows, columns]
    distinct, places = np.unique(levels[rows], return_inverse=True)
    if len(distinct) < 2:
        raise cells.error("it has readings of fewer than two greys. Measure from black to white.")
    means = np.bincount(places, values) / np.bincount(places)
    if (gaps := abs(values - means[places])).max() > _MAX_SCATTER * means.max():
        raise cells.error(
            f"its readings of the level {distinct[places[gaps.argmax()]]:g} differ too much to be "
            "repeats. Keep only those of grey, on one display."
        )
    return distinct, means


def _shares_of_white(cells: Cells, levels: Array) -> Array:
    """Levels may be pixel values of 8 to 16 bits, shares, percentages, or PsychoPy's -1 to 1."""
    start, top = (-1, (levels[-1] + 1) / 2) if levels[0] == -1 else (0, levels[-1])
    from_black = (levels + 1) / 2 if start else levels
    whites = [w for w in _WHITES[: 1 if start else None] if _MIN_TOP_LEVEL * w <= top <= w]
    if top == 100 or top - 1 in _WHITES[1:]:  # steps of 32 that were written down up to 256
        whites = [top - (top != 100)]
    if levels[0] != start or not whites:
        raise cells.error(
            f"its levels run from {levels[0]:g} to {levels[-1]:g}. Measure from black to white: "
            "0 to 255, 0 to 1, or -1 to 1."
        )
    shares: Array = np.minimum(from_black / whites[0], 1)
    return shares
