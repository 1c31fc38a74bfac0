"""Telling classes apart, and turning a classifier's scores into probabilities."""

from dataclasses import dataclass

import numpy as np
from scipy.optimize import minimize_scalar
from scipy.spatial.distance import cdist
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from texturist.core.arrays import Array
from texturist.psychometrics.scores import column_correlations
from texturist.psychometrics.validation import Predictor


@dataclass(frozen=True, eq=False)
class SelectedSvm:
    """A Gaussian support vector machine on some of the features, as plain arrays."""

    columns: Array
    mean: Array
    spread: Array
    vectors: Array
    """The support vectors, as z-scores."""
    weights: Array
    intercept: float
    gamma: float

    def __call__(self, features: Array) -> Array:
        scores = (features[:, self.columns] - self.mean) / self.spread
        nearness = np.exp(-self.gamma * cdist(scores, self.vectors, "sqeuclidean"))
        decisions: Array = nearness @ self.weights + self.intercept
        return decisions


def fit_svm(features: Array, labels: Array, weights: Array | None = None) -> Predictor:
    """A Gaussian support vector machine on z-scored features. Its score is positive for True."""
    score: Predictor = _fitted_svm(features, labels, weights).decision_function
    return score


def fit_selected_svm(features: Array, judgments: Array, cut: float, count: int) -> SelectedSvm:
    """`fit_svm` for judgments above `cut`, on the `count` features that correlate most with them.

    Source: Kurosawa et al. (2021).
    """
    strength = np.nan_to_num(abs(column_correlations(features, judgments[:, None])[:, 0]))
    best = np.argsort(-strength, kind="stable")[:count]
    scaler, svm = _fitted_svm(features[:, best], judgments > cut, None)
    vectors, weights, intercept = svm.support_vectors_, svm.dual_coef_[0], float(svm.intercept_[0])
    return SelectedSvm(best, scaler.mean_, scaler.scale_, vectors, weights, intercept, svm.gamma)


def _fitted_svm(features: Array, labels: Array, weights: Array | None) -> Pipeline:
    machine = make_pipeline(StandardScaler(), SVC(gamma=0.5 / features.shape[1]))
    return machine.fit(features, labels, svc__sample_weight=weights)


def fit_steepness(scores: Array, shares: Array) -> float:
    """Fit the factor that maps held-out scores to the log odds of shares, so that 0 stays a half.

    The shares are kept off 0 and 1, as by Platt (1999), or separate classes would give a step.
    """
    shares = shares.clip(edge := 1 / (len(shares) / 2 + 2), 1 - edge)

    def loss(factor: float) -> float:
        return float(np.mean(np.logaddexp(0, factor * scores) - shares * factor * scores))

    return float(minimize_scalar(loss, bounds=(0.01, 20)).x)


def leave_one_out_classes(features: Array, classes: Array, penalty: float = 0.1) -> Array:
    """Each row's class by a Gaussian support vector machine that was fitted on all the others.

    The machine is the least-squares kind, one class against the rest, for which one matrix inverse
    gives every left-out score exactly. Features are taken as they are, so give them one unit.

    Source: Suykens and Vandewalle (1999); Cawley and Talbot (2004).
    """
    names, numbers = np.unique(classes, return_inverse=True)
    targets = np.where(np.equal.outer(numbers, np.arange(len(names))), 1.0, -1.0)
    squares = cdist(features, features, "sqeuclidean")
    system = np.pad(np.exp(-squares / (features.var(0).sum() or 1)), (0, 1), constant_values=1)
    system[np.diag_indices(len(system))] += np.r_[np.full(len(features), penalty), -1]
    inverse = np.linalg.inv(system)[:-1, :-1]
    found: Array = names[(targets - inverse @ targets / inverse.diagonal()[:, None]).argmax(1)]
    return found


def fit_odds(scores: Array, labels: Array, weights: Array | None = None) -> tuple[float, float]:
    """Fit the slope and intercept that map held-out scores to log odds (Platt, 1999)."""
    fitted = LogisticRegression(C=1e4).fit(scores.reshape(-1, 1), labels, weights)
    return float(fitted.coef_[0, 0]), float(fitted.intercept_[0])


def balancing_weights(labels: Array, sources: Array) -> Array:
    """Return weights of mean 1 that balance the classes, and the sources within each class."""
    weights = np.zeros(len(labels))
    for label in np.unique(labels):
        rows = labels == label
        _, source, counts = np.unique(sources[rows], return_inverse=True, return_counts=True)
        weights[rows] = 1 / counts[source] / len(counts)
    balanced: Array = weights / weights.mean()
    return balanced


def balanced_accuracy(found: Array, labels: Array, sources: Array | None = None) -> float:
    """Return the mean of the classes' accuracies, with each class's sources weighted equally."""
    weights = balancing_weights(labels, labels if sources is None else sources)
    return float(np.average(found == labels, weights=weights))
