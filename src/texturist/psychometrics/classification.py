"""Telling classes apart, and turning a classifier's scores into probabilities."""

import numpy as np
from scipy.spatial.distance import cdist
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from texturist.core.arrays import Array
from texturist.psychometrics.scores import column_correlations
from texturist.psychometrics.validation import Predictor


def fit_svm(features: Array, labels: Array, weights: Array | None = None) -> Predictor:
    """A Gaussian support vector machine on z-scored features. Its score is positive for True."""
    machine = make_pipeline(StandardScaler(), SVC(gamma=0.5 / features.shape[1]))
    score: Predictor = machine.fit(features, labels, svc__sample_weight=weights).decision_function
    return score


def fit_selected_svm(features: Array, judgments: Array, cut: float, count: int) -> Predictor:
    """`fit_svm` for judgments above `cut`, on the `count` features that correlate most with them.

    Source: Kurosawa et al. (2021).
    """
    strength = np.nan_to_num(abs(column_correlations(features, judgments[:, None])[:, 0]))
    best = np.argsort(-strength, kind="stable")[:count]
    score = fit_svm(features[:, best], judgments > cut)
    return lambda rows: score(rows[:, best])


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
