"""The server's routes for the Grow view. Each job starts from a photo or an earlier result."""

import re
from itertools import count
from pathlib import Path, PureWindowsPath
from typing import Annotated, Any, Literal

import cv2
import numpy as np
from fastapi import FastAPI, Request
from pydantic import Field

from texturist.core.arrays import Array
from texturist.core.errors import TexturistError, check_integer
from texturist.core.progress import Progress
from texturist.core.schema import Message
from texturist.images.validation import as_picture
from texturist.images.writing import write
from texturist.synthesis.family import synthesize
from texturist.synthesis.inpainting import inpaint
from texturist.synthesis.outputs import Outputs
from texturist.synthesis.tiling import make_tileable
from texturist.web.serving import json_body
from texturist.web.studio.commands import command
from texturist.web.studio.previews import SHOWN_PIXELS, write_preview
from texturist.web.studio.workspace import Step, Workspace, zipped
from texturist.workflows.material.photo import make_material

SIDES = 16, 4096
_MAX_REQUEST_BYTES = 2**24  # about a million points of strokes


class Stroke(Message):
    """Points are shares of the width and height. The radius is a share of the shorter side."""

    radius: Annotated[float, Field(gt=0, le=0.5)]
    points: Annotated[list[tuple[float, float]], Field(min_length=1)]


class GrowRequest(Message):
    photo: str
    job: Literal["synthesize", "tile", "inpaint", "material"]
    method: str = "patches"
    # These three hold whatever was typed. The job that uses one checks it, with a readable message.
    width: Any = 1024
    height: Any = 1024
    seed: Any = 0
    tile: bool = True
    best_patch: bool = False
    even_light: bool = False
    strokes: list[Stroke] = Field(default_factory=list)

    @property
    def shape(self) -> tuple[int, int]:
        width = check_integer("The width", self.width, *SIDES)
        return check_integer("The height", self.height, *SIDES), width


def add_grow_routes(app: FastAPI, workspace: Workspace) -> None:
    @app.post("/api/grow")
    async def grow(request: Request) -> dict[str, str]:
        body = await json_body(request, GrowRequest, _MAX_REQUEST_BYTES)
        source, make = workspace.step(body.photo), _material if body.job == "material" else _image

        def work(folder: Path, progress: Progress) -> dict[str, Any]:
            with source.in_use():
                step = make(body, source, folder, progress)
            progress(1)  # the last chance to cancel it
            workspace.add(step)
            return {}

        return workspace.start("grow", work)

    @app.post("/api/grown/{key}/maps")
    def maps(key: str) -> dict[str, str]:
        """The maps of a result just as it is: nothing is picked from it, evened or grown."""
        step = workspace.step(key)
        stages: dict[str, Any] = dict.fromkeys(("pick", "rectify", "even_light", "grow"), False)

        def work(folder: Path, progress: Progress) -> dict[str, Any]:
            with step.in_use():
                made = make_material(step.path, **stages, progress=progress)
            made.maps.save_gltf(folder / "material", _stem(step))
            flags = {f"no_{name}": True for name in stages}
            step.about["maps_command"] = command("material", step.name, **flags, o="material")
            return {"file": zipped(folder / "material").name}

        return workspace.start("grow", work)


def _image(body: GrowRequest, source: Step, folder: Path, progress: Progress) -> Step:
    """Make and write an image, with the same calls that the command uses."""
    name, mask = _unused_names(source)
    outputs, files, seed = Outputs([source.path], folder / name, None), {"Image": name}, body.seed
    common = {**source.flags, "seed": seed or None, "o": name}
    if body.job == "synthesize":
        options = body.model_dump(include={"method", "tile", "best_patch", "even_light"})
        made = synthesize(source.path, shape=body.shape, seed=seed, progress=progress, **options)
        line = command("synthesize", source.name, size=_size(body), **options, **common)
    elif body.job == "tile":
        made = make_tileable(source.path, seed, even_light=body.even_light, progress=progress)
        line = command("tile", source.name, even_light=body.even_light, **common)
    else:
        write(folder / mask, _painted(body.strokes, source.about["height"], source.about["width"]))
        made, files["Mask"] = inpaint(source.path, folder / mask, seed, progress=progress), mask
        line = command("inpaint", source.name, mask, **common)
    outputs.write(made)
    about = {"job": body.job, "command": line, "files": files}
    return Step(folder / name, name, about | write_preview(folder, as_picture(made.image)), source)


def _material(body: GrowRequest, source: Step, folder: Path, progress: Progress) -> Step:
    maps = make_material(source.path, body.shape, seed=body.seed, progress=progress).maps
    maps.save_gltf(folder / "material", _stem(source))
    path = zipped(folder / "material")
    line = command(
        "material",
        source.name,
        size=_size(body),
        **source.flags,
        seed=body.seed or None,
        o="material",
    )
    about = {"job": body.job, "command": line, "files": {"Material maps": path.name}}
    preview = write_preview(folder, maps.lit(pixels=SHOWN_PIXELS // 2))
    return Step(path, path.name, about | preview, source)


def _unused_names(source: Step) -> tuple[str, str]:
    """Name a result and its mask, so that no command in the chain overwrites an earlier file."""
    taken = {step.name.casefold() for step in source.chain}
    pairs = (
        (f"grown{n}.png", f"mask{n}.png") if n > 1 else ("grown.png", "mask.png") for n in count(1)
    )
    return next(pair for pair in pairs if taken.isdisjoint(pair))


def _size(body: GrowRequest) -> str:
    return f"{body.width}x{body.height}"


def _stem(step: Step) -> str:
    """Return the stem of a material's files, without characters that file names cannot hold."""
    return re.sub(r'[\x00-\x1f:*?"<>|]', "_", PureWindowsPath(step.name).stem)[:60]


def _painted(strokes: list[Stroke], height: int, width: int) -> Array:
    if not strokes:
        raise TexturistError("Paint over what should be filled first.")
    mask = np.zeros((height, width), np.uint8)
    for stroke in strokes:
        points = np.clip([*stroke.points, stroke.points[-1]], -1, 2) * (width, height)
        thickness = max(1, round(2 * stroke.radius * min(height, width)))
        cv2.polylines(mask, [points.astype(np.int32)], False, 255, thickness)
    return mask
