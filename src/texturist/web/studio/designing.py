"""The server's routes for the Design view."""

import json
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import Annotated, Any

from fastapi import FastAPI, Request
from fastapi.concurrency import run_in_threadpool
from pydantic import Field

from texturist.atlas.design import Candidate, design, example_of
from texturist.atlas.objective import Objective
from texturist.atlas.tuned import assess_recipe, refine_recipe
from texturist.core.arrays import Picture
from texturist.core.errors import TexturistError
from texturist.core.progress import Progress
from texturist.core.schema import Message
from texturist.core.threads import map_each
from texturist.perception.query import parse_query
from texturist.procedural.recipe import Recipe, recipe_from
from texturist.rendering.relief import as_relief
from texturist.rendering.render import render
from texturist.reports.candidates import summary_of
from texturist.web.serving import MOST_JSON_BYTES, body_parts, json_body
from texturist.web.studio.commands import command
from texturist.web.studio.growing import SIDES
from texturist.web.studio.previews import jpeg_url
from texturist.web.studio.workspace import Workspace, zipped

_THUMBNAIL, _QUICK, _FULL = 192, 384, 640
_LARGEST_SEED = 2**53  # JavaScript rounds larger whole numbers

# A recipe with no ramp renders grey, but its maps are stone-coloured. The page must show what the
# maps will hold, so every recipe gets a ramp: a candidate gets the grey that it was measured in,
# and an opened file gets stone.
_RAMP_OF_CANDIDATES, _RAMP_OF_FILES = "#ababab", "stone"


class DesignRequest(Message):
    scales: dict[str, float] = Field(default_factory=dict)
    words: str = ""
    photo: str | None = None
    page: int = 1


class TuningRequest(Message):
    recipe: dict[str, Any]
    quick: bool = False
    """True while a slider moves: the preview is smaller and has no inter-reflections."""
    side: Annotated[int, Field(ge=SIDES[0], le=SIDES[1])] = 1024
    query: DesignRequest = Field(default_factory=DesignRequest)
    """The request that the recipe is judged against."""
    held: list[str] = Field(default_factory=list)
    """The parameters that were set by hand."""

    def checked_recipe(self) -> Recipe:
        return recipe_from(json.dumps(self.recipe))


def add_design_routes(app: FastAPI, workspace: Workspace) -> None:
    example_in = lru_cache(maxsize=2)(example_of)  # a moving slider repeats the request

    def example(query: DesignRequest) -> Picture | None:
        return example_in(workspace.step(query.photo).path) if query.photo else None

    def objective_for(query: DesignRequest) -> Objective:
        return Objective.from_query(parse_query(query.scales, query.words), example(query))

    def candidates(query: DesignRequest) -> dict[str, Any]:
        found = design(query.scales, query.words, example(query), page=query.page, refine=False)
        photo = workspace.step(query.photo) if query.photo else None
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
        return await run_in_threadpool(candidates, await json_body(request, DesignRequest))

    @app.post("/api/recipes")
    async def open_recipe(request: Request, name: str) -> dict[str, Any]:
        text = b"".join([part async for part in body_parts(request, MOST_JSON_BYTES)])
        if (recipe := recipe_from(text, name)).seed > _LARGEST_SEED:
            raise TexturistError(
                f"{name} has a seed too large for a page. Use 'texturist generate'."
            )
        if recipe.is_material:
            raise TexturistError(f"{name} has a family or layers. Use 'texturist generate'.")
        return replace(recipe, ramp=recipe.ramp or _RAMP_OF_FILES).to_dict()

    @app.post("/api/preview")
    async def preview(request: Request) -> dict[str, Any]:
        return await run_in_threadpool(_preview, await json_body(request, TuningRequest))

    @app.post("/api/assess")
    async def assess(request: Request) -> dict[str, Any]:
        body = await json_body(request, TuningRequest)
        return await run_in_threadpool(
            lambda: _about(assess_recipe(body.checked_recipe(), objective_for(body.query)))
        )

    @app.post("/api/refine")
    async def refine(request: Request) -> dict[str, str]:
        body = await json_body(request, TuningRequest)
        recipe, target = body.checked_recipe(), await run_in_threadpool(objective_for, body.query)

        def work(_: Path, progress: Progress) -> dict[str, Any]:
            better = refine_recipe(recipe, target, body.held, progress=progress)
            return {"before": body.recipe, "after": better.to_dict() if better != recipe else None}

        return workspace.start("refine", work)

    @app.post("/api/maps")
    async def maps(request: Request) -> dict[str, str]:
        body = await json_body(request, TuningRequest)
        recipe = body.checked_recipe()

        def work(folder: Path, progress: Progress) -> dict[str, Any]:
            made = recipe.maps((body.side,) * 2)
            progress(0.5)
            made.save_gltf(folder / "material", recipe.model, (), **recipe.light)
            recipe.save(folder / "material/recipe.json")
            return {"file": zipped(folder / "material").name}

        return workspace.start("maps", work)


def _about(candidate: Candidate) -> dict[str, Any]:
    return {
        "recipe": candidate.to_dict(),
        "url": _thumbnail(json.dumps(candidate.to_dict())),
        "verdict": summary_of(candidate),
        "missed": candidate.missed,
        "reached": candidate.reached,
    }


def _preview(body: TuningRequest) -> dict[str, Any]:
    """As `Recipe.render`, but the heights are kept while only the light or the colours change."""
    recipe = body.checked_recipe()
    pattern = Recipe(recipe.model, recipe.parameters, recipe.seed, recipe.transposed)
    height = _heights(json.dumps(pattern.to_dict()), _QUICK if body.quick else _FULL)
    surface: dict[str, Any] = {"depth": recipe.depth, "ramp": recipe.ramp, **recipe.light}
    lit = render(height, **surface, mode="direct" if body.quick else "full", tile=True)
    lines = [
        command("generate", recipe="recipe.json", size=body.side, render=True, o="lit.png"),
        command("generate", recipe="recipe.json", size=body.side, maps=True, o="material"),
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
