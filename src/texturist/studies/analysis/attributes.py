"""The analyses of Filip et al.: ratings of attributes against image statistics."""

from collections.abc import Sequence
from functools import partial

import numpy as np
import pandas as pd

from texturist.core.arrays import Array
from texturist.psychometrics.clustering import Tree
from texturist.psychometrics.regression import fit_linear
from texturist.psychometrics.scores import column_correlations, pearson
from texturist.psychometrics.similarity import (
    correlation_similarity,
    difference_correlations,
    matrix_correlation,
)
from texturist.psychometrics.validation import cross_validate, random_folds
from texturist.studies.analysis.result import Analysis

LEAST_FITTED = 10


def analyse_attributes(
    analysis: Analysis,
    means: pd.DataFrame,
    views: Sequence[pd.DataFrame],
    statistics: pd.DataFrame | None,
    test: pd.DataFrame | None,
) -> None:
    """Relate ratings to statistics.

    `statistics` are means over the frames, and `views` has those of single frames. Both also cover
    the stimuli of `test`.
    """
    if len(means) < 3:
        return
    own = None if statistics is None else statistics.loc[means.index]
    both = np.column_stack([means] if own is None else [means, own])
    differences, count = difference_correlations(both), means.shape[1]
    if count > 1:
        table = pd.DataFrame(differences[:count, :count], means.columns, means.columns)
        analysis.add("attribute_by_attribute", table, "attribute")
    _add_similarity(analysis, "rating_similarity", means)
    if own is None or statistics is None:
        return
    analysis.add("statistics", statistics, "stimulus")
    table = pd.DataFrame(differences[:count, count:], means.columns, own.columns)
    analysis.add("attribute_by_statistic", table, "attribute")
    _add_similarity(analysis, "statistic_similarity", _z_scores(own, own))
    if len(means) < LEAST_FITTED:
        analysis.notes.append(f"A regression needs {LEAST_FITTED} stimuli or more.")
        return
    _regressions(analysis, means, statistics, test)
    _predicted_similarity(analysis, means, statistics, test)
    without = {name: statistics.drop(columns=name) for name in statistics if own.shape[1] > 1}
    table = pd.DataFrame.from_dict(
        {n: _scores(means, s, test, False)[0] for n, s in {"none": statistics, **without}.items()},
        "index",
    )
    analysis.add("leave_one_statistic_out", table, "left_out")
    if len(views) > 1:
        sets = {"frame means": statistics, "separate views": pd.concat(views, axis=1)}
        sets |= {f"view {number} alone": view for number, view in enumerate(views, 1)}
        rows = {
            f"{name}, {method}": _scores(means, features, test, method == "ridge")[0]
            for method in ("linear", "ridge")
            for name, features in sets.items()
        }
        analysis.add("views", pd.DataFrame.from_dict(rows, "index"), "statistics")


def analyse_spreads(
    analysis: Analysis,
    means: pd.DataFrame,
    statistics: pd.DataFrame,
    spreads: pd.DataFrame,
    test: pd.DataFrame | None,
) -> None:
    """Relate ratings to the statistics' spreads over frames, and add those to the regressions."""
    analysis.add("statistic_spreads", spreads, "stimulus")
    count = means.shape[1]
    differences = difference_correlations(np.column_stack([means, spreads.loc[means.index]]))
    table = pd.DataFrame(differences[:count, count:], means.columns, spreads.columns)
    analysis.add("attribute_by_spread", table, "attribute")
    if len(means) < LEAST_FITTED:
        return
    rows = {}
    for name, added in {"none": [], "all": list(spreads), **{n: [n] for n in spreads}}.items():
        features = statistics.join(spreads[added].add_suffix(" spread"))
        rows[name] = {
            f"{method}_{where}": r
            for method in ("linear", "ridge")
            for where, r in _scores(means, features, test, method == "ridge")[0].items()
        }
    analysis.add("adding_spreads", pd.DataFrame.from_dict(rows, "index"), "spread_added")


def _z_scores(values: pd.DataFrame, by: pd.DataFrame) -> pd.DataFrame:
    return (values - by.mean()) / by.std().replace(0, 1)


def _add_similarity(analysis: Analysis, name: str, values: pd.DataFrame) -> None:
    if values.shape[1] > 2:  # two numbers always correlate fully
        matrix = correlation_similarity(values.to_numpy())
        analysis.add(name, pd.DataFrame(matrix, values.index, values.index), "stimulus")
        analysis.trees[name] = Tree.of_distances(1 - matrix)


def _scores(
    means: pd.DataFrame, statistics: pd.DataFrame, test: pd.DataFrame | None, ridge: bool
) -> tuple[dict[str, float], dict[str, Array]]:
    """Return r for the fit, ten folds and the second set: pooled, and for each attribute."""
    features, ratings = statistics.loc[means.index].to_numpy(), means.to_numpy()
    fit = partial(fit_linear, ridge=ridge)
    model, folds = fit(features, ratings), random_folds(np.arange(len(ratings)))
    held = cross_validate(lambda rows: fit(features[rows], ratings[rows]), features, folds)
    pairs = {"fitted": (model(features), ratings), "cross_validated": (held, ratings)}
    if test is not None:
        pairs["second_set"] = model(statistics.loc[test.index].to_numpy()), test.to_numpy()
    return (
        {name: pearson(*pair) for name, pair in pairs.items()},
        {name: column_correlations(*pair).diagonal() for name, pair in pairs.items()},
    )


def _regressions(
    analysis: Analysis, means: pd.DataFrame, statistics: pd.DataFrame, test: pd.DataFrame | None
) -> None:
    features = statistics.loc[means.index].to_numpy()
    each: dict[str, Array] = {}
    for method in ("linear", "ridge"):
        model = fit_linear(features, means.to_numpy(), ridge=method == "ridge")
        weights = np.column_stack([model.coefficients.T, model.intercept])
        table = pd.DataFrame(weights, means.columns, [*statistics.columns, "intercept"])
        analysis.add(f"{method}_coefficients", table, "attribute")
        overall, by_attribute = _scores(means, statistics, test, method == "ridge")
        analysis.figures |= {f"{method}_{name}": r for name, r in overall.items()}
        each |= {f"{method}_{name}": r for name, r in by_attribute.items()}
    analysis.figures["attribute_means_alone"] = pearson(means * 0 + means.mean(), means)
    analysis.add("regression", pd.DataFrame(each, means.columns), "attribute")


def _predicted_similarity(
    analysis: Analysis, means: pd.DataFrame, statistics: pd.DataFrame, test: pd.DataFrame | None
) -> None:
    """How the statistics' matrix and the linear model's agree with people's."""
    if min(means.shape[1], statistics.shape[1]) < 3:
        return
    fitted = statistics.loc[means.index]
    model = fit_linear(fitted.to_numpy(), means.to_numpy())
    for prefix, rated in {"": means, "second_": test}.items():
        if rated is None:
            continue
        own = statistics.loc[rated.index]
        _add_similarity(
            analysis,
            f"{prefix}predicted_similarity",
            pd.DataFrame(model(own.to_numpy()), own.index),
        )
        if prefix:
            _add_similarity(analysis, f"{prefix}rating_similarity", rated)
            _add_similarity(analysis, f"{prefix}statistic_similarity", _z_scores(own, fitted))
        people = analysis.tables[f"{prefix}rating_similarity"].to_numpy()
        for name in (f"{prefix}statistic_similarity", f"{prefix}predicted_similarity"):
            analysis.figures[name] = matrix_correlation(people, analysis.tables[name].to_numpy())
