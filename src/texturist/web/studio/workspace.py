"""What the studio holds while it runs: photos, results and jobs, each with a folder of files.

The page refers to them by random keys, never by a path. All are deleted when the studio stops.
"""

import logging
import secrets
import shutil
import tempfile
import zipfile
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager
from contextvars import copy_context
from dataclasses import dataclass, field
from pathlib import Path
from threading import RLock, Semaphore, Thread
from typing import Any, TypeAlias

from fastapi import HTTPException

from texturist.core.errors import TexturistError
from texturist.core.file_options import current_file_options, file_options
from texturist.core.progress import Progress

Work: TypeAlias = Callable[[Path, Progress], dict[str, Any]]
"""Takes a folder for its files, and returns the data to send to the page."""

MOST_AT_ONCE, MOST_BYTES = 4, 4 * 2**30
_SECONDS_TO_STOP = 5
_GONE = "The studio no longer has that. Open or make it again."


@dataclass(frozen=True)
class Step:
    """A photo that was opened, or the result of a job on an earlier step."""

    path: Path
    name: str
    """The file's name in the commands that the page shows."""
    about: dict[str, Any]
    """The data that the page gets about it."""
    source: "Step | None" = None

    @property
    def key(self) -> str:
        return self.path.parent.name

    @property
    def chain(self) -> list["Step"]:
        """The steps from the original photo to this one."""
        return [*self.source.chain, self] if self.source else [self]

    @property
    def flags(self) -> dict[str, Any]:
        """The studio's own options for reading, which a command needs too to read this file."""
        options = current_file_options()
        return {} if self.source else {"bit_depth": options.bit_depth, "white": options.white}

    @contextmanager
    def in_use(self) -> Iterator[None]:
        """Wrap code that reads the file, so that errors give its original name, not the copy's."""
        try:
            # A result fills its whole range, however few bits the photo used.
            with file_options(bit_depth=16 if self.source else None):
                yield
        except TexturistError as error:
            raise TexturistError(str(error).replace(str(self.path), self.name)) from error


@dataclass
class Job:
    kind: str
    """Names the progress bar that shows it."""
    progress: float = 0
    cancelled: bool = False
    collected: bool = False
    """Whether a page has been told how it ended."""
    outcome: dict[str, Any] | None = None
    thread: Thread = field(init=False)


class Workspace:
    """A context manager. Past `most_bytes`, the least recently used folders are deleted."""

    def __init__(self, most_bytes: int = MOST_BYTES) -> None:
        self._home, self._most_bytes = Path(tempfile.mkdtemp(prefix="texturist-")), most_bytes
        self._lock, self._workers = RLock(), Semaphore(MOST_AT_ONCE)
        self._steps: dict[str, Step] = {}
        self._jobs: dict[str, Job] = {}
        self._sizes: dict[str, int] = {}  # of each finished folder, the last used at the end

    def __enter__(self) -> "Workspace":
        return self

    def __exit__(self, *_: object) -> None:
        for job in self._jobs.values():
            job.cancelled = True
        shutil.rmtree(self._home, ignore_errors=True)
        for job in self._jobs.values():  # one that is about to write would make its folder again
            job.thread.join(_SECONDS_TO_STOP)
        shutil.rmtree(self._home, ignore_errors=True)

    @contextmanager
    def new_folder(self, key: str | None = None) -> Iterator[Path]:
        """An empty folder, which is kept only if the block ends without an error."""
        (folder := self._home / (key or secrets.token_hex(12))).mkdir()
        try:
            yield folder
        except BaseException:
            shutil.rmtree(folder, ignore_errors=True)
            raise
        with self._lock:
            self._sizes[folder.name] = sum(file.stat().st_size for file in folder.iterdir())
            while sum(self._sizes.values()) > self._most_bytes and len(self._sizes) > 1:
                del self._sizes[oldest := next(iter(self._sizes))]
                self._steps.pop(oldest, None)
                shutil.rmtree(self._home / oldest, ignore_errors=True)

    def file(self, key: str, name: str) -> Path:
        with self._lock:
            if key in self._sizes:
                for path in (self._home / key).iterdir():
                    if path.name == name:
                        return path
        raise HTTPException(404, _GONE)

    def add(self, step: Step) -> None:
        with self._lock:
            self._steps[step.key] = step

    def step(self, key: str) -> Step:
        """Look up a step, and mark it and its original photo as recently used."""
        with self._lock:
            if key not in self._steps:
                raise HTTPException(404, _GONE)
            step = self._steps[key]
            for used in (step.chain[0].key, key):
                if used in self._sizes:
                    self._sizes[used] = self._sizes.pop(used)
        return step

    def steps(self) -> list[Step]:
        """List the steps in the order in which they were made."""
        with self._lock:
            return [step for key, step in self._steps.items() if key in self._sizes]

    def job(self, key: str) -> Job:
        if key not in self._jobs:
            raise HTTPException(404, _GONE)
        return self._jobs[key]

    def awaited_jobs(self) -> dict[str, str]:
        """Return each kind's last job whose end no page has seen, for a reloaded page to resume."""
        with self._lock:
            jobs = self._jobs.items()
            return {job.kind: key for key, job in jobs if not (job.cancelled or job.collected)}

    def start(self, kind: str, work: Work) -> dict[str, str]:
        """Run `work` on a thread of its own, as soon as fewer than four jobs are running."""
        key, job = secrets.token_hex(12), Job(kind)

        def advance(fraction: float) -> None:
            if job.cancelled:
                raise CancelledError
            job.progress = fraction

        def run() -> None:
            try:
                with self._workers:
                    advance(0)
                    with self.new_folder(key) as folder:
                        outcome = work(folder, advance)
            except CancelledError:
                outcome = {}
            except TexturistError as error:
                outcome = {"problem": str(error)}
            except Exception:
                outcome = {"problem": "That failed. The terminal has the details."}
                if not job.cancelled:
                    logging.getLogger("texturist").exception("A job of the studio failed.")
            job.outcome = outcome

        job.thread = Thread(target=copy_context().run, args=[run], daemon=True)
        with self._lock:
            self._jobs[key] = job
            job.thread.start()
        return {"job": key}


def zipped(folder: Path) -> Path:
    """Replace a folder by an archive of its files."""
    with zipfile.ZipFile(path := folder.with_suffix(".zip"), "w") as archive:
        for file in sorted(filter(Path.is_file, folder.iterdir())):
            archive.write(file, file.name)
    shutil.rmtree(folder)
    return path
