"""A set of rendered procedural textures, like the stimuli of Liu et al. (2015)."""

from functools import partial
from pathlib import Path

import numpy as np

from texturist.core.arrays import Array, Shape
from texturist.core.batch import Batch, run_batch
from texturist.core.errors import check_integer
from texturist.core.files import PathLike
from texturist.core.jobs import Job, Row
from texturist.core.limits import check_shape
from texturist.core.progress import Progress, part_of, silent
from texturist.core.seeds import derive_seed
from texturist.core.version import VERSION
from texturist.descriptors.family import measure
from texturist.images.writing import write
from texturist.procedural.family import MODELS
from texturist.procedural.recipe import Recipe
from texturist.rendering.relief import as_relief
from texturist.rendering.render import render

TABLE_NAME = "recipes.csv"

_CANDIDATES_EACH = 3
_PREVIEW = 128, 128
_FEATURES = "ps-summary,lbp,histogram"
_SELECTION_SHARE = 0.55  # its share of the time


def procedural_set(
    folder: PathLike,
    count: int = 450,
    shape: Shape = (512, 512),
    seed: int = 0,
    *,
    progress: Progress | None = None,
) -> Batch:
    """Render a varied set of procedural textures, for use as stimuli.

    Each image is written with its recipe beside it, and all are listed in ``recipes.csv``. Every
    model gets an equal share of the set.

    Parameters
    ----------
    folder : path
        The folder to write to.
    count : int, default 450
        How many textures to render, up to 10,000.
    shape : (int, int), default (512, 512)
        The rows and columns of each image.
    seed : int, default 0
        The same seed gives the same result.
    progress : callable, optional
        Called from time to time with the fraction of the work that is done, from 0 to 1.

    Returns
    -------
    Batch
        The rows of ``recipes.csv``: each image's file (``output``), model, seed, parameters and
        depth.

    Notes
    -----
    The set resembles the stimuli of [1]_, which were chosen by eye. Here three times as many random
    recipes are drawn, and those whose descriptors differ most from each other are kept.

    References
    ----------
    .. [1] J. Liu, J. Dong, X. Cai, L. Qi and M. Chantler (2015). "Visual perception of procedural
       textures: identifying perceptual dimensions and predicting generation models." PLoS ONE
       10(6).

    Examples
    --------
    >>> import texturist as tx
    >>> [row["output"] for row in tx.procedural_set("set", count=2, shape=(64, 64)).rows]
    ['001_forest-fire.png', '002_surface-tension.png']
    """
    count, seed = check_integer("count", count, 1, 10_000), check_integer("seed", seed, 0)
    shape, advance = check_shape(shape), progress or silent
    models = [list(MODELS)[index % len(list(MODELS))] for index in range(count)]
    recipes = _choose(models, seed, part_of(advance, 0, _SELECTION_SHARE))

    def work(recipe: Recipe, output: Path, _advance: Progress) -> Row:
        height = recipe.generate(shape)
        depth = as_relief(height, None, True).depth
        recipe.save(output.with_suffix(".json"))
        write(output, render(height, depth=depth, tile=True))
        return {"depth": depth}

    jobs = []
    for number, recipe in enumerate(recipes, 1):
        name = f"{number:03}_{recipe.model}.png"
        labels = {"output": name, "model": recipe.model, "seed": recipe.seed, "version": VERSION}
        output = Path(folder, name)
        jobs.append(
            Job(
                labels | recipe.parameters,
                partial(work, recipe, output),
                (),
                output,
                [output.with_suffix(".json")],
            )
        )
    table = Path(folder, TABLE_NAME)
    return run_batch(
        jobs, table, {"shape": shape}, part_of(advance, _SELECTION_SHARE, 1), verb="generate"
    )


def _choose(models: list[str], seed: int, progress: Progress) -> list[Recipe]:
    """Choose one recipe for each entry of `models`, and sort them by model."""
    candidates = [
        Recipe.random(model, derive_seed(seed, number))
        for number, model in enumerate(models * _CANDIDATES_EACH)
    ]

    def describe(recipe: Recipe, _advance: Progress) -> Row:
        preview = render(recipe.generate(_PREVIEW), mode="direct", tile=True)
        return {"values": measure(preview, _FEATURES, radii=[1], bins=4).values}

    jobs = [Job({"number": n}, partial(describe, each)) for n, each in enumerate(candidates)]
    table = np.array([row["values"] for row in run_batch(jobs, progress=progress).rows])
    chosen = spread_apart(table, np.array([each.model for each in candidates]), models)
    return sorted((candidates[i] for i in chosen), key=lambda r: list(MODELS).index(r.model))


def spread_apart(table: Array, kinds: Array, models: list[str]) -> list[int]:
    """Farthest-point sampling: for each model in turn, its row furthest from those chosen."""
    scores = ((table - table.mean(0)) / (table.std(0) + 1e-9)).clip(-3, 3)
    nearest, chosen = np.full(len(table), np.inf), []
    for kind in models:
        best = int(np.where(kinds == kind, nearest, -np.inf).argmax())
        chosen.append(best)
        nearest = np.minimum(nearest, ((scores - scores[best]) ** 2).sum(1))
        nearest[best] = -1
    return chosen
