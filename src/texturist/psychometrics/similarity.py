"""Matrices of similarity between stimuli, and how two of them agree."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from texturist.core.arrays import Array
from texturist.core.errors import TexturistError
from texturist.psychometrics.scores import pearson

MOST_STIMULI = 5000
MERGED_CREDIT = 0.5


@dataclass(frozen=True, eq=False)
class Similarity:
    """Pooled judgments of pairs."""

    names: list[str]
    values: Array
    """From 0 to 1, with 1 on the diagonal; NaN for a pair that nobody saw."""
    counts: Array
    """How many people judged each pair."""

    sorted_by_people: bool = False

    def distances(self) -> Array:
        """Return 1 - similarity, after adding one average judgment to each pair of a sorting.

        Without it, pairs that a few people all put together would have distance zero, and chains of
        them would collapse an Isomap to a few points.
        """
        values = self.values
        if self.sorted_by_people and len(values) > 1:
            usual = np.nansum(np.triu(values, 1)) / max(1, np.triu(self.counts > 0, 1).sum())
            values = (values * self.counts + usual) / (self.counts + 1)
        return np.where(np.eye(len(values)), 0, 1 - values)


def check_count(stimuli: int) -> None:
    if stimuli > MOST_STIMULI:
        raise TexturistError(f"{stimuli} stimuli are over the limit of {MOST_STIMULI}. Use fewer.")


def pool_similarity(judgments: pd.DataFrame) -> Similarity:
    """The mean over the people who saw each pair, from rows like those of `read_similarity`.

    A pair in one group counts 1, and a pair in two groups that were then merged counts a half.

    Examples
    --------
    >>> rows = {"participant": "AAABB", "stimulus": "xyzxy", "group": "11212"}
    >>> pooled = pool_similarity(pd.DataFrame({key: list(text) for key, text in rows.items()}))
    >>> pooled.values[0].tolist(), pooled.counts[0].tolist()
    ([1.0, 0.5, 0.0], [2, 2, 1])
    """
    names = stimuli_in(judgments)
    totals, counts = np.zeros((len(names),) * 2), np.zeros((len(names),) * 2, np.int32)
    for _, rows in judgments.groupby("participant"):
        own = own_similarity(rows, names)
        totals += np.nan_to_num(own)
        counts += ~np.isnan(own)
    values = totals / np.where(counts, counts, np.nan)
    np.fill_diagonal(values, 1)
    return Similarity(names, values, counts, "group" in judgments)


def stimuli_in(judgments: pd.DataFrame) -> list[str]:
    """List the stimuli, in a matrix's order or else in order of first appearance."""
    column = judgments["stimulus" if "group" in judgments else "first"]
    if isinstance(column.dtype, pd.CategoricalDtype):
        return list(column.cat.categories)
    both = column if "group" in judgments else pd.concat([column, judgments["second"]])
    check_count(both.nunique())
    return list(both.unique())


def own_similarity(rows: pd.DataFrame, names: list[str]) -> Array:
    """One person's symmetric matrix; repeats and the two orders of a pair are averaged."""
    index, count = pd.Index(names), len(names)
    if "group" not in rows:
        pairs = index.get_indexer(rows["first"]) * count + index.get_indexer(rows["second"])
        totals, counts = (
            np.bincount(pairs, weights, count**2).reshape(count, count)
            for weights in (rows["similarity"], None)
        )
        mean: Array = (totals + totals.T) / np.where(counts + counts.T, counts + counts.T, np.nan)
        return mean
    groups = pd.factorize(rows["group"])[0]
    credit = (groups[:, None] == groups).astype(float)
    if "merged" in rows:
        merged = pd.factorize(rows["merged"].mask(rows["merged"] == ""))[0]
        credit = np.maximum(credit, MERGED_CREDIT * ((merged[:, None] == merged) & (merged >= 0)))
    matrix, places = np.full((count, count), np.nan), index.get_indexer(rows["stimulus"])
    matrix[np.ix_(places, places)] = credit
    return matrix


def between_groups(similarity: Array, groups: Array) -> Array:
    """The mean similarity between the stimuli of each two groups, which are numbered from 0."""
    members = np.equal.outer(groups, np.arange(groups.max() + 1)).astype(float)
    seen = ~np.isnan(similarity) & ~np.eye(len(groups), dtype=bool)
    totals, counts = (members.T @ each @ members for each in (np.where(seen, similarity, 0), seen))
    unknown = np.where(np.eye(len(counts)), 1, totals.sum() / counts.sum())
    return np.where(counts, totals / np.maximum(counts, 1), unknown)


def correlation_similarity(values: Array) -> Array:
    """Pearson's correlation between each two rows. Source: Filip et al."""
    centred = values - values.mean(1, keepdims=True)
    units = centred / np.maximum(np.linalg.norm(centred, axis=1, keepdims=True), 1e-12)
    similarity: Array = (units @ units.T).clip(-1, 1)
    return similarity


def matrix_correlation(first: Array, second: Array) -> float:
    """Over the pairs above the diagonal that both have."""
    known = np.triu(~np.isnan(first + second), 1)
    return pearson(first[known], second[known])


def difference_correlations(values: Array) -> Array:
    """How the columns' matrices of absolute differences between rows correlate, diagonals aside.

    Source: Filip et al. That the differences are absolute is our reading: signed ones would only
    give the columns' plain correlations again.
    """
    count, columns = values.shape
    sums, products = np.zeros(columns), np.zeros((columns, columns))
    for row in range(count - 1):  # a row at a time, as all pairs at once would not fit in memory
        differences = abs(values[row + 1 :] - values[row])
        sums += differences.sum(0)
        products += differences.T @ differences
    covariance = products - np.outer(sums, sums) / (count * (count - 1) / 2)
    spread = np.sqrt(np.where(np.ptp(values, axis=0), covariance.diagonal(), np.nan))
    correlations: Array = covariance / np.outer(spread, spread)
    return correlations
