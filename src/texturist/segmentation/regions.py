"""A hierarchy of regions, and its cut at a level or a count."""

import math
from dataclasses import dataclass, field

import cv2
import numpy as np
from scipy import ndimage

from texturist.core.arrays import Array, Picture, Shape
from texturist.core.errors import TexturistError, check_integer, check_number
from texturist.core.threads import shared_pool
from texturist.images.region import as_region
from texturist.images.validation import ImageLike, resized
from texturist.segmentation.detectors import whole_picture
from texturist.segmentation.learned import probabilities_and_features
from texturist.segmentation.merging import basins_of, merges_of

DEFAULT_LEVEL = 0.45
WORKING_SIZE = 640


@dataclass(frozen=True, eq=False)
class RegionTree:
    """A hierarchy of nested regions, as `region_tree` returns it.

    Cutting it gives a segmentation. Each region of a coarse cut is a union of regions of any finer
    cut.

    Attributes
    ----------
    shape : (int, int)
        The rows and columns of the image.
    levels : (merges,) float array
        The level of each merge of two regions, rising from 0 to 1. The last leaves one region.

    Examples
    --------
    >>> import texturist as tx
    >>> tree = tx.region_tree(tx.sample("wood"))
    >>> np.unique(tree.cut(regions=3)).tolist(), tree.contours().shape
    ([0, 1, 2], (120, 300))
    """

    shape: Shape
    levels: Array = field(repr=False)
    _basins: Array = field(repr=False)
    _merges: Array = field(repr=False)
    _mask: Array | None = field(repr=False)

    def cut(self, regions: int | None = None, level: float | None = None) -> Array:
        """Cut the hierarchy into a number of regions, or at a level.

        Parameters
        ----------
        regions : int, optional
            The number of regions, from 1 to ``len(levels) + 1``.
        level : float, optional
            Instead of `regions`, merge across all the borders up to this strength, from 0 to 1. If
            neither is given, the level is 0.45.

        Returns
        -------
        (H, W) int32 array
            Each pixel's region, from 0 for the largest. Transparent pixels are -1.
        """
        if regions is not None and level is not None:
            raise TexturistError("Give either a number of regions or a level, not both.")
        count = len(self.levels) + 1
        if regions is None:
            level = check_number("level", DEFAULT_LEVEL if level is None else level, 0, 1)
            regions = count - int(np.searchsorted(self.levels, level, "right"))
        owners = np.arange(count)
        for gone, kept in self._merges[: count - check_integer("regions", regions, 1, count)][::-1]:
            owners[gone] = owners[kept]
        areas = np.bincount(owners[self._basins[self._basins >= 0]], minlength=count)
        ranks = np.argsort(-areas, kind="stable").argsort().astype(np.int32)
        return self._full_size(np.append(ranks[owners], np.int32(-1))[self._basins])

    def contours(self) -> Picture:
        """Draw all the borders of the hierarchy, as an ultrametric contour map.

        Returns
        -------
        (H, W) float32 array
            On each border, the level at which its two regions merge, and 0 elsewhere. Any threshold
            of it gives closed contours.
        """
        basins, times = (
            self._full_size(self._basins),
            np.full(len(self.levels) + 1, len(self.levels)),
        )
        parents = np.arange(len(times))
        parents[self._merges[:, 0]], times[self._merges[:, 0]] = (
            self._merges[:, 1],
            np.arange(len(self.levels)),
        )
        out = np.zeros(self.shape, np.float32)
        for first, second in ((np.s_[:-1], np.s_[1:]), (np.s_[:, :-1], np.s_[:, 1:])):
            at = np.nonzero(
                (basins[first] != basins[second]) & (basins[first] >= 0) & (basins[second] >= 0)
            )
            a, b, last = basins[first][at], basins[second][at], np.zeros(len(at[0]), int)
            while (apart := a != b).any():  # whichever merges sooner climbs the tree
                a, b = np.where(times[a] < times[b], (a, b), (b, a))
                last[apart], a[apart] = times[a[apart]], parents[a[apart]]
            out[at] = np.maximum(out[at], self.levels[last])
        return out

    def _full_size(self, labels: Array) -> Array:
        if labels.shape != self.shape:
            labels = _enlarged(labels, self.shape)
            labels = labels if self._mask is None else np.where(self._mask, labels, np.int32(-1))
        return labels


