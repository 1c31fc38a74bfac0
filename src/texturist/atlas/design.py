"""Say how it should look, and get recipes that look so."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np

from texturist.atlas.entries import Entries, atlas
from texturist.atlas.finish import beyond_reach, dressed, with_deviation
from texturist.atlas.goal import Goal
from texturist.atlas.refining import as_measured, refined
from texturist.core.arrays import Array, Picture
from texturist.core.errors import TexturistError, check_choice, check_integer
from texturist.core.progress import Progress, silent
from texturist.core.registry import split_names
from texturist.core.seeds import derive_seed
from texturist.core.threads import map_each
from texturist.images.entrance import ImageLike, as_opaque, covering, shrink_to
from texturist.perception.scales import SCALES, deviation_for
from texturist.perception.wishes import wish_for
from texturist.procedural.family import MODELS
from texturist.procedural.recipe import Recipe

MOST_CANDIDATES = 24

_POOL = 3000
_SAME_MODEL, _SAME_LOOK, _NEAR = 0.3, 1.0, 2.5  # the cost of being like an earlier candidate


@dataclass(frozen=True)
class Candidate(Recipe):
    """A recipe, with how well it meets the request."""

    wanted: dict[str, float] = field(default_factory=dict)
    """The scales that were asked for, or that the example has."""
    reached: dict[str, float] = field(default_factory=dict)
    """All twelve, of its render at 512 pixels and without colour."""
    missed: tuple[str, ...] = ()
    """In words: each scale that was named and is over a step off, and anything else it lacks."""


def design(
    scales: Mapping[str, float] | None = None,
    words: str | None = None,
    like: ImageLike | None = None,
    *,
    count: int = 6,
    models: str | list[str] | None = None,
    refine: bool = True,
    seed: int = 0,
    progress: Progress | None = None,
) -> list[Candidate]:
    """Several different procedural textures that look as asked, the best first.

    Parameters
    ----------
    scales
        Any of the twelve, from 1 to 9. The rest are free.
    words
        Such as "very regular, fine, not directional", "cracked, brown" or, with an example,
        "coarser".
    like
        An example, which also gives the colours.
    models
        Use only these.
    refine
        Tune the parameters against renders. Without it, stored recipes come at once.
    seed
        Chooses among recipes that are about equally good.

    Source: the aim of Liu et al. (2015), who stop at naming the model.

    Examples
    --------
    >>> import texturist as tx
    >>> best, *others = tx.design({"coarse": 3}, "woven", refine=False)
    >>> best.model, abs(best.reached["coarse"] - 3) < 0.5, best.missed
    ('matrix-transform', True, ())
    """
    count, seed = check_integer("count", count, 1, MOST_CANDIDATES), check_integer("seed", seed, 0)
    wish, photo = wish_for(scales, words), None if like is None else _example(like)
    if photo is None and wish.is_empty:
        raise TexturistError("Say how it should look: give scales, words or an example.")
    goal, entries = Goal.of(wish, photo), atlas()
    costs = goal.cost(entries) + 0.03 * np.random.default_rng(seed).random(len(entries.models))
    costs += 0.05 * entries.transposed  # only where it helps
    if models is not None:
        allowed = [
            list(MODELS).index(check_choice("model", name, MODELS))
            for name in split_names(models) or [""]
        ]
        costs[~np.isin(entries.models, allowed)] = np.inf
    rows = _varied(entries, costs, count)

    def work(place: int) -> tuple[float, int, Candidate]:
        entry, generator = entries[[rows[place]]], np.random.default_rng(derive_seed(seed, place))
        (progress or silent)(place / count)
        if refine:
            entry = refined(entry, goal, max(1, 3 - (place + 1) // 2), generator)
        return goal.cost(entry)[0], place, _finished(entry, goal, photo, refine)

    return [candidate for *_, candidate in sorted(map_each(work, range(count)))]


def _example(like: ImageLike) -> Picture:
    """Of a strip, the middle square, as the atlas holds squares."""
    photo = shrink_to(as_opaque(like), 2**22)
    shorter, longer = sorted(photo.shape[:2])
    return covering(photo, (shorter, shorter)) if longer > 1.6 * shorter else photo


def _varied(entries: Entries, costs: Array, count: int) -> list[int]:
    """The cheapest row, then again and again the cheapest once likeness to those is paid for."""
    upright, turned = np.split(costs, 2)
    rows = np.arange(len(upright)) + len(upright) * (turned < upright)  # one of each twin
    pool = rows[np.argpartition(costs[rows], _POOL)[:_POOL]]
    looks, models, paid, chosen = entries.looks[pool], entries.models[pool], costs[pool], []
    for _ in range(count):
        chosen.append(best := int(paid.argmin()))
        likeness = np.exp(-((looks - looks[best]) ** 2).sum(1) / _NEAR**2)
        paid = paid + _SAME_MODEL * (models == models[best]) + _SAME_LOOK * likeness
        paid[best] = np.inf
    return [int(row) for row in pool[chosen]]


def _finished(entry: Entries, goal: Goal, photo: Picture | None, refine: bool) -> Candidate:
    recipe, has = entry.recipe(0), float(entry.scales[0, SCALES.index("contrast")])
    if refine and goal.deviation is not None:
        renders = 1 + ("contrast" in goal.levels)
        recipe, measures = with_deviation(recipe, deviation_for(has), goal.deviation, renders)
        entry = as_measured(entry, measures)
    reached = dict(zip(SCALES, entry.scales[0].astype(float).round(3).tolist(), strict=True))
    missed = (*goal.missed(entry), *beyond_reach(goal.wish))
    return Candidate(
        **vars(dressed(recipe, goal.wish, photo)),
        wanted=goal.wanted,
        reached=reached,
        missed=missed,
    )
