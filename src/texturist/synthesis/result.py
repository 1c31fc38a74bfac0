"""What a synthesis returns."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property

from texturist.core.arrays import Picture
from texturist.images.entrance import ImageLike


@dataclass(frozen=True, eq=False)
class Synthesis:
    """A synthesised picture, and how far it still is from its sample."""

    image: Picture = field(repr=False)
    method: str
    seed: int
    errors_of: Callable[[ImageLike], dict[str, float]] = field(repr=False)
    """Gives the `errors` of any image, such as this one after it was saved."""

    @cached_property
    def errors(self) -> dict[str, float]:
        """The remaining error of `image` in each group of statistics."""
        return self.errors_of(self.image)

    @property
    def error(self) -> float:
        """One figure for all the groups."""
        return overall_error(self.errors)


def overall_error(errors: Mapping[str, float]) -> float:
    """The root mean square of the groups' errors, so that a small group counts as a large one."""
    return math.sqrt(sum(error**2 for error in errors.values()) / len(errors))
