"""The elements of a pattern, such as bricks or pebbles, and values that differ between them."""

from dataclasses import dataclass

import numpy as np

from texturist.core.arrays import Array
from texturist.procedural.blocks.colours import GREEN, WARM
from texturist.procedural.blocks.fields import Field, sample
from texturist.procedural.canvas import Canvas


def uniform(canvas: Canvas, *shape: int, low: float = 0, high: float = 1) -> Field:
    """Random numbers from a stream of their own, so that their count affects nothing else."""
    return canvas.fork().random(*shape, low=low, high=high).astype(np.float32)


def bell(canvas: Canvas, *shape: int) -> Field:
    """Bell-shaped random numbers with a deviation of 1, from -3 to 3."""
    return uniform(canvas, 3, *shape, low=-1, high=1).sum(0)


@dataclass(frozen=True)
class Elements:
    """Which of `count` elements each pixel belongs to, and where in it the pixel lies.

    `u` runs along an element and `v` across it, from its centre.
    """

    canvas: Canvas
    count: int
    index: Array
    u: Field
    v: Field

    def each(self, values: Array) -> Field:
        """The field that has one of these values, or colours, on each element."""
        return values.take(self.index, -1, mode="wrap")

    def random(self, low: float = 0, high: float = 1) -> Field:
        """A uniform random number for each element."""
        return self.each(uniform(self.canvas, self.count, low=low, high=high))

    def some(self, share: float) -> Field:
        """A mask of this share of the elements."""
        return self.each((uniform(self.canvas, self.count) < share).astype(np.float32))

    def colours(self, colour: Field, light: float, hue: float = 0, *others: Field) -> Field:
        """A colour for each element, with these relative deviations of lightness and of hue.

        With `others`, each element starts from one of all the colours.
        """
        palette = np.hstack([colour, *others])[..., 0]
        chosen = palette[
            :, (uniform(self.canvas, self.count) * 0.9999 * palette.shape[1]).astype(int)
        ]
        tone, warm, green = bell(self.canvas, 3, self.count)
        tone = np.where(tone > 0, tone * np.clip(2.2 * (1 - chosen.max(0)), 0, 1), tone)  # no glare
        change = light * tone + hue * (
            0.5 * WARM[:, 0] * (warm + 0.3 * abs(warm)) + 0.12 * GREEN[:, 0] * green
        )
        return self.each(chosen * np.exp(change))

    def tilt(self, slope: float) -> Field:
        """Heights that lean each element its own way, by up to this slope."""
        return self.u * self.random(-slope, slope) + self.v * self.random(-slope, slope)

    def places(self) -> tuple[Field, Field]:
        """Coordinates that give each element its own part of a field, with x along the element."""
        return self.u + self.random(), self.v + self.random()

    def cut(self, field: Field) -> Field:
        """A field as if each element had been cut from another part of it."""
        return sample(self.canvas, field, *self.places())
