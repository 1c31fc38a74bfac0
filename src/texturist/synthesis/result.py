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
    """A synthesised image, with the source of each pixel or the error in its statistics.

    `synthesize`, `metamers`, `inpaint` and `make_tileable` return it.

    Attributes
    ----------
    image : float32 array
        The result, with values in [0, 1]. It is (H, W) if grey, (H, W, 3) if colour, and (H, W, 4)
        if it has transparency.
    method : str
        The name of the method, or "inpaint" or "tile".
    seed : int
        The seed that it was made from.
    errors_of : callable or None
        For the "ps" method, a function that returns the `errors` of any image, such as the result
        after it has been saved. For other methods it is None.

    Examples
    --------
    >>> import texturist as tx
    >>> sample = tx.read(tx.sample("gravel"))[:128, :128]
    >>> result = tx.synthesize(sample, shape=(100, 150))
    >>> result.image.shape, result.sources.shape
    ((100, 150), (100, 150, 2))
    >>> result.replay(1 - sample).shape
    (100, 150)
    """

    image: Picture = field(repr=False)
    method: str
    seed: int
    errors_of: Callable[[ImageLike], dict[str, float]] | None = field(default=None, repr=False)
    _origins: tuple[Montage, Array] | None = field(default=None, repr=False)

    @cached_property
    def errors(self) -> dict[str, float]:
        """The root mean square error in each group of statistics, by name. Only for "ps".

        An error of 0.01 means that correlations are off by 0.01, or that standard deviations and
        other values above 1 are off by 1%.
        """
        if self.errors_of is None:
            raise TexturistError(
                f"{self.method} has no errors to report; only ps matches statistics."
            )
        return self.errors_of(self.image)

    @property
    def error(self) -> float:
        """The root mean square of `errors` over the groups. Only for "ps"."""
        return overall_error(self.errors)

    @property
    def sources(self) -> Array:
        """The row and column in its sample that each pixel was copied from, as (H, W, 2) ints.

        Only the methods that copy pixels have it.
        """
        montage, indices = self._copied()
        return np.dstack(montage.coordinates(indices)[1:])

    @property
    def source_index(self) -> Array:
        """The number of the sample that each pixel was copied from, as (H, W) ints from 0.

        Only the methods that copy pixels have it.
        """
        montage, indices = self._copied()
        return montage.coordinates(indices)[0]

    def replay(self, image: Images) -> Picture:
        """Repeat this synthesis on another map of the same material, such as its normals.

        No pixel is blended, rotated or mirrored, so normals stay valid and every value is kept
        exactly. Only the methods that copy pixels can be replayed.

        Parameters
        ----------
        image : path, Pillow image or array, or a list of them
            A map of the sample's size. For several samples, give one map for each.

        Returns
        -------
        float32 array
            The new map, with the rows and columns of this synthesis.
        """
        montage, indices = self._copied()
        maps = [as_picture(each, data=True) for each in listed(image)]
        self.check_maps(maps)
        return montage.copy(maps, indices)

    def check_maps(self, maps: list[Picture], subject: str = "The map") -> None:
        """Raise a `TexturistError` unless these maps can be given to `replay`.

        Parameters
        ----------
        maps : list of arrays
            One map for each sample, of that sample's size.
        subject : str, default "The map"
            What the error message calls a map.

        Examples
        --------
        >>> import texturist as tx
        >>> result = tx.synthesize(np.eye(32), "iid")
        >>> result.check_maps([np.zeros((32, 32))])
        """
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
    """The result of a method that chose an index in the samples' montage for each pixel."""
    image = samples.montage.copy(samples.pictures, indices)
    return Synthesis(image, method, seed, None, (samples.montage, indices))


def overall_error(errors: Mapping[str, float]) -> float:
    """The root mean square of the groups' errors, which weights every group equally."""
    return math.sqrt(sum(error**2 for error in errors.values()) / len(errors))
