"""Scoring boundaries against ground truth, by the protocol of the BSDS500 benchmark."""

import os
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from texturist.core.arrays import Array
from texturist.core.errors import TexturistError, check_integer
from texturist.core.limits import check_pixels
from texturist.core.threads import run_each
from texturist.images.pixels import to_grey
from texturist.images.validation import ImageLike, Images, as_picture, listed
from texturist.segmentation.matching import TOLERANCE, count_matches
from texturist.segmentation.truth import lines_of, read_truth

MOST_THRESHOLDS = 1000
_MOST_PIXELS = 2**22  # the tolerance grows with the image, and the work with its square


@dataclass(frozen=True, eq=False)
class BoundaryScore:
    """How well detected boundaries agree with those that people drew, over a set of images.

    Scores can be compared only if their `tolerance`, `thinning` and `suppression` are the same.

    Attributes
    ----------
    counts : (images, thresholds, 4) int array
        For each image and threshold: the true pixels that were matched, all true pixels, the
        detected pixels that were matched, and all detected pixels.
    tolerance : float
        The greatest distance at which two pixels match, as a fraction of the image's diagonal. It
        is 0.0075, as in BSDS500.
    thinning : bool
        Whether each thresholded map was thinned to lines one pixel wide before matching. It is
        True, as in BSDS500.
    suppression : {"none", "detector"}
        The non-maximum suppression that was applied. It is "none" if maps were scored as they were
        given, and "detector" if one of texturist's detectors was run, as all of them apply their
        own.

    Examples
    --------
    >>> import texturist as tx
    >>> truth = np.zeros((200, 300), bool)
    >>> truth[:, 100] = True
    >>> score = tx.score_boundaries([truth], [truth], thresholds=3)
    >>> score
    BoundaryScore(tolerance=0.0075, thinning=True, suppression='none')
    >>> score.ods, score.thresholds.tolist()
    (1.0, [0.25, 0.5, 0.75])
    """

    counts: Array = field(repr=False)
    tolerance: float = TOLERANCE
    thinning: bool = True
    suppression: str = "none"

    @property
    def thresholds(self) -> Array:
        """The thresholds that were tried, as a rising array between 0 and 1."""
        return thresholds_of(self.counts.shape[1])

    @property
    def recall(self) -> Array:
        """The fraction of the true pixels that were matched, at each threshold."""
        return _rates(self.counts.sum(0))[0]

    @property
    def precision(self) -> Array:
        """The fraction of the detected pixels that were matched, at each threshold."""
        return _rates(self.counts.sum(0))[1]

    @property
    def best(self) -> tuple[float, float, float]:
        """The (threshold, recall, precision) with the highest F-measure, found by interpolation."""
        steps = np.arange(len(self.thresholds))
        finer = np.linspace(0, steps[-1], 99 * steps[-1] + 1)
        threshold, recall, precision = (
            np.interp(finer, steps, each) for each in (self.thresholds, self.recall, self.precision)
        )
        at = _f_measure(recall, precision).argmax()
        return float(threshold[at]), float(recall[at]), float(precision[at])

    @property
    def ods(self) -> float:
        """The F-measure at the best threshold for the whole set (optimal dataset scale)."""
        return float(_f_measure(*np.array(self.best[1:])))

    @property
    def ois(self) -> float:
        """The F-measure with each image at its own best threshold (optimal image scale)."""
        own = _f_measure(*_rates(self.counts)).argmax(1)
        return float(_f_measure(*_rates(self.counts[np.arange(len(own)), own].sum(0))))

    @property
    def ap(self) -> float:
        """The average precision, which is the area under the precision-recall curve."""
        recall, first = np.unique(self.recall, return_index=True)
        heights = np.interp(np.linspace(0, 1, 101), recall, self.precision[first], 0, 0)
        return float(heights.sum() / 100) if len(recall) > 1 else 0.0


