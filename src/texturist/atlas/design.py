"""Designing procedural textures from scales, words or an example."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np

from texturist.atlas.entries import Entries, atlas
from texturist.atlas.objective import Objective
from texturist.atlas.refinement import refine_entry, with_measures
from texturist.atlas.styling import styled, unsupported_attributes, with_luma_std
from texturist.core.arrays import Array, Picture
from texturist.core.errors import TexturistError, check_choice, check_integer
from texturist.core.progress import Progress, silent
from texturist.core.registry import split_names
from texturist.core.seeds import derive_seed
from texturist.core.threads import map_each
from texturist.images.region import as_rectangle
from texturist.images.validation import ImageLike, covering, shrink_to
from texturist.perception.features import measure_appearance
from texturist.perception.query import parse_query
from texturist.perception.scales import SCALES, deviation_for
from texturist.procedural.family import MODELS
from texturist.procedural.recipe import Recipe

MOST_CANDIDATES, MOST_PAGES = 24, 100

_POOL = 3000
# Penalties for resembling an earlier candidate, and the feature distance over which they fade.
_SAME_MODEL, _SIMILAR, _SIMILARITY_RADIUS = 0.3, 1.0, 2.5
_SIMILAR_TO_EARLIER_PAGE = 0.5


@dataclass(frozen=True)
class Candidate(Recipe):
    """A `Recipe` from `design`, with how well it meets the request.

    It has all the methods of a recipe, such as ``render``, ``maps`` and ``save``.

    Attributes
    ----------
    model : str
        The procedural model's name.
    parameters : dict
        The model's parameters.
    seed : int
        The seed of its random numbers.
    transposed : bool
        Whether rows and columns are swapped.
    depth, ramp, roughness : float, str and float, or None
        The relief's depth, the colours and the roughness, as for `material_maps`.
    slant, tilt : float or None
        The light's direction in degrees, as for `render`.
    sky, layers : float or None, and tuple of dict
        The sky's share of the light, and the layers, as for `Recipe`.
    wanted : dict of str to float
        The scales that were asked for, or that the example has, from 1 to 9.
    reached : dict of str to float
        All twelve scales of its grey render at 512 pixels. Without `refine` they are estimates.
    missed : tuple of str
        In words, each requested scale that it misses by over one step, and any other requested
        quality that it lacks.

    Examples
    --------
    >>> import texturist as tx
    >>> best = tx.design({"coarse": 3}, refine=False)[0]
    >>> best.wanted, best.render((64, 64)).shape
    ({'coarse': 3.0}, (64, 64))
    """

    wanted: dict[str, float] = field(default_factory=dict)
    reached: dict[str, float] = field(default_factory=dict)
    missed: tuple[str, ...] = ()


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
    """Find several different procedural textures that match a description or an example.

    Parameters
    ----------
    scales : mapping of str to float, optional
        Any of the twelve scales, such as "coarse", each from 1 to 9. The others may take
        any value.
    words : str, optional
        A description, such as "very regular, fine, not directional", "cracked, brown" or, with an
        example, "coarser". ``texturist design --list`` prints the vocabulary.
    like : path, Pillow image or array, optional
        An example image to resemble. It also gives the colours.
    count : int, default 6
        How many candidates to return, up to 24.
    page : int, default 1
        Page 2 has the next best `count` candidates, none of which is on page 1, and so on up to
        page 100.
    models : str or list of str, optional
        Use only these procedural models. By default all are used.
    refine : bool, default True
        Whether to render and rate each recipe, and tune the parameters of the best three. If False,
        stored recipes are returned as they are, which is much faster.
    seed : int, default 0
        Chooses among recipes that are about equally good.
    progress : callable, optional
        Called with the share of the work that is done, from 0 to 1.

    Returns
    -------
    list of Candidate
        Recipes, the best first, each with the scales that it reaches and what it misses.

    Notes
    -----
    Candidates come from an atlas of rendered recipes whose scales are known. This extends [1]_,
    which predicts only which model to use.

    References
    ----------
    .. [1] J. Liu, J. Dong, X. Cai, L. Qi and M. Chantler (2015). "Visual perception of procedural
       textures: identifying perceptual dimensions and predicting generation models." PLoS ONE
       10(6).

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
    objective, entries = Objective.from_query(query, photo), atlas()
    costs = objective.cost(entries) + 0.03 * np.random.default_rng(seed).random(len(entries.models))
    costs += 0.05 * entries.transposed  # transpose only where it helps
    if models is not None:
        allowed = [
            list(MODELS).index(check_choice("model", name, MODELS))
            for name in split_names(models) or [""]
        ]
        costs[~np.isin(entries.models, allowed)] = np.inf
    rows = _diverse_rows(entries, costs, count, check_integer("page", page, 1, MOST_PAGES))

    def work(place: int) -> tuple[float, int, Candidate]:
        entry, generator = entries[[rows[place]]], np.random.default_rng(derive_seed(seed, place))
        (progress or silent)(place / count)
        if refine:
            # Its stored scales are estimates.
            entry = with_measures(entry, measure_appearance(entry.recipe(0).render()))
            entry = refine_entry(entry, objective, max(0, 3 - place), generator)
        return objective.cost(entry)[0], place, _final_candidate(entry, objective, photo, refine)

    return [candidate for *_, candidate in sorted(map_each(work, range(count)))]


