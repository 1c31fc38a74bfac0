"""Where in a photo there is texture."""

import math
from dataclasses import dataclass, field
from itertools import product

import cv2
import numpy as np

from texturist.core.arrays import Array, Picture
from texturist.core.errors import check_number
from texturist.core.threads import map_each
from texturist.descriptors.appearance.descriptor import appearance_of
from texturist.descriptors.appearance.view import LEAST_SIDE, SIDE
from texturist.images.pixels import to_grey
from texturist.images.region import as_region
from texturist.images.validation import ImageLike, as_picture, resized
from texturist.perception.features import detail_of
from texturist.perception.scales import scales_of
from texturist.perception.texturality import texturality_of

_MOST_ALONG = 24  # windows along a side
_PATCH_SHARES = (1, 0.7, 0.5, 0.35, 0.25)  # of the shorter side
_LEAST_PATCH = 64


@dataclass(frozen=True, eq=False)
class Patch:
    """A rectangle of a photo: `photo[patch.box]`."""

    image: Picture = field(repr=False)
    box: tuple[slice, slice]
    texturality: float


def texturality_map(image: ImageLike, window: float = 0.3) -> Picture:
    """For each pixel, the texturality of the squares around it; 0 where it is plain or clear.

    `window` is their side, as a share of the image's shorter side; at least 32 pixels are taken.

    Examples
    --------
    >>> import texturist as tx
    >>> photo = tx.read(tx.sample("grass"))[:200, :400]
    >>> photo[:, 200:] = 0.5
    >>> chances = tx.texturality_map(photo, window=0.5)
    >>> chances.shape, bool(chances[100, 50] > 0.5 > chances[100, 350])
    ((200, 400), True)
    """
    window = check_number("window", window, 0.1, 1)
    return _map_of(_Photo(image, window), window)


def best_patch(image: ImageLike) -> Patch:
    """The part of a photo that makes the best sample: a texture, in plain view, even and large.

    If the whole photo is such a texture, it is the whole photo. If none of it is, it is the best
    there is: check its `texturality`.

    Examples
    --------
    >>> import texturist as tx
    >>> photo = tx.read(tx.sample("grass"))[:200, :400]
    >>> photo[:, 200:] = 0.5
    >>> tx.best_patch(photo).box
    (slice(0, 200, None), slice(0, 200, None))
    """
    return _patch_of(_Photo(image, min(_PATCH_SHARES)))


def patch_and_map(image: ImageLike) -> tuple[Patch, Picture]:
    """Both for the price of the patch, as the map's windows are the smallest that it tries."""
    photo = _Photo(image, min(_PATCH_SHARES))
    return _patch_of(photo), _map_of(photo, min(_PATCH_SHARES))


def _map_of(photo: "_Photo", window: float) -> Picture:
    side = max(LEAST_SIDE, round(window * min(photo.grey.shape)))
    boxes = photo.squares(side)
    total, weight = np.zeros((2, *photo.grey.shape), np.float32)
    bell = np.outer(*[np.hanning(side + 2)[1:-1]] * 2)
    for box, measures in zip(boxes, photo.measure(boxes), strict=True):
        total[box] += bell * _seen_texturality(measures)
        weight[box] += bell
    chances: Picture = cv2.resize(total / np.maximum(weight, 1e-30), photo.picture.shape[1::-1])
    if photo.surface is not None:
        chances *= photo.surface
    return chances.clip(0, 1, out=chances)


def _patch_of(photo: "_Photo") -> Patch:
    rows, columns = photo.grey.shape
    least = min(rows, columns, _LEAST_PATCH)
    sides = {max(least, round(share * min(rows, columns))) for share in _PATCH_SHARES}
    boxes = [photo.largest]
    merits = [_merit(photo.measure(boxes)[0], photo.grey[photo.largest].size)]
    for side in sorted(sides, reverse=True):
        if _worth(1, 9, side**2) > max(merits):  # or even a perfect square of this size would lose
            boxes += (squares := photo.squares(side))
            merits += [_merit(measures, side**2) for measures in photo.measure(squares)]
    best = int(np.argmax(merits))
    down, across = (
        slice(round(part.start * whole / small), round(part.stop * whole / small))
        for part, whole, small in zip(
            boxes[best], photo.picture.shape, (rows, columns), strict=False
        )
    )
    patch = as_picture(photo.picture[down, across].copy())
    return Patch(patch, (down, across), texturality_of(photo.measure([boxes[best]])[0]))


def _seen_texturality(measures: dict[str, float]) -> float:
    """0 for a clear sky, even with one thing in it; in full for two 8-bit levels all over."""
    typical = detail_of(measures) - measures["sparseness.overall"] / np.log(100)
    return texturality_of(measures) * float(np.interp(typical, (-2.55, -2.2), (0, 1)))


def _merit(measures: dict[str, float], pixels: int) -> float:
    return _worth(_seen_texturality(measures), float(scales_of(measures)["uniform"]), pixels)


def _worth(chance: float, evenness: float, pixels: int) -> float:
    return float(6 * np.log(chance + 0.01) + 0.3 * evenness + 0.6 * np.log(pixels))


class _Photo:
    """A photo in grey, reduced until its smallest window is at the working size."""

    def __init__(self, image: ImageLike, share: float) -> None:
        given = as_region(image)
        region = given.patched()
        self.picture, self.surface = region.picture, given.mask
        region.check_size(LEAST_SIDE, "judging its appearance")
        factor = SIDE / (share * min(self.picture.shape[:2]))
        small = resized(self.picture, factor) if factor < 1 else self.picture
        self.grey = to_grey(small)
        self._measured: dict[str, dict[str, float]] = {}
        self._opaque: Array | None = None
        self.largest = slice(0, small.shape[0]), slice(0, small.shape[1])
        if region.mask is not None:
            from texturist.images.rectangles import largest_rectangle

            self._opaque = resized(region.mask.astype(np.float32), min(1, factor)) > 0.9999
            top, bottom, left, right = largest_rectangle(self._opaque)
            self.largest = slice(top, bottom), slice(left, right)

    def squares(self, side: int) -> list[tuple[slice, slice]]:
        """Opaque squares from edge to edge, each overlapping the next by about half."""
        starts = [
            np.linspace(0, room, min(_MOST_ALONG, 1 + math.ceil(1.9 * room / side))).round()
            for room in np.subtract(self.grey.shape, side)
        ]
        boxes = [
            (slice(int(y), int(y) + side), slice(int(x), int(x) + side))
            for y, x in product(*starts)
        ]
        return [box for box in boxes if self._opaque is None or self._opaque[box].all()]

    def measure(self, boxes: list[tuple[slice, slice]]) -> list[dict[str, float]]:
        new = [box for box in boxes if str(box) not in self._measured]
        found = map_each(lambda box: appearance_of(self.grey[box]), new)
        self._measured.update(zip(map(str, new), found, strict=True))
        return [self._measured[str(box)] for box in boxes]
