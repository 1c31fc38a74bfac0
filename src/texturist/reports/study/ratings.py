"""The sections on participants, on attributes and statistics, and on texturality."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from texturist.reports.drawing import MUTED, RULE, SERIES, chart
from texturist.reports.structure import matrix_figure, short, tree_figure
from texturist.reports.study.blocks import Block, picture, table, two_decimals
from texturist.reports.study.gallery import gallery_blocks
from texturist.studies.analysis.result import Analysis

_DIFFERENCES = "Correlations between matrices of pairwise differences, without the diagonal."
_MATRICES = {
    "rating": "ratings",
    "statistic": "z-scored statistics",
    "predicted": "predicted ratings",
}


def people_blocks(analysis: Analysis) -> Iterator[Block]:
    if (rows := analysis.tables.get("reliability")) is not None:
        shown = rows[["participants", "alpha", "sd_between_people", "f", "df", "df_error"]]
        shown = shown.rename(columns={"f": "F"}).assign(p=rows["p_corrected"].map(_p_value))
        caption = (
            "Krippendorff's interval alpha, and a repeated-measures ANOVA of the stimuli, whose p "
            "has the Greenhouse-Geisser correction."
        )
        yield table(shown, "Reliability of each scale.", caption, "reliability", True)
    if (rows := analysis.tables.get("participants")) is not None:
        worst = rows.filter(like="agreement").min(axis=1).sort_values(na_position="first")
        caption = "Each person's correlation with the mean of all the others, lowest first. "
        caption += "'One answer' marks anyone who gave every stimulus the same answer."
        yield table(rows.loc[worst.index], "Participants.", caption, "participants", True)


def attribute_blocks(analysis: Analysis) -> Iterator[Block]:
    tables = analysis.tables
    for name in ("attribute_by_attribute", "attribute_by_statistic", "attribute_by_spread"):
        if name in tables:
            yield table(
                tables[name], name.replace("_", " ").capitalize() + ".", _DIFFERENCES, name, True, 1
            )
    for prefix in ("", "second_"):
        yield from _matrices(analysis, prefix)
    if "regression" not in tables:
        return
    pooled = pd.DataFrame(
        {name: [analysis.figures[name]] for name in tables["regression"]}, ["all pooled"]
    )
    caption = (
        "Correlations with people's mean ratings. The fit to all the data is optimistic, so rely "
        "on the folds and the second set. Pooling the attributes also inflates r: predicting "
        "only each attribute's mean gives "
        f"{two_decimals(analysis.figures['attribute_means_alone'])}."
    )
    rows = pd.concat([pooled, tables["regression"]]).rename_axis("attribute")
    yield table(rows, "Regression on the statistics.", caption, "regression", True, 1)
    for method in ("linear", "ridge"):
        rows = tables[name := f"{method}_coefficients"].iloc[:, :-1]
        caption = "For one standard deviation of each statistic."
        reach = abs(rows.to_numpy()).max()
        yield table(rows, f"Coefficients of the {method} regression.", caption, name, True, reach)
    name, caption = "leave_one_statistic_out", "Pooled r of the linear regression."
    yield table(tables[name], "Leaving one statistic out.", caption, name)
    if "views" in tables:
        yield table(tables["views"], "Frame means against separate views.", "Pooled r.", "views")
    if (name := "adding_spreads") in tables:
        caption = (
            "Pooled r when a statistic's standard deviation over the frames joins the means. More "
            "terms always improve the linear fit, so rely on the folds and the second set."
        )
        yield table(tables[name], "Adding the spread over frames.", caption, name, True)


def texturality_blocks(analysis: Analysis) -> Iterator[Block]:
    tables = analysis.tables
    if "judgment_correlations" in tables:
        shares = tables["judgments"].iloc[:, [0, -1]]
        figure, axes = chart(short(shares.columns[0]), short(shares.columns[1]), (5, 4.4))
        axes.plot([0, 1], [0, 1], color=RULE, zorder=0)
        axes.scatter(
            shares.iloc[:, 0], shares.iloc[:, 1], s=18, c=SERIES[0], alpha=0.45, linewidths=0
        )
        yield picture(figure, "The two judgments.", "Each dot is an image's mean.", "judgments")
        name, caption = "judgment_correlations", "An image is at ceiling if either mean is 1."
        yield table(tables[name], "Their correlation.", caption, name)
    if (rows := tables.get("ranked_statistics")) is not None:
        figure, axes = chart("r with the judgment", "", (5, 5.6))
        for number, (name, colour) in enumerate(zip(rows, SERIES, strict=False)):
            thick = 0.8 / min(len(SERIES), rows.shape[1])
            places = np.arange(len(rows)) - 0.4 + thick * (number + 0.5)
            axes.barh(places, rows[name], thick, color=colour, label=short(name))
        axes.set_yticks(
            range(len(rows)), [name.replace(".", " ") for name in rows.index], fontsize=7
        )
        axes.set_ylim(len(rows), -1)
        axes.legend(frameon=False, fontsize=8, labelcolor=MUTED)
        yield picture(
            figure, "PS statistics, ranked.", "Scale 0 is the finest.", "ranked_statistics"
        )
    if "svm_accuracy" in tables:
        caption = "Accuracy in ten folds. The best six statistics are chosen inside each fold."
        yield table(tables["svm_accuracy"], "An SVM for each judgment.", caption, "svm_accuracy")
    yield from gallery_blocks(analysis)


def _matrices(analysis: Analysis, prefix: str) -> Iterator[Block]:
    """Draw the matrices, all in the order of the ratings' tree, so that they can be compared."""
    for kind, words in _MATRICES.items():
        if (rows := analysis.tables.get(name := f"{prefix}{kind}_similarity")) is None:
            continue
        own, which = analysis.trees[name], "Second set: s" if prefix else "S"
        order = analysis.trees.get(f"{prefix}rating_similarity", own).order
        figure = matrix_figure(rows.to_numpy()[np.ix_(order, order)], True, list(rows.index[order]))
        caption = "The correlation of each two stimuli's values."
        if name in analysis.figures:
            caption = (
                "It has the order of the ratings' matrix, and its correlation with that is "
                f"{two_decimals(analysis.figures[name])}."
            )
        yield picture(figure, f"{which}imilarity by {words}.", caption, name)
        figure = tree_figure(own, list(rows.index), [own.height_for(3)])
        yield picture(
            figure, "Its dendrogram,", "by average linkage on 1 \u2212 r, cut into three.", name
        )


def _p_value(p: float) -> str:
    return "\u2013" if np.isnan(p) else "< 0.001" if p < 0.001 else f"{p:.3f}"