def example_of(like: ImageLike) -> Picture:
    """Crop and reduce an example to the part that `design` matches.

    `design` gives the same result for the example and for this part. A long strip is cropped to its
    middle square, because the atlas holds squares.
    """
    photo = as_rectangle(like)
    shorter, longer = sorted(photo.shape[:2])
    return shrink_to(
        covering(photo, (shorter, shorter)) if longer > 1.6 * shorter else photo, 2**22
    )


def _diverse_rows(entries: Entries, costs: Array, count: int, page: int) -> list[int]:
    """Pick the lowest-cost rows one by one, penalising similarity to those already picked."""
    upright, transposed = np.split(costs, 2)
    rows = np.arange(len(upright)) + len(upright) * (transposed < upright)  # the better orientation
    pool = rows[np.argpartition(costs[rows], _POOL)[:_POOL]]
    features, models, seen = entries.features[pool], entries.models[pool], np.zeros(len(pool))
    for _ in range(page):
        penalised, chosen = costs[pool] + seen, []
        for _ in range(count):
            chosen.append(best := int(penalised.argmin()))
            if np.isinf(penalised[best]):
                raise TexturistError("Those models have no more recipes. Ask for an earlier page.")
            similarity = np.exp(-((features - features[best]) ** 2).sum(1) / _SIMILARITY_RADIUS**2)
            penalised += _SAME_MODEL * (models == models[best]) + _SIMILAR * similarity
            seen = np.maximum(seen, _SIMILAR_TO_EARLIER_PAGE * similarity)
            penalised[best] = seen[best] = np.inf
    return [int(row) for row in pool[chosen]]


def _final_candidate(
    entry: Entries, objective: Objective, photo: Picture | None, refine: bool
) -> Candidate:
    recipe, contrast = entry.recipe(0), float(entry.scales[0, SCALES.index("contrast")])
    if refine and objective.luma_std is not None:
        renders = 1 + ("contrast" in objective.levels)
        recipe, measures = with_luma_std(
            recipe, deviation_for(contrast), objective.luma_std, renders
        )
        entry = with_measures(entry, measures)
    return as_candidate(styled(recipe, objective.query, photo), entry, objective)


def as_candidate(recipe: Recipe, entry: Entries, objective: Objective) -> Candidate:
    """Add to a recipe what it reaches and misses. `entry` holds the measures of its render."""
    reached = dict(zip(SCALES, entry.scales[0].astype(float).round(3).tolist(), strict=True))
    missed = (*objective.missed(entry), *unsupported_attributes(objective.query))
    return Candidate(**vars(recipe), wanted=objective.wanted, reached=reached, missed=missed)
