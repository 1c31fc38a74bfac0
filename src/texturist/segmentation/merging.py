"""The watershed basins of a boundary map, and the order in which they merge into regions."""

import heapq
import math
from collections.abc import Iterator

import cv2
import numpy as np
from scipy import sparse

from texturist.core.arrays import Array
from texturist.segmentation.network import FEATURE_STEP

# A region smaller than this fraction of the image has its borders weakened, by this power of its
# area.
_SMALL, _POWER = 0.02, 0.4
_FAINT = 0.15  # the probability that is added to every border between two large regions
_REFERENCE_DISTANCE = 0.15  # the feature distance at which a border's strength is left unchanged


def basins_of(probabilities: Array, mask: Array | None) -> Array:
    """Label each pixel by the local minimum that it drains to, or -1 if it is masked out."""
    smooth = cv2.GaussianBlur(probabilities, (0, 0), 1)
    framed = np.pad(
        smooth if mask is None else np.where(mask, smooth, np.inf), 1, constant_values=np.inf
    )
    width, own = smooth.shape[1], np.arange(smooth.size).reshape(smooth.shape)
    lowest, target = framed[1:-1, 1:-1].copy(), own.copy()
    for dy, dx in ((-1, 0), (0, -1), (1, 0), (0, 1)):
        beside = framed[1 + dy : len(framed) - 1 + dy, 1 + dx : width + 1 + dx]
        # Flat areas drain up and to the left, so that each of their pixels is not its own basin.
        lower = (beside <= lowest if dy + dx < 0 else beside < lowest) & np.isfinite(beside)
        lowest[lower], target[lower] = beside[lower], own[lower] + dy * width + dx
    target = target.ravel()
    while (further := target[target]).tobytes() != target.tobytes():
        target = further
    inside = np.ones(smooth.shape, bool) if mask is None else mask
    basins = np.full(smooth.shape, -1, np.int32)
    basins[inside] = np.unique(target[inside.ravel()], return_inverse=True)[1]
    return basins


def _borders(basins: Array, probabilities: Array) -> Iterator[tuple[int, int, float, float]]:
    """Each pair of basins that touch, the summed probability along their border, and its length."""
    keys, heights, count = [], [], int(basins.max()) + 1
    for first, second in ((np.s_[1:], np.s_[:-1]), (np.s_[:, 1:], np.s_[:, :-1])):
        a, b = basins[first].astype(np.int64), basins[second]
        apart = (a != b) & (a >= 0) & (b >= 0)
        keys.append(np.minimum(a, b)[apart] * count + np.maximum(a, b)[apart])
        heights.append(np.maximum(probabilities[first], probabilities[second])[apart])
    pairs, index = np.unique(np.concatenate(keys), return_inverse=True)
    columns = (
        *np.divmod(pairs, count),
        np.bincount(index, np.concatenate(heights)),
        np.bincount(index),
    )
    return zip(*(column.tolist() for column in columns), strict=True)


def _summed_features(basins: Array, features: Array) -> Array:
    """(basins, features): the sum over each basin's pixels."""
    y, x = np.nonzero(basins >= 0)
    cells = y // FEATURE_STEP * features.shape[1] + x // FEATURE_STEP
    shape = basins.max() + 1, features.shape[0] * features.shape[1]
    counts = sparse.csr_array((np.ones(len(y), np.float32), (basins[y, x], cells)), shape)
    sums: Array = counts @ features.reshape(shape[1], -1)
    return sums


def merges_of(basins: Array, probabilities: Array, features: Array) -> tuple[Array, Array]:
    """Merge the basins, weakest border first. Return the (absorbed, kept) pairs and their levels.

    A border's strength is its mean probability. It is raised if the regions' mean features differ,
    and lowered if one region is tiny. The levels never decrease.

    Source: the ultrametric contour map, Arbeláez (2006).
    """
    areas = np.bincount(basins[basins >= 0]).tolist()
    small, sums = _SMALL * sum(areas), _summed_features(basins, features)
    profiles = np.sqrt(sums / (sums.sum(1, keepdims=True) + 1e-9))
    borders: list[dict[int, tuple[float, float]]] = [{} for _ in areas]

    def strength(a: int, b: int) -> float:
        (total, length), least = borders[a][b], min(areas[a], areas[b])
        distance = math.sqrt(max(0, 1 - float(profiles[a] @ profiles[b])))  # Hellinger's distance
        size = least / (least + small)
        seen = (total / length + _FAINT * size) * distance / _REFERENCE_DISTANCE
        return 1 - math.exp(-seen * math.pow(size, _POWER))

    for a, b, total, length in _borders(basins, probabilities):
        borders[a][b] = borders[b][a] = total, length
    queue = sorted((strength(a, b), a, b) for a, near in enumerate(borders) for b in near if a < b)
    merges, levels = [], [0.0]
    while queue:
        level, a, b = heapq.heappop(queue)
        if b not in borders[a]:
            continue
        if (now := strength(a, b)) > level:  # it has changed since it was queued
            heapq.heappush(queue, (now, a, b))
            continue
        kept, gone = (a, b) if len(borders[a]) >= len(borders[b]) else (b, a)
        areas[kept] += areas[gone]
        sums[kept] += sums[gone]
        profiles[kept] = np.sqrt(sums[kept] / (sums[kept].sum() + 1e-9))
        touched = borders[gone].keys() - {kept}
        for other, (total, length) in borders[gone].items():
            del borders[other][gone]
            if other != kept:
                before = borders[kept].get(other, (0, 0))
                borders[kept][other] = borders[other][kept] = before[0] + total, before[1] + length
        borders[gone] = {}
        # A large region hardly changes as it takes in a small one.
        for other in borders[kept] if 10 * areas[gone] > areas[kept] else touched:
            heapq.heappush(queue, (strength(kept, other), kept, other))
        merges.append((gone, kept))
        levels.append(max(level, levels[-1]))
    # Parts that transparency keeps apart join last, the smallest first.
    *islands, largest = sorted(
        set(range(len(areas))) - {gone for gone, _ in merges}, key=areas.__getitem__
    )
    merges += [(island, largest) for island in islands]
    return np.array(merges, np.int32).reshape(-1, 2), np.array(levels[1:] + [1.0] * len(islands))
