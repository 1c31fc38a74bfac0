"""Galleries of the stimuli: along a judgment, and on each side of its classifier."""

from collections.abc import Callable, Iterator
from functools import cache

import numpy as np
import pandas as pd

from texturist.images.frames import frames
from texturist.images.thumbnails import encoded
from texturist.images.validation import shrink_to
from texturist.reports.drawing import data_url, middle_of
from texturist.reports.study.blocks import Block, Tile
from texturist.studies.analysis.result import Analysis

_ALONG, _SUREST, _PIXELS = 40, 10, 192**2
_MISSED = "A frame marks an image that the SVM put on the other side from people."


def gallery_blocks(analysis: Analysis) -> Iterator[Block]:
    if "judgments" not in analysis.tables or not analysis.images:
        return

    @cache
    def url(stimulus: str) -> str:
        picture = shrink_to(middle_of(next(frames(analysis.images[stimulus]))), _PIXELS)
        return data_url(encoded(picture, ".jpg"), "image/jpeg")

    held = analysis.tables.get("svm_scores", pd.DataFrame())
    for name, shares in analysis.tables["judgments"].items():
        yield from _galleries(str(name), shares, held.get(name), url)


def _galleries(
    name: str, shares: pd.Series, scores: pd.Series | None, url: Callable[[str], str]
) -> Iterator[Block]:
    def tiles(stimuli: pd.Index) -> list[Tile]:
        missed = [scores is not None and (scores[s] > 0) != (shares[s] > 0.5) for s in stimuli]
        return [
            Tile(url(s), s, f"{shares[s]:.2f}", m) for s, m in zip(stimuli, missed, strict=True)
        ]

    order = shares.sort_values(kind="stable").index
    ranks = np.linspace(0, len(order) - 1, min(len(order), _ALONG)).round().astype(int)
    caption = "Each has its mean judgment, from the lowest to the highest."
    if len(ranks) < len(order):
        caption += f" These are {len(ranks)} of {len(order)}, at even steps of rank."
    caption += "" if scores is None else f" {_MISSED}"
    yield Block(f"The images along {name}.", caption, "judgments", True, tiles=tiles(order[ranks]))
    if scores is None:
        return
    for answer, sure in (("no", -scores[scores <= 0]), ("yes", scores[scores > 0])):
        if len(sure):
            caption = "The surest first, by the SVM on six statistics that was fitted without each."
            shown = tiles(sure.nlargest(_SUREST).index)
            yield Block(f"Classed as {answer} for {name}.", caption, "svm_scores", tiles=shown)
