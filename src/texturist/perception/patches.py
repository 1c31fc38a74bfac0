"""Where in a photo there is texture."""

import math
from dataclasses import dataclass, field
from itertools import product

import cv2
import numpy as np

from texturist.core.arrays import Array, Picture
from texturist.core.errors import check_number
from texturist.core.threads import map_each
from texturist.descriptors.appearance.view import LEAST_SIDE, SIDE
from texturist.images.pixels import to_grey
from texturist.images.region import as_region
from texturist.images.validation import ImageLike, as_picture, resized
from texturist.perception.features import detail_of, measures_of
from texturist.perception.models import LIGHT
from texturist.perception.scales import formula_scales
from texturist.perception.texturality import texturality, texturality_of

_MAX_WINDOWS = 24  # windows along a side
_PATCH_FRACTIONS = (1, 0.7, 0.5, 0.35, 0.25)  # of the shorter side
_MIN_PATCH_SIDE = 64


@dataclass(frozen=True, eq=False)
class Patch:
    """The result of `best_patch`: a rectangle of a photo.

    Attributes
    ----------
    image : (H, W) or (H, W, C) float32 array
        The rectangle's pixels, in [0, 1].
    box : (slice, slice)
        Its rows and columns in the photo, so that ``photo[patch.box]`` selects it.
    texturality : float
        The probability that the rectangle is a texture.

    Examples
    --------
    >>> import texturist as tx
    >>> patch = tx.best_patch(tx.read(tx.sample("grass"))[:128, :128])
    >>> patch.image.shape[:2], patch.texturality > 0.5
    ((128, 128), True)
    """

    image: Picture = field(repr=False)
    box: tuple[slice, slice]
    texturality: float


def texturality_map(image: ImageLike, window: float = 0.3) -> Picture:
    """Map where in an image there is texture.

    `texturality` is computed in overlapping square windows, and each pixel gets a weighted mean of
    the windows that cover it.

    Parameters
    ----------
    image : path, PIL.Image.Image or array
        The image, at least 32 pixels on each side.
    window : float, default 0.3
        The side of a window, as a fraction of the image's shorter side, from 0.1 to 1. A window is
        never smaller than 32 pixels.

    Returns
    -------
    (H, W) float32 array
        The probability of texture at each pixel. It is 0 where the image is featureless or
        transparent.

    Examples
    --------
    >>> import texturist as tx
    >>> photo = tx.read(tx.sample("grass"))[:200, :400]
    >>> photo[:, 200:] = 0.5
    >>> probability = tx.texturality_map(photo, window=0.5)
    >>> probability.shape, bool(probability[100, 50] > 0.5 > probability[100, 350])
    ((200, 400), True)
    """
    window = check_number("window", window, 0.1, 1)
    return _map_of(_Photo(image, window), window)


def best_patch(image: ImageLike) -> Patch:
    """Find the part of a photo that makes the best texture sample.

    A good sample is a clearly visible texture, uniform and large. The candidates are the whole
    photo, and squares down to a quarter of its shorter side.

    Parameters
    ----------
    image : path, PIL.Image.Image or array
        The photo, at least 32 pixels on each side.

    Returns
    -------
    Patch
        The best candidate. There is always one, so check its ``texturality`` if the photo might
        hold no texture.

    Examples
    --------
    >>> import texturist as tx
    >>> photo = tx.read(tx.sample("grass"))[:200, :400]
    >>> photo[:, 200:] = 0.5
    >>> tx.best_patch(photo).box
    (slice(0, 200, None), slice(0, 200, None))
    """
    return _patch_of(_Photo(image, min(_PATCH_FRACTIONS)))


def patch_and_map(image: ImageLike) -> tuple[Patch, Picture]:
    """Return the best patch and the texturality map, measuring their shared windows once."""
    photo = _Photo(image, min(_PATCH_FRACTIONS))
    return _patch_of(photo), _map_of(photo, min(_PATCH_FRACTIONS))


def _map_of(photo: "_Photo", window: float) -> Picture:
    side = max(LEAST_SIDE, round(window * min(photo.grey.shape)))
    boxes = photo.squares(side)
    total, weight = np.zeros((2, *photo.grey.shape), np.float32)
    taper = np.outer(*[np.hanning(side + 2)[1:-1]] * 2)
    for box, measures in zip(boxes, photo.measure(boxes), strict=True):
        total[box] += taper * _visible_texturality(measures)
        weight[box] += taper
    probabilities: Picture = cv2.resize(
        total / np.maximum(weight, 1e-30), photo.picture.shape[1::-1]
    )
    if photo.surface is not None:
        probabilities *= photo.surface
    return probabilities.clip(0, 1, out=probabilities)


def _patch_of(photo: "_Photo") -> Patch:
    rows, columns = photo.grey.shape
    least = min(rows, columns, _MIN_PATCH_SIDE)
    sides = {max(least, round(share * min(rows, columns))) for share in _PATCH_FRACTIONS}
    boxes = [photo.largest]
    scores = [_patch_score(photo.measure(boxes)[0], photo.grey[photo.largest].size)]
    for side in sorted(sides, reverse=True):
        # Skip a size at which even a perfect square would lose.
        if _score(1, 9, side**2) > max(scores):
            boxes += (squares := photo.squares(side))
            scores += [_patch_score(measures, side**2) for measures in photo.measure(squares)]
    best = int(np.argmax(scores))
    down, across = (
        slice(round(part.start * whole / small), round(part.stop * whole / small))
        for part, whole, small in zip(
            boxes[best], photo.picture.shape, (rows, columns), strict=False
        )
    )
    patch = as_picture(photo.picture[down, across].copy())
    return Patch(patch, (down, across), texturality(patch))


def _visible_texturality(measures: dict[str, float]) -> float:
    """Return the texturality, reduced where the texture is too faint to see.

    A clear sky gets 0, even with one object in it. A pattern of two 8-bit levels counts in full.
    """
    typical = detail_of(measures) - measures["sparseness.overall"] / np.log(100)
    return texturality_of(measures) * float(np.interp(typical, (-2.55, -2.2), (0, 1)))


def _patch_score(measures: dict[str, float], pixels: int) -> float:
    return _score(
        _visible_texturality(measures), float(formula_scales(measures)["uniform"]), pixels
    )


def _score(probability: float, evenness: float, pixels: int) -> float:
    return float(6 * np.log(probability + 0.01) + 0.3 * evenness + 0.6 * np.log(pixels))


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
        """List the opaque squares of a grid in which neighbours overlap by about half."""
        starts = [
            np.linspace(0, room, min(_MAX_WINDOWS, 1 + math.ceil(1.9 * room / side))).round()
            for room in np.subtract(self.grey.shape, side)
        ]
        boxes = [
            (slice(int(y), int(y) + side), slice(int(x), int(x) + side))
            for y, x in product(*starts)
        ]
        return [box for box in boxes if self._opaque is None or self._opaque[box].all()]

    def measure(self, boxes: list[tuple[slice, slice]]) -> list[dict[str, float]]:
        new = [box for box in boxes if str(box) not in self._measured]
        found = map_each(lambda box: measures_of(self.grey[box], LIGHT), new)
        self._measured.update(zip(map(str, new), found, strict=True))
        return [self._measured[str(box)] for box in boxes]
