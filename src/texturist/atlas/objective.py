"""The cost of a recipe: how far it is from a request, roughly in steps of a scale."""

from dataclasses import dataclass
from functools import cache

import numpy as np

from texturist.atlas.entries import Entries, atlas_of
from texturist.atlas.patterns import shows_pattern
from texturist.atlas.photo_features import direction_strength, predict_from_photo, render_features
from texturist.core.arrays import Array, Picture
from texturist.descriptors.appearance.view import FAINT
from texturist.images.pixels import to_grey
from texturist.perception.features import Measures, measure_appearance
from texturist.perception.models import current_model
from texturist.perception.query import Level, Query
from texturist.perception.scales import SCALES, ScaleRatings, deviation_for

_CONTRASTS = 4.3, 6.3  # the contrasts of recipes at their default depth
_RENDER_LUMA = 0.67
# A scale that was not requested should not stand out: a user who wanted stripes would say so.
_NEUTRAL_RANGES = {"directional": (1, 4), "oriented": (1, 5), "uniform": (4.5, 9)}
_UNREQUESTED = 0.08

_MISSED = 1.0  # a scale that is more steps off than this is reported
# The weights of the cost's terms.
_PATTERN, _IMPLIED, _DIRECTION, _FEATURES, _MODEL = 4.0, 0.2, 2.0, 0.5, 0.3


@dataclass(frozen=True, eq=False)
class Objective:
    """What `design` minimises: a query, and what was measured from any example."""

    query: Query
    levels: dict[str, Level]
    """Target values of the scales that the query names."""
    example: dict[str, float]
    luma_std: float | None = None
    """The standard deviation of luma to reach by changing the depth; None keeps the default."""
    features: Array | None = None
    model_probabilities: Array | None = None

    @classmethod
    def from_query(cls, query: Query, photo: Picture | None) -> "Objective":
        measures = None if photo is None else measure_appearance(to_grey(photo))
        example = {} if measures is None else ScaleRatings(measures)
        levels = {n: level for n, level in query.levels_from(example).items() if n in SCALES}
        luma_std = _target_luma_std(levels.get("contrast"), query, measures)
        if photo is None or measures is None:
            return cls(query, levels, example, luma_std)
        features, model_probabilities = predict_from_photo(measures)
        # Average with the photo's own features, as the network can invent patterns.
        features = (features + render_features(measure_appearance(_at_render_contrast(photo)))) / 2
        changed = [SCALES.index(name) for name in levels]
        if changed:  # shift the features as they co-vary with these scales in a model
            steps = [level.value - example[name] for name, level in levels.items()]
            scales, both = _within_model_covariances(current_model())
            inner = scales[np.ix_(changed, changed)] + 0.3 * np.eye(len(changed))
            features = features + (np.linalg.solve(inner, steps) @ both[changed]).astype(np.float32)
        return cls(query, levels, example, luma_std, features, model_probabilities)

    @property
    def wanted(self) -> dict[str, float]:
        both = self.example | {name: level.value for name, level in self.levels.items()}
        return {name: both[name] for name in SCALES if name in both}

    def cost(self, entries: Entries) -> Array:
        cost = np.zeros(len(entries.models))
        targets = {
            n: v._replace(value=float(np.clip(v.value, *_CONTRASTS))) if n == "contrast" else v
            for n, v in self.levels.items()
        }
        implied_scales = (
            {} if self.example else {n: Level(v) for n, v in self.query.implied_scales().items()}
        )
        for weight, levels in ((1, targets), (_IMPLIED, implied_scales)):
            gaps = [level.gap(entries.scales[:, SCALES.index(n)]) for n, level in levels.items()]
            cost += weight * np.sqrt(np.mean(np.square(gaps), 0)) if gaps else 0
        for name, (low, high) in () if self.example else _NEUTRAL_RANGES.items():
            if name not in self.levels and name not in implied_scales:
                own = entries.scales[:, SCALES.index(name)]
                cost += _UNREQUESTED * abs(own - own.clip(low, high))
        if "contrast" not in self.levels:  # stripes that run along the light can hardly be seen
            cost += entries.scales[:, SCALES.index("contrast")] < _CONTRASTS[0] - 0.3
        for name, wanted in self.query.patterns.items():
            cost += _PATTERN * (shows_pattern(name, entries) != wanted)
        cost += _DIRECTION * (1 - self._direction_match(entries))
        if self.features is not None and self.model_probabilities is not None:
            distance = np.linalg.norm(entries.features - self.features, axis=1)
            cost += _FEATURES * distance + _MODEL * (
                1 - self.model_probabilities[entries.models] ** 0.5
            )
        return cost

    def missed(self, entry: Entries) -> list[str]:
        """List, in words, the requested qualities that one entry lacks."""
        reached = dict(zip(SCALES, entry.scales[0].tolist(), strict=True))
        missing = [
            f"{name} is {reached[name]:.1f}, not {level.value:.1f}"
            for name, level in self.levels.items()
            if level.gap(reached[name]) > _MISSED
        ]
        for name, wanted in self.query.patterns.items():
            if shows_pattern(name, entry)[0] != wanted:
                missing.append(f"{'not' if wanted else 'still'} {name}")
        if self._direction_match(entry)[0] < 0.4:
            missing.append(f"not {self.query.direction}")
        return missing

    def _direction_match(self, entries: Entries) -> Array:
        return self.query.direction_match(
            *(direction_strength(entries.features, way) for way in ("horizontal", "rising"))
        )


def _at_render_contrast(photo: Picture) -> Picture:
    grey = to_grey(photo)
    level: Picture = (
        _RENDER_LUMA + (grey - grey.mean()) * (deviation_for(5.5) / (grey.std() + FAINT))
    ).clip(0, 1)
    return level


def _target_luma_std(named: Level | None, query: Query, measures: Measures | None) -> float | None:
    if named:
        return None if _CONTRASTS[0] <= named.value <= _CONTRASTS[1] else deviation_for(named.value)
    if measures is None:
        own = deviation_for(query.implied_scales().get("contrast", 5))
    else:  # shading multiplies the colour under it
        own = _RENDER_LUMA * 10 ** measures["tone.relative_contrast"]
    return own if own < deviation_for(_CONTRASTS[0]) else None  # colours supply any more


@cache
def _within_model_covariances(perceptual_model: str) -> tuple[Array, Array]:
    """Return the covariance of the scales with themselves, and with the features."""
    entries = atlas_of(perceptual_model)
    both = np.hstack([entries.scales, entries.features])
    for model in np.unique(entries.models):
        both[entries.models == model] -= both[entries.models == model].mean(0)
    covariance = both[:, : len(SCALES)].T @ both / len(both)
    return covariance[:, : len(SCALES)], covariance[:, len(SCALES) :]
