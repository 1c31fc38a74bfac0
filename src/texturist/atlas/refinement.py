"""Tuning a recipe's parameters to lower its cost.

A linear fit to nearby atlas entries predicts which of many small moves is best. A full render then
checks that move.
"""

from collections.abc import Collection
from dataclasses import replace

import numpy as np

from texturist.atlas.entries import Entries, atlas
from texturist.atlas.objective import Objective
from texturist.atlas.photo_features import render_features
from texturist.core.arrays import Array
from texturist.core.errors import TexturistError
from texturist.perception.features import Measures, measure_appearance, stacked
from texturist.perception.scales import SCALES, scales_of
from texturist.procedural.family import MODELS

_MOVES, _NEIGHBOURS = 400, 80
_STEP, _MOVE_PENALTY, _MIN_GAIN = 0.18, 0.1, 0.02  # a step is a share of a parameter's range


def refine_entry(
    entry: Entries,
    objective: Objective,
    renders: int,
    generator: np.random.Generator,
    fixed: Collection[str] = (),
) -> Entries:
    """Improve one entry with at most `renders` trials. The parameters in `fixed` do not change."""
    own = atlas()[(atlas().models == entry.models[0]) & (atlas().transposed == entry.transposed[0])]
    step, cost = _STEP, objective.cost(entry)[0]
    for _ in range(renders):
        moves, lengths = _moves(entry, own, step, generator, fixed)
        predicted_costs = objective.cost(moves) + _MOVE_PENALTY * lengths
        if predicted_costs.min() > cost - _MIN_GAIN:
            break
        trial = moves[[predicted_costs.argmin()]]
        try:
            trial = with_measures(trial, measure_appearance(trial.recipe(0).render()))
        except TexturistError:  # these parameters give a flat map
            continue
        if (found := objective.cost(trial)[0]) < cost:
            entry, cost = trial, found
        else:
            step /= 2
    return entry


def with_measures(entry: Entries, measures: Measures) -> Entries:
    scales = stacked(scales_of(measures), SCALES)
    return replace(entry, scales=scales[None], features=render_features(measures)[None])


def _moves(
    entry: Entries,
    own: Entries,
    step: float,
    generator: np.random.Generator,
    fixed: Collection[str],
) -> tuple[Entries, Array]:
    """Propose nearby recipes, with predicted scales and features and the length of each move."""
    parameters = MODELS.parameters(list(MODELS)[entry.models[0]])
    kinds = np.array([p.kind for p in parameters.values()])
    numbers, choices = np.flatnonzero(kinds != "choice"), np.flatnonzero(kinds == "choice")
    spanned = np.vstack([own.values, entry.values])[:, numbers]  # the entry may be out of range
    low, high = spanned.min(0), spanned.max(0)
    shift = np.where(low > 0.02 * high, 0, high)  # log steps, unless the range nears zero
    start, span = np.log(low + shift), np.log((high + shift) / (low + shift))

    def normalised(values: Array) -> Array:
        places: Array = (np.log(values[:, numbers] + shift) - start) / span
        return places

    here = normalised(entry.values)
    offsets = normalised(own.values) - here
    unlike = (own.values[:, choices] != entry.values[:, choices]).sum(1)
    near = np.argsort((offsets**2).sum(1) + 0.5 * unlike)[:_NEIGHBOURS]
    known, centred = (
        np.hstack([own.scales, own.features])[near],
        offsets[near] - offsets[near].mean(0),
    )
    slopes = np.linalg.solve(centred.T @ centred + 0.05 * np.eye(len(numbers)), centred.T @ known)

    jumps = generator.normal(0, step, (_MOVES, len(numbers)))
    jumps *= generator.random(jumps.shape) < 0.5
    jumps[:, np.isin(list(parameters), list(fixed))[numbers]] = 0
    values = (np.exp(start + span * (here + jumps)) - shift).clip(low, high)
    moves = entry[np.zeros(_MOVES, int)]
    moves.values[:, numbers] = np.where(kinds[numbers] == "int", values.round(), values)
    offsets = normalised(moves.values) - here
    scales, features = np.split(offsets @ slopes, [len(SCALES)], axis=1)
    moves = replace(
        moves, scales=(entry.scales + scales).clip(1, 9), features=entry.features + features
    )
    return moves, np.linalg.norm(offsets, axis=1)
