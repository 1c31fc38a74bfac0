"""Moving a recipe's parameters towards a goal, judged on its full render.

A linear fit to the model's nearby entries says which of many small moves is best, and a render says
whether it was.
"""

from collections.abc import Collection
from dataclasses import replace

import numpy as np

from texturist.atlas.entries import Entries, atlas
from texturist.atlas.objective import Goal
from texturist.atlas.photo_features import look_of
from texturist.core.arrays import Array
from texturist.core.errors import TexturistError
from texturist.perception.features import Measures, measure_appearance, stacked
from texturist.perception.scales import SCALES, scales_of
from texturist.procedural.family import MODELS

_MOVES, _NEIGHBOURS = 400, 80
_STEP, _CAUTION, _WORTH_A_RENDER = 0.18, 0.1, 0.02  # a step is a share of a parameter's range


def refined(
    entry: Entries,
    goal: Goal,
    renders: int,
    generator: np.random.Generator,
    held: Collection[str] = (),
) -> Entries:
    """One entry, after at most this many trials; never a worse one. `held` parameters stay."""
    own = atlas()[(atlas().models == entry.models[0]) & (atlas().transposed == entry.transposed[0])]
    step, cost = _STEP, goal.cost(entry)[0]
    for _ in range(renders):
        moves, lengths = _moves(entry, own, step, generator, held)
        hopes = goal.cost(moves) + _CAUTION * lengths
        if hopes.min() > cost - _WORTH_A_RENDER:
            break
        trial = moves[[hopes.argmin()]]
        try:
            trial = as_measured(trial, measure_appearance(trial.recipe(0).render()))
        except TexturistError:  # these parameters give a flat map
            continue
        if (found := goal.cost(trial)[0]) < cost:
            entry, cost = trial, found
        else:
            step /= 2
    return entry


def as_measured(entry: Entries, measures: Measures) -> Entries:
    scales = stacked(scales_of(measures), SCALES)
    return replace(entry, scales=scales[None], looks=look_of(measures)[None])


def _moves(
    entry: Entries, own: Entries, step: float, generator: np.random.Generator, held: Collection[str]
) -> tuple[Entries, Array]:
    """Nearby recipes with predicted scales and looks, and how far each is. Choices are kept."""
    parameters = MODELS.parameters(list(MODELS)[entry.models[0]])
    kinds = np.array([p.kind for p in parameters.values()])
    numbers, choices = np.flatnonzero(kinds != "choice"), np.flatnonzero(kinds == "choice")
    spanned = np.vstack([own.values, entry.values])[:, numbers]  # a tuned one may lie outside
    low, high = spanned.min(0), spanned.max(0)
    shift = np.where(low > 0.02 * high, 0, high)  # by ratio, unless it comes near zero
    start, span = np.log(low + shift), np.log((high + shift) / (low + shift))

    def placed(values: Array) -> Array:
        places: Array = (np.log(values[:, numbers] + shift) - start) / span
        return places

    here = placed(entry.values)
    offsets = placed(own.values) - here
    unlike = (own.values[:, choices] != entry.values[:, choices]).sum(1)
    near = np.argsort((offsets**2).sum(1) + 0.5 * unlike)[:_NEIGHBOURS]
    known, centred = np.hstack([own.scales, own.looks])[near], offsets[near] - offsets[near].mean(0)
    slopes = np.linalg.solve(centred.T @ centred + 0.05 * np.eye(len(numbers)), centred.T @ known)

    jumps = generator.normal(0, step, (_MOVES, len(numbers)))
    jumps *= generator.random(jumps.shape) < 0.5
    jumps[:, np.isin(list(parameters), list(held))[numbers]] = 0
    values = (np.exp(start + span * (here + jumps)) - shift).clip(low, high)
    moves = entry[np.zeros(_MOVES, int)]
    moves.values[:, numbers] = np.where(kinds[numbers] == "int", values.round(), values)
    offsets = placed(moves.values) - here
    scales, looks = np.split(offsets @ slopes, [len(SCALES)], axis=1)
    moves = replace(moves, scales=(entry.scales + scales).clip(1, 9), looks=entry.looks + looks)
    return moves, np.linalg.norm(offsets, axis=1)
