"""The studio's server. It answers only its own page, on this computer."""

import secrets
from collections.abc import Callable
from dataclasses import asdict
from pathlib import Path
from threading import Thread
from typing import Any

from fastapi import Depends, FastAPI, Request
from fastapi.middleware.trustedhost import TrustedHostMiddleware
from fastapi.responses import FileResponse

from texturist.atlas.design import design
from texturist.catalog.library import open_library
from texturist.core.files import PathLike
from texturist.perception.scales import SCALES
from texturist.procedural.family import models
from texturist.procedural.recipe import Recipe
from texturist.rendering.ramps import RAMPS
from texturist.samples import NAMES, sample
from texturist.synthesis.family import METHODS
from texturist.web.serving import STATIC, bearer_token, check_secret, new_app, serve
from texturist.web.studio.browsing import add_library_routes
from texturist.web.studio.designing import add_design_routes
from texturist.web.studio.growing import SIDES, add_grow_routes
from texturist.web.studio.photos import MOST_UPLOAD_BYTES, add_photo_routes
from texturist.web.studio.workspace import Workspace


def studio(
    library: PathLike | None = None, port: int = 0, ready: Callable[[str], object] = print
) -> None:
    """Serve the studio, a page for looking at, growing, designing and searching textures.

    It listens on this computer alone. It returns after Ctrl-C, or any other signal to stop, and
    then deletes its copies of the photos and its results.

    Parameters
    ----------
    library : path, optional
        An index to browse and search, as `index` writes it.
    port : int, default 0
        The port to listen on; 0 takes any free one.
    ready : callable, default print
        Called with the link, which holds a secret that is new on every run.

    Examples
    --------
    >>> import texturist as tx, webbrowser
    >>> tx.studio(ready=webbrowser.open)  # doctest: +SKIP
    """
    path, token = None if library is None else Path(library), secrets.token_urlsafe(18)
    if path:
        open_library(path)

    def announce(address: str) -> None:
        Thread(target=_warm_up, daemon=True).start()
        ready(f"{address}/#{token}")

    with Workspace() as workspace:
        serve(_app(workspace, path, token), "127.0.0.1", port, announce)


def _app(workspace: Workspace, library: Path | None, token: str) -> FastAPI:
    async def check_caller(request: Request) -> None:
        """Another site can send a request here, but cannot know the token or add the header."""
        if request.url.path != "/":
            check_secret(
                bearer_token(request), token, 401, "Open the link that the command printed."
            )

    app = new_app(Depends(check_caller))
    # Another site's name can be pointed at this address; its requests then carry that name.
    app.add_middleware(TrustedHostMiddleware, allowed_hosts=["127.0.0.1", "localhost"])
    add_photo_routes(app, workspace)
    add_grow_routes(app, workspace)
    add_design_routes(app, workspace)
    add_library_routes(app, workspace, library)

    @app.get("/")
    async def page() -> FileResponse:
        return FileResponse(STATIC / "studio/studio.html")

    @app.get("/api/about")
    def about() -> dict[str, Any]:
        return {
            "scales": SCALES,
            "models": {
                name: {
                    "summary": model.summary,
                    "parameters": list(map(asdict, model.parameters.values())),
                }
                for name, model in models().items()
            },
            "methods": list(METHODS),
            "ramps": list(RAMPS),
            "samples": NAMES,
            "library": library is not None,
            "upload_bytes": MOST_UPLOAD_BYTES,
            "sides": SIDES,
            "jobs": workspace.awaited_jobs(),
        }

    @app.get("/api/steps")
    async def steps() -> list[dict[str, Any]]:
        return [
            {"key": step.key, "name": step.name, "source": step.source and step.source.key}
            | step.about
            for step in workspace.steps()
        ]

    @app.get("/api/jobs/{key}")
    async def progress(key: str) -> dict[str, Any]:
        job = workspace.job(key)
        job.collected = (outcome := job.outcome) is not None
        state = {"done": job.collected, "cancelled": job.cancelled, "progress": job.progress}
        return state | (outcome or {})

    @app.delete("/api/jobs/{key}")
    async def cancel(key: str) -> None:
        workspace.job(key).cancelled = True

    @app.get("/api/files/{key}/{name}")
    async def file(key: str, name: str) -> FileResponse:
        return FileResponse(workspace.file(key, name))

    return app


def _warm_up() -> None:
    """Load, or compile, every kernel that a slider may need."""
    design(like=sample("wood"), refine=False, count=1)[0].render((64, 64))
    for name in models():
        Recipe(name).generate((64, 64))
