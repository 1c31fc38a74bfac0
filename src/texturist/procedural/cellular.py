"""Worley's cellular texture."""

import math
from typing import Annotated, Literal, get_args

import numpy as np

from texturist.core.arrays import Array
from texturist.core.jit import kernel
from texturist.core.registry import Option
from texturist.core.threads import run_strips
from texturist.filters.splines import pixel_centres
from texturist.procedural.canvas import Canvas

Feature = Literal["pits", "domes", "facets", "cobbles", "creases"]
Metric = Literal["euclidean", "manhattan", "chebyshev"]
Jitter = Annotated[
    float, Option("How far the points are displaced from a regular grid.", 0, 1, (0.45, 1))
]


def cellular(
    canvas: Canvas,
    *,
    frequency: Annotated[
        int, Option("Number of cells along the shorter side.", 2, 128, (6, 36))
    ] = 12,
    feature: Annotated[Feature, Option("The shape that is made from the distances.")] = "pits",
    metric: Annotated[Metric, Option("How distance is measured.", usual=True)] = "euclidean",
    jitter: Jitter = 1.0,
    stretch: Annotated[
        float, Option("How much wider than high the cells are.", 1, 16, (1, 2), usual=True)
    ] = 1.0,
) -> Array:
    """Pits, domes or cobbles, from the distances to points that are scattered on a grid.

    F1 and F2 are the distances to the nearest and the second nearest point. "pits" is F1, "domes"
    is -F1², "facets" is F2 - F1, "cobbles" is F2 - F1 with flattened tops, and "creases" is F2.

    Source: Worley (1996), "A cellular texture basis function".
    """
    rows, columns = canvas.cells(frequency, stretch)
    points = (0.5 + jitter * canvas.random(rows, columns, 2, low=-0.5, high=0.5)).astype(np.float32)
    y, x = (
        pixel_centres(cells, pixels).astype(np.float32)
        for cells, pixels in zip((rows, columns), canvas.shape, strict=True)
    )
    kind, measure = get_args(Feature).index(feature), get_args(Metric).index(metric)
    # No point further than this, in cells, is looked at. Distances stop there, so that the rare
    # pixel with none so near is still continuous with its neighbours.
    reach = np.float32((1.05 if kind < 2 else 1.5) * (1.3 if metric == "manhattan" else 1))
    height = np.empty(canvas.shape, np.float32)
    run_strips(
        canvas.shape, lambda part: _cells(points, y[part], x, kind, measure, reach, height[part])
    )
    return height


@kernel
def _cells(
    points: Array, ys: Array, xs: Array, kind: int, metric: int, reach: np.float32, out: Array
) -> None:
    """Write the heights of some rows, from their squared distances to the nearest two points.

    Each point updates the run of pixels that it can reach. That takes a third as many distances as
    searching nine cells from each pixel, and the loops vectorise.
    """
    rows, columns = points.shape[:2]
    width = len(xs)
    first, second = np.empty(width, np.float32), np.empty(width, np.float32)
    for y in range(len(ys)):
        for x in range(width):
            first[x] = second[x] = reach * reach
        for i in range(math.floor(ys[y] - reach), math.floor(ys[y] + reach) + 1):
            line = points[i % rows]
            for j in range(-2, columns + 2):
                dy = abs(np.float32(i) + line[j % columns, 0] - ys[y])
                if dy < reach:
                    at = np.float32(j) + line[j % columns, 1]
                    half = math.sqrt(reach * reach - dy * dy) if metric < 2 else reach
                    # Whole blocks of sixteen leave the vector loop no remainder.
                    start = min(width, max(0, int((at - half) * width / columns) & -16))
                    stop = max(start, min(width, int((at + half) * width / columns) + 16 & -16))
                    places, near, next_near = xs[start:stop], first[start:stop], second[start:stop]
                    for x in range(stop - start):
                        dx = abs(places[x] - at)
                        other = dx + dy if metric == 1 else max(dx, dy)
                        square = dx * dx + dy * dy if metric == 0 else other * other
                        if kind > 1:
                            next_near[x] = min(next_near[x], max(near[x], square))
                        near[x] = min(near[x], square)
        _shape(first, second, kind, out[y])


@kernel
def _shape(first: Array, second: Array, kind: int, out: Array) -> None:
    if kind < 2:
        for x in range(len(out)):
            out[x] = -first[x] if kind else math.sqrt(first[x])
        return
    for x in range(len(out)):
        far = math.sqrt(second[x])
        gap = far - math.sqrt(first[x])
        flattened = gap / math.sqrt(gap * gap + np.float32(0.04))
        out[x] = gap if kind == 2 else flattened if kind == 3 else far
