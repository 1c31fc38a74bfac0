"""What the studio holds while it runs: uploaded photos, and jobs with their files.

The page names both by random keys, never by a path. All of it goes when the studio stops.
"""

import logging
import secrets
import shlex
import shutil
import zipfile
from collections.abc import Callable
from concurrent.futures import CancelledError
from dataclasses import dataclass, field
from pathlib import Path
from threading import Lock, Thread
from typing import Any, Generic, TypeVar

from fastapi import HTTPException

from texturist.core.arrays import Picture
from texturist.core.errors import TexturistError
from texturist.core.progress import Progress

Thing = TypeVar("Thing")

MOST_AT_ONCE = 4
_KEPT = 24


@dataclass(frozen=True)
class Photo:
    path: Path
    name: str
    """The user's own, for commands."""
    small: Picture
    """Reduced for quick answers."""


@dataclass
class Task:
    folder: Path
    progress: float = 0
    cancelled: bool = False
    done: bool = False
    problem: str | None = None
    result: dict[str, Any] = field(default_factory=dict)


class Shelf(Generic[Thing]):
    """The things that were last used, each with a folder. Older ones are deleted."""

    def __init__(self, home: Path, busy: Callable[[Thing], bool] = lambda _: False) -> None:
        self._home, self._busy, self._lock = home, busy, Lock()
        self._things: dict[str, Thing] = {}

    def new_folder(self) -> Path:
        (folder := self._home / secrets.token_hex(12)).mkdir()
        return folder

    def put(self, folder: Path, thing: Thing) -> str:
        with self._lock:
            self._things[folder.name] = thing
            for key in [k for k, each in self._things.items() if not self._busy(each)][:-_KEPT]:
                del self._things[key]
                shutil.rmtree(self._home / key, ignore_errors=True)
        return folder.name

    def count_busy(self) -> int:
        with self._lock:
            return sum(map(self._busy, self._things.values()))

    def __getitem__(self, key: str) -> Thing:
        with self._lock:
            if key not in self._things:
                raise HTTPException(404, "The studio no longer has that. Load or make it again.")
            self._things[key] = thing = self._things.pop(key)
        return thing


class Workshop:
    def __init__(self, home: Path) -> None:
        self.photos: Shelf[Photo] = Shelf(home)
        self.tasks: Shelf[Task] = Shelf(home, lambda task: not task.done)

    def start(self, work: Callable[[Path, Progress], dict[str, Any]]) -> dict[str, str]:
        """Run `work` on a thread of its own, with a folder for its files."""
        if self.tasks.count_busy() >= MOST_AT_ONCE:
            raise HTTPException(
                429, f"{MOST_AT_ONCE} jobs are running. Wait for one, or cancel it."
            )
        task = Task(self.tasks.new_folder())

        def advance(fraction: float) -> None:
            if task.cancelled:
                raise CancelledError
            task.progress = fraction

        def run() -> None:
            try:
                task.result = work(task.folder, advance)
            except CancelledError:
                pass
            except TexturistError as error:
                task.problem = str(error)
            except Exception:
                task.problem = "That failed. The terminal has the details."
                logging.getLogger("texturist").exception("A job of the studio failed.")
            task.done = True

        key = self.tasks.put(task.folder, task)
        Thread(target=run, daemon=True).start()
        return {"job": key}


def command(*words: object, **options: object) -> str:
    """A line for a POSIX shell. A true option is a bare flag, and one that is unset is left out."""
    parts = [f"./{word}" if str(word).startswith("-") else str(word) for word in words]
    for name, given in options.items():
        flag = "-o" if name == "o" else "--" + name.replace("_", "-")
        for value in given if isinstance(given, list) else [given]:
            if value is True:
                parts.append(flag)
            elif value is not None and value is not False and value != "":
                parts += [flag, f"{value:g}" if isinstance(value, float) else str(value)]
    return shlex.join(["texturist", *parts])


def zipped(folder: Path) -> str:
    """Pack a folder beside itself, and return the archive's name."""
    with zipfile.ZipFile(path := folder.with_suffix(".zip"), "w") as archive:
        for file in sorted(folder.iterdir()):
            archive.write(file, file.name)
    return path.name
