"""The view Design."""

import json
from functools import lru_cache
from pathlib import Path
from typing import Any

from fastapi import FastAPI, Request
from fastapi.concurrency import run_in_threadpool
from pydantic import Field

from texturist.atlas.design import design
from texturist.core.arrays import Picture
from texturist.core.messages import Message
from texturist.core.progress import Progress, silent
from texturist.core.threads import map_each
from texturist.procedural.recipe import recipe_from
from texturist.rendering.relief import as_relief
from texturist.rendering.render import render
from texturist.reports.candidates import verdict
from texturist.web.plumbing import json_body
from texturist.web.studio.photos import Side, jpeg_url
from texturist.web.studio.workshop import Workshop, command, zipped

_THUMBNAIL, _QUICK, _FULL = 192, 384, 640


class Wanting(Message):
    scales: dict[str, float] = Field(default_factory=dict)
    words: str = ""
    photo: str | None = None
    seed: int = 0
    refine: bool = False


class Tuning(Message):
    recipe: dict[str, Any]
    slant: float = 45
    tilt: float = 135
    quick: bool = False
    """While a slider moves: smaller, and without the light that bounces."""
    side: Side = 1024


def add_design_routes(app: FastAPI, workshop: Workshop) -> None:
    def candidates(order: Wanting, progress: Progress) -> dict[str, Any]:
        photo = None if order.photo is None else workshop.photos[order.photo]
        like = None if photo is None else photo.path if order.refine else photo.small
        found = design(
            order.scales, order.words, like, refine=order.refine, seed=order.seed, progress=progress
        )
        urls = map_each(_thumbnail, [json.dumps(each.to_dict()) for each in found])
        line = command(
            "design",
            words=order.words.strip(),
            scale=[f"{name}={value:g}" for name, value in order.scales.items()],
            like=photo and photo.name,
            seed=order.seed or None,
            no_refine=not order.refine,
            o="designs",
        )
        about = [
            {
                "recipe": each.to_dict(),
                "url": url,
                "verdict": verdict(each),
                "missed": each.missed,
                "reached": each.reached,
            }
            for each, url in zip(found, urls, strict=True)
        ]
        return {"candidates": about, "command": line}

    @app.post("/api/design")
    async def find(request: Request) -> dict[str, Any]:
        if (order := await json_body(request, Wanting)).refine:
            return workshop.start(lambda _, progress: candidates(order, progress))
        return await run_in_threadpool(candidates, order, silent)

    @app.post("/api/preview")
    async def preview(request: Request) -> dict[str, Any]:
        return await run_in_threadpool(_preview, await json_body(request, Tuning))

    @app.post("/api/maps")
    async def maps(request: Request) -> dict[str, str]:
        order = await json_body(request, Tuning)
        recipe = recipe_from(json.dumps(order.recipe))

        def work(folder: Path, progress: Progress) -> dict[str, Any]:
            made = recipe.maps((order.side,) * 2)
            progress(0.5)
            made.save_gltf(folder / "material", recipe.model)
            recipe.save(folder / "material/recipe.json")
            return {"files": [zipped(folder / "material")]}

        return workshop.start(work)


def _preview(order: Tuning) -> dict[str, Any]:
    recipe = recipe_from(json.dumps(order.recipe))
    pattern = {k: v for k, v in recipe.to_dict().items() if k not in ("depth", "ramp", "roughness")}
    height = _heights(json.dumps(pattern), _QUICK if order.quick else _FULL)
    light: dict[str, Any] = {
        "slant": order.slant,
        "tilt": order.tilt,
        "depth": recipe.depth,
        "ramp": recipe.ramp,
    }
    lit = render(height, **light, mode="direct" if order.quick else "full", tile=True)
    lines = [
        command("generate", recipe="recipe.json", size=order.side, maps=True, o="material"),
        command("generate", recipe="recipe.json", size=order.side, o="height.png"),
        command("render", "height.png", **light, o="lit.png"),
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
