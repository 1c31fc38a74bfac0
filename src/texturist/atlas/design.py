"""Say how it should look, and get recipes that look so."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np

from texturist.atlas.entries import Entries, atlas
from texturist.atlas.objective import Goal
from texturist.atlas.refinement import as_measured, refined
from texturist.atlas.styling import beyond_reach, dressed, with_deviation
from texturist.core.arrays import Array, Picture
from texturist.core.errors import TexturistError, check_choice, check_integer
from texturist.core.progress import Progress, silent
from texturist.core.registry import split_names
from texturist.core.seeds import derive_seed
from texturist.core.threads import map_each
from texturist.images.region import as_rectangle
from texturist.images.validation import ImageLike, covering, shrink_to
from texturist.perception.query import parse_query
from texturist.perception.scales import SCALES, deviation_for
from texturist.procedural.family import MODELS
from texturist.procedural.recipe import Recipe

MOST_CANDIDATES, MOST_PAGES = 24, 100

_POOL = 3000
_SAME_MODEL, _SAME_LOOK, _NEAR = 0.3, 1.0, 2.5  # the cost of being like an earlier candidate
_SEEN_LOOK = 0.5  # and of being like one on an earlier page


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
    page: int = 1,
    models: str | list[str] | None = None,
    refine: bool = True,
    seed: int = 0,
    progress: Progress | None = None,
) -> list[Candidate]:
    """Several different procedural textures that look as asked, the best first.

    Parameters
    ----------
    scales : mapping of str to float, optional
        Any of the twelve scales, such as "coarse", each from 1 to 9. The rest are free.
    words : str, optional
        Such as "very regular, fine, not directional", "cracked, brown" or, with an example,
        "coarser".
    like : path, Pillow image or array, optional
        An example, which also gives the colours.
    count : int, default 6
        How many candidates to return, up to 24.
    page : int, default 1
        Page 2 has the next best `count` candidates, none of which is on page 1, and so on up to
        page 100.
    models : str or list of str, optional
        Use only these procedural models. By default all are used.
    refine : bool, default True
        Tune the parameters against renders. Without it, stored recipes come at once.
    seed : int, default 0
        Chooses among recipes that are about equally good.
    progress : callable, optional
        Called with the share of the work that is done, from 0 to 1.

    Returns
    -------
    list of Candidate
        Recipes, each with the scales that it reaches and what it misses.

    Notes
    -----
    Source: the aim of Liu et al. (2015), who stop at naming the model.

    Examples
    --------
    >>> import texturist as tx
    >>> best, *others = tx.design({"coarse": 3}, "woven", refine=False)
    >>> best.model, abs(best.reached["coarse"] - 3) < 0.5, best.missed
    ('matrix-transform', True, ())
    """
    count, seed = check_integer("count", count, 1, MOST_CANDIDATES), check_integer("seed", seed, 0)
    query, photo = parse_query(scales, words), None if like is None else example_of(like)
    if photo is None and query.is_empty:
        raise TexturistError("Say how it should look: give scales, words or an example.")
    goal, entries = Goal.of(query, photo), atlas()
    costs = goal.cost(entries) + 0.03 * np.random.default_rng(seed).random(len(entries.models))
    costs += 0.05 * entries.transposed  # only where it helps
    if models is not None:
        allowed = [
            list(MODELS).index(check_choice("model", name, MODELS))
            for name in split_names(models) or [""]
        ]
        costs[~np.isin(entries.models, allowed)] = np.inf
    rows = _varied(entries, costs, count, check_integer("page", page, 1, MOST_PAGES))

    def work(place: int) -> tuple[float, int, Candidate]:
        entry, generator = entries[[rows[place]]], np.random.default_rng(derive_seed(seed, place))
        (progress or silent)(place / count)
        if refine:
            entry = refined(entry, goal, max(1, 3 - (place + 1) // 2), generator)
        return goal.cost(entry)[0], place, _finished(entry, goal, photo, refine)

    return [candidate for *_, candidate in sorted(map_each(work, range(count)))]


def example_of(like: ImageLike) -> Picture:
    """The part of an example that is matched, reduced. `design` gives the same for either.

    Of a strip it is the middle square, as the atlas holds squares.
    """
    photo = as_rectangle(like)
    shorter, longer = sorted(photo.shape[:2])
    return shrink_to(
        covering(photo, (shorter, shorter)) if longer > 1.6 * shorter else photo, 2**22
    )


def _varied(entries: Entries, costs: Array, count: int, page: int) -> list[int]:
    """The cheapest row, then again and again the cheapest once likeness to those is paid for."""
    upright, turned = np.split(costs, 2)
    rows = np.arange(len(upright)) + len(upright) * (turned < upright)  # one of each twin
    pool = rows[np.argpartition(costs[rows], _POOL)[:_POOL]]
    looks, models, seen = entries.looks[pool], entries.models[pool], np.zeros(len(pool))
    for _ in range(page):
        paid, chosen = costs[pool] + seen, []
        for _ in range(count):
            chosen.append(best := int(paid.argmin()))
            if np.isinf(paid[best]):
                raise TexturistError("Those models have no more recipes. Ask for an earlier page.")
            likeness = np.exp(-((looks - looks[best]) ** 2).sum(1) / _NEAR**2)
            paid += _SAME_MODEL * (models == models[best]) + _SAME_LOOK * likeness
            seen = np.maximum(seen, _SEEN_LOOK * likeness)
            paid[best] = seen[best] = np.inf
    return [int(row) for row in pool[chosen]]


def _finished(entry: Entries, goal: Goal, photo: Picture | None, refine: bool) -> Candidate:
    recipe, has = entry.recipe(0), float(entry.scales[0, SCALES.index("contrast")])
    if refine and goal.deviation is not None:
        renders = 1 + ("contrast" in goal.levels)
        recipe, measures = with_deviation(recipe, deviation_for(has), goal.deviation, renders)
        entry = as_measured(entry, measures)
    return judged(dressed(recipe, goal.query, photo), entry, goal)


def judged(recipe: Recipe, entry: Entries, goal: Goal) -> Candidate:
    """The recipe with what it reaches and misses. `entry` holds the measures of its render."""
    reached = dict(zip(SCALES, entry.scales[0].astype(float).round(3).tolist(), strict=True))
    missed = (*goal.missed(entry), *beyond_reach(goal.query))
    return Candidate(**vars(recipe), wanted=goal.wanted, reached=reached, missed=missed)
