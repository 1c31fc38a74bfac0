"""A boundary detector's precision-recall plot."""

import numpy as np
from matplotlib.figure import Figure

from texturist.reports.drawing import ACCENT, MUTED, RULE, chart
from texturist.segmentation.scoring import BoundaryScore


def score_figure(score: BoundaryScore) -> Figure:
    """Precision against recall, over lines of equal F."""
    figure, axes = chart("recall", "precision")
    figure.set_size_inches(4.6, 4.6)
    figure.set_dpi(160)
    axes.set_position((0.13, 0.11, 0.84, 0.84))
    recall, precision = np.meshgrid(*[np.linspace(0.01, 1, 100)] * 2)
    levels = np.arange(1, 10) / 10
    axes.contour(
        recall,
        precision,
        2 * recall * precision / (recall + precision),
        levels,
        colors=RULE,
        linewidths=0.7,
    )
    for level in levels[1:]:
        axes.text(
            0.995,
            level / (2 - level) + 0.008,
            f"F {level:.1f}",
            color=MUTED,
            fontsize=7,
            ha="right",
        )
    found = score.counts[..., 3].sum(0) > 0
    axes.plot(score.recall[found], score.precision[found], color=ACCENT, linewidth=2)
    axes.plot(*score.best[1:], "o", color=ACCENT)
    axes.text(
        0.04, 0.04, f"ODS {score.ods:.3f}\nOIS {score.ois:.3f}\nAP {score.ap:.3f}", fontsize=10
    )
    axes.set(xlim=(0, 1), ylim=(0, 1))
    return figure