def score_boundaries(
    found: Iterable[ImageLike], truths: Iterable[Images], thresholds: int = 99
) -> BoundaryScore:
    """Score any detector's boundary maps against ground truth, as the BSDS500 benchmark does.

    Parameters
    ----------
    found : list of images
        One (H, W) map for each image, from 0 to 1 and light on the boundaries. Each is a path, a
        Pillow image or an array of up to 4 megapixels. No non-maximum suppression is applied, so
        apply it first if the detector gives wide ridges.
    truths : list
        The ground truth of each image: the path of a BSDS ``.mat`` file, an (H, W) image of lines,
        or a list with one such image for each person.
    thresholds : int, default 99
        The number of thresholds to try, evenly spaced between 0 and 1. The most is 1000.

    Returns
    -------
    BoundaryScore
        The precision-recall curve, with its summaries `ods`, `ois` and `ap`.

    See Also
    --------
    score_boundaries_files : The same for folders of images and of ground truth.

    Notes
    -----
    At each threshold the map is thinned, and its pixels are matched one to one with each person's,
    within 0.0075 of the image's diagonal. Recall is summed over the people. A detected pixel is
    correct if it matches anyone's.

    References
    ----------
    Martin, Fowlkes and Malik (2004), "Learning to detect natural image boundaries using local
    brightness, color, and texture cues".

    Arbeláez, Maire, Fowlkes and Malik (2011), "Contour detection and hierarchical image
    segmentation".

    Examples
    --------
    >>> import texturist as tx
    >>> truth = np.zeros((200, 300), bool)
    >>> truth[:, 100] = True
    >>> tx.score_boundaries([np.roll(truth, 2)], [truth]).ods
    1.0
    """
    if any(isinstance(x, str | os.PathLike) or getattr(x, "ndim", 3) < 3 for x in (found, truths)):
        raise TexturistError("Give a list of maps and a list of truths, even for one image.")
    maps, people = list(found), list(truths)
    if len(maps) != len(people) or not maps:
        raise TexturistError(f"Give a truth for each map; there are {len(people)} for {len(maps)}.")
    counts = np.empty(
        (len(maps), check_integer("thresholds", thresholds, 1, MOST_THRESHOLDS), 4), np.int64
    )

    def work(index: int) -> None:
        counts[index] = counts_of(maps[index], people[index], thresholds)

    run_each(work, range(len(maps)))
    return BoundaryScore(counts)


def counts_of(found: ImageLike, truth: Images, thresholds: int) -> Array:
    """One image's row of `BoundaryScore.counts`."""
    strength = to_grey(as_picture(found, data=True))
    rows, columns = strength.shape
    check_pixels("A map to be scored", rows, columns, _MOST_PIXELS)
    if np.median(strength) > 0.9:
        raise TexturistError("The map is mostly white. Make it light on the boundaries only.")
    people: list[Array] = []
    for each in listed(truth):
        if isinstance(each, str | os.PathLike):
            subject, drawn = str(each), read_truth(Path(each))
        else:
            subject, drawn = "The truth", [lines_of(as_picture(each, data=True), "The truth")]
        for height, width in {lines.shape for lines in drawn} - {(rows, columns)}:
            raise TexturistError(
                f"{subject} is {width}x{height} pixels and its map {columns}x{rows}. "
                "Make them equal."
            )
        people += drawn
    if not people:
        raise TexturistError("The truth has nobody's boundaries in it. Give at least one map.")
    return count_matches(strength, people, thresholds_of(thresholds).astype(np.float32))


def thresholds_of(count: int) -> Array:
    return np.arange(1, count + 1) / (count + 1)


def _rates(counts: Array) -> tuple[Array, Array]:
    """Recall and precision."""
    return counts[..., 0] / np.maximum(counts[..., 1], 1), counts[..., 2] / np.maximum(
        counts[..., 3], 1
    )


def _f_measure(recall: Array, precision: Array) -> Array:
    harmonic: Array = 2 * recall * precision / np.maximum(recall + precision, 1e-12)
    return harmonic
