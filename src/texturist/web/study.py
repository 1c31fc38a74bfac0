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
from tempfile import TemporaryDirectory
from typing import NamedTuple

from fastapi import APIRouter, Depends, FastAPI, HTTPException, Request
from fastapi.exception_handlers import http_exception_handler
from fastapi.responses import FileResponse, JSONResponse, Response

from texturist.core.files import PathLike
from texturist.core.tables import print_table
from texturist.core.threads import map_each
from texturist.images.frames import frames
from texturist.images.thumbnails import thumbnail
from texturist.images.transparency import laid_over
from texturist.studies import responses
from texturist.studies.export import TABLES, participants_so_far, study_tables
from texturist.studies.running import OutOfDateError, RunningStudy
from texturist.studies.stimuli import MEDIA_TYPES
from texturist.studies.store import STORE_NAME, back_up_study
from texturist.web.serving import STATIC, bearer_token, check_secret, json_body, new_app, serve

MAX_JOINS_PER_MINUTE = 1200
_THUMBNAIL = 160

# Every file gets the same date, or the date would tell an original from its synthesis.
_STIMULUS_HEADERS = {
    "cache-control": "private, no-cache",
    "last-modified": "Thu, 01 Jan 1970 00:00:00 GMT",
    "etag": 'W/"0"',
}


class Links(NamedTuple):
    """The two links of a study that `serve_study` is serving.

    Attributes
    ----------
    participants : str
        The link to send to participants.
    owner : str
        The link to the results. Keep it secret, because it shows everyone's responses.

    Examples
    --------
    >>> import texturist as tx
    >>> def show(links):
    ...     print("Send out", links.participants)
    >>> tx.serve_study("mystudy", ready=show)  # doctest: +SKIP
    """

    participants: str
    owner: str


def serve_study(
    study: PathLike,
    host: str = "127.0.0.1",
    port: int = 8000,
    ready: Callable[[Links], object] = print,
) -> None:
    """Serve a study until Ctrl-C. Its links stay the same from one run to the next.

    Each answer is in the study's responses.db before the participant's page goes on.

    Parameters
    ----------
    study : path
        The study's folder, as `new_study` made it.
    host : str, default "127.0.0.1"
        By default only this computer can connect. "0.0.0.0" opens it to the network.
    port : int, default 8000
        The port to listen on; 0 takes any free one.
    ready : callable, default print
        Called with the two links once they work: `participants`, and `owner`, which shows
        everyone's responses and must be kept secret.

    Examples
    --------
    >>> import texturist as tx
    >>> tx.serve_study("mystudy")  # doctest: +SKIP
    """
    running = RunningStudy(study)

    def announce(address: str) -> None:
        ready(Links(f"{address}/s/{running.key}/", f"{address}/owner#{running.owner_token}"))

    with closing(running.store), running.without_metadata():
        serve(study_app(running), host, port, announce)


def study_app(study: RunningStudy) -> FastAPI:
    app, commits = new_app(), _GroupCommit(study)
    _add_participant_routes(app, study, commits)
    _add_stimulus_routes(app, study)
    _add_owner_routes(app, study, commits)

    @app.exception_handler(OutOfDateError)
    async def out_of_date(_request: Request, error: OutOfDateError) -> Response:
        return JSONResponse({"detail": str(error)}, 409)

    @app.exception_handler(404)
    async def not_found(request: Request, error: HTTPException) -> Response:
        if "text/html" in request.headers.get("accept", ""):  # a person, and not our own page
            return FileResponse(STATIC / "study/not_found.html", 404)
        return await http_exception_handler(request, error)

    return app


class _GroupCommit:
    """Requests that arrive together share one write to the disk, and each waits for it."""

    def __init__(self, study: RunningStudy) -> None:
        self._study = study
        self._next: asyncio.Future[bool] | None = None

    async def apply(self, change: Callable[[], object]) -> None:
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


def _add_participant_routes(app: FastAPI, study: RunningStudy, commits: _GroupCommit) -> None:
    arrivals: deque[float] = deque(maxlen=MAX_JOINS_PER_MINUTE)

    def participant(request: Request) -> int:
        _check_key(request, study)
        if (number := study.store.number_of(bearer_token(request))) is None:
            raise HTTPException(401, "This browser has not joined the study.")
        return number

    @app.post("/s/{key}/responses")
    async def respond(request: Request) -> Response:
        number = participant(request)
        response = await json_body(request, responses.Response)
        await commits.apply(lambda: study.record(number, response))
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
        await commits.apply(lambda: study.join(token, arrival))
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
        grey = study.definition.display.grey / 255
        made = map_each(lambda p: thumbnail(laid_over(next(frames(p)), grey), _THUMBNAIL), paths)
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


def _add_owner_routes(app: FastAPI, study: RunningStudy, commits: _GroupCommit) -> None:
    """Add the owner's routes. Those that are not `async` use their own thread and connection."""

    async def check_owner(request: Request) -> None:
        check_secret(bearer_token(request), study.owner_token, 401, "This needs the owner's link.")

    owner = APIRouter(dependencies=[Depends(check_owner)])

    @app.get("/owner")
    async def page() -> Response:
        return FileResponse(STATIC / "study/owner.html")

    @owner.get("/progress")
    def progress() -> Response:
        about = {"title": study.definition.title, "link": f"/s/{study.key}/"}
        return JSONResponse(about | {"participants": participants_so_far(study.folder)})

    @owner.post("/releases")
    async def release(request: Request) -> Response:
        wanted = await json_body(request, responses.Release)
        await commits.apply(lambda: study.release(wanted))
        return Response(status_code=204)

    @owner.get("/results/report.html")
    def report() -> Response:
        """What `study analyze` writes by default. pandas and Matplotlib are slow to import."""
        from texturist.reports.study.page import study_report
        from texturist.studies.analysis.pipeline import analyze

        return _download(lambda path: study_report(analyze(study.folder), path), "report.html")

    @owner.get(f"/results/{STORE_NAME}")
    def backup() -> Response:
        return _download(lambda path: back_up_study(study.folder, path), STORE_NAME)

    @owner.get("/results/{table}")
    def results(table: str) -> Response:
        """TABLE.csv, or TABLE as JSON."""
        if (name := table.removesuffix(".csv")) not in TABLES:
            raise HTTPException(404, f"The tables are: {', '.join(TABLES)}.")
        rows = study_tables(study.folder)[name]
        if name == table:
            return JSONResponse(rows)
        print_table(rows, text := io.StringIO())
        return Response(text.getvalue().encode(errors="backslashreplace"), media_type="text/csv")

    app.include_router(owner)


def _download(write: Callable[[Path], object], name: str) -> Response:
    with TemporaryDirectory(prefix="texturist-") as folder:
        write(path := Path(folder, name))
        return Response(path.read_bytes(), media_type="application/octet-stream")
