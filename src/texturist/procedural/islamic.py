"""Star patterns, by the method of polygons in contact."""

import math
from typing import Annotated, Literal, NamedTuple

import numpy as np

from texturist.core.arrays import Array
from texturist.core.jit import kernel
from texturist.core.registry import Option
from texturist.core.threads import run_strips
from texturist.filters.splines import smoothstep
from texturist.procedural.canvas import Canvas

Name = Literal["4.4.4.4", "4.8.8", "6.6.6", "3.6.3.6", "3.4.6.4", "3.12.12", "4.6.12"]
Style = Literal["straps", "double", "tiles", "pillows"]


class _Tiling(NamedTuple):
    """Regular polygons with edges of length 1, around each point of a lattice."""

    symmetry: int
    """4 for a square lattice, 6 for a triangular one."""
    spacing: float
    polygons: list[tuple[int, float, float, float]]
    """Sides, distance from the point, bearing, and the direction that one edge faces."""


_ROOT_3, _DODECAGON = math.sqrt(3), 2 + math.sqrt(3)
_TILINGS = {
    "4.4.4.4": _Tiling(4, 1, [(4, 0, 0, 0)]),
    "4.8.8": _Tiling(4, 1 + 2**0.5, [(8, 0, 0, 0), (4, 1 + 0.5**0.5, 45, 45)]),
    "6.6.6": _Tiling(6, _ROOT_3, [(6, 0, 0, 0)]),
    "3.6.3.6": _Tiling(6, 2, [(6, 0, 0, 30), (3, 2 / _ROOT_3, 30, 210)]),
    "3.4.6.4": _Tiling(
        6, 1 + _ROOT_3, [(6, 0, 0, 0), (4, (1 + _ROOT_3) / 2, 0, 0), (3, 1 + 1 / _ROOT_3, 30, 30)]
    ),
    "3.12.12": _Tiling(6, _DODECAGON, [(12, 0, 0, 0), (3, _DODECAGON / _ROOT_3, 30, 210)]),
    "4.6.12": _Tiling(
        6,
        1 + _DODECAGON,
        [(12, 0, 0, 0), (4, (1 + _DODECAGON) / 2, 0, 0), (6, 1 + _ROOT_3, 30, 30)],
    ),
}


def islamic(
    canvas: Canvas,
    *,
    tiling: Annotated[
        Name, Option("The tiling, named by the polygons that meet at each vertex.")
    ] = "4.8.8",
    frequency: Annotated[int, Option("Number of stars along the shorter side.", 1, 16, (3, 7))] = 4,
    contact: Annotated[
        float,
        Option(
            "The angle between the lines and the polygons' edges, in degrees.", 15, 85, (50, 78)
        ),
    ] = 67.5,
    style: Annotated[Style, Option("Raise the lines, or the pieces between them.")] = "straps",
    width: Annotated[
        float,
        Option(
            "Half the width of the lines, as a fraction of a polygon's edge.",
            0.03,
            0.3,
            (0.08, 0.14),
        ),
    ] = 0.1,
) -> Array:
    """Star patterns, drawn over a tiling of regular polygons.

    From the middle of every edge of the tiling, two lines run into each polygon until they meet
    others. A sixfold tiling is squeezed a little, so that a whole number of its rows fits the
    image.

    Source: the "polygons in contact" method of Hankin (1925), as formalised by Kaplan (2005).
    """
    symmetry, spacing, _ = _TILINGS[tiling]
    tall = _ROOT_3 if symmetry == 6 else 1
    rows, columns = canvas.cells(frequency / tall, 1 / tall)
    cell = np.array([canvas.shape[0] / rows, canvas.shape[1] / columns])
    corners = np.indices((rows + 4, columns + 4)).reshape(2, -1).T - 2 + canvas.random(2)
    if symmetry == 6:
        corners = np.concatenate([corners, corners + 0.5])
    lines = _lines(_TILINGS[tiling], math.radians(contact)) / (spacing * tall, spacing)
    segments = ((corners[:, None, None] + lines) * cell).reshape(-1, 4).astype(np.float32)
    # No line is thinner than 1/150 of the shorter side, so that a 512-pixel image can draw it.
    half_width = max(width * cell[1] / spacing, canvas.side / 300)
    reach = np.float32(
        half_width * {"straps": 1.2, "double": 1.6, "tiles": 1.5, "pillows": 5}[style]
    )
    squares = canvas.blank(float(reach * reach))
    run_strips(
        canvas.shape, lambda part: _nearest(segments, reach, part.start, squares[part]), 2**16
    )
    d = np.sqrt(squares, out=squares) / reach
    if style == "pillows":
        return np.asarray(1 - (1 - d) ** 3)
    if style == "double":
        return np.asarray(np.sin(np.pi * d) ** 2)
    rise = smoothstep(d)
    return np.asarray(rise if style == "tiles" else 1 - rise * rise)


def _lines(tiling: _Tiling, contact: float) -> Array:
    """(lines, 2 ends, (y, x)) around one point of the lattice."""
    lines = []
    for sides, distance, bearing, facing in tiling.polygons:
        # Neighbouring points supply the other copies of each polygon.
        copies = 1 if not distance or tiling.symmetry == 4 else 2 if bearing else 3
        apothem, half = 0.5 / math.tan(math.pi / sides), math.pi / sides
        meeting = apothem * math.cos(contact) / math.cos(contact - half)
        for turn in np.arange(copies) * math.pi / 3:
            centre = distance * np.exp(1j * (math.radians(bearing) + turn))
            for normal in math.radians(facing) + turn + 2 * half * np.arange(sides):
                middle = centre + apothem * np.exp(1j * normal)
                lines += [
                    (middle, centre + meeting * np.exp(1j * (normal + s))) for s in (-half, half)
                ]
    return np.stack([np.imag(lines), np.real(lines)], -1)


@kernel
def _nearest(segments: Array, reach: np.float32, top: int, squares: Array) -> None:
    """Lower `squares`, the rows from `top` on, to each pixel's squared distance from a segment."""
    height, width = squares.shape
    zero, one = np.float32(0), np.float32(1)
    for k in range(len(segments)):
        y0, x0, y1, x1 = segments[k, 0], segments[k, 1], segments[k, 2], segments[k, 3]
        dy, dx = y1 - y0, x1 - x0
        inverse = one / (dy * dy + dx * dx + np.float32(1e-12))
        left = min(width, max(0, int(min(x0, x1) - reach)))
        right = max(left, min(width, int(max(x0, x1) + reach) + 1))
        first, last = int(min(y0, y1) - reach) - top, int(max(y0, y1) + reach) + 1 - top
        for y in range(max(0, first), min(height, last)):
            target = squares[y, left:right]
            v, start = np.float32(top + y + 0.5) - y0, np.float32(left + 0.5) - x0
            for x in range(right - left):
                u = start + np.float32(x)
                t = min(max((u * dx + v * dy) * inverse, zero), one)
                across, down = u - t * dx, v - t * dy
                target[x] = min(target[x], across * across + down * down)
