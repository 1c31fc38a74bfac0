"""What a synthesis returns."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from texturist.core.arrays import Array, Picture
from texturist.core.errors import TexturistError
from texturist.images.validation import ImageLike, Images, as_picture, listed
from texturist.synthesis.samples import Montage, Samples


@dataclass(frozen=True, eq=False)
class Synthesis:
    """A synthesised picture, and where its pixels came from or how far it is from its sample."""

    image: Picture = field(repr=False)
    method: str
    seed: int
    errors_of: Callable[[ImageLike], dict[str, float]] | None = field(default=None, repr=False)
    """For "ps": gives the `errors` of any image, such as this one after it was saved."""
    _origins: tuple[Montage, Array] | None = field(default=None, repr=False)

    @cached_property
    def errors(self) -> dict[str, float]:
        """For "ps": the remaining error of `image` in each group of statistics."""
        if self.errors_of is None:
            raise TexturistError(
                f"{self.method} has no errors to report; only ps matches statistics."
            )
        return self.errors_of(self.image)

    @property
    def error(self) -> float:
        """For "ps": one figure for all the groups."""
        return overall_error(self.errors)

    @property
    def sources(self) -> Array:
        """(H, W, 2): the row and column in its sample that each pixel was copied from."""
        montage, indices = self._copied()
        return np.dstack(montage.coordinates(indices)[1:])

    @property
    def source_index(self) -> Array:
        """(H, W): which of several samples each pixel was copied from."""
        montage, indices = self._copied()
        return montage.coordinates(indices)[0]

    def replay(self, image: Images) -> Picture:
        """Copy another map of the sample's material in the same way; for several samples, a list.

        No pixel is blended, turned or mirrored, so normals stay valid and nothing loses depth.
        """
        montage, indices = self._copied()
        maps = [as_picture(each, data=True) for each in listed(image)]
        self.check_maps(maps)
        return montage.copy(maps, indices)

    def check_maps(self, maps: list[Picture], subject: str = "The map") -> None:
        """Refuse maps that cannot be replayed."""
        shapes = self._copied()[0].shapes
        if len(maps) != len(shapes):
            raise TexturistError(f"Give a map for each of the {len(shapes)} samples.")
        for picture, (rows, columns) in zip(maps, shapes, strict=True):
            if picture.shape[:2] != (rows, columns):
                raise TexturistError(
                    f"{subject} is {picture.shape[1]}x{picture.shape[0]} pixels and its sample "
                    f"{columns}x{rows}. Make them equal."
                )

    def _copied(self) -> tuple[Montage, Array]:
        if self._origins is None:
            raise TexturistError(f"{self.method} makes new pixels, with no source. Use patches.")
        return self._origins


def copied(samples: Samples, indices: Array, method: str, seed: int) -> Synthesis:
    """The result of a method that chose a place on the samples' sheet for each pixel."""
    image = samples.montage.copy(samples.pictures, indices)
    return Synthesis(image, method, seed, None, (samples.montage, indices))


def overall_error(errors: Mapping[str, float]) -> float:
    """The root mean square of the groups' errors, so that a small group counts as a large one."""
    return math.sqrt(sum(error**2 for error in errors.values()) / len(errors))
