"""The analyses of Kurosawa et al. (2021): being a texture, and resembling one's synthesis."""

import re

import numpy as np
import pandas as pd

from texturist.psychometrics.classification import fit_selected_svm
from texturist.psychometrics.scores import column_correlations, pearson
from texturist.psychometrics.validation import Predictor, cross_validate, random_folds
from texturist.studies.analysis.result import Analysis

_TEXTURE = re.compile(r"(is.?)?textur(e|ality)(?![a-z]).*", re.IGNORECASE)
_RESEMBLANCE = re.compile(r"(ps.?)?(resemblance|similar(ity)?)(?![a-z]).*", re.IGNORECASE)
_MOMENTS = ("power", "skew", "kurtosis")
_SELECTED, _LEAST_OF_A_CLASS = 6, 5


def judged_shares(ratings: pd.DataFrame, means: pd.DataFrame) -> pd.DataFrame:
    """The scales that are named as one of the two judgments, each brought to run from 0 to 1."""
    names = [
        name for pattern in (_TEXTURE, _RESEMBLANCE) for name in means if pattern.fullmatch(name)
    ]
    given = ratings.groupby("scale")["rating"]
    is_share = (given.min() >= 0) & (given.max() <= 1)
    low, high = given.min().mask(is_share, 0)[names], given.max().mask(is_share, 1)[names]
    return (means[names] - low) / (high - low).replace(0, 1)


def analyse_texturality(
    found: Analysis, shares: pd.DataFrame, statistics: pd.DataFrame | None
) -> None:
    found.add("judgments", shares, "stimulus")
    rows = {}
    for first in filter(_TEXTURE.fullmatch, shares):
        for second in filter(_RESEMBLANCE.fullmatch, shares):
            pair = shares[[first, second]].to_numpy()
            below = (pair < 1).all(1)
            rows[f"{first} and {second}"] = {
                "r": pearson(*pair.T),
                "at_ceiling": int((~below).sum()),
                "r_without_ceiling": pearson(*pair[below].T),
            }
    if rows:
        found.add("judgment_correlations", pd.DataFrame.from_dict(rows, "index"), "judgments")
    if statistics is None:
        found.notes.append("Relating the judgments to PS statistics needs the images.")
        return
    correlations = column_correlations(statistics.to_numpy(), shares.to_numpy())
    ranked = pd.DataFrame(correlations, statistics.columns, shares.columns)
    found.add(
        "ranked_statistics",
        ranked.sort_values(shares.columns[0], key=abs, ascending=False),
        "statistic",
    )
    accuracies = {}
    for name in shares:
        if min((shares[name] > 0.5).sum(), (shares[name] <= 0.5).sum()) >= _LEAST_OF_A_CLASS:
            accuracies[name] = _accuracies(statistics, shares[name])
        else:
            found.notes.append(
                f"An SVM for {name} needs {_LEAST_OF_A_CLASS} stimuli on each side of a half."
            )
    if accuracies:
        found.add("svm_accuracy", pd.DataFrame.from_dict(accuracies, "index"), "judgment")


def _accuracies(statistics: pd.DataFrame, shares: "pd.Series[float]") -> dict[str, float]:
    values, above = shares.to_numpy(), shares.to_numpy() > 0.5
    folds = random_folds(np.arange(len(values)))

    def accuracy(names: list[str], count: int) -> float:
        features = statistics[names].to_numpy()

        def fit(rows: np.ndarray) -> Predictor:
            return fit_selected_svm(features[rows], values[rows], 0.5, count)

        return float(np.mean((cross_validate(fit, features, folds) > 0) == above))

    everything = list(statistics.columns)
    moments = [name for name in everything if name.startswith(_MOMENTS)]
    return {
        "commoner_class": max(above.mean(), 1 - above.mean()),
        "best_six": accuracy(everything, _SELECTED),
        "all": accuracy(everything, len(everything)),
        "moments": accuracy(moments, len(moments)),
    }
