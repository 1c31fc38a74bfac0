"""The sections on similarity, and on the perceptual space."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from texturist.images.frames import frames
from texturist.images.pixels import as_rgb
from texturist.images.validation import covering
from texturist.reports.drawing import INK, MUTED, SERIES, chart
from texturist.reports.structure import hue, label_points, matrix_figure, spaced, tree_figure
from texturist.reports.study.blocks import Block, picture, table
from texturist.studies.analysis.result import Analysis

_THUMBNAIL = 0.11  # of the plane's width


def similarity_blocks(analysis: Analysis) -> Iterator[Block]:
    if "space" not in analysis.tables:
        return
    stimuli, models = analysis.tables["space"], analysis.tables["models"]
    kind = "model" if analysis.figures["labelled"] else "group"
    above = analysis.trees.get("model_similarity")
    ordered = models.index if above is None else models.index[above.order]
    leaves = analysis.trees["similarity"].order
    order = leaves[np.argsort(ordered.get_indexer(stimuli["model"])[leaves], kind="stable")]
    values = analysis.tables["similarity"].to_numpy()[np.ix_(order, order)]
    edges = models.loc[ordered, "stimuli"].cumsum().tolist()[:-1]
    unseen = analysis.figures["unseen_pairs"]
    yield picture(
        matrix_figure(values, False, list(ordered), edges),
        f"Similarity, ordered by {kind}.",
        f"The {unseen:,} pairs that nobody saw are grey." if unseen else "Every pair was judged.",
        "similarity",
    )
    if above is not None:
        cuts = analysis.figures["cluster_cut"], analysis.figures["merge_cut"]
        yield picture(
            tree_figure(above, list(models.index), cuts),
            f"Average linkage of the {kind}-by-{kind} matrix.",
            f"The cut at {cuts[0]:.2f} gives {models['cluster'].nunique()} clusters, lettered from "
            f"the top, and merging below {cuts[1]:.2f} leaves {models['merged'].nunique()} kinds.",
            "models",
        )
    if "components" in analysis.tables:
        figure, axes = chart("component", "singular value", (5, 4.4))
        sizes = analysis.tables["singular_values"]["singular_value"]
        axes.bar(sizes.index, sizes, color=SERIES[0])
        axes.xaxis.get_major_locator().set_params(integer=True)  # type: ignore[call-arg]
        caption = "The first component is the ratings' overall level, so the next figure omits it."
        yield picture(
            figure, f"Singular values of the {kind}s' mean ratings.", caption, "singular_values"
        )
        caption = f"Squares are scales; dots are {kind}s, in their clusters' colours."
        yield picture(_components(analysis), "Components two and three.", caption, "components")


def space_blocks(analysis: Analysis) -> Iterator[Block]:
    if "space" not in analysis.tables:
        return
    tables = analysis.tables
    figure, axes = chart("dimensions", "residual variance", (5, 4.4))
    names = {"isomap": "Isomap", "mds": "MDS", "pca": "PCA"}
    for (column, name), colour in zip(names.items(), SERIES, strict=False):
        axes.plot(tables["residual_variance"][column], "o-", color=colour, markersize=4, label=name)
    axes.set_ylim(0)
    axes.legend(frameon=False, fontsize=9, labelcolor=MUTED)
    caption = "Each method against the distances that it preserves. The elbow gives the dimension."
    yield picture(figure, "Residual variance.", caption, "residual_variance")
    for across, up in ("XY", "XZ", "YZ"):
        plane = _plane(analysis, across, up, bool(analysis.images))
        yield picture(plane, f"Isomap: {across} and {up}.", "Colours are the clusters.", "space")
    for method in ("mds", "pca"):
        plane = _plane(analysis, f"{method}_1", f"{method}_2", False)
        yield picture(plane, f"{names[method]},", "for comparison.", "space")
    if "axis_correlations" in tables:
        rows = tables["axis_correlations"]
        whole = rows.iloc[:3, 1:].set_axis(pd.Index(rows.iloc[:3, 0], name="axis"))
        caption = "Each axis is oriented to correlate positively with most of its scales."
        yield table(whole, "Axes against scales.", caption, "axis_correlations", True, 1)
        if len(rows) > 3:
            caption = "Isomap is run again on each subset, so the axes may come in another order."
            yield table(
                rows.iloc[3:], "The same for subsets.", caption, "axis_correlations", True, 1
            )
    if "axis_regressions" in tables:
        caption = "Ten-fold cross-validation, with the scales selected inside each fold."
        yield table(
            tables["axis_regressions"], "One SVR for each axis.", caption, "axis_regressions"
        )
        keys = {
            "raw scales": "scales_against_similarity",
            "axes predicted from them, held out": "predicted_space_against_similarity",
            "Isomap's own axes, not held out": "space_against_similarity",
        }
        rows = pd.DataFrame({"r": {name: analysis.figures[key] for name, key in keys.items()}})
        caption = "'Held out' means that neither stimulus of a pair was used for fitting."
        yield table(
            rows.rename_axis("distance by"), "Against judged dissimilarity.", caption, "summary"
        )
    if "model_prediction" in tables:
        caption = (
            "The leave-one-out accuracy of an SVM, with similar models merged. A new stimulus has "
            "only predicted axes: axes from grouping need people to sort it first."
        )
        yield table(
            tables["model_prediction"], "Predicting the model.", caption, "model_prediction", True
        )


def _hues(clusters: "pd.Series[str]") -> list[str]:
    return [hue(ord(letter) - ord("A")) for letter in clusters]


def _components(analysis: Analysis) -> Figure:
    figure, axes = chart("component 2", "component 3", (5, 4.4))
    rows = analysis.tables["components"]
    points, is_scale = rows[["second", "third"]].to_numpy(), (rows["kind"] == "scale").to_numpy()
    colours = _hues(analysis.tables["models"].loc[rows.index[~is_scale], "cluster"])
    axes.scatter(points[~is_scale, 0], points[~is_scale, 1], s=16, c=colours)
    axes.scatter(points[is_scale, 0], points[is_scale, 1], s=16, c=INK, marker="s")
    named = np.flatnonzero(is_scale | (len(rows) <= 50))[::-1][:50]
    inks = np.array([*colours, *[INK] * is_scale.sum()])
    label_points(axes, points[named], list(rows.index[named]), list(inks[named]))
    return figure


def _plane(analysis: Analysis, across: str, up: str, pictured: bool) -> Figure:
    stimuli = analysis.tables["space"]
    figure, axes = chart(across.replace("_", " ").upper(), up.replace("_", " ").upper(), (5, 4.4))
    points, colours = stimuli[[across, up]].to_numpy(), _hues(stimuli["cluster"])
    axes.scatter(
        points[:, 0],
        points[:, 1],
        s=min(24, max(3, 4000 / len(points))),
        c=colours,
        alpha=0.75,
        linewidths=0,
    )
    axes.set_aspect("equal", "datalim")
    side = _THUMBNAIL * (np.ptp(points, 0).max() or 1)
    for place in spaced(points, 1.15 * side) if pictured else ():
        square = covering(next(frames(analysis.images[stimuli.index[place]])), (128, 128))
        small = as_rgb(square[32:96, 32:96])  # its middle, or a fine texture would be plain grey
        x, y = points[place] - side / 2
        axes.imshow(small, extent=(x, x + side, y, y + side), zorder=2, aspect=axes.get_aspect())
        outline = np.array([[x, y]]) + side * np.array([[0, 0], [1, 0], [1, 1], [0, 1], [0, 0]])
        axes.plot(*outline.T, color=colours[place], linewidth=1, zorder=3)
    axes.use_sticky_edges = False
    axes.autoscale()
    return figure
