"""Threads that pass over and under each other."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from texturist.core.arrays import Array, Shape
from texturist.filters.splines import smoothstep
from texturist.procedural.blocks.colours import mix
from texturist.procedural.blocks.elements import bell
from texturist.procedural.blocks.fields import (
    TURN,
    Field,
    dome,
    fraction,
    in_cells,
    line,
    ramp,
    wrapped,
    zigzag,
)
from texturist.procedural.blocks.noise import noise, wander
from texturist.procedural.canvas import Canvas


def twill(over: int, under: int, step: int = 1) -> Array:
    """A draft in which each warp thread passes over and under so many weft threads."""
    row, column = np.indices((over + under,) * 2)
    return np.asarray((row + step * column) % (over + under) < over)


# A draft is true where the warp, which runs down the image, lies on top.
DRAFTS = {
    "plain": twill(1, 1),
    "basket": twill(1, 1).repeat(2, 0).repeat(2, 1),
    "twill": twill(2, 2),
    "denim": twill(3, 1),
    "satin": twill(4, 1, 2),
    "herringbone": np.hstack([np.tile(twill(2, 2), 2), ~np.tile(twill(2, 2), 2)[:, ::-1]]),
}


@dataclass(frozen=True)
class Weave:
    """Cloth: the numbers of the threads at each pixel, and how they lie there."""

    lattice: Shape
    column: Array
    row: Array
    warp: Field
    """1 where the warp is on top, and 0 where the weft is."""
    height: Field
    light: Field
    """A factor for the colour, with each thread's own tone and the dark between threads."""
    cover: Field

    def dyed(self, warp: Field, weft: Field) -> Field:
        """The cloth's colours, from a colour for each direction or a (3, N) sequence of them."""
        down, across = (
            each if each.ndim == 3 else each.take(np.arange(count), 1, mode="wrap").take(at, 1)
            for each, at, count in (
                (warp, self.column, self.lattice[1]),
                (weft, self.row, self.lattice[0]),
            )
        )
        return mix(across, down, self.warp) * self.light


class _Threads(NamedTuple):
    number: Array
    height: Field
    tone: Field
    cover: Field


def weave(
    canvas: Canvas,
    frequency: int,
    draft: Array,
    *,
    width: float = 0.95,
    slub: float = 0.5,
    twist: float = 1,
    repeat: int = 1,
) -> Weave:
    """Weave threads that fill `width` of their spacing, in a number that `repeat` divides.

    `slub` makes them uneven in thickness, tone and course, and `twist` shows their plies.
    """
    rows, columns = (
        canvas.cells(frequency, multiple=int(np.lcm(draft.shape[axis], repeat)))[axis]
        for axis in (0, 1)
    )
    x, y = in_cells(canvas, (rows, columns), wander(canvas, 0.2 * slub / frequency, 3, 30))
    lifts = np.tile(draft, (rows // len(draft) + 1, columns // draft.shape[1] + 1))
    lifts = lifts[: rows + 1, : columns + 1].astype(np.float32)
    sharp = canvas.sharpness(frequency * 0.85)
    fine = twist * canvas.sharpness(frequency * 2)

    def threads(across: Field, along: Field, lift: Array, angle: int) -> _Threads:
        count, crossings = lift.shape[0] - 1, lift.shape[1] - 1
        number = wrapped(np.floor(across), count)
        offset = 2 * fraction(across) - 1
        place = number * (crossings + 1) + wrapped(np.floor(along - 0.5), crossings)
        flat = lift.ravel()
        height = mix(flat.take(place), flat[1:].take(place), smoothstep(fraction(along - 0.5)))
        swell = slub * noise(canvas, frequency / 3, frequency, 0, 12, angle)
        breadth = np.maximum(width * (1 + 0.22 * swell), 0.05)
        plies = 0.1 * fine * np.sin((along * 2 + offset * 0.8 + swell) * TURN) if fine else 0.0
        height = 0.35 + 0.6 * height + (0.5 + plies) * mix(0.78, dome(offset / breadth), sharp)
        cover = 1 - line(canvas, (1 - abs(offset)) / (2 * frequency), (1 - breadth) / frequency)
        cover = mix(np.minimum(breadth, 1), cover, sharp)
        tone = (1 + 0.035 * slub * bell(canvas, count)).take(number) + 0.09 * swell + 0.6 * plies
        return _Threads(number, height * cover, tone, cover)

    warp, weft = threads(x, y, lifts.T, 90), threads(y, x, 1 - lifts, 0)
    soft = 0.03 + frequency / canvas.side
    on_top = ramp(warp.height - weft.height, -soft, soft)
    height = np.maximum(warp.height, weft.height)
    light = mix(weft.tone, warp.tone, on_top) * (0.5 + 0.42 * height)
    height *= 0.5 / frequency
    cover = mix(warp.cover, 1, weft.cover)
    return Weave((rows, columns), warp.number, weft.number, on_top, height, light, cover)


def stitches(canvas: Canvas, along: Field, across: Field, spacing: float) -> Field:
    """A mask of running stitches, from the distances along a seam and from it."""
    return line(canvas, across, 0.3 * spacing * dome(zigzag(along / spacing) * 2.4))
