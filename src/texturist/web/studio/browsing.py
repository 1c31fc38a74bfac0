"""The server's routes for the Library view."""

import os
from pathlib import Path
from typing import Annotated, Any

from fastapi import FastAPI, Request
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import FileResponse
from pydantic import Field

from texturist.catalog.library import Library, open_library
from texturist.catalog.searching import Hit, hit_of, search
from texturist.core.errors import TexturistError
from texturist.core.files import check_input
from texturist.core.schema import Message
from texturist.images.validation import as_picture
from texturist.reports.drawing import data_url
from texturist.web.serving import json_body
from texturist.web.studio.commands import command
from texturist.web.studio.photos import open_file, printable
from texturist.web.studio.previews import jpeg_url
from texturist.web.studio.workspace import Workspace

_PAGE = 48


class SearchRequest(Message):
    words: str = ""
    where: Annotated[str, Field(max_length=1000)] = ""
    ignore: str = ""
    photo: str | None = None
    like: str | None = None
    """The key of one of the library's own images."""
    page: Annotated[int, Field(ge=0, le=10**6)] = 0


def add_library_routes(app: FastAPI, workspace: Workspace, path: Path | None) -> None:
    def opened() -> Library:
        if path is None:
            raise TexturistError("Start the studio with --library to search an index.")
        return open_library(path)

    def file_of(key: str) -> Path:
        check_input(file := _hit_for(opened(), key).path)
        return file

    def found(body: SearchRequest) -> dict[str, Any]:
        library, start = opened(), body.page * _PAGE
        photo = None if body.photo is None else workspace.step(body.photo)
        own = None if body.like is None else _hit_for(library, body.like)
        options: dict[str, Any] = {
            "words": body.words.strip(),
            "where": body.where.strip(),
            "ignore": body.ignore,
        }
        if asked := bool(photo or own or options["words"] or options["where"]):
            hits = search(
                library, own or (photo.path if photo else None), **options, count=start + _PAGE + 1
            )[start:]
            like = own.path if own else photo and photo.name
            line = command(
                "search",
                path,
                like=like,
                **(photo.flags if photo else {}),
                **options,
                count=start + _PAGE,
            )
        else:
            hits = [
                hit_of(library, place) for place in range(len(library))[start : start + _PAGE + 1]
            ]
            line = command("map", path, o="map.html")
        shown = hits[:_PAGE]
        thumbnails = library.thumbnails([hit.name for hit in shown])
        images = [
            {
                "key": _key_of(hit.name),
                "name": printable(hit.name),
                "path": printable(os.path.abspath(hit.path)),
                "url": data_url(jpeg, "image/jpeg"),
                "distance": hit.distance if asked else None,
            }
            for hit, jpeg in zip(shown, thumbnails, strict=True)
        ]
        return {
            "images": images,
            "more": len(hits) > _PAGE,
            "total": len(library),
            "command": printable(line),
        }

    @app.post("/api/search")
    async def find(request: Request) -> dict[str, Any]:
        return await run_in_threadpool(found, await json_body(request, SearchRequest))

    @app.get("/api/library/{key}/preview")
    def enlarge(key: str) -> dict[str, Any]:
        picture = as_picture(file_of(key))
        return {"url": jpeg_url(picture), "width": picture.shape[1], "height": len(picture)}

    @app.get("/api/library/{key}/file")
    def download(key: str) -> FileResponse:
        return FileResponse(file_of(key))

    @app.post("/api/library/{key}/open")
    def use_as_photo(key: str) -> dict[str, str]:
        return open_file(workspace, file_of(key))


def _key_of(name: str) -> str:
    """Encode a name in hexadecimal. Unlike a row number, this stays the same after re-indexing."""
    return os.fsencode(name).hex()


def _hit_for(library: Library, key: str) -> Hit:
    try:
        place = library.names.index(os.fsdecode(bytes.fromhex(key)))
    except ValueError as error:
        raise TexturistError("That image is no longer in the index. Choose another.") from error
    return hit_of(library, place)
