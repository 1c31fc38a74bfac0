"""Telling two classes apart, and turning a classifier's scores into probabilities."""

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from texturist.core.arrays import Array
from texturist.psychometrics.validation import Predictor


def fit_svm(features: Array, labels: Array, weights: Array | None = None) -> Predictor:
    """A Gaussian support vector machine on z-scored features. Its score is positive for True."""
    machine = make_pipeline(StandardScaler(), SVC(gamma=0.5 / features.shape[1]))
    score: Predictor = machine.fit(features, labels, svc__sample_weight=weights).decision_function
    return score


def fit_odds(scores: Array, labels: Array, weights: Array | None = None) -> tuple[float, float]:
    """The slope and intercept from held-out scores to log odds. Source: Platt (1999)."""
    fitted = LogisticRegression(C=1e4).fit(scores.reshape(-1, 1), labels, weights)
    return float(fitted.coef_[0, 0]), float(fitted.intercept_[0])


def balancing_weights(labels: Array, sources: Array) -> Array:
    """Weights, of mean 1, by which the classes count equally, and so do the sources of a class."""
    weights = np.zeros(len(labels))
    for label in np.unique(labels):
        rows = labels == label
        _, source, counts = np.unique(sources[rows], return_inverse=True, return_counts=True)
        weights[rows] = 1 / counts[source] / len(counts)
    balanced: Array = weights / weights.mean()
    return balanced


def balanced_accuracy(found: Array, labels: Array, sources: Array | None = None) -> float:
    """The mean over the classes of the share that is right, with their sources counting equally."""
    weights = balancing_weights(labels, labels if sources is None else sources)
    return float(np.average(found == labels, weights=weights))
