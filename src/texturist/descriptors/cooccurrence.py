"""Grey-level co-occurrence matrices and Haralick's features of them."""

from collections.abc import Sequence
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
from texturist.images.entrance import ImageLike
from texturist.images.region import Region, as_region

Offset = tuple[int, int]
Distances = Annotated[
    Sequence[int], Option("Steps to pair pixels at, each at 0, 45, 90 and 135 degrees.", 1, 4096)
]
Offsets = Annotated[
    Sequence[Offset] | None, Option("Offsets to pair pixels at, instead of distances.", -4096, 4096)
]


def cooccurrence(
    region: Region,
    *,
    distances: Distances = (1, 2, 4),
    offsets: Offsets = None,
    levels: Levels = 32,
    span: Span = "own",
) -> Measurement:
    """Haralick's features of the symmetric co-occurrence matrix at each offset.

    p[i, j] is the share of pairs, an offset apart and both in the region, that have levels i and
    j. `haralick` gives the features' formulas.

    Source: Haralick, Shanmugam and Dinstein (1973).
    """
    chosen = offsets_of(distances, offsets)
    quantised, values = quantise(region, levels, span), np.empty((len(chosen), len(FEATURES)))

    def work(index: int) -> None:
        haralick_features(_counts(quantised, levels, chosen[index]), values[index])

    run_each(work, range(len(chosen)), quantised.size >= 2**17)
    return Measurement(_names(chosen), values.ravel())


def cooccurrence_matrices(
    image: ImageLike, mask: ImageLike | None = None, **options: Any
) -> dict[Offset, Array]:
    """For each (row, column) offset, how often a pixel of level i has one of level j there.

    The options are the descriptor's. Add a matrix's transpose to make it symmetric.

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
    return {each: _counts(quantised, given["levels"], each).astype(np.int64) for each in chosen}


def offsets_of(distances: Sequence[int], offsets: Sequence[Offset] | None) -> tuple[Offset, ...]:
    """Rows count downwards, so 45 degrees, up and to the right, is (-d, d)."""
    return tuple(offsets or (o for d in distances for o in ((0, d), (-d, d), (-d, 0), (-d, -d))))


@lru_cache(maxsize=8)
def _names(offsets: tuple[Offset, ...]) -> tuple[str, ...]:
    return tuple(f"cooccurrence.row{r}.col{c}.{name}" for r, c in offsets for name in FEATURES)


def _counts(quantised: Array, levels: int, offset: Offset) -> Array:
    # Neighbours often fall in one cell. Several tallies by turns keep them from waiting on it,
    # as long as all fit in the cache.
    copies = 4 if levels <= 48 and quantised.size >= 2**14 else 1
    tallies = np.zeros((copies, levels + 1, levels + 1), np.uint32)
    if not _count_pairs(quantised, offset[0], offset[1], tallies):
        raise TexturistError(
            f"No two pixels of the image or its region are {offset} apart. Use shorter offsets."
        )
    return tallies[0, :levels, :levels]


@kernel
def _count_pairs(levels: Array, down: int, right: int, tallies: Array) -> bool:
    """Total the pairs in `tallies[0]`, and say whether any lie inside the mask."""
    height, width = levels.shape
    copies, side = tallies.shape[:2]
    first, count = max(0, -right), max(0, width - abs(right))
    cells, counters = np.empty(count, np.uint32), row(tallies, (0, 0))
    for y in range(max(0, -down), min(height, height - down)):
        here, there = row(levels, (y,)), row(levels, (y + down,))
        for x in range(count):  # apart from the counting, so that this part vectorises
            line = np.uint32((x & (copies - 1)) * side + here[first + x])
            cells[x] = line * np.uint32(side) + there[first + right + x]
        for x in range(count):
            counters[cells[x]] += np.uint32(1)
    found = 0
    for i in range(side - 1):
        for copy in range(1, copies):
            for j in range(side - 1):
                tallies[0, i, j] += tallies[copy, i, j]
        for j in range(side - 1):
            found += tallies[0, i, j]
    return found > 0
