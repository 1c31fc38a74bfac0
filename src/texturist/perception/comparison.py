"""How alike two images look, what differs most, and whether they could be one texture."""

import cmath
import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from texturist.core.threads import shared_pool
from texturist.descriptors.discrimination import DEFAULT_FEATURES, histogram_distances, same_process
from texturist.descriptors.family import DESCRIPTORS
from texturist.images.region import Region, as_region
from texturist.images.validation import ImageLike
from texturist.perception.embedding import SCALE_UNIT, Aspects, Names
from texturist.perception.features import Measures
from texturist.perception.material import MaterialRatings
from texturist.perception.scales import ScaleRatings
from texturist.perception.words import WORDS, listed, salient

_SLIGHT, _CLEAR, _MUCH = 0.25, 0.5, 1.2  # thresholds, in the units of a material attribute
_TINTS = {"colour.red_green": ("greener", "redder"), "colour.yellow_blue": ("bluer", "yellower")}
_LIGHTNESS_UNIT, _TINT_UNIT, _ROTATION_UNIT = 0.25, 20, 60  # of luma, of CIELAB, in degrees


@dataclass(frozen=True, eq=False)
class Comparison:
    """The result of `compare`: how two images differ.

    The statistical test and the histogram distances are computed when they are first read.

    Attributes
    ----------
    distance : float
        The Euclidean distance between the two images' `embed` vectors. Pieces of one texture are
        mostly within 1.5, and unrelated textures are about 3 apart.
    sentence : str
        Up to three of the largest differences, in words.
    differences : dict of str to (float, float)
        For each scale and material attribute, its value in the first image and in the second. The
        largest difference comes first.
    model : str
        The perceptual model that compared them: "dinov2" or "light".

    Examples
    --------
    >>> import texturist as tx
    >>> result = tx.compare(tx.sample("gravel"), tx.sample("brick"))
    >>> gravel, brick = result.differences["directional"]
    >>> gravel < brick
    True
    """

    distance: float
    sentence: str
    differences: dict[str, tuple[float, float]] = field(repr=False)
    model: str
    _regions: Sequence[Region] = field(repr=False)
    _settings: dict[str, dict[str, Any]] = field(repr=False)

    @property
    def p_value(self) -> float:
        """The probability that two samples of one texture would differ this much.

        It comes from a permutation test on nine blocks of each image, so the smallest possible
        value is 0.00004. Both images must be at least 64 pixels on each side.
        """
        return self._test[0]

    @property
    def clearest(self) -> tuple[str, float, float]:
        """The measurement that separates the images best in the test.

        It is a tuple of the measurement's name, its mean over the blocks of the first image, and
        its mean over the blocks of the second.
        """
        return self._test[1]

    @cached_property
    def histograms(self) -> dict[str, dict[str, float]]:
        """The distances between the two images' histograms, by descriptor and then by metric.

        The histograms are of grey levels, local binary patterns and textons. The metrics are those
        of `histogram_distance`. An example is ``histograms["textons"]["chi-square"]``.
        """
        with shared_pool():
            return histogram_distances(self._regions)

    @cached_property
    def _test(self) -> tuple[float, tuple[str, float, float]]:
        with shared_pool():
            return same_process([region.rectangle() for region in self._regions], self._settings)


