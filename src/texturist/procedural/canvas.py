"""What a model draws on: a surface that wraps around, and its source of chance."""

from dataclasses import dataclass

import numpy as np

from texturist.core.arrays import Array, Shape
from texturist.images.heights import reference_length


@dataclass(frozen=True)
class Canvas:
    """The surface that a model draws on, with its random number generator.

    A model measures sizes in units of `side`, never in pixels, and draws the same random numbers at
    every image size. That is why a recipe gives the same pattern at any resolution.
    """

    shape: Shape
    generator: np.random.Generator

    @property
    def side(self) -> float:
        """Pixels in a side."""
        return reference_length(self.shape)

    @property
    def area(self) -> float:
        """In sides squared."""
        return self.shape[0] * self.shape[1] / self.side**2

    def cells(self, count: float, stretch: float = 1, multiple: int = 1) -> Shape:
        """Rows and columns of a lattice with `count` cells a side, as near as whole ones allow.

        Its cells are `stretch` times as wide as they are high.
        """
        wanted = self.shape[0] * count / self.side, self.shape[1] * count / self.side / stretch
        rows, columns = (multiple * max(1, round(round(each, 6) / multiple)) for each in wanted)
        return rows, columns

    def random(self, *shape: int, low: float = 0, high: float = 1) -> Array:
        """Uniform numbers. Models use no other distribution: NumPy may change how it draws those,
        and stored recipes must go on giving their pictures."""
        return low + (high - low) * self.generator.random(shape)

    def key(self) -> int:
        """A whole number with which to start another stream of chance."""
        return int(self.random(1)[0] * 2**53)

    def fork(self) -> "Canvas":
        """The same surface with its own stream, so that one part cannot disturb another's."""
        return Canvas(self.shape, np.random.default_rng(self.key()))

    def sharpness(self, cycles: float) -> float:
        """How much to keep of detail of this many cycles a side: none at two pixels a cycle."""
        return float(np.clip(self.side / cycles / 2 - 1, 0, 1))

    def blank(self, value: float = 0) -> Array:
        return np.full(self.shape, value, np.float32)
