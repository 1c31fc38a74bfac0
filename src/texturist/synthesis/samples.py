"""The samples of a synthesis: one or more pictures, each with a mask of its usable pixels."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from texturist.core.arrays import Array, Box, Picture, Shape
from texturist.core.errors import TexturistError
from texturist.images.region import Region, as_region
from texturist.images.transparency import colours_of, is_pattern, surface_of, with_alpha
from texturist.images.validation import ImageLike, as_picture

_SPECK = 0.0002  # holes up to this fraction of the surface are filled; larger ones are masked out


class Montage:
    """The layout of the samples in one array, one under another, with one-pixel borders.

    A pixel is addressed by its flat index, `row * width + column`. The borders ensure that every
    pixel of a sample has four neighbours in the array.
    """

    def __init__(self, shapes: Sequence[Shape], boxes: Sequence[Box] | None = None) -> None:
        self.shapes = shapes
        self._boxes = boxes or [(slice(0, rows), slice(0, columns)) for rows, columns in shapes]
        self._starts = np.array([[part.start for part in box] for box in self._boxes])
        sizes = np.array([[part.stop for part in box] for box in self._boxes]) - self._starts
        self.width = int(sizes[:, 1].max()) + 2
        self.tops = np.cumsum([1, *(sizes[:, 0] + 1)])
        """Each sample's first row, followed by the montage's height."""

    def lay(self, pictures: Sequence[Array]) -> Array:
        """Build the montage from an array for each sample. Grey is converted to match colour."""
        channels = max(picture.shape[2:] for picture in pictures)
        montage = np.zeros((self.tops[-1], self.width, *channels), pictures[0].dtype)
        for top, picture, box in zip(self.tops, pictures, self._boxes, strict=False):
            part = picture[box]
            place = montage[top : top + len(part), 1 : 1 + part.shape[1]]
            if channels == (4,) and part.shape[2:] != (4,):
                place[..., 3], place = 1, place[..., :3]
            place[:] = np.atleast_3d(part) if channels else part
        return montage

    def copy(self, pictures: Sequence[Array], indices: Array) -> Array:
        """The pictures' pixels at these flat indices."""
        montage = self.lay(pictures)
        return montage.reshape(-1, *montage.shape[2:]).take(indices, 0)

    def identity_indices(self) -> Array:
        """The flat index of each pixel of the first sample, which must not be cropped."""
        rows, columns = (np.arange(1, side + 1, dtype=np.int32) for side in self.shapes[0])
        return rows[:, None] * np.int32(self.width) + columns

    def coordinates(self, indices: Array) -> tuple[Array, Array, Array]:
        """The sample's number, the row and the column for each flat index."""
        rows, columns = np.divmod(indices, self.width)
        index = np.searchsorted(self.tops, rows, "right") - 1
        rows += (self._starts[:, 0] - self.tops[:-1]).astype(np.int32)[index]
        columns += (self._starts[:, 1] - 1).astype(np.int32)[index]
        return index.astype(np.int32), rows, columns


def as_sample(image: ImageLike, mask: ImageLike | None = None) -> Region:
    """The pixels that may be copied. The picture keeps its alpha if that is part of the texture.

    So a fence keeps its gaps, and tinted glass keeps its opacity. The transparent area around a
    shape, or in a hole in it, is not texture and is masked out.
    """
    picture = as_picture(image)
    surface = surface_of(picture)
    if surface is None or is_pattern(surface):
        return Region(picture, None if mask is None else as_region(colours_of(picture), mask).mask)
    region = as_region(picture).patched(_SPECK)
    return as_region(with_alpha(region.picture, region.mask), mask)


@dataclass(frozen=True, eq=False)
class Samples:
    regions: Sequence[Region]
    trim: bool = False
    """Crop each sample to the bounding box of its mask."""

    @cached_property
    def montage(self) -> Montage:
        return Montage(
            [region.picture.shape[:2] for region in self.regions],
            [region.box for region in self.regions] if self.trim else None,
        )

    @property
    def pictures(self) -> list[Picture]:
        return [region.picture for region in self.regions]

    @cached_property
    def usable(self) -> Array:
        """A mask of the montage's pixels that may be copied."""
        return self.montage.lay(
            [np.ones(r.picture.shape[:2], bool) if r.mask is None else r.mask for r in self.regions]
        )

    @property
    def least_area(self) -> int:
        """How many usable pixels the smallest sample has."""
        return min(int(rows.sum()) for rows in np.split(self.usable, self.montage.tops[1:-1]))

    def shape_or(self, shape: Shape | None) -> Shape:
        """The shape that was asked for, or else that of the first sample's used part."""
        down, across = self.regions[0].box
        return shape or (down.stop - down.start, across.stop - across.start)

    def single(self, method: str, least: int = 1) -> Picture:
        """The only sample as a full rectangle, for a method that takes no mask and no list."""
        if len(self.regions) > 1:
            remedy = (
                "Give the second as mix" if method == "ps" else "Use patches or quilt for several"
            )
            raise TexturistError(f"{method} takes one sample. {remedy}.")
        region = self.regions[0]
        if surface_of(region.picture) is not None:
            raise TexturistError(
                f"{method} cannot make a pattern with transparent gaps. Use patches or quilt."
            )
        picture = Region(colours_of(region.picture), region.mask).rectangle()
        Region(picture).check_size(least, method)
        return picture
