"""The server of a study: the participants' pages, and the owner's results."""

import asyncio
import io
import logging
import re
import sqlite3
import time
from collections import deque
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

from fastapi import FastAPI, HTTPException, Request
from fastapi.responses import FileResponse, JSONResponse, Response

from texturist.core.files import PathLike
from texturist.core.tables import print_table
from texturist.core.threads import map_each
from texturist.images.encoding import thumbnail
from texturist.images.frames import frames
from texturist.studies import responses
from texturist.studies.export import TABLES, study_tables
from texturist.studies.running import RunningStudy
from texturist.studies.stimuli import MEDIA_TYPES
from texturist.web.plumbing import STATIC, bearer_token, check_secret, json_body, new_app, serve

MOST_ARRIVALS_A_MINUTE = 1200
_THUMBNAIL = 160

# A file's date would tell an original from its synthesis, so every file has the same.
_STIMULUS_HEADERS = {
    "cache-control": "private, no-cache",
    "last-modified": "Thu, 01 Jan 1970 00:00:00 GMT",
    "etag": 'W/"0"',
}


class Links(NamedTuple):
    participants: str
    owner: str
    """Keep it secret: it opens everyone's responses."""


def serve_study(
    study: PathLike,
    host: str = "127.0.0.1",
    port: int = 8000,
    ready: Callable[[Links], object] = print,
) -> None:
    """Serve a study until Ctrl-C. Its links stay the same from one run to the next.

    Parameters
    ----------
    host
        By default only this computer can connect. "0.0.0.0" opens it to the network.
    ready
        Called with the two links once they work.
    """
    running = RunningStudy(study)

    def announce(address: str) -> None:
        ready(Links(f"{address}/s/{running.key}/", f"{address}/owner#{running.owner_token}"))

    with closing(running.store):
        serve(study_app(running), host, port, announce)


def study_app(study: RunningStudy) -> FastAPI:
    app = new_app()
    _add_participant_routes(app, study)
    _add_stimulus_routes(app, study)
    _add_owner_routes(app, study)
    return app


class _Commits:
    """Requests that arrive together share one write to the disk, and each waits for it."""

    def __init__(self, study: RunningStudy) -> None:
        self._study = study
        self._next: asyncio.Future[bool] | None = None

    async def safely(self, change: Callable[[], object]) -> None:
        if (saved := self._next) is None:
            saved = self._next = asyncio.get_running_loop().create_future()
            saved.get_loop().call_soon(self._settle, saved, self._study.store.commit)
        try:
            change()
        except sqlite3.Error as error:  # it may have undone the others' changes too
            self._fail(saved, error)
        if not await asyncio.shield(saved):
            raise HTTPException(503, "The answer could not be saved. Try again.")

    def _settle(self, saved: "asyncio.Future[bool]", commit: Callable[[], None]) -> None:
        if saved.done():
            return
        try:
            commit()
        except sqlite3.Error as error:
            self._fail(saved, error)
        else:
            self._next = None
            saved.set_result(True)

    def _fail(self, saved: "asyncio.Future[bool]", error: Exception) -> None:
        logging.getLogger("texturist").error("Cannot write %s: %s.", self._study.store.path, error)
        self._next = None
        saved.set_result(False)
        self._study.abandon()


def _check_key(request: Request, study: RunningStudy) -> None:
    check_secret(request.path_params["key"], study.key, 404, "There is no study at this link.")


def _add_participant_routes(app: FastAPI, study: RunningStudy) -> None:
    commits = _Commits(study)
    arrivals: deque[float] = deque(maxlen=MOST_ARRIVALS_A_MINUTE)

    def participant(request: Request) -> int:
        _check_key(request, study)
        if (number := study.store.number_of(bearer_token(request))) is None:
            raise HTTPException(401, "This browser has not joined the study.")
        return number

    @app.post("/s/{key}/responses")
    async def respond(request: Request) -> Response:
        number = participant(request)
        response = await json_body(request, responses.Response)
        await commits.safely(lambda: study.record(number, response))
        return Response(status_code=204)

    @app.post("/s/{key}/participants")
    async def join(request: Request) -> Response:
        """The page makes up the token, so that sending this twice adds one participant."""
        _check_key(request, study)
        if len(arrivals) == arrivals.maxlen and time.monotonic() - arrivals[0] < 60:
            raise HTTPException(429, "Too many are joining at once. Try again in a minute.")
        arrivals.append(time.monotonic())
        if not re.fullmatch(r"[0-9a-f]{32}", token := bearer_token(request)):
            raise HTTPException(401, "A participant's token is 32 hexadecimal digits.")
        arrival = await json_body(request, responses.Arrival)
        await commits.safely(lambda: study.join(token, arrival))
        return Response(status_code=204)

    @app.get("/s/{key}/state")
    async def state(request: Request) -> Response:
        return JSONResponse(study.state(participant(request)))

    @app.get("/s/{key}/front")
    async def front(request: Request) -> Response:
        _check_key(request, study)
        return JSONResponse(study.front())

    @app.get("/s/{key}/")
    async def page(request: Request) -> Response:
        _check_key(request, study)
        return FileResponse(STATIC / "study/participant.html")


def _add_stimulus_routes(app: FastAPI, study: RunningStudy) -> None:
    small: dict[Path, bytes] = {}
    if any(getattr(task, "reference", False) for task in study.definition.task):
        paths = list(study.files.values())
        made = map_each(lambda path: thumbnail(next(frames(path)), _THUMBNAIL), paths)
        small = dict(zip(paths, made, strict=True))

    @app.get("/s/{key}/stimuli/{alias}")
    async def stimulus(request: Request, alias: str) -> Response:
        _check_key(request, study)
        if (path := study.files.get(alias)) is None:
            raise HTTPException(404, "There is no such stimulus.")
        if "small" in request.query_params and path in small:
            return Response(small[path], media_type="image/jpeg")
        kind = MEDIA_TYPES[path.suffix.lower()]
        return FileResponse(path, headers=_STIMULUS_HEADERS, media_type=kind)


def _add_owner_routes(app: FastAPI, study: RunningStudy) -> None:
    @app.get("/owner")
    async def page() -> Response:
        return FileResponse(STATIC / "study/owner.html")

    @app.get("/results/{table}")
    def results(request: Request, table: str) -> Response:
        """TABLE.csv, or TABLE as JSON. It runs on a thread, with a connection of its own."""
        check_secret(bearer_token(request), study.owner_token, 401, "This needs the owner's link.")
        if (name := table.removesuffix(".csv")) not in TABLES:
            raise HTTPException(404, f"The tables are: {', '.join(TABLES)}.")
        rows = study_tables(study.folder)[name]
        if name == table:
            return JSONResponse(rows)
        print_table(rows, text := io.StringIO())
        return Response(text.getvalue().encode(errors="backslashreplace"), media_type="text/csv")