def compare(
    first: ImageLike,
    second: ImageLike,
    features: Names = DEFAULT_FEATURES,
    *,
    attributes: Names | None = None,
    ignore: Names = (),
    **options: Any,
) -> Comparison:
    """Measure how different two images look, and test whether they show the same texture.

    The distance judges the size of a pattern relative to each image's shorter side, so a resized
    copy is close. The test judges sizes in pixels. It says whether the images differ, not by how
    much.

    Parameters
    ----------
    first, second : path, PIL.Image.Image or array
        The two images. The distance needs 32 pixels on each side, and the test needs 64.
    features : str or sequence of str, default ("histogram", "lbp", "gabor")
        The descriptors that the test measures in each block, as for `measure`. The test also uses
        each block's mean colour.
    attributes : str or sequence of str, optional
        Compare only these scales and material attributes, such as ``["shininess", "coarse"]``. By
        default the whole appearance counts.
    ignore : str or sequence of str, default ()
        What should not count: ``"colour"`` judges the images in grey, and ``"direction"`` leaves
        out which way the texture runs.
    **options
        Options of the descriptors in `features`, as for `measure`.

    Returns
    -------
    Comparison
        The distance, a sentence that names the main differences, and the test's p-value.

    Notes
    -----
    Neighbouring pixels are not independent, so the test takes whole blocks as its observations. It
    cuts nine blocks from each image. For every way to split the eighteen blocks in half, it finds
    the largest standardised difference in any measurement. The p-value is the fraction of splits
    whose difference reaches that of the true split. `attributes` and `ignore` do not affect the
    test.

    Examples
    --------
    >>> import texturist as tx
    >>> result = tx.compare(tx.sample("gravel"), tx.sample("brick"))
    >>> result.distance > 2, result.p_value < 0.001
    (True, True)
    """
    settings = DESCRIPTORS.settings_of_each(features, options)
    aspects = Aspects.from_options(attributes, ignore)
    regions = [as_region(_snapshot(image)).trimmed() for image in (first, second)]
    measures = [aspects.measure(region.rectangle()) for region in regions]
    ratings = [MaterialRatings(each) for each in measures]
    a, b = map(aspects.vector, measures, ratings)
    scales = list(map(ScaleRatings, measures))
    values = [{**scale, **rating} for scale, rating in zip(scales, ratings, strict=True)]
    changes = {
        name: (values[1][name] - values[0][name]) / (SCALE_UNIT if name in scales[0] else 1)
        for name in aspects.attributes or values[0]
    }
    ranked = sorted(changes, key=lambda name: -abs(changes[name]))
    differences = {name: (values[0][name], values[1][name]) for name in ranked}
    phrases = {}
    if not aspects.attributes:
        phrases = _basic_changes(measures[0], measures[1], aspects.direction)
        trusted = not any(rating.unfamiliar for rating in ratings)
        # Attributes are less reliable than scales, and meaningless for an unfamiliar image.
        changes = {n: by * (1 if n in scales[0] else 0.7 * trusted) for n, by in changes.items()}
        del changes["brightness"]  # "lighter" and "darker" come from the mean luma
    for name in salient(changes, _SLIGHT, 3):
        phrases[WORDS[name].more if changes[name] > 0 else WORDS[name].less] = abs(changes[name])
    distance = float(np.linalg.norm(a - b))
    return Comparison(distance, _sentence(phrases), differences, scales[0].model, regions, settings)


def _snapshot(image: ImageLike) -> ImageLike:
    """Copy an array, because the caller may change it before the test is run."""
    return np.array(image) if isinstance(image, np.ndarray) else image


def _basic_changes(first: Measures, second: Measures, direction: bool) -> dict[str, float]:
    """Return phrases for the changes in lightness, tint and direction, each with its size."""
    change = {name: second[name] - first[name] for name in ("tone.mean", *_TINTS)}
    lighter = change["tone.mean"]
    phrases = {"lighter" if lighter > 0 else "darker": abs(lighter) / _LIGHTNESS_UNIT}
    tint = max(_TINTS, key=lambda name: abs(change[name]))
    phrases[_TINTS[tint][change[tint] > 0]] = abs(change[tint]) / _TINT_UNIT
    if direction and (rotation := rotation_between(first, second)):
        phrases[rotation_phrase(rotation)] = rotation / _ROTATION_UNIT
    return phrases


def rotation_phrase(degrees: float) -> str:
    return f"turned by about {5 * round(degrees / 5)}°"


def rotation_between(first: Measures, second: Measures) -> float:
    """Return the angle between two textures' directions in degrees, or 0 if either has none."""
    a, b = (
        complex(m["direction.horizontal.overall"], m["direction.rising.overall"])
        for m in (first, second)
    )
    return abs(math.degrees(cmath.phase(b / a))) / 2 if min(abs(a), abs(b)) > 0.3 else 0


def _sentence(phrases: dict[str, float]) -> str:
    parts = []
    for phrase, size in sorted(phrases.items(), key=lambda item: -item[1])[:3]:
        degree = "much " if size >= _MUCH else "" if size >= _CLEAR else "slightly "
        if size >= _SLIGHT:
            parts.append(phrase if phrase.startswith("turned") else degree + phrase)
    return f"The second is {listed(parts)}." if parts else "No quality differs clearly."
