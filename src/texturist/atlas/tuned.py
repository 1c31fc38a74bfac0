"""Measuring and refining a recipe that a user has edited, and that is not in the atlas."""

from collections.abc import Collection
from dataclasses import replace

import numpy as np

from texturist.atlas.design import Candidate, as_candidate
from texturist.atlas.entries import Entries, atlas, values_of
from texturist.atlas.objective import Objective
from texturist.atlas.refinement import refine_entry, with_measures
from texturist.atlas.styling import with_luma_std
from texturist.core.progress import Progress, silent
from texturist.perception.features import measure_appearance
from texturist.perception.scales import SCALES, deviation_for
from texturist.procedural.family import MODELS
from texturist.procedural.recipe import Recipe
from texturist.rendering.render import render

_RENDERS = 4


def assess_recipe(recipe: Recipe, objective: Objective) -> Candidate:
    """The recipe with the scales that it reaches, measured as for the candidates of `design`."""
    return as_candidate(recipe, _entry_of(recipe), objective)


def refine_recipe(
    recipe: Recipe,
    objective: Objective,
    fixed: Collection[str],
    seed: int = 0,
    progress: Progress = silent,
) -> Recipe:
    """Tune a recipe's numeric parameters and its depth to lower the objective's cost.

    The parameters named in `fixed` do not change, nor do its choices, colours and light.
    """
    progress(0)
    start = _entry_of(replace(recipe, depth=None))  # the atlas predicts at the usual depth
    end = refine_entry(start, objective, _RENDERS, np.random.default_rng(seed), fixed)
    before, after = (entry.recipe(0).parameters for entry in (start, end))
    moved = {name: value for name, value in after.items() if value != before[name]}
    recipe = replace(recipe, parameters=recipe.parameters | moved)
    progress(0.7)
    if objective.luma_std is not None and "depth" not in fixed:
        current_std = deviation_for(float(end.scales[0, SCALES.index("contrast")]))
        recipe, _ = with_luma_std(recipe, current_std, objective.luma_std, 2)
    return recipe


def _entry_of(recipe: Recipe) -> Entries:
    """Make an entry from the recipe's grey render under the default light."""
    own, values = values_of(recipe.model, recipe.parameters), np.zeros_like(atlas().values[:1])
    values[0, : len(own)] = own
    entry = replace(
        atlas()[:1],
        models=np.array([list(MODELS).index(recipe.model)]),
        values=values,
        seeds=np.array([recipe.seed]),
        transposed=np.array([recipe.transposed]),
    )
    return with_measures(
        entry, measure_appearance(render(recipe.generate(), depth=recipe.depth, tile=True))
    )
