"""The server's routes for opening photos, and for the Look view."""

import re
import shutil
from pathlib import Path
from typing import Any, Literal

from fastapi import FastAPI, Request
from fastapi.concurrency import run_in_threadpool

from texturist.core.files import check_input
from texturist.core.limits import check_pixels
from texturist.core.progress import Progress
from texturist.descriptors.appearance.view import LEAST_SIDE
from texturist.images.reading import shape_of
from texturist.images.region import Region
from texturist.images.validation import as_picture
from texturist.perception.description import describe
from texturist.reports.drawing import lines_shrunk_to
from texturist.reports.region_files import segment_file
from texturist.samples import sample
from texturist.segmentation.detectors import DEFAULT_DETECTOR
from texturist.segmentation.files import write_boundaries
from texturist.web.serving import body_parts
from texturist.web.studio.commands import command
from texturist.web.studio.previews import SHOWN_PIXELS, write_preview
from texturist.web.studio.workspace import Step, Workspace

MOST_UPLOAD_BYTES, MOST_UPLOAD_PIXELS = 100 * 2**20, 64_000_000


def add_photo_routes(app: FastAPI, workspace: Workspace) -> None:
    @app.post("/api/photos")
    async def upload(request: Request, name: str) -> dict[str, str]:
        with workspace.new_folder() as folder:
            with (path := _upload_path(name, folder)).open("wb") as file:
                async for part in body_parts(request, MOST_UPLOAD_BYTES):
                    file.write(part)
            return await run_in_threadpool(_add_photo, workspace, path, name[-255:])

    @app.post("/api/samples/{name}")
    def use_sample(name: str) -> dict[str, str]:
        return open_file(workspace, sample(name))

    @app.post("/api/look/{key}")
    def look(key: str) -> dict[str, Any]:
        with (photo := workspace.step(key)).in_use():
            line = command("describe", photo.name, **photo.flags)
            return describe(photo.path).to_dict() | {"command": line}

    @app.post("/api/look/{key}/{layer}")
    def find(key: str, layer: Literal["boundaries", "regions"]) -> dict[str, str]:
        photo, make = workspace.step(key), _boundaries if layer == "boundaries" else _regions

        def work(folder: Path, progress: Progress) -> dict[str, Any]:
            with photo.in_use():
                return {"photo": key, "layer": layer} | make(photo, folder, progress)

        return workspace.start("look", work)


def open_file(workspace: Workspace, source: Path) -> dict[str, str]:
    """Open a copy of a file on this computer, as if it had been uploaded."""
    check_input(source)
    with workspace.new_folder() as folder:
        shutil.copyfile(source, path := _upload_path(source.name, folder))
        return _add_photo(workspace, path, printable(str(source)))


def printable(name: str) -> str:
    return name.encode(errors="replace").decode()


def _upload_path(name: str, folder: Path) -> Path:
    ending = re.search(r"\.[A-Za-z0-9]{1,5}$", name)
    return folder / f"photo{ending[0] if ending else ''}"


def _add_photo(workspace: Workspace, path: Path, name: str) -> dict[str, str]:
    with (photo := Step(path, name, {"job": "open"})).in_use():
        check_pixels(name, *shape_of(path), MOST_UPLOAD_PIXELS)
        Region(picture := as_picture(path)).check_size(LEAST_SIDE, "the studio")
    photo.about.update(write_preview(path.parent, picture))
    workspace.add(photo)
    return {"photo": photo.key}


def _boundaries(photo: Step, folder: Path, progress: Progress) -> dict[str, Any]:
    write_boundaries(photo.path, path := folder / "boundaries.png", DEFAULT_DETECTOR, {}, progress)
    write_preview(folder, lines_shrunk_to(as_picture(path), SHOWN_PIXELS // 4))
    line = command("boundaries", photo.name, **photo.flags, o=path.name)
    return {"file": path.name, "command": line}


def _regions(photo: Step, folder: Path, _progress: Progress) -> dict[str, Any]:
    rows, (labels, overlay) = segment_file(photo.path, folder / "regions.png")
    write_preview(folder, as_picture(overlay))
    line = command("segment", photo.name, **photo.flags, o=labels.name)
    return {"file": overlay.name, "command": line, "count": len(rows)}
