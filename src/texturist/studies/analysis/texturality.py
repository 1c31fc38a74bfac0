"""The analyses of Kurosawa et al. (2021): being a texture, and resembling one's synthesis."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from texturist.core.arrays import Array
from texturist.core.errors import TexturistError, check_number
from texturist.psychometrics.classification import SelectedSvm, fit_selected_svm
from texturist.psychometrics.scores import column_correlations, pearson
from texturist.psychometrics.validation import cross_validate, random_folds
from texturist.studies.analysis.judgments import mean_ratings
from texturist.studies.analysis.result import Analysis

# A study says what each task asked. In other tables, the scale's name must.
_JUDGMENTS = {
    "texture": re.compile(r"(is.?)?textur(e|ality)(?![a-z]).*", re.IGNORECASE),
    "resemblance": re.compile(r"(ps.?)?(resemblance|similar(ity)?)(?![a-z]).*", re.IGNORECASE),
}
_FIVE_POINTS = (0, 4)
# The starts of the names of the statistics that an SVM may choose from.
SUBSETS = {"best-six": ("",), "all": ("",), "moments": ("power", "skew", "kurtosis")}
_SELECTED, _LEAST_OF_A_CLASS = 6, 5


def check_range(ends: Sequence[float]) -> tuple[float, float]:
    if np.shape(ends) != (2,):
        raise TexturistError(f"judgment_range must be two numbers, such as 0 and 4, not {ends!r}.")
    low, high = (check_number("judgment_range", end, -1e6, 1e6) for end in ends)
    if low >= high:
        raise TexturistError("judgment_range must give the lowest answer first, then the highest.")
    return low, high


def judged_shares(
    notes: list[str], ratings: pd.DataFrame, ends: tuple[float, float] | None
) -> pd.DataFrame:
    """The means of the two judgments, from 0 at the lowest answer offered to 1 at the highest.

    The columns are the scales that ask for either judgment, and `attrs["kinds"]` says for which.
    """
    shares, kinds = {}, {}
    for kind, pattern in _JUDGMENTS.items():
        for scale, rows in ratings.groupby("scale", sort=False):
            asked = rows["kind"].iloc[0] if "kind" in rows else ""
            is_named = asked not in _JUDGMENTS and pattern.fullmatch(str(scale))
            if (asked == kind or is_named) and (own := _shares_of(notes, rows, ends)) is not None:
                shares[scale], kinds[scale] = mean_ratings(rows.assign(rating=own))[scale], kind
    table = pd.DataFrame(shares, ratings["stimulus"].unique())
    table.attrs["kinds"] = kinds
    return table


def _shares_of(
    notes: list[str], rows: pd.DataFrame, ends: tuple[float, float] | None
) -> "pd.Series[float] | None":
    """Rescale answers to 0 to 1. Return None if the range that was offered is unknown."""
    answers, scale = rows["rating"], rows["scale"].iloc[0]
    seen = answers.min(), answers.max()
    if "lowest" in rows:
        return (answers - rows["lowest"]) / (rows["highest"] - rows["lowest"])
    if ends is None and seen[0] >= 0 and seen[1] <= 1:
        return answers
    if ends is None and seen != _FIVE_POINTS:
        notes.append(
            f"{scale} is analysed as an ordinary scale, because its answers, from {seen[0]:g} to "
            f"{seen[1]:g}, do not show what range was offered. To analyse it as texturality, "
            "give that range, as in --judgment-range 0,4."
        )
        return None
    low, high = ends or _FIVE_POINTS
    if seen[0] < low or seen[1] > high:
        raise TexturistError(
            f"The answers for {scale} run from {seen[0]:g} to {seen[1]:g}, beyond the range "
            f"{low:g} to {high:g}. Give the range that was offered."
        )
    notes.append(f"{scale} is taken to run from {low:g} to {high:g}.")
    return (answers - low) / (high - low)


def analyse_texturality(
    analysis: Analysis, shares: pd.DataFrame, statistics: pd.DataFrame | None
) -> None:
    analysis.add("judgments", shares, "stimulus")
    kinds = shares.attrs["kinds"]
    rows = {}
    for first in (name for name in shares if kinds[name] == "texture"):
        for second in (name for name in shares if kinds[name] == "resemblance"):
            pair = shares[[first, second]].to_numpy()
            below = (pair < 1).all(1)
            rows[f"{first} and {second}"] = {
                "r": pearson(*pair.T),
                "at_ceiling": int((~below).sum()),
                "r_without_ceiling": pearson(*pair[below].T),
            }
    if rows:
        analysis.add("judgment_correlations", pd.DataFrame.from_dict(rows, "index"), "judgments")
    if statistics is None:
        analysis.notes.append("Relating the judgments to PS statistics needs the images.")
        return
    correlations = column_correlations(statistics.to_numpy(), shares.to_numpy())
    ranked = pd.DataFrame(correlations, statistics.columns, shares.columns)
    analysis.add(
        "ranked_statistics",
        ranked.sort_values(shares.columns[0], key=abs, ascending=False),
        "statistic",
    )
    accuracies, held = {}, {}
    for name in classifiable(analysis.notes, shares):
        each = {subset: fit_judgment(statistics, shares[name], subset)[1] for subset in SUBSETS}
        scores = {subset: scores_of(own, shares[name].to_numpy()) for subset, own in each.items()}
        held[name] = each["best-six"]
        accuracies[name] = {
            "commoner_class": scores["all"]["commoner_class"],
            **{subset.replace("-", "_"): own["accuracy"] for subset, own in scores.items()},
        }
    if accuracies:
        analysis.add("svm_accuracy", pd.DataFrame.from_dict(accuracies, "index"), "judgment")
        analysis.add("svm_scores", pd.DataFrame(held, shares.index), "stimulus")


def classifiable(notes: list[str], shares: pd.DataFrame) -> list[str]:
    """The judgments that have enough stimuli in each class. The others get a note."""
    enough = np.minimum((shares > 0.5).sum(), (shares <= 0.5).sum()) >= _LEAST_OF_A_CLASS
    for name in shares.columns[~enough]:
        notes.append(f"An SVM for {name} needs {_LEAST_OF_A_CLASS} stimuli on each side of a half.")
    return list(shares.columns[enough])


def fit_judgment(
    statistics: pd.DataFrame, shares: "pd.Series[float]", subset: str
) -> tuple[SelectedSvm, Array]:
    """The SVM of all the stimuli, and each one's score from the SVM of the other nine folds."""
    features, values = statistics.to_numpy(), shares.to_numpy()
    allowed = np.flatnonzero(statistics.columns.str.startswith(SUBSETS[subset]))
    count = _SELECTED if subset == "best-six" else len(allowed)

    def fit(rows: Array | slice) -> SelectedSvm:
        svm = fit_selected_svm(features[rows][:, allowed], values[rows], 0.5, count)
        return replace(svm, columns=allowed[svm.columns])

    return fit(slice(None)), cross_validate(fit, features, random_folds(np.arange(len(values))))


def scores_of(held: Array, shares: Array) -> dict[str, float]:
    above = shares > 0.5
    return {
        "accuracy": float(np.mean((held > 0) == above)),
        "commoner_class": float(max(above.mean(), 1 - above.mean())),
    }
