"""The analyses of Liu et al. (2015): clusters of models, and the perceptual space."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from texturist.core.arrays import Array
from texturist.psychometrics.classification import leave_one_out_classes
from texturist.psychometrics.clustering import Tree
from texturist.psychometrics.manifolds import completed, isomap, mds, pca
from texturist.psychometrics.scores import column_correlations
from texturist.psychometrics.similarity import Similarity, between_groups
from texturist.psychometrics.space import (
    axis_signs,
    distance_correlation,
    fit_axes,
    held_out_correlation,
    joint_components,
    scales_for_axes,
)
from texturist.psychometrics.validation import cross_validate, random_folds
from texturist.studies.analysis.result import Analysis

AXES = ["X", "Y", "Z"]
LEAST_COMPARED, LEAST_RATED = 5, 20

_FOUND_GROUPS = 23  # as many as the paper had models
_MOST_LABELS = 200
_SUBSETS = 7

# The paper's subsets, by the starts of our models' names.
_PAPER_SUBSETS = {
    "forest-fire": ("forest-fire",),
    "matrix-transform": ("matrix-transform",),
    "textons": ("texton-",),
    "automata": ("forest-fire", "surface-tension", "excitable-media"),
    "cellular": ("cellular",),
    "folded": ("folded-",),
    "folded and fused": ("folded-", "fused-"),
}


@dataclass(frozen=True)
class SpaceSettings:
    neighbours: int | None
    clusters: int
    merge_below: float


def analyse_space(
    analysis: Analysis,
    similarity: Similarity,
    means: pd.DataFrame | None,
    labels: "pd.Series[str] | None",
    settings: SpaceSettings,
) -> None:
    names, distances = pd.Index(similarity.names), similarity.distances()
    analysis.add("similarity", pd.DataFrame(similarity.values, names, names), "stimulus")
    analysis.add("pair_counts", pd.DataFrame(similarity.counts, names, names), "stimulus")
    analysis.figures["unseen_pairs"] = int(np.isnan(distances).sum() // 2)
    if len(names) < LEAST_COMPARED or np.nanmax(distances) < 1e-9:
        analysis.notes.append(f"A space needs {LEAST_COMPARED} stimuli that differ in similarity.")
        return
    if labels is not None and not 3 <= labels[names].nunique() <= _MOST_LABELS:
        analysis.notes.append(f"The labels are not used: it takes from 3 to {_MOST_LABELS} kinds.")
        labels = None
    whole = completed(distances)
    tree = analysis.trees["similarity"] = Tree.of_distances(whole)
    stimuli = _cluster(analysis, similarity, tree, labels, settings)
    rated = np.zeros(len(names), bool) if means is None else names.isin(means.index)
    ratings = None if means is None or rated.sum() < 3 else means.loc[names[rated]]

    spaces = {"isomap": isomap(distances, 10, settings.neighbours)}
    spaces |= {"mds": mds(whole, 10), "pca": pca(whole, 10)}
    curves = pd.DataFrame({name: space.residual_variances() for name, space in spaces.items()})
    analysis.add("residual_variance", curves.set_axis(curves.index + 1), "dimensions")
    for name, space in spaces.items():
        points = space.coordinates[:, :3]
        if ratings is not None:
            points = points * axis_signs(points[rated], ratings.to_numpy())
        stimuli[AXES if name == "isomap" else [f"{name}_{n}" for n in (1, 2, 3)]] = points
    analysis.add("space", stimuli, "stimulus")
    analysis.figures["space_against_similarity"] = distance_correlation(
        stimuli[AXES].to_numpy(), distances
    )
    if ratings is None:
        return
    _components(analysis, ratings, stimuli["model"])
    _axis_table(analysis, distances, ratings, stimuli, labels is not None, settings)
    if len(ratings) < LEAST_RATED:
        analysis.notes.append(
            f"Predicting the axes needs {LEAST_RATED} stimuli with both judgments."
        )
        return
    predicted = _regressions(analysis, distances[np.ix_(rated, rated)], ratings, stimuli, settings)
    if labels is not None:
        _predict_models(analysis, ratings, predicted, stimuli[rated])


def _cluster(
    analysis: Analysis,
    similarity: Similarity,
    tree: Tree,
    labels: "pd.Series[str] | None",
    settings: SpaceSettings,
) -> pd.DataFrame:
    """Cluster the model-by-model matrix, and give each stimulus its model's cluster."""
    analysis.figures["labelled"] = int(labels is not None)
    if labels is None:
        groups = tree.clusters(min(_FOUND_GROUPS, max(3, len(similarity.names) // 4)))
        labels = pd.Series([f"group {number + 1}" for number in groups], similarity.names)
        analysis.notes.append(
            f"There are no labels, so {groups.max() + 1} groups cut from the similarity matrix "
            "stand in for models. Predicting those would be circular, and is left out."
        )
    own = labels[similarity.names]
    numbers, models = pd.factorize(own)
    matrix = between_groups(similarity.values, numbers)
    analysis.add("model_similarity", pd.DataFrame(matrix, models, models), "model")
    table = pd.DataFrame({"stimuli": np.bincount(numbers), "cluster": "A", "merged": 1}, models)
    if len(models) > 1:
        above = analysis.trees["model_similarity"] = Tree.of_points(matrix)
        cut = analysis.figures["cluster_cut"] = above.height_for(settings.clusters)
        analysis.figures["merge_cut"] = settings.merge_below * cut
        table["cluster"] = [chr(ord("A") + number) for number in above.below(cut)]
        table["merged"] = above.below(settings.merge_below * cut) + 1
    analysis.add("models", table, "model")
    return own.to_frame("model").join(table[["cluster", "merged"]], on="model")


def _components(analysis: Analysis, ratings: pd.DataFrame, models: "pd.Series[str]") -> None:
    means = ratings.groupby(models, sort=False).mean()
    if min(means.shape) < 3:
        return
    sizes, rows, columns = joint_components(means.to_numpy())
    values = pd.DataFrame({"singular_value": sizes}, np.arange(len(sizes)) + 1)
    analysis.add("singular_values", values, "component")
    places = np.vstack([rows[:, :3], columns[:, :3]])
    table = pd.DataFrame(places, [*means.index, *means.columns], ["first", "second", "third"])
    analysis.add(
        "components", table.assign(kind=["model"] * len(rows) + ["scale"] * len(columns)), "name"
    )


def _axis_table(
    analysis: Analysis,
    distances: Array,
    ratings: pd.DataFrame,
    stimuli: pd.DataFrame,
    labelled: bool,
    settings: SpaceSettings,
) -> None:
    """How the axes correlate with the scales, with Isomap run afresh on each subset."""
    spaces = {"all": stimuli[AXES]}
    for name, left_out in _subsets(stimuli["model"], labelled).items():
        kept = stimuli.index[~left_out]
        if kept.isin(ratings.index).sum() >= LEAST_RATED:
            points = isomap(distances[np.ix_(~left_out, ~left_out)], 3, settings.neighbours)
            spaces[f"without {name}"] = pd.DataFrame(points.coordinates, kept, AXES)
    tables = []
    for name, space in spaces.items():
        both = space.index.intersection(ratings.index)
        points, values = space.loc[both].to_numpy(), ratings.loc[both].to_numpy()
        table = pd.DataFrame(
            column_correlations(points, values) * axis_signs(points, values)[:, None]
        )
        table = table.set_axis(ratings.columns, axis=1).set_axis([name] * 3)
        table.insert(0, "axis", AXES, allow_duplicates=True)
        tables.append(table)
    analysis.add("axis_correlations", pd.concat(tables), "subset")


def _subsets(models: "pd.Series[str]", labelled: bool) -> dict[str, Array]:
    """What each subset leaves out: the paper's families, or else the largest models."""
    paper = {
        name: models.str.startswith(starts).to_numpy() for name, starts in _PAPER_SUBSETS.items()
    }
    if labelled and all(rows.any() for rows in paper.values()):
        return paper
    return {name: (models == name).to_numpy() for name in models.value_counts().index[:_SUBSETS]}


def _regressions(
    analysis: Analysis,
    distances: Array,
    ratings: pd.DataFrame,
    stimuli: pd.DataFrame,
    settings: SpaceSettings,
) -> Array:
    """Return each stimulus's axes, as predicted from its scales by folds."""
    values, points = ratings.to_numpy(), stimuli.loc[ratings.index, AXES].to_numpy()
    folds = random_folds(np.arange(len(values)))
    predicted = cross_validate(lambda rows: fit_axes(points[rows], values[rows]), values, folds)
    table = {
        "scales": [", ".join(ratings.columns[own]) for own in scales_for_axes(points, values)],
        "mean_squared_error": ((predicted - points) ** 2).mean(0),
        "r_squared": column_correlations(predicted, points).diagonal() ** 2,
    }
    analysis.add("axis_regressions", pd.DataFrame(table, AXES), "axis")
    raw, learned = held_out_correlation(distances, values, settings.neighbours)
    analysis.figures |= {
        "scales_against_similarity": raw,
        "predicted_space_against_similarity": learned,
    }
    return predicted


def _predict_models(
    analysis: Analysis, ratings: pd.DataFrame, predicted: Array, stimuli: pd.DataFrame
) -> None:
    """Tabulate how accurately a stimulus's model is predicted from its scales or its axes."""
    features = {"scales": ratings.to_numpy(), "predicted_axes": predicted}
    features["grouped_axes"] = stimuli[AXES].to_numpy()
    sets = {f"cluster {c}": stimuli["cluster"] == c for c in sorted(set(stimuli["cluster"]))}
    rows = {}
    for name, inside in {**sets, "all": stimuli["cluster"] != ""}.items():
        classes = stimuli["merged"][inside].to_numpy()
        row = rows[name] = {"stimuli": len(classes), "classes": len(set(classes))}
        row["commonest"] = np.bincount(classes).max() / len(classes)
        for kind, values in features.items() if len(set(classes)) > 1 else ():
            row[kind] = np.mean(leave_one_out_classes(values[inside], classes) == classes)
    analysis.add("model_prediction", pd.DataFrame.from_dict(rows, "index"), "set")
