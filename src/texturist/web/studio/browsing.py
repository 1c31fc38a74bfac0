"""The view Library."""

from pathlib import Path
from typing import Annotated, Any

from fastapi import FastAPI, Request
from fastapi.concurrency import run_in_threadpool
from pydantic import Field

from texturist.catalog.library import open_library
from texturist.catalog.searching import hit_of, search
from texturist.core.errors import TexturistError
from texturist.core.messages import Message
from texturist.reports.drawing import data_url
from texturist.web.plumbing import json_body
from texturist.web.studio.workshop import Workshop, command

_PAGE = 48


class Searching(Message):
    words: str = ""
    where: Annotated[str, Field(max_length=1000)] = ""
    ignore: str = ""
    photo: str | None = None
    like: Annotated[int, Field(ge=0)] | None = None
    """The place of one of the library's own images."""
    page: Annotated[int, Field(ge=0, le=10**6)] = 0


def add_library_routes(app: FastAPI, workshop: Workshop, path: Path | None) -> None:
    def found(order: Searching) -> dict[str, Any]:
        if path is None:
            raise TexturistError("Start the studio with --library to search an index.")
        library, start = open_library(path), order.page * _PAGE
        photo = None if order.photo is None else workshop.photos[order.photo]
        own = None if order.like is None else hit_of(library, min(order.like, len(library) - 1))
        options: dict[str, Any] = {
            "words": order.words.strip(),
            "where": order.where.strip(),
            "ignore": order.ignore,
        }
        if asked := bool(photo or own or options["words"] or options["where"]):
            hits = search(
                library, own or (photo.path if photo else None), **options, count=start + _PAGE + 1
            )[start:]
            line = command(
                "search",
                path,
                like=own.path if own else photo and photo.name,
                **options,
                count=start + _PAGE,
            )
        else:
            hits = [
                hit_of(library, place) for place in range(len(library))[start : start + _PAGE + 1]
            ]
            line = command("map", path, o="map.html")
        shown = hits[:_PAGE]
        images = [
            {"place": hit.place, "name": _printable(hit.name), "url": data_url(jpeg, "image/jpeg")}
            | ({"distance": hit.distance} if asked else {})
            for hit, jpeg in zip(
                shown, library.thumbnails([hit.name for hit in shown]), strict=True
            )
        ]
        return {
            "images": images,
            "more": len(hits) > _PAGE,
            "total": len(library),
            "command": _printable(line),
        }

    @app.post("/api/search")
    async def find(request: Request) -> dict[str, Any]:
        return await run_in_threadpool(found, await json_body(request, Searching))


def _printable(name: str) -> str:
    return name.encode(errors="replace").decode()
