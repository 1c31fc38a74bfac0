"""Grey-level co-occurrence matrices and Haralick's features of them."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Annotated, Any

import numpy as np

from texturist.core.arrays import Array
from texturist.core.errors import TexturistError
from texturist.core.jit import kernel, row
from texturist.core.registry import Option
from texturist.core.threads import run_each
from texturist.descriptors.family import DESCRIPTORS
from texturist.descriptors.haralick import FEATURES, haralick_features
from texturist.descriptors.levels import Levels, Span, quantise
from texturist.descriptors.measurement import Measurement
from texturist.images.region import Region, as_region
from texturist.images.validation import ImageLike

Offset = tuple[int, int]
Distances = Annotated[
    Sequence[int], Option("Distances in pixels, each used at 0, 45, 90 and 135 degrees.", 1, 4096)
]
Offsets = Annotated[
    Sequence[Offset] | None, Option("Offsets in pixels, to use instead of distances.", -4096, 4096)
]


def cooccurrence(
    region: Region,
    *,
    distances: Distances = (1, 2, 4),
    offsets: Offsets = None,
    levels: Levels = 32,
    span: Span = "own",
) -> Measurement:
    """Haralick's features of the grey-level co-occurrence matrix (GLCM) at each offset.

    The matrix p is symmetric and sums to one. p[i, j] is the fraction of the pixel pairs at that
    offset that have the levels i and j. With v for the variance of i, and H for entropy in bits:

        angular_second_moment    sum(p²)
        contrast                 mean((i - j)²)
        correlation              cov(i, j) / v, or 1 if v is 0
        variance                 v
        homogeneity              mean(1 / (1 + (i - j)²)), the inverse difference moment
        sum_average              mean(i + j)
        sum_variance             var(i + j)
        sum_entropy              H(i + j)
        entropy                  H(p)
        difference_variance      var(abs(i - j))
        difference_entropy       H(abs(i - j))
        information_1            (H(p) - 2 H(i)) / H(i)
        information_2            sqrt(1 - exp(-2 (2 H(i) - H(p))))
        dissimilarity            mean(abs(i - j))

    Source: Haralick, Shanmugam and Dinstein (1973). The first thirteen are in their order. Their
    fourteenth feature is numerically unstable, and is left out as usual.
    """
    chosen = offsets_of(distances, offsets)
    values = np.empty((len(chosen), len(FEATURES)))

    def describe(index: int, counts: Array) -> None:
        haralick_features(counts, values[index])

    _each_matrix(quantise(region, levels, span), levels, chosen, describe)
    return Measurement(_names(chosen), values.ravel())


def cooccurrence_matrices(
    image: ImageLike, mask: ImageLike | None = None, **options: Any
) -> dict[Offset, Array]:
    """Count the grey-level co-occurrence matrices (GLCMs) of an image's luma.

    Parameters
    ----------
    image : path, Pillow image or array
        The image: (H, W) if grey, or (H, W, 3) or (H, W, 4) if colour.
    mask : path, Pillow image or array, optional
        An (H, W) mask that is true or white at the pixels to measure. By default all are measured.
        Pixels that are less than half opaque are always left out.
    **options : dict
        The options of the "cooccurrence" descriptor of `measure`, which choose the offsets and the
        grey levels. By default there are 12 offsets and 32 levels.

    Returns
    -------
    dict
        For each (row, column) offset, a (levels, levels) int64 array. Entry [i, j] counts the
        pixels of level i whose neighbour at that offset has level j. Add the transpose to get the
        symmetric matrix.

    References
    ----------
    Haralick, Shanmugam and Dinstein (1973), "Textural features for image classification".

    Examples
    --------
    >>> import texturist as tx
    >>> image = np.array([[0, 0, 1], [0, 1, 1]], bool)
    >>> tx.cooccurrence_matrices(image, offsets=[(0, 1)], levels=2)[0, 1].tolist()
    [[1, 2], [0, 1]]
    """
    given = DESCRIPTORS.settings("cooccurrence", options)
    quantised = quantise(as_region(image, mask).trimmed(), given["levels"], given["span"])
    chosen = offsets_of(given["distances"], given["offsets"])
    found: dict[int, Array] = {}
    _each_matrix(quantised, given["levels"], chosen, found.__setitem__)
    return {offset: found[index].astype(np.int64) for index, offset in enumerate(chosen)}


def offsets_of(distances: Sequence[int], offsets: Sequence[Offset] | None) -> tuple[Offset, ...]:
    """Rows count downwards, so 45 degrees, up and to the right, is (-d, d)."""
    return tuple(offsets or (o for d in distances for o in ((0, d), (-d, d), (-d, 0), (-d, -d))))


@lru_cache(maxsize=8)
def _names(offsets: tuple[Offset, ...]) -> tuple[str, ...]:
    return tuple(f"cooccurrence.row{r}.col{c}.{name}" for r, c in offsets for name in FEATURES)


def _each_matrix(
    quantised: Array, levels: int, offsets: Sequence[Offset], use: Callable[[int, Array], object]
) -> None:
    """Call `use`, from several threads, with each offset's index and its matrix of counts.

    Nearly all the time goes into counting. So with few levels, two offsets are counted at once in a
    3-D histogram, whose marginal sums are the two matrices.
    """
    large = quantised.size >= 2**17
    together = 2 if large and levels <= 48 else 1

    def work(first: int) -> None:
        group = np.array(offsets[first : first + together])
        joint = np.zeros((levels + 1,) * (1 + len(group)), np.uint32)
        _count(quantised, group, levels, joint.ravel())
        matrices = [joint] if len(group) == 1 else [joint.sum(a, np.uint32) for a in (2, 1)]
        for index, matrix in enumerate(matrices, first):
            if not (counts := matrix[:levels, :levels]).any():
                raise TexturistError(
                    f"No two pixels of the image or its region are {offsets[index]} apart. "
                    "Use shorter offsets."
                )
            use(index, counts)

    run_each(work, range(0, len(offsets), together), large)


@kernel
def _count(image: Array, offsets: Array, outside: int, counters: Array) -> None:
    """Count each pixel's level together with its neighbours'. Past the edge, that is `outside`."""
    height, width = image.shape
    side, cells = np.uint32(outside + 1), np.empty(width, np.uint32)
    for y in range(height):
        here = row(image, (y,))
        for x in range(width):
            cells[x] = here[x]
        for k in range(len(offsets)):  # apart from the counting, so that this part vectorises
            v, right = y + offsets[k, 0], offsets[k, 1]
            start = min(width, max(0, -right))
            stop = max(start, min(width, width - right)) if 0 <= v < height else start
            there, inner = row(image, (v % height,)), cells[start:stop]
            for x in range(start):
                cells[x] = cells[x] * side + outside
            for x in range(stop - start):
                inner[x] = inner[x] * side + there[start + right + x]
            for x in range(stop, width):
                cells[x] = cells[x] * side + outside
        for x in range(width):
            counters[cells[x]] += np.uint32(1)
