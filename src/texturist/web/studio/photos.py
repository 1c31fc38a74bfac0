"""Taking photos in, and the views Look and Grow."""

import re
import shutil
from pathlib import Path
from typing import Annotated, Any, Literal

import cv2
import numpy as np
from fastapi import FastAPI, Request
from fastapi.concurrency import run_in_threadpool
from pydantic import Field

from texturist.core.errors import TexturistError
from texturist.core.limits import check_pixels
from texturist.core.messages import Message
from texturist.core.progress import Progress
from texturist.descriptors.appearance.view import LEAST_SIDE
from texturist.images.encoding import encoded
from texturist.images.entrance import as_picture, shrink_to
from texturist.images.reading import bit_depth, shape_of
from texturist.images.region import Region, as_filled
from texturist.images.writing import write
from texturist.perception.description import describe
from texturist.reports.boundaries import boundaries_section
from texturist.reports.drawing import data_url
from texturist.samples import sample
from texturist.synthesis.family import synthesize
from texturist.synthesis.inpainting import inpaint
from texturist.synthesis.tiling import make_tileable
from texturist.web.plumbing import body_parts, json_body
from texturist.web.studio.workshop import Photo, Workshop, command, zipped
from texturist.workflows.material.photo import make_material

MOST_UPLOAD_BYTES, MOST_UPLOAD_PIXELS = 100 * 2**20, 64_000_000
SHOWN = 1024**2

Side = Annotated[int, Field(ge=16, le=4096)]


class Stroke(Message):
    """In shares of the photo's width and height; the radius is of the width."""

    radius: Annotated[float, Field(gt=0, le=0.5)]
    points: Annotated[list[tuple[float, float]], Field(min_length=1, max_length=5000)]


class Growing(Message):
    photo: str
    job: Literal["synthesize", "tile", "inpaint", "material"]
    method: str = "patches"
    width: Side = 1024
    height: Side = 1024
    tile: bool = True
    best_patch: bool = False
    even_light: bool = False
    seed: int = 0
    strokes: Annotated[list[Stroke], Field(max_length=500, default_factory=list)]


def add_photo_routes(app: FastAPI, workshop: Workshop) -> None:
    def take_in(path: Path, name: str) -> dict[str, Any]:
        try:
            check_pixels(str(path), *shape_of(path), MOST_UPLOAD_PIXELS)
            picture = as_picture(path)
            Region(picture).check_size(LEAST_SIDE, "the studio")
        except TexturistError as error:
            raise TexturistError(str(error).replace(str(path), name)) from error
        photo = Photo(path, name, shrink_to(picture, SHOWN))
        size = {"width": picture.shape[1], "height": picture.shape[0]}
        return {
            "photo": workshop.photos.put(path.parent, photo),
            "name": name,
            "url": jpeg_url(photo.small),
            **size,
        }

    @app.post("/api/photos")
    async def upload(request: Request, name: str) -> dict[str, Any]:
        ending = re.search(r"\.[A-Za-z0-9]{1,5}$", name)
        path = workshop.photos.new_folder() / f"photo{ending[0] if ending else ''}"
        try:
            with path.open("wb") as file:
                async for part in body_parts(request, MOST_UPLOAD_BYTES):
                    file.write(part)
            return await run_in_threadpool(take_in, path, name[-200:])
        except BaseException:
            shutil.rmtree(path.parent)
            raise

    @app.post("/api/samples/{name}")
    def use_sample(name: str) -> dict[str, Any]:
        source = sample(name)
        return take_in(Path(shutil.copy(source, workshop.photos.new_folder())), str(source))

    @app.post("/api/look/{key}")
    def look(key: str) -> dict[str, Any]:
        photo = workshop.photos[key]
        return describe(photo.path).to_dict() | {"command": command("describe", photo.name)}

    @app.post("/api/regions/{key}")
    def regions(key: str) -> dict[str, Any]:
        photo = workshop.photos[key]
        commands = {"lines": command("boundaries", photo.name, o="boundaries.png")}
        commands["regions"] = command("segment", photo.name, o="regions.png")
        return boundaries_section(shrink_to(as_filled(photo.small), 720**2)) | {
            "commands": commands
        }

    @app.post("/api/grow")
    async def grow(request: Request) -> dict[str, str]:
        order = await json_body(request, Growing)
        photo = workshop.photos[order.photo]
        return workshop.start(lambda folder, progress: _grow(order, photo, folder, progress))

    @app.post("/api/grown/{key}/maps")
    def maps(key: str) -> dict[str, str]:
        grown = workshop.tasks[key].folder / "grown.png"

        def work(folder: Path, progress: Progress) -> dict[str, Any]:
            steps: dict[str, Any] = dict.fromkeys(("pick", "rectify", "even_light", "grow"), False)
            make_material(grown, **steps, progress=progress).maps.save_gltf(
                folder / "material", "grown"
            )
            flags = {f"no_{name}": True for name in steps}
            return {
                "files": [zipped(folder / "material")],
                "command": command("material", "grown.png", **flags, o="material"),
            }

        return workshop.start(work)


def jpeg_url(picture: Any) -> str:
    return data_url(encoded(picture, ".jpg", 90), "image/jpeg")


def _grow(order: Growing, photo: Photo, folder: Path, progress: Progress) -> dict[str, Any]:
    shape, size, seed = (order.height, order.width), f"{order.width}x{order.height}", order.seed
    files, common = ["grown.png"], {"seed": seed or None, "o": "grown.png"}
    if order.job == "material":
        maps = make_material(photo.path, shape, seed=seed, progress=progress).maps
        maps.save_gltf(folder / "material", "material")
        line = command("material", photo.name, size=size, **common | {"o": "material"})
        return {
            "url": jpeg_url(maps.lit(pixels=SHOWN)),
            "files": [zipped(folder / "material")],
            "command": line,
        }
    if order.job == "synthesize":
        options = order.model_dump(include={"method", "tile", "best_patch", "even_light"})
        made = synthesize(photo.path, shape=shape, seed=seed, progress=progress, **options)
        line = command("synthesize", photo.name, size=size, **options, **common)
    elif order.job == "tile":
        made = make_tileable(photo.path, seed, even_light=order.even_light, progress=progress)
        line = command("tile", photo.name, even_light=order.even_light, **common)
    else:
        picture = as_picture(photo.path)
        write(folder / "mask.png", mask := _painted(order.strokes, picture.shape[:2]))
        made, files = inpaint(picture, mask, seed, progress=progress), [*files, "mask.png"]
        line = command("inpaint", photo.name, "mask.png", **common)
    write(folder / "grown.png", made.image, min(16, bit_depth(photo.path)))
    return {"url": jpeg_url(shrink_to(made.image, 2 * SHOWN)), "files": files, "command": line}


def _painted(strokes: list[Stroke], shape: tuple[int, ...]) -> Any:
    if not strokes:
        raise TexturistError("Paint over what should be filled first.")
    mask = np.zeros(shape, np.uint8)
    for stroke in strokes:
        points = (np.clip([*stroke.points, stroke.points[-1]], -1, 2) * shape[::-1]).astype(
            np.int32
        )
        cv2.polylines(mask, [points], False, 255, max(1, round(2 * stroke.radius * shape[1])))
    return mask
