"""What both servers need: safe headers, bounded requests, and a socket to listen on."""

import asyncio
import mimetypes
import secrets
import signal
import socket
import threading
from collections.abc import AsyncIterator, Callable, Iterator, MutableMapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar

import uvicorn
from fastapi import FastAPI, HTTPException, Request
from fastapi.params import Depends
from fastapi.responses import JSONResponse
from fastapi.staticfiles import StaticFiles
from pydantic import BaseModel, ValidationError
from starlette.requests import ClientDisconnect
from starlette.types import ASGIApp, Receive, Scope, Send

from texturist.core.errors import TexturistError, check_integer

Model = TypeVar("Model", bound=BaseModel)

STATIC = Path(__file__).with_name("static")
MOST_JSON_BYTES = 2**19
_SECONDS_FOR_A_PART = 60
_PAGE_TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript"}
_STOP_SIGNALS = ("SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK")

_POLICY = (
    b"default-src 'self'; img-src 'self' blob: data:; media-src blob:; base-uri 'none'; "
    b"form-action 'none'; frame-ancestors 'none'"
)
_HEADERS = [
    (b"content-security-policy", _POLICY),
    (b"x-content-type-options", b"nosniff"),
    (b"referrer-policy", b"no-referrer"),
    (b"cross-origin-resource-policy", b"same-origin"),
]


def new_app(*checks: Depends) -> FastAPI:
    """Make an app that serves /static, and turns a `TexturistError` into a 400 response."""
    # Python reads these from the Windows registry, where .js is often text/plain.
    for extension, media_type in _PAGE_TYPES.items():
        mimetypes.add_type(media_type, extension)
    app = FastAPI(openapi_url=None, dependencies=checks)
    app.add_middleware(_SafeHeaders)
    app.mount("/static", StaticFiles(directory=STATIC))

    @app.exception_handler(TexturistError)
    async def refuse(_request: Request, error: TexturistError) -> JSONResponse:
        return JSONResponse({"detail": str(error)}, 400)

    return app


async def body_parts(request: Request, limit: int) -> AsyncIterator[bytes]:
    """A request's body, refused as soon as it is said or seen to be over `limit` bytes."""
    size, parts = 0, request.stream()
    try:
        while max(size, int(request.headers.get("content-length", 0))) <= limit:
            async with asyncio.timeout(_SECONDS_FOR_A_PART):
                part = await anext(parts, None)
            if part is None:
                return
            size += len(part)
            yield part
    except (TimeoutError, ClientDisconnect) as error:
        raise HTTPException(408, "The request did not arrive whole.") from error
    amount = f"{limit >> 20} MB" if limit >> 20 else f"{limit >> 10} KB"
    raise HTTPException(413, f"That is over the limit of {amount}.", {"connection": "close"})


async def json_body(request: Request, model: type[Model], limit: int = MOST_JSON_BYTES) -> Model:
    body = b"".join([part async for part in body_parts(request, limit)])
    try:
        return model.model_validate_json(body)
    except ValidationError as error:
        problem = error.errors()[0]
        place = ".".join(map(str, problem["loc"]))[:80]
        raise HTTPException(422, f"{place or 'The request'}: {problem['msg']}.") from error


def bearer_token(request: Request) -> str:
    return request.headers.get("authorization", "").removeprefix("Bearer ")


def check_secret(given: str, right: str, status: int, message: str) -> None:
    if not secrets.compare_digest(given.encode(errors="replace"), right.encode()):
        raise HTTPException(status, message)


def serve(app: ASGIApp, host: str, port: int, ready: Callable[[str], object]) -> None:
    """Listen, call `ready` with the address, and answer requests. Port 0 is any free one.

    It returns normally after Ctrl-C, after `kill`, and when its terminal is closed, so that the
    caller's clean-up runs in each case.
    """
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        address = host, check_integer("port", port, 0, 65535)
        listener = socket.create_server(address, family=family, backlog=2048)
    except (OSError, TypeError) as error:
        raise TexturistError(
            f"Cannot listen on {host}, port {port}: {error}. Choose another port."
        ) from error
    with listener:
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        name = socket.getfqdn() if host in ("0.0.0.0", "::") else host
        settings = uvicorn.Config(
            app,
            log_level="error",
            access_log=False,
            server_header=False,
            timeout_keep_alive=75,
            timeout_graceful_shutdown=3,
            ws="none",
        )
        settings.load()
        with _stopped_by_signals(server := uvicorn.Server(settings)):
            ready(f"http://{f'[{name}]' if ':' in name else name}:{listener.getsockname()[1]}")
            server.run([listener])


@contextmanager
def _stopped_by_signals(server: uvicorn.Server) -> Iterator[None]:
    """Make each signal that asks a program to stop end the server, and not the process.

    Uvicorn does not handle SIGHUP, and raises the other signals again once it has stopped.
    """

    def stop(*_: object) -> None:
        server.should_exit = True

    previous = {}
    if threading.current_thread() is threading.main_thread():  # no other may set handlers
        for number in signal.Signals:
            # A signal that is ignored stays so: `nohup` keeps a server running in that way.
            if number.name in _STOP_SIGNALS and signal.getsignal(number) != signal.SIG_IGN:
                previous[number] = signal.signal(number, stop)
    try:
        yield
    finally:
        for number, handler in previous.items():
            signal.signal(number, handler)


class _SafeHeaders:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def with_headers(message: MutableMapping[str, Any]) -> None:
            if message["type"] == "http.response.start":
                message["headers"] = [*message["headers"], *_HEADERS]
                if all(name != b"cache-control" for name, _ in message["headers"]):
                    message["headers"].append((b"cache-control", b"no-store"))
            await send(message)

        await self._app(scope, receive, with_headers)