def region_tree(image: ImageLike, working_size: int = WORKING_SIZE) -> RegionTree:
    """Segment an image into a hierarchy of regions, which can then be cut at any level.

    The boundary map of the "learned" detector is divided into watershed basins. They are merged
    across the weakest border first, until one region is left.

    Parameters
    ----------
    image : path, Pillow image or array
        The image: (H, W) if grey, or (H, W, 3) or (H, W, 4) if colour.
    working_size : int, default 640
        An image with more pixels than a square of this side is first reduced to that area. It may
        be from 32 to 2048. The labels always have the image's own size.

    Returns
    -------
    RegionTree
        The hierarchy.

    References
    ----------
    Arbeláez (2006), "Boundary extraction in natural images using ultrametric contour maps".

    Examples
    --------
    >>> import texturist as tx
    >>> tree = tx.region_tree(tx.sample("wood"))
    >>> [int(tree.cut(regions=count).max()) for count in (1, 4)]
    [0, 3]
    """
    region, size = as_region(image), check_integer("working_size", working_size, 32, 2048)
    picture, mask = whole_picture(region), region.mask
    if (factor := size / math.sqrt(picture.shape[0] * picture.shape[1])) < 1:
        picture = resized(picture, factor)
        mask = None if mask is None else resized(mask.astype(np.float32), factor) > 0
    with shared_pool():
        probabilities, features = probabilities_and_features(picture)
    basins = basins_of(probabilities, mask)
    merges, levels = merges_of(basins, probabilities, features)
    return RegionTree(region.picture.shape[:2], levels, basins, merges, region.mask)


def segment(
    image: ImageLike,
    regions: int | None = None,
    *,
    level: float | None = None,
    working_size: int = WORKING_SIZE,
) -> Array:
    """Divide an image into regions that each show one texture or object.

    Parameters
    ----------
    image : path, Pillow image or array
        The image: (H, W) if grey, or (H, W, 3) or (H, W, 4) if colour.
    regions : int, optional
        The number of regions.
    level : float, optional
        Instead of `regions`, merge across all the borders up to this strength, from 0 to 1. A
        higher level gives fewer regions. If neither is given, the level is 0.45.
    working_size : int, default 640
        An image with more pixels than a square of this side is first reduced to that area. It may
        be from 32 to 2048. The labels always have the image's own size.

    Returns
    -------
    (H, W) int32 array
        Each pixel's region, from 0 for the largest. Transparent pixels are -1. Pass ``labels == n``
        as the mask of `describe`, `measure` or `synthesize` to use one region.

    See Also
    --------
    region_tree : The method and its source. Use it to try several cuts of one image.

    Examples
    --------
    >>> import texturist as tx
    >>> grass, brick = (tx.read(tx.sample(name))[:200] for name in ("grass", "brick"))
    >>> labels = tx.segment(np.hstack([grass[:, :200], brick[:, :120]]), regions=2)
    >>> labels[100, [50, 300]].tolist()
    [0, 1]
    """
    return region_tree(image, working_size).cut(regions, level)


def _enlarged(labels: Array, shape: Shape) -> Array:
    """Enlarge a label map with smooth borders, by interpolating each region's mask."""
    out, best = np.zeros(shape, np.int32), np.zeros(shape, np.uint8)
    scales = np.divide(labels.shape, shape)
    for number, box in enumerate(ndimage.find_objects(labels + 1)):
        if box is None:
            continue
        near = tuple(slice(max(0, part.start - 2), part.stop + 2) for part in box)
        there = tuple(
            slice(int(p.start / s), math.ceil(p.stop / s))
            for p, s in zip(near, scales, strict=True)
        )
        down, across = (
            (t.start + 0.5) * s - 0.5 - p.start for t, p, s in zip(there, near, scales, strict=True)
        )
        matrix = np.array([[scales[1], 0, across], [0, scales[0], down]])
        inside = cv2.GaussianBlur((labels[near] == number) * np.uint8(255), (3, 3), 0.5)
        flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        cover = cv2.warpAffine(
            inside, matrix, out[there].shape[::-1], None, flags, cv2.BORDER_REPLICATE
        )
        np.copyto(out[there], number, where=cover > best[there])
        np.maximum(best[there], cover, out=best[there])
    return out
