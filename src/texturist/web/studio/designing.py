"""The view Design."""

import json
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import Annotated, Any

from fastapi import FastAPI, Request
from fastapi.concurrency import run_in_threadpool
from pydantic import Field

from texturist.atlas.design import Candidate, design, example_of
from texturist.atlas.objective import Goal
from texturist.atlas.tuned import assessed, refined_from
from texturist.core.arrays import Picture
from texturist.core.errors import TexturistError
from texturist.core.progress import Progress
from texturist.core.schema import Message
from texturist.core.threads import map_each
from texturist.perception.query import parse_query
from texturist.procedural.recipe import Recipe, recipe_from
from texturist.rendering.relief import as_relief
from texturist.rendering.render import render
from texturist.reports.candidates import verdict
from texturist.web.serving import MOST_JSON_BYTES, body_parts, json_body
from texturist.web.studio.commands import command
from texturist.web.studio.growing import SIDES
from texturist.web.studio.previews import jpeg_url
from texturist.web.studio.workspace import Workshop, zipped

_THUMBNAIL, _QUICK, _FULL = 192, 384, 640
_LARGEST_SEED = 2**53  # JavaScript rounds larger whole numbers

# A recipe with no ramp renders grey and has stone-coloured maps. So that the page shows what the
# maps will hold, a candidate gets the grey that it was judged in, and a file the stone of its maps.
_RAMP_OF_CANDIDATES, _RAMP_OF_FILES = "#ababab", "stone"


class Query(Message):
    scales: dict[str, float] = Field(default_factory=dict)
    words: str = ""
    photo: str | None = None
    page: int = 1


class Tuning(Message):
    recipe: dict[str, Any]
    quick: bool = False
    """While a slider moves: smaller, and without the light that bounces."""
    side: Annotated[int, Field(ge=SIDES[0], le=SIDES[1])] = 1024
    query: Query = Field(default_factory=Query)
    """What it is judged against."""
    held: list[str] = Field(default_factory=list)
    """The parameters that were set by hand."""

    def checked_recipe(self) -> Recipe:
        return recipe_from(json.dumps(self.recipe))


def add_design_routes(app: FastAPI, workshop: Workshop) -> None:
    example_in = lru_cache(maxsize=2)(example_of)  # a slider asks again and again

    def example(query: Query) -> Picture | None:
        return example_in(workshop.step(query.photo).path) if query.photo else None

    def goal(query: Query) -> Goal:
        return Goal.of(parse_query(query.scales, query.words), example(query))

    def candidates(query: Query) -> dict[str, Any]:
        found = design(query.scales, query.words, example(query), page=query.page, refine=False)
        photo = workshop.step(query.photo) if query.photo else None
        line = command(
            "design",
            words=query.words.strip(),
            scale=[f"{name}={value:g}" for name, value in query.scales.items()],
            **({"like": photo.name, **photo.flags} if photo else {}),
            page=query.page if query.page > 1 else None,
            no_refine=True,
            o="designs",
        )
        coloured = [replace(each, ramp=each.ramp or _RAMP_OF_CANDIDATES) for each in found]
        return {"candidates": list(map_each(_about, coloured)), "command": line}

    @app.post("/api/design")
    async def find(request: Request) -> dict[str, Any]:
        return await run_in_threadpool(candidates, await json_body(request, Query))

    @app.post("/api/recipes")
    async def open_recipe(request: Request, name: str) -> dict[str, Any]:
        text = b"".join([part async for part in body_parts(request, MOST_JSON_BYTES)])
        if (recipe := recipe_from(text, name)).seed > _LARGEST_SEED:
            raise TexturistError(
                f"{name} has a seed too large for a page. Use 'texturist generate'."
            )
        return replace(recipe, ramp=recipe.ramp or _RAMP_OF_FILES).to_dict()

    @app.post("/api/preview")
    async def preview(request: Request) -> dict[str, Any]:
        return await run_in_threadpool(_preview, await json_body(request, Tuning))

    @app.post("/api/assess")
    async def assess(request: Request) -> dict[str, Any]:
        order = await json_body(request, Tuning)
        return await run_in_threadpool(
            lambda: _about(assessed(order.checked_recipe(), goal(order.query)))
        )

    @app.post("/api/refine")
    async def refine(request: Request) -> dict[str, str]:
        order = await json_body(request, Tuning)
        recipe, aim = order.checked_recipe(), await run_in_threadpool(goal, order.query)

        def work(_: Path, progress: Progress) -> dict[str, Any]:
            better = refined_from(recipe, aim, order.held, progress=progress)
            return {"before": order.recipe, "after": better.to_dict() if better != recipe else None}

        return workshop.start("refine", work)

    @app.post("/api/maps")
    async def maps(request: Request) -> dict[str, str]:
        order = await json_body(request, Tuning)
        recipe = order.checked_recipe()

        def work(folder: Path, progress: Progress) -> dict[str, Any]:
            made = recipe.maps((order.side,) * 2)
            progress(0.5)
            made.save_gltf(folder / "material", recipe.model, (), **recipe.light)
            recipe.save(folder / "material/recipe.json")
            return {"file": zipped(folder / "material").name}

        return workshop.start("maps", work)


def _about(candidate: Candidate) -> dict[str, Any]:
    return {
        "recipe": candidate.to_dict(),
        "url": _thumbnail(json.dumps(candidate.to_dict())),
        "verdict": verdict(candidate),
        "missed": candidate.missed,
        "reached": candidate.reached,
    }


def _preview(order: Tuning) -> dict[str, Any]:
    """As `Recipe.render`, but the heights are kept while only the light or the colours change."""
    recipe = order.checked_recipe()
    pattern = Recipe(recipe.model, recipe.parameters, recipe.seed, recipe.transposed)
    height = _heights(json.dumps(pattern.to_dict()), _QUICK if order.quick else _FULL)
    surface: dict[str, Any] = {"depth": recipe.depth, "ramp": recipe.ramp, **recipe.light}
    lit = render(height, **surface, mode="direct" if order.quick else "full", tile=True)
    lines = [
        command("generate", recipe="recipe.json", size=order.side, render=True, o="lit.png"),
        command("generate", recipe="recipe.json", size=order.side, maps=True, o="material"),
    ]
    return {
        "url": jpeg_url(lit),
        "depth": as_relief(height, recipe.depth, True).depth,
        "command": "\n".join(lines),
    }


@lru_cache(maxsize=512)  # a slider brings the same candidates back
def _thumbnail(recipe: str) -> str:
    return jpeg_url(recipe_from(recipe).render((_THUMBNAIL,) * 2, mode="direct"))


@lru_cache(maxsize=4)
def _heights(recipe: str, side: int) -> Picture:
    return recipe_from(recipe).generate((side, side))
