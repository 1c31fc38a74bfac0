"""Which frames of a stack to keep, given what it costs for each to stand in for each other."""

import numpy as np

from texturist.core.arrays import Array

_ROUNDS = 6


def medoids(costs: Array, count: int) -> list[int]:
    """So many columns that make the sum of each row's least cost small: greedily, then by swaps."""
    kept, least = list[int](), costs.max(1)
    totals = _totals(costs, least)
    for _ in range(count):
        kept.append(int(totals.argmin()))
        now = np.minimum(least, costs[:, kept[-1]])
        totals += _change(costs, least, now)
        totals[kept], least = np.inf, now
    return improved(costs, kept)


def cover(costs: Array, allowed: Array) -> list[int]:
    """Few columns among which every row has an allowed one; and of those, cheap ones."""
    kept, bare = [], np.ones(len(costs), bool)
    reach = allowed.sum(0)
    while bare.any():
        kept.append(int(reach.argmax()))
        covered = bare & allowed[:, kept[-1]]
        reach, bare = reach - allowed[covered].sum(0), bare & ~covered
    return improved(np.where(allowed, costs, np.float32(len(costs) * (costs.max() + 1))), kept)


def improved(costs: Array, kept: list[int]) -> list[int]:
    """Swap each kept column for the best other until none changes (Kaufman and Rousseeuw)."""
    worst = costs.max(1)
    for _ in range(_ROUNDS):
        before, least = list(kept), costs[:, kept].min(1)
        gains = _totals(costs, least)
        for place in range(len(kept)):
            own = np.flatnonzero(costs[:, kept[place]] <= least)  # only these rows would miss it
            others = costs[own[:, None], np.delete(kept, place)]
            without = np.minimum(worst[own], others.min(1, initial=np.inf))
            totals = gains + _totals(costs[own], without) - _totals(costs[own], least[own])
            totals[np.delete(kept, place)] = np.inf
            if totals.min() < totals[kept[place]] - 1e-6:
                kept[place] = int(totals.argmin())
                now = costs[:, kept].min(1)
                gains += _change(costs, least, now)
                least = now
        if kept == before:
            break
    return sorted(kept)


def _change(costs: Array, before: Array, now: Array) -> Array:
    moved = np.flatnonzero(now != before)
    change: Array = _totals(costs[moved], now[moved]) - _totals(costs[moved], before[moved])
    return change


def _totals(costs: Array, least: Array) -> Array:
    """For each column, the sum over the rows if it were added."""
    totals = np.zeros(costs.shape[1])
    for top in range(0, len(costs), 256):
        totals += np.minimum(costs[top : top + 256], least[top : top + 256, None]).sum(
            0, np.float64
        )
    return totals
