"""Threads that pass over and under each other."""

from dataclasses import dataclass

import numpy as np

from texturist.core.arrays import Array, Shape
from texturist.filters.splines import smoothstep
from texturist.procedural.blocks.colours import mix
from texturist.procedural.blocks.elements import bell
from texturist.procedural.blocks.fields import TURN, Field, dome, in_cells, line, ramp, zigzag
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
    sharp, fine = canvas.sharpness(frequency * 0.85), canvas.sharpness(frequency * 2)
    numbers, heights, tones, covers = [], [], [], []
    for across, along, lift, angle in ((x, y, lifts.T, 90), (y, x, 1 - lifts, 0)):
        (count, crossings), thread, crossing = (
            np.array(lift.shape) - 1,
            np.floor(across),
            along - 0.5,
        )
        number, before = thread.astype(np.int32) % int(count), np.floor(crossing)
        place = number * int(crossings + 1) + before.astype(np.int32) % int(crossings)
        flat = lift.ravel()
        raised = mix(flat.take(place), flat[1:].take(place), smoothstep(crossing - before))
        swell = slub * noise(canvas, frequency / 3, frequency, 0, 12, angle)
        offset = (across - thread - 0.5) * 2
        breadth = np.maximum(width * (1 + 0.22 * swell), 0.05)
        profile = 1 - (offset / breadth) ** 2
        plies = 0.1 * twist * fine * np.sin((along * 2 + offset * 0.8 + swell) * TURN)
        gap = line(canvas, (1 - abs(offset)) / (2 * frequency), (1 - breadth) / frequency)
        covers.append(mix(np.minimum(breadth, 1), 1 - gap, sharp))
        body = mix(0.75, np.sqrt(np.maximum(profile, 0)), sharp)
        heights.append((0.35 + 0.6 * raised + (0.5 + plies) * body) * covers[-1])
        own = (0.035 * slub * bell(canvas, int(count))).take(number)
        tones.append(1 + own + 0.09 * swell + 0.6 * plies)
        numbers.append(number)
    soft = 0.03 + frequency / canvas.side
    warp, height = ramp(heights[0] - heights[1], -soft, soft), np.maximum(*heights)
    light = mix(tones[1], tones[0], warp) * (0.5 + 0.42 * height)
    cover = 1 - (1 - covers[0]) * (1 - covers[1])
    return Weave((rows, columns), *numbers, warp, height * (0.5 / frequency), light, cover)  # type: ignore[call-arg]


def stitches(canvas: Canvas, along: Field, across: Field, spacing: float) -> Field:
    """A mask of running stitches, from the distances along a seam and from it."""
    return line(canvas, across, 0.3 * spacing * dome(zigzag(along / spacing) * 2.4))
