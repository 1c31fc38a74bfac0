"""The surface that a model draws on, which wraps around, and its random numbers."""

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
        """The unit of size, in pixels. It is the shorter side, unless the image is a thin strip."""
        return reference_length(self.shape)

    @property
    def area(self) -> float:
        """The area, in units of `side` squared."""
        return self.shape[0] * self.shape[1] / self.side**2

    def cells(self, count: float, stretch: float = 1, multiple: int = 1) -> Shape:
        """Rows and columns of a lattice with about `count` cells along `side`.

        Its cells are `stretch` times as wide as they are high.
        """
        wanted = self.shape[0] * count / self.side, self.shape[1] * count / self.side / stretch
        rows, columns = (multiple * max(1, round(round(each, 6) / multiple)) for each in wanted)
        return rows, columns

    def random(self, *shape: int, low: float = 0, high: float = 1) -> Array:
        """Uniform random numbers.

        Models use no other distribution, because NumPy may change how it draws those, and a stored
        recipe must always give the same picture.
        """
        return low + (high - low) * self.generator.random(shape)

    def key(self) -> int:
        """A random integer with which to seed another stream of random numbers."""
        return int(self.random(1)[0] * 2**53)

    def fork(self) -> "Canvas":
        """The same surface with its own random stream, so that parts do not affect each other."""
        return Canvas(self.shape, np.random.default_rng(self.key()))

    def sharpness(self, cycles: float) -> float:
        """The anti-aliasing gain for `cycles` along `side`. It is 0 at two pixels per cycle."""
        return float(np.clip(self.side / cycles / 2 - 1, 0, 1))

    def blank(self, value: float = 0) -> Array:
        return np.full(self.shape, value, np.float32)
