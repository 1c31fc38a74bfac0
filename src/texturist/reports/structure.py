"""Figures of similarity among many items: a matrix, a dendrogram, and a scatter plot."""

from collections.abc import Sequence

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure

from texturist.core.arrays import Array
from texturist.psychometrics.clustering import Tree
from texturist.reports.drawing import INK, MUTED, RULE, SERIES, SIGNED, chart
from texturist.reports.labels import shortened

_MOST_NAMED = 60
_HUES = (*SERIES, "#c79a1c", "#2a9fa8", "#c2508f", "#6b7280", "#7a9a1f", "#80513a")


def hue(number: int) -> str:
    return _HUES[number % len(_HUES)]


def short(name: object) -> str:
    """A name as a label; a dollar sign would otherwise start a formula."""
    return shortened([name])[0].replace("$", r"\$")


def matrix_figure(
    values: Array, signed: bool, names: Sequence[object] = (), edges: Sequence[int] | None = None
) -> Figure:
    """A square matrix in the order given, with grey for what is missing.

    With `edges` between blocks, the names are the blocks'.
    """
    named = 0 < len(names) <= _MOST_NAMED
    figure = Figure((5, 4.4), layout="compressed")
    axes = figure.add_subplot()
    colours = colormaps[SIGNED if signed else "magma_r"].with_extremes(bad="#b9bdc4")
    image = axes.imshow(
        values, colours, vmin=-1 if signed else 0, vmax=1, interpolation_stage="data"
    )
    bounds = np.arange(len(values) + 1) if edges is None else np.r_[0, edges, len(values)]
    middles = (bounds[1:] + bounds[:-1] - 1) / 2
    room = np.diff(bounds) >= len(values) / 70  # a name for a thin block would cover the next
    pairs = zip(shortened(names) if named else (), room, strict=False)
    labels = [short(name) if fits else "" for name, fits in pairs]
    axes.set_yticks(middles if named else [], labels)
    axes.set_xticks([])
    for edge in edges if named and edges else ():
        axes.axhline(edge - 0.5, color=SERIES[2], linewidth=0.3)
        axes.axvline(edge - 0.5, color=SERIES[2], linewidth=0.3)
    bar = figure.colorbar(image, shrink=0.6, aspect=28, ticks=[-1, 0, 1] if signed else [0, 0.5, 1])
    for each, size in ((axes, min(8, 230 / max(1, len(names)))), (bar.ax, 8)):
        each.spines[:].set_color(RULE)
        each.tick_params(length=0, labelcolor=MUTED, labelsize=size)
    return figure


def tree_figure(tree: Tree, names: Sequence[object], cuts: Sequence[float]) -> Figure:
    """A dendrogram, coloured by the clusters below the first cut."""
    count, clusters = len(names), tree.below(cuts[0])
    figure, axes = chart("dissimilarity", "", (5, 4.4))
    places, heights = np.zeros((2, 2 * count - 1))
    places[tree.order] = np.arange(count)
    owners, lines, colours = list(clusters), [], []
    for node, (a, b, height, _) in enumerate(tree.merges.tolist(), count):
        a, b = int(a), int(b)
        places[node], heights[node] = (places[a] + places[b]) / 2, height
        owners.append(owners[a])
        lines.append(
            [
                (heights[a], places[a]),
                (height, places[a]),
                (height, places[b]),
                (heights[b], places[b]),
            ]
        )
        colours.append(hue(owners[a]) if height <= cuts[0] else MUTED)
    axes.add_collection(
        LineCollection(lines, colors=colours, linewidths=min(1.2, max(0.3, 100 / count)))
    )
    for cut in cuts:
        axes.axvline(cut, color=MUTED, linewidth=0.7, linestyle=(0, (4, 3)))
    axes.set(xlim=(0, 1.03 * max(heights.max(), *cuts, 1e-9)), ylim=(count - 0.4, -0.6))
    shown = tree.order[: count * (count <= _MOST_NAMED)]
    axes.set_yticks(range(len(shown)), map(short, shortened([names[leaf] for leaf in shown])))
    axes.tick_params("y", length=0, labelsize=min(8, 250 / count))
    for label, leaf in zip(axes.get_yticklabels(), shown, strict=True):
        label.set_color(hue(clusters[leaf]))
    return figure


def spaced(points: Array, gap: float) -> list[int]:
    """Choose points, outermost first, so that no two are within `gap` on both axes."""
    free, chosen = np.ones(len(points), bool), []
    for place in np.argsort(-np.hypot(*(points - np.median(points, 0)).T), kind="stable"):
        if free[place]:
            chosen.append(int(place))
            free &= abs(points - points[place]).max(1) >= gap
    return chosen


def label_points(
    axes: Axes, points: Array, names: Sequence[object], colours: Sequence[str]
) -> None:
    """Write each name near its point, at the nearest place where it covers nothing else."""
    axes.margins(0.14, 0.08)
    axes.autoscale_view()
    low, high = np.array([axes.get_xlim(), axes.get_ylim()]).T
    places = (points - low) / (high - low)
    boxes = [(x - 0.01, x + 0.01, y) for x, y in places]
    for point, (x, y), name, colour in zip(points, places, shortened(names), colours, strict=True):
        width = 0.0135 * len(short(name))
        tried = [
            (left, y + 0.034 * rise)
            for rise in sorted(range(-9, 10), key=abs)
            for left in (x + 0.015, x - 0.015 - width)
        ]
        clear = (
            (left, at)
            for left, at in tried
            if 0 <= left <= 1 - width
            and 0.02 < at < 1
            and not any(left < b and a < left + width and abs(at - c) < 0.03 for a, b, c in boxes)
        )
        left, at = next(clear, tried[0])
        boxes.append((left, left + width, at))
        near = left if left > x else left + width
        axes.text(
            near,
            at,
            short(name),
            transform=axes.transAxes,
            color=colour or INK,
            fontsize=7.5,
            ha="left" if left > x else "right",
            va="center",
        )
        if at != y:
            line = np.array([point, low + (high - low) * (near, at)]).T
            axes.plot(*line, color=RULE, linewidth=0.6, zorder=0, scalex=False, scaley=False)
