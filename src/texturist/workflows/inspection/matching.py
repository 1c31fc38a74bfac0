"""Judging a sample against the spread of an approved batch, in colour and in texture."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import cv2
import numpy as np

from texturist.core.arrays import Array, Picture
from texturist.core.errors import TexturistError, check_number
from texturist.core.threads import map_each
from texturist.descriptors.appearance.descriptor import appearance_of
from texturist.descriptors.appearance.detail import CLOSE_SIDE
from texturist.images.colour import ciede2000, from_linear, to_lab, to_linear
from texturist.images.pixels import LUMA, with_channels
from texturist.images.region import as_rectangle
from texturist.images.validation import ImageLike, Images, covering, each_image
from texturist.perception.comparison import rotation_between, rotation_phrase
from texturist.perception.embedding import SCALE_UNIT, Aspects
from texturist.perception.material import MaterialRatings
from texturist.perception.scales import plain_scales
from texturist.perception.words import WORDS, listed, salient
from texturist.workflows.inspection.prediction_limit import upper_limit
from texturist.workflows.inspection.shots import Shot, ShotOf

_GREY = 0.18
_LEAST_APPROVED, _MOST_APPROVED = 3, 500
_LEAST_COLOUR, _LEAST_TEXTURE = 1.0, 0.3  # limits below these would fail what nobody can see
_MOST_WINDOWS = 3  # along a side
_COLOUR_WORDS = ("darker", "lighter"), ("greener", "redder"), ("bluer", "yellower")


class Difference(NamedTuple):
    """From the middle of the approved batch, and the most that its own spread allows."""

    value: float
    limit: float

    @property
    def passed(self) -> bool:
        return self.value <= self.limit


@dataclass(frozen=True)
class Match:
    colour: Difference
    """CIEDE2000 between mean colours."""
    texture: Difference
    """Between embeddings, in grey and at one lightness."""
    sentence: str

    @property
    def passed(self) -> bool:
        return self.colour.passed and self.texture.passed


class _Look(NamedTuple):
    lab: Array
    vector: Array
    qualities: dict[str, float]


class Standard:
    """An approved batch. Call it on a sample for a `Match`.

    Parameters
    ----------
    approved
        Three images or more, or a folder of them.
    shot
        How they were taken: a `Shot`, or a function from each image to its own.
    false_alarms
        About how often a sample from the same batch may fail.
    delta_e
        A fixed limit for colour, in place of the batch's own.
    any_direction
        Let a sample lie any way round.

    Examples
    --------
    >>> import texturist as tx
    >>> gravel = tx.read(tx.sample("gravel"))
    >>> standard = tx.Standard([gravel[:170, n : n + 170] for n in (0, 170, 340)])
    >>> found = standard(gravel[300:470, :170] * 0.7)
    >>> found.texture.passed, found.sentence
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
        self._looks = lru_cache(8)(self._approved_looks)

    def __call__(self, image: ImageLike, shot: Shot | None = None) -> Match:
        picture, shot = as_rectangle(image), shot or Shot()
        shots, sides = [*self._shots, shot], [*self._sides, min(picture.shape[:2])]
        for reading in ("grey_card", "pixels_per_mm"):
            if len({getattr(each, reading) is None for each in shots}) > 1:
                raise TexturistError(
                    f"Give {reading} for the approved images and the samples alike, or for none."
                )
        # All are seen through windows of one real size, with no more detail than the coarsest has.
        scales = [each.pixels_per_mm or 1 for each in shots]
        window = min(side / scale for side, scale in zip(sides, scales, strict=True))
        pixels = min(
            CLOSE_SIDE, round(window * min(scales) * (1 if len(set(scales)) == 1 else 0.6))
        )
        batch, own = self._looks(window, pixels), self._look(picture, shot, window, pixels)
        labs, vectors = (np.array([look[part] for look in batch]) for part in (0, 1))
        colour = self._difference(own.lab, labs, ciede2000, _LEAST_COLOUR)
        colour = colour if self._delta_e is None else colour._replace(limit=self._delta_e)
        texture = self._difference(own.vector, vectors, math.dist, _LEAST_TEXTURE)
        parts = [
            "Its colour matches."
            if colour.passed
            else f"It is {_colour_words(own.lab - labs.mean(0))}.",
            "Its texture matches."
            if texture.passed
            else f"Its texture is {self._texture_words(own, batch)}.",
        ]
        return Match(colour, texture, " ".join(parts))

    def _approved_looks(self, window: float, pixels: int) -> list[_Look]:
        pairs = list(zip(self._images, self._shots, strict=True))
        return map_each(
            lambda pair: self._look(as_rectangle(pair[0]), pair[1], window, pixels), pairs
        )

    def _look(self, picture: Picture, shot: Shot, window: float, pixels: int) -> _Look:
        light, gains = to_linear(with_channels(picture, 3)), shot.gains(_GREY)
        lab = np.ravel(to_lab(from_linear(gains * cv2.mean(light)[:3])[None, None]))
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
        found = [appearance_of(from_linear(part).astype(np.float32)) for part in parts]
        measures = {name: float(np.mean([each[name] for each in found])) for name in found[0]}
        return _Look(
            lab,
            self._aspects.vector(measures, MaterialRatings(measures)),
            measures | plain_scales(measures),
        )

    def _difference(
        self, own: Array, batch: Array, distance: Callable[[Array, Array], float], least: float
    ) -> Difference:
        """Each approved sample is measured from the middle of the others, as a new one would be."""
        count = len(batch)
        apart = np.array([distance(row, (batch.sum(0) - row) / (count - 1)) for row in batch])
        return Difference(distance(own, batch.mean(0)), max(least, upper_limit(apart, self._rate)))

    def _texture_words(self, own: _Look, batch: Sequence[_Look]) -> str:
        usual = {name: np.array([look.qualities[name] for look in batch]) for name in own.qualities}
        changes = {
            name: (own.qualities[name] - values.mean()) / np.hypot(values.std(), 0.1 * SCALE_UNIT)
            for name, values in usual.items()
            if name in WORDS
        }
        words = [
            WORDS[n].more if changes[n] > 0 else WORDS[n].less for n in salient(changes, 1.5, 3)
        ]
        turn = rotation_between(
            {name: values.mean() for name, values in usual.items()}, own.qualities
        )
        turned = [rotation_phrase(turn)] if turn > 10 and self._aspects.direction else []
        return listed([*turned, *words][:3]) or "different in its fine structure"


def _reduced(square: Array, pixels: int) -> Array:
    """A finer photo is blurred more, so that all come out as sharp, and without aliases."""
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
