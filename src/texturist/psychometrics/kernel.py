"""Kernel ridge regression that does not store its training rows.

The kernel exp(-0.2 distance) is approximated by a linear term plus random Fourier features.
Distance is measured in a learned metric, which stretches the directions in which the ratings change
most.

Source: random features, Rahimi and Recht (2007); the metric, Radhakrishnan et al. (2024),
"Mechanism for feature learning in neural networks and backpropagation-free machine learning
models".
"""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from functools import lru_cache

import numpy as np

from texturist.core.arrays import Array

_DECAY = 0.2
_WAVE_NUMBERS = 0.5, 8  # lower frequencies act as the linear term, higher ones as the penalty
_LINE = 0.2
_DIMENSIONS = 64


@dataclass(frozen=True, eq=False)
class Scaling:
    """Z-scores with compressed tails, so that one outlying feature cannot dominate."""

    mean: Array
    spread: Array

    @classmethod
    def of(cls, features: Array) -> "Scaling":
        return cls(features.mean(0), np.where(np.ptp(features, axis=0), features.std(0), 1))

    def __call__(self, features: Array) -> Array:
        scores: Array = 2 * np.arcsinh((features - self.mean) / self.spread / 2)
        return scores


@dataclass(frozen=True, eq=False)
class KernelModel:
    """A smooth function from (rows, features) to (rows, ratings)."""

    mean: Array
    spread: Array
    projection: Array
    """(features, dimensions): to the space where distance is measured."""
    weights: Array
    """(2 * waves + dimensions, ratings)."""
    intercept: Array

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, Array], prefix: str = "") -> "KernelModel":
        return cls(*(arrays[prefix + field.name] for field in fields(cls)))

    def __call__(self, features: Array) -> Array:
        basis = _basis(self.scores(features) @ self.projection, self._count)
        ratings: Array = basis @ self.weights + self.intercept
        return ratings

    def scores(self, features: Array) -> Array:
        return Scaling(self.mean, self.spread)(features)

    @property
    def _count(self) -> int:
        return int(len(self.weights) - self.projection.shape[1]) // 2

    def contributions(self, features: Array, steps: int = 32) -> Array:
        """Attribute one row's ratings, minus the mean row's, to each feature.

        The result has the shape (features, ratings). Source: integrated gradients, Sundararajan et
        al. (2017).
        """
        scores, count = self.scores(features), self._count
        waves, amplitudes = _waves(self.projection.shape[1], count)
        by_cosine, by_sine, by_line = np.split(self.weights, [count, 2 * count])
        phases = np.outer((np.arange(steps) + 0.5) / steps, scores @ self.projection @ waves)
        cosine, sine = ((f(phases).mean(0) * amplitudes)[:, None] for f in (np.cos, np.sin))
        gradient = waves @ (cosine * by_sine - sine * by_cosine) + _LINE * by_line
        shares: Array = scores[:, None] * (self.projection @ gradient)
        return shares


def fit_kernel(
    features: Array,
    ratings: Array,
    *,
    penalty: float = 0.03,
    emphasis: Array | float = 1,
    weights: Array | None = None,
    guides: slice | Array = slice(None),
    waves: int = 8192,
) -> KernelModel:
    """Fit (rows, ratings) from (rows, features).

    Parameters
    ----------
    emphasis
        How much each feature counts to begin with.
    weights
        How much each row counts.
    guides
        The rows to learn the metric from: a few thousand at most, and no near duplicates.
    """
    scaling, intercept = Scaling.of(features), np.average(ratings, 0, weights)
    scores, centred = scaling(features) * emphasis, ratings - intercept
    metric = _metric(scores[guides], centred[guides])
    axes = np.linalg.svd(scores @ metric, full_matrices=False)[2][:_DIMENSIONS].T
    root = np.ones((len(scores), 1)) if weights is None else np.sqrt(weights)[:, None]
    basis, targets = _basis(scores @ metric @ axes, waves) * root, centred * root
    if len(basis) < basis.shape[1]:
        fitted = basis.T @ _solve(basis @ basis.T, targets, penalty)
    else:
        fitted = _solve(basis.T @ basis, basis.T @ targets, penalty)
    projection = np.reshape(emphasis, (-1, 1)) * (metric @ axes)
    return KernelModel(scaling.mean, scaling.spread, projection, fitted, intercept)


def _solve(gram: Array, targets: Array, penalty: float) -> Array:
    return np.linalg.solve(gram + penalty * np.eye(len(gram)), targets)


def _metric(scores: Array, ratings: Array) -> Array:
    """The fourth root of the mean outer product of a first fit's gradients."""
    points = _to_unit_size(scores, scores)
    squares = (points**2).sum(1)
    distances = np.sqrt((squares[:, None] + squares - 2 * points @ points.T).clip(0))
    kernel = np.exp(-_DECAY * distances)
    pull = np.where(distances > 1e-6, kernel / np.maximum(distances, 1e-6), 0)
    outer = np.zeros((scores.shape[1],) * 2)
    for dual in _solve(kernel, ratings, 0.01).T[..., None]:
        gradients = (pull @ dual) * points - pull @ (dual * points)
        outer += gradients.T @ gradients
    sizes, directions = np.linalg.eigh(outer)
    metric = directions * sizes.clip(0) ** 0.25
    return _to_unit_size(metric, scores @ metric)


def _to_unit_size(values: Array, rows: Array) -> Array:
    scaled: Array = values / (np.sqrt((rows**2).sum(1).mean()) or 1)
    return scaled


def _basis(places: Array, count: int) -> Array:
    waves, amplitudes = _waves(places.shape[-1], count)
    phases = places.astype(np.float32) @ waves
    parts = np.cos(phases) * amplitudes, np.sin(phases) * amplitudes, _LINE * places
    return np.concatenate(parts, -1, dtype=np.float32)


@lru_cache(maxsize=4)
def _waves(dimensions: int, count: int) -> tuple[Array, Array]:
    """Return the random frequencies, and the amplitudes that make their sum the kernel.

    They are not stored with a model. They are computed from uniform random numbers, because NumPy
    keeps that stream the same from version to version.
    """
    radius, turn = np.random.default_rng(0).random((2, dimensions, count)).astype(np.float32)
    normal = np.sqrt(-2 * np.log(radius + 1e-12)) * np.cos(2 * np.float32(np.pi) * turn)
    low, high = _WAVE_NUMBERS
    numbers = np.geomspace(low, high, count, dtype=np.float32)
    shares = np.sqrt(2 / np.pi) * _DECAY * np.log(high / low) / count / numbers
    return normal * numbers, np.sqrt(shares).astype(np.float32)
