"""How far a recipe is from what was asked for, in about the steps of a scale."""

from dataclasses import dataclass
from functools import cache

import numpy as np

from texturist.atlas.entries import Entries, atlas
from texturist.atlas.patterns import shows
from texturist.atlas.photo_features import heading, look_of, seen_through
from texturist.core.arrays import Array, Picture
from texturist.descriptors.appearance.view import FAINT
from texturist.images.pixels import to_grey
from texturist.perception.features import Measures, measure_appearance
from texturist.perception.query import Level, Query
from texturist.perception.scales import SCALES, deviation_for, plain_scales

_CONTRASTS = 4.3, 6.3  # what recipes span at their usual depth
_RENDER_LUMA = 0.67
# A scale that is left free should not stand out: whoever wanted stripes would have said so.
_UNREMARKABLE = {"directional": (1, 4), "oriented": (1, 5), "uniform": (4.5, 9)}
_UNASKED = 0.08

_MISSED = 1.0
_PATTERN, _IMPLIED, _DIRECTION, _LOOK, _MODEL = 4.0, 0.2, 2.0, 0.5, 0.3


@dataclass(frozen=True, eq=False)
class Goal:
    query: Query
    levels: dict[str, Level]
    """The scales that were named, or named as a change."""
    example: dict[str, float]
    deviation: float | None = None
    """The standard deviation of luma to set the depth for, where the usual depth will not do."""
    look: Array | None = None
    chances: Array | None = None

    @classmethod
    def of(cls, query: Query, photo: Picture | None) -> "Goal":
        measures = None if photo is None else measure_appearance(to_grey(photo))
        example = {} if measures is None else plain_scales(measures)
        levels = {n: level for n, level in query.levels_from(example).items() if n in SCALES}
        deviation = _deviation(levels.get("contrast"), query, measures)
        if photo is None or measures is None:
            return cls(query, levels, example, deviation)
        look, chances = seen_through(measures)
        # The network alone sees patterns that are not there.
        look = (look + look_of(measure_appearance(_as_if_rendered(photo)))) / 2
        changed = [SCALES.index(name) for name in levels]
        if changed:  # move the look as it moves within a model when these scales do
            steps = [level.value - example[name] for name, level in levels.items()]
            scales, both = _spreads_within_models()
            inner = scales[np.ix_(changed, changed)] + 0.3 * np.eye(len(changed))
            look = look + (np.linalg.solve(inner, steps) @ both[changed]).astype(np.float32)
        return cls(query, levels, example, deviation, look, chances)

    @property
    def wanted(self) -> dict[str, float]:
        both = self.example | {name: level.value for name, level in self.levels.items()}
        return {name: both[name] for name in SCALES if name in both}

    def cost(self, entries: Entries) -> Array:
        cost = np.zeros(len(entries.models))
        usual = {
            n: v._replace(value=float(np.clip(v.value, *_CONTRASTS))) if n == "contrast" else v
            for n, v in self.levels.items()
        }
        implied_scales = (
            {} if self.example else {n: Level(v) for n, v in self.query.implied_scales().items()}
        )
        for weight, levels in ((1, usual), (_IMPLIED, implied_scales)):
            gaps = [level.gap(entries.scales[:, SCALES.index(n)]) for n, level in levels.items()]
            cost += weight * np.sqrt(np.mean(np.square(gaps), 0)) if gaps else 0
        for name, (low, high) in () if self.example else _UNREMARKABLE.items():
            if name not in self.levels and name not in implied_scales:
                own = entries.scales[:, SCALES.index(name)]
                cost += _UNASKED * abs(own - own.clip(low, high))
        if "contrast" not in self.levels:  # stripes that run along the light can hardly be seen
            cost += entries.scales[:, SCALES.index("contrast")] < _CONTRASTS[0] - 0.3
        for name, wanted in self.query.patterns.items():
            cost += _PATTERN * (shows(name, entries) != wanted)
        cost += _DIRECTION * (1 - self._heading(entries))
        if self.look is not None and self.chances is not None:
            distance = np.linalg.norm(entries.looks - self.look, axis=1)
            cost += _LOOK * distance + _MODEL * (1 - self.chances[entries.models] ** 0.5)
        return cost

    def missed(self, entry: Entries) -> list[str]:
        """What one entry lacks of what was named."""
        reached = dict(zip(SCALES, entry.scales[0].tolist(), strict=True))
        lacks = [
            f"{name} is {reached[name]:.1f}, not {level.value:.1f}"
            for name, level in self.levels.items()
            if level.gap(reached[name]) > _MISSED
        ]
        for name, wanted in self.query.patterns.items():
            if shows(name, entry)[0] != wanted:
                lacks.append(f"{'not' if wanted else 'still'} {name}")
        if self._heading(entry)[0] < 0.4:
            lacks.append(f"not {self.query.direction}")
        return lacks

    def _heading(self, entries: Entries) -> Array:
        return self.query.direction_match(
            *(heading(entries.looks, way) for way in ("horizontal", "rising"))
        )


def _as_if_rendered(photo: Picture) -> Picture:
    grey = to_grey(photo)
    level: Picture = (
        _RENDER_LUMA + (grey - grey.mean()) * (deviation_for(5.5) / (grey.std() + FAINT))
    ).clip(0, 1)
    return level


def _deviation(named: Level | None, query: Query, measures: Measures | None) -> float | None:
    if named:
        return None if _CONTRASTS[0] <= named.value <= _CONTRASTS[1] else deviation_for(named.value)
    if measures is None:
        own = deviation_for(query.implied_scales().get("contrast", 5))
    else:  # shading is a share of the colour under it
        own = _RENDER_LUMA * 10 ** measures["tone.relative_contrast"]
    return own if own < deviation_for(_CONTRASTS[0]) else None  # more is left to the colours


@cache
def _spreads_within_models() -> tuple[Array, Array]:
    """The covariance of the scales with themselves, and with the looks."""
    entries = atlas()
    both = np.hstack([entries.scales, entries.looks])
    for model in np.unique(entries.models):
        both[entries.models == model] -= both[entries.models == model].mean(0)
    covariance = both[:, : len(SCALES)].T @ both / len(both)
    return covariance[:, : len(SCALES)], covariance[:, len(SCALES) :]
