"""Judging a sample against the spread of an approved batch, in colour and in texture."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import cv2
import numpy as np

from texturist.core.arrays import Array
from texturist.core.errors import TexturistError, check_number
from texturist.core.threads import map_each
from texturist.descriptors.appearance.detail import CLOSE_SIDE
from texturist.images.colour import ciede2000, from_linear, to_lab, to_linear
from texturist.images.pixels import LUMA, with_channels
from texturist.images.region import Region, as_rectangle, as_region
from texturist.images.validation import ImageLike, Images, covering, each_image
from texturist.perception.comparison import rotation_between, rotation_phrase
from texturist.perception.embedding import SCALE_UNIT, Aspects
from texturist.perception.features import measures_of
from texturist.perception.material import MaterialRatings
from texturist.perception.models import LIGHT
from texturist.perception.scales import ScaleRatings
from texturist.perception.words import WORDS, listed, salient
from texturist.workflows.inspection.prediction_limit import upper_limit
from texturist.workflows.inspection.shots import Shot, ShotOf

_GREY = 0.18
_LEAST_APPROVED, _MOST_APPROVED = 3, 500
_MIN_COLOUR_LIMIT, _MIN_TEXTURE_LIMIT = 1.0, 0.3  # smaller differences are invisible
_MOST_WINDOWS = 3  # along a side
_COLOUR_WORDS = ("darker", "lighter"), ("greener", "redder"), ("bluer", "yellower")


class Difference(NamedTuple):
    """How far a sample is from the mean of the approved batch, in colour or in texture.

    Attributes
    ----------
    value : float
        The sample's distance from the mean.
    limit : float
        The largest distance that passes.

    Examples
    --------
    >>> import texturist as tx
    >>> gravel = tx.read(tx.sample("gravel"))
    >>> standard = tx.Standard([gravel[:170, n : n + 170] for n in (0, 170, 340)])
    >>> match = standard(gravel[300:470, :170] * 0.7)
    >>> match.colour.value > match.colour.limit
    True
    """

    value: float
    limit: float

    @property
    def passed(self) -> bool:
        """Whether the value is within the limit."""
        return self.value <= self.limit


@dataclass(frozen=True)
class Match:
    """The result of calling a `Standard` on a sample.

    Attributes
    ----------
    colour : Difference
        The CIEDE2000 difference between the mean colours, and its limit.
    texture : Difference
        The distance between the embeddings, and its limit. Both images are converted to grey and to
        the same lightness first.
    sentence : str
        What differs, in words.

    Examples
    --------
    >>> import texturist as tx
    >>> gravel = tx.read(tx.sample("gravel"))
    >>> standard = tx.Standard([gravel[:170, n : n + 170] for n in (0, 170, 340)])
    >>> match = standard(gravel[300:470, :170] * 0.7)
    >>> match.passed, match.colour.passed, match.texture.passed
    (False, False, True)
    """

    colour: Difference
    texture: Difference
    sentence: str

    @property
    def passed(self) -> bool:
        """Whether both the colour and the texture are within their limits."""
        return self.colour.passed and self.texture.passed


class _Appearance(NamedTuple):
    lab: Array
    vector: Array
    qualities: dict[str, float]


class Standard:
    """An approved batch of a material. Call it on a sample to see whether the sample matches.

    The limits for colour and texture come from how much the approved images differ from each other.

    Parameters
    ----------
    approved : path, or iterable of paths or images
        From 3 to 500 images of approved samples, or a folder of them.
    shot : Shot or callable, optional
        How they were taken: one `Shot` for all, or a function from each image to its own, as
        `read_shots` returns. By default all photos have the same exposure and scale.
    false_alarms : float, default 0.05
        Roughly the fraction of samples from the approved batch that may fail, up to 0.5.
    delta_e : float, optional
        A fixed limit for the colour difference, in CIEDE2000 units. By default it comes from the
        batch, and is at least 1.
    any_direction : bool, default False
        Whether a rotated sample still matches.

    Examples
    --------
    >>> import texturist as tx
    >>> gravel = tx.read(tx.sample("gravel"))
    >>> standard = tx.Standard([gravel[:170, n : n + 170] for n in (0, 170, 340)])
    >>> match = standard(gravel[300:470, :170] * 0.7)
    >>> match.texture.passed, match.sentence
    (True, 'It is darker. Its texture matches.')
    """

    def __init__(
        self,
        approved: Images,
        shot: Shot | ShotOf | None = None,
        *,
        false_alarms: float = 0.05,
        delta_e: float | None = None,
        any_direction: bool = False,
    ) -> None:
        self._images = each_image(approved)
        if not _LEAST_APPROVED <= len(self._images) <= _MOST_APPROVED:
            raise TexturistError(
                f"A batch's spread needs from {_LEAST_APPROVED} to {_MOST_APPROVED} "
                f"approved images, not {len(self._images)}."
            )
        self._shots = [shot(each) if callable(shot) else shot or Shot() for each in self._images]
        self._rate = check_number("false_alarms", false_alarms, 1e-6, 0.5) / 2  # for each test
        self._delta_e = None if delta_e is None else check_number("delta_e", delta_e, 0, 100)
        self._aspects = Aspects(direction=not any_direction)
        self._sides = map_each(lambda image: min(as_rectangle(image).shape[:2]), self._images)
        self._cached_appearances = lru_cache(8)(self._approved_appearances)

    def __call__(self, image: ImageLike, shot: Shot | None = None) -> Match:
        """Judge a sample's colour and texture against the approved batch.

        Parameters
        ----------
        image : path, PIL.Image.Image or array
            The sample. For a cut-out shape, colour is averaged over all its opaque pixels, and
            texture is measured in its largest rectangle.
        shot : Shot, optional
            How it was taken. It must give the same readings as the approved images' shots.

        Returns
        -------
        Match
            Whether it passed, the two differences with their limits, and a sentence.
        """
        region, shot = as_region(image), shot or Shot()
        shots, sides = [*self._shots, shot], [*self._sides, min(region.rectangle().shape[:2])]
        for reading in ("grey_card", "pixels_per_mm"):
            if len({getattr(each, reading) is None for each in shots}) > 1:
                raise TexturistError(
                    f"Give {reading} for the approved images and the samples alike, or for none."
                )
        # Compare windows of one physical size, at no finer a resolution than the coarsest photo's.
        scales = [each.pixels_per_mm or 1 for each in shots]
        window = min(side / scale for side, scale in zip(sides, scales, strict=True))
        pixels = min(
            CLOSE_SIDE, round(window * min(scales) * (1 if len(set(scales)) == 1 else 0.6))
        )
        batch, sample = (
            self._cached_appearances(window, pixels),
            self._appearance(region, shot, window, pixels),
        )
        labs, vectors = (np.array([each[part] for each in batch]) for part in (0, 1))
        colour = self._difference(sample.lab, labs, ciede2000, _MIN_COLOUR_LIMIT)
        colour = colour if self._delta_e is None else colour._replace(limit=self._delta_e)
        texture = self._difference(sample.vector, vectors, math.dist, _MIN_TEXTURE_LIMIT)
        parts = [
            "Its colour matches."
            if colour.passed
            else f"It is {_colour_words(sample.lab - labs.mean(0))}.",
            "Its texture matches."
            if texture.passed
            else f"Its texture is {self._texture_words(sample, batch)}.",
        ]
        return Match(colour, texture, " ".join(parts))

    def _approved_appearances(self, window: float, pixels: int) -> list[_Appearance]:
        pairs = list(zip(self._images, self._shots, strict=True))
        return map_each(
            lambda pair: self._appearance(as_region(pair[0]), pair[1], window, pixels), pairs
        )

    def _appearance(self, region: Region, shot: Shot, window: float, pixels: int) -> _Appearance:
        light = surface = to_linear(with_channels(region.rectangle(), 3))
        if region.mask is not None:  # only the texture needs a rectangle
            surface = to_linear(with_channels(region.picture[region.mask][None], 3))
        gains = shot.gains(_GREY)
        lab = np.ravel(to_lab(from_linear(gains * cv2.mean(surface)[:3])[None, None]))
        grey: Array = cv2.transform(light, (LUMA * gains)[None])
        side = min(*grey.shape, round(window * (shot.pixels_per_mm or 1)))
        tops, lefts = (
            np.linspace(0, n - side, min(_MOST_WINDOWS, math.ceil(n / side - 0.2))).astype(int)
            for n in grey.shape
        )
        gain = _GREY / (grey.mean() + 1e-6)
        parts = (
            gain * _reduced(grey[y : y + side, x : x + side], pixels) for y in tops for x in lefts
        )
        found = [measures_of(from_linear(part).astype(np.float32), LIGHT) for part in parts]
        measures = {name: float(np.mean([each[name] for each in found])) for name in found[0]}
        return _Appearance(
            lab,
            self._aspects.vector(measures, MaterialRatings(measures)),
            measures | ScaleRatings(measures),
        )

    def _difference(
        self,
        sample: Array,
        batch: Array,
        distance: Callable[[Array, Array], float],
        min_limit: float,
    ) -> Difference:
        """Set the limit from each approved sample's distance to the mean of the others."""
        count = len(batch)
        distances = np.array([distance(row, (batch.sum(0) - row) / (count - 1)) for row in batch])
        return Difference(
            distance(sample, batch.mean(0)), max(min_limit, upper_limit(distances, self._rate))
        )

    def _texture_words(self, sample: _Appearance, batch: Sequence[_Appearance]) -> str:
        usual = {
            name: np.array([each.qualities[name] for each in batch]) for name in sample.qualities
        }
        changes = {
            name: (sample.qualities[name] - values.mean())
            / np.hypot(values.std(), 0.1 * SCALE_UNIT)
            for name, values in usual.items()
            if name in WORDS
        }
        words = [
            WORDS[n].more if changes[n] > 0 else WORDS[n].less for n in salient(changes, 1.5, 3)
        ]
        rotation = rotation_between(
            {name: values.mean() for name, values in usual.items()}, sample.qualities
        )
        rotated = [rotation_phrase(rotation)] if rotation > 10 and self._aspects.direction else []
        return listed([*rotated, *words][:3]) or "different in its fine structure"


def _reduced(square: Array, pixels: int) -> Array:
    """Resize, blurring finer photos more so that all come out equally sharp and unaliased."""
    variance = 0.15 * (len(square) / pixels) ** 2 - 1 / 6
    if variance > 0:
        square = cv2.GaussianBlur(square, (0, 0), math.sqrt(variance))
    return covering(square, (pixels, pixels))


def _colour_words(change: Array) -> str:
    order = np.argsort(-abs(change))
    return listed(
        [
            _COLOUR_WORDS[n][bool(change[n] > 0)]
            for n in order
            if abs(change[n]) >= 0.4 * abs(change).max()
        ]
    )
