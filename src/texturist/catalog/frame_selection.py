"""Choosing which frames of a stack to keep.

``costs[i, j]`` is the cost of replacing frame i with frame j.
"""

import numpy as np

from texturist.core.arrays import Array

_ROUNDS = 6


def medoids(costs: Array, count: int) -> list[int]:
    """Choose `count` columns that minimise the sum of each row's lowest cost (k-medoids)."""
    kept, least = list[int](), costs.max(1)
    totals = _totals(costs, least)
    for _ in range(count):
        kept.append(int(totals.argmin()))
        after = np.minimum(least, costs[:, kept[-1]])
        totals += _change(costs, least, after)
        totals[kept], least = np.inf, after
    return improve_by_swaps(costs, kept)


def cover(costs: Array, allowed: Array) -> list[int]:
    """Choose few columns so that every row has an allowed one (set cover), at a low cost."""
    kept, uncovered = [], np.ones(len(costs), bool)
    reach = allowed.sum(0)
    while uncovered.any():
        kept.append(int(reach.argmax()))
        covered = uncovered & allowed[:, kept[-1]]
        reach, uncovered = reach - allowed[covered].sum(0), uncovered & ~covered
    return improve_by_swaps(
        np.where(allowed, costs, np.float32(len(costs) * (costs.max() + 1))), kept
    )


def improve_by_swaps(costs: Array, kept: list[int]) -> list[int]:
    """Swap each kept column for the best other until none changes (Kaufman and Rousseeuw)."""
    worst = costs.max(1)
    for _ in range(_ROUNDS):
        before, least = list(kept), costs[:, kept].min(1)
        gains = _totals(costs, least)
        for place in range(len(kept)):
            own = np.flatnonzero(costs[:, kept[place]] <= least)  # the rows that it serves
            others = costs[own[:, None], np.delete(kept, place)]
            without = np.minimum(worst[own], others.min(1, initial=np.inf))
            totals = gains + _totals(costs[own], without) - _totals(costs[own], least[own])
            totals[np.delete(kept, place)] = np.inf
            if totals.min() < totals[kept[place]] - 1e-6:
                kept[place] = int(totals.argmin())
                after = costs[:, kept].min(1)
                gains += _change(costs, least, after)
                least = after
        if kept == before:
            break
    return sorted(kept)


def _change(costs: Array, before: Array, after: Array) -> Array:
    moved = np.flatnonzero(after != before)
    change: Array = _totals(costs[moved], after[moved]) - _totals(costs[moved], before[moved])
    return change


def _totals(costs: Array, least: Array) -> Array:
    """Return, for each column, the total cost if that column were also kept."""
    totals = np.zeros(costs.shape[1])
    for top in range(0, len(costs), 256):
        totals += np.minimum(costs[top : top + 256], least[top : top + 256, None]).sum(
            0, np.float64
        )
    return totals
