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
from texturist.perception.scales import plain_scales
from texturist.perception.words import WORDS, listed, salient

_SLIGHT, _CLEAR, _MUCH = 0.25, 0.5, 1.2  # differences, in units of an attribute
_TINTS = {"colour.red_green": ("greener", "redder"), "colour.yellow_blue": ("bluer", "yellower")}
_LIGHTNESS_UNIT, _TINT_UNIT, _TURN_UNIT = 0.25, 20, 60  # of luma, of CIELAB, in degrees


@dataclass(frozen=True, eq=False)
class Comparison:
    """How two images differ. The test and the histograms are worked out when first asked for."""

    distance: float
    """Between their embeddings."""
    sentence: str
    """What differs most, in words."""
    differences: dict[str, tuple[float, float]] = field(repr=False)
    """Each scale and attribute of the first and of the second, the largest difference first."""
    _regions: Sequence[Region] = field(repr=False)
    _settings: dict[str, dict[str, Any]] = field(repr=False)

    @property
    def p_value(self) -> float:
        """The chance that two samples of one texture would differ this much. At least 0.00004."""
        return self._test[0]

    @property
    def clearest(self) -> tuple[str, float, float]:
        """The measurement that the test separates them by, and its mean in each image."""
        return self._test[1]

    @cached_property
    def histograms(self) -> dict[str, dict[str, float]]:
        """For grey levels, local binary patterns and textons, each distance between histograms."""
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
    """How far apart two images look, and a test of whether they come from one process.

    The distance judges sizes against each image's shorter side. The test judges them in pixels,
    needs 64 a side, and says whether the images differ, not by how much.

    Parameters
    ----------
    attributes, ignore
        What counts towards the distance and the sentence, as for `embed`.
    features, **options
        What the test measures in each block, as for `measure`. It also takes the mean colour.

    Examples
    --------
    >>> import texturist as tx
    >>> found = tx.compare(tx.sample("gravel"), tx.sample("brick"))
    >>> found.distance > 2, found.p_value < 0.001
    (True, True)
    """
    settings = DESCRIPTORS.settings_of_each(features, options)
    aspects = Aspects.chosen(attributes, ignore)
    regions = [as_region(_own(image)).trimmed() for image in (first, second)]
    measures = [aspects.measure(region.rectangle()) for region in regions]
    ratings = [MaterialRatings(each) for each in measures]
    a, b = map(aspects.vector, measures, ratings)
    scales = list(map(plain_scales, measures))
    values = [scale | rating for scale, rating in zip(scales, ratings, strict=True)]
    changes = {
        name: (values[1][name] - values[0][name]) / (SCALE_UNIT if name in scales[0] else 1)
        for name in aspects.attributes or values[0]
    }
    ranked = sorted(changes, key=lambda name: -abs(changes[name]))
    differences = {name: (values[0][name], values[1][name]) for name in ranked}
    phrases = {}
    if not aspects.attributes:
        phrases = _plain_changes(measures[0], measures[1], aspects.direction)
        trusted = not any(rating.unfamiliar for rating in ratings)
        # An attribute is less certain than a scale, and worth nothing on an unfamiliar image.
        changes = {n: by * (1 if n in scales[0] else 0.7 * trusted) for n, by in changes.items()}
        del changes["brightness"]  # the mean luma says it, for any image
    for name in salient(changes, _SLIGHT, 3):
        phrases[WORDS[name].more if changes[name] > 0 else WORDS[name].less] = abs(changes[name])
    distance = float(np.linalg.norm(a - b))
    return Comparison(distance, _sentence(phrases), differences, regions, settings)


def _own(image: ImageLike) -> ImageLike:
    """An array is copied, as the caller may change it before the test is asked for."""
    return np.array(image) if isinstance(image, np.ndarray) else image


def _plain_changes(first: Measures, second: Measures, direction: bool) -> dict[str, float]:
    """Changes of lightness, tint and direction, each with its size."""
    change = {name: second[name] - first[name] for name in ("tone.mean", *_TINTS)}
    lighter = change["tone.mean"]
    phrases = {"lighter" if lighter > 0 else "darker": abs(lighter) / _LIGHTNESS_UNIT}
    tint = max(_TINTS, key=lambda name: abs(change[name]))
    phrases[_TINTS[tint][change[tint] > 0]] = abs(change[tint]) / _TINT_UNIT
    if direction and (turn := turn_between(first, second)):
        phrases[turn_words(turn)] = turn / _TURN_UNIT
    return phrases


def turn_words(degrees: float) -> str:
    return f"turned by about {5 * round(degrees / 5)}°"


def turn_between(first: Measures, second: Measures) -> float:
    """The degrees between two textures' directions; 0 unless both have one."""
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
