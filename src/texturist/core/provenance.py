"""Which job made a file, so that no job replaces a file that is not its own.

Many outputs get a name that the user did not type, such as ``wall_normal.png``. Each of those has
a record in a hidden folder beside it: a line of JSON for every time that it was written. A file
whose contents match no line is the user's own, or the user has edited it.
"""

import hashlib
import json
import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from dataclasses import dataclass
from pathlib import Path
from types import MappingProxyType
from typing import Any

from texturist.core.errors import TexturistError
from texturist.core.file_options import current_file_options

FOLDER, FORMAT = ".texturist", 1


@dataclass(frozen=True)
class Origin:
    """The job that makes a file, identified by its name and input files but not its settings."""

    job: str
    inputs: Sequence[Path] = ()

    def seen_from(self, folder: Path) -> dict[str, Any]:
        return {"job": self.job, "inputs": [relative_name(each, folder) for each in self.inputs]}


_origins: ContextVar[Mapping[Path, Origin]] = ContextVar("origins", default=MappingProxyType({}))


def relative_name(path: Path, folder: Path) -> str:
    """A path relative to a folder, so that a record stays valid when both are moved together."""
    path, folder = _real(path), _real(folder)
    return Path(os.path.relpath(path, folder) if path.anchor == folder.anchor else path).as_posix()


@contextmanager
def making(paths: Sequence[Path], origin: Origin) -> Iterator[None]:
    """Check that this job may write these files, and record those that the block writes."""
    check_replaceable(paths, origin)
    with recording(paths, origin):
        yield


@contextmanager
def recording(paths: Iterable[Path], origin: Origin) -> Iterator[None]:
    """Record these files as they are written. An enclosing job keeps those that it has named."""
    token = _origins.set({**dict.fromkeys(map(_real, paths), origin), **_origins.get()})
    try:
        yield
    finally:
        _origins.reset(token)


def check_replaceable(paths: Iterable[Path], origin: Origin) -> None:
    """Refuse to replace a file unless the same job made it and it has not been edited since."""
    if current_file_options().overwrite:
        return
    for path in paths:
        if path.is_file() and _real(path) not in _origins.get():
            lines = _lines_for(real := _real(path))
            digest = _digest(real) if lines else None
            makers = [line["origin"] for line in lines if line["digest"] == digest]
            if origin.seen_from(real.parent) not in makers:
                raise TexturistError(
                    f"{path} {_whose(lines, makers)}, and would be replaced. Choose another "
                    "output, or give --overwrite; in Python, use tx.file_options(overwrite=True)."
                )


def record(target: Path, contents: Path) -> None:
    """Record that the file `contents` is about to become `target`, if a job is recording that."""
    if origin := _origins.get().get(target):
        about = {"origin": origin.seen_from(target.parent), "size": contents.stat().st_size}
        line = {"format": FORMAT, **about, "digest": _digest(contents)}
        if line not in _lines_for(target):
            (path := _record_of(target)).parent.mkdir(exist_ok=True)
            with path.open("a") as file:
                file.write(f"\n{json.dumps(line)}")


def is_made_by(path: Path, origin: Origin) -> bool:
    """Whether a file is exactly as this job left it."""
    real = _real(path)
    own = [line for line in _lines_for(real) if line["origin"] == origin.seen_from(real.parent)]
    return bool(own) and real.is_file() and _digest(real) in {line["digest"] for line in own}


def has_record(path: Path) -> bool:
    return bool(_lines_for(_real(path)))


def was_made_from(path: Path, folder: Path) -> bool:
    """Whether a file is a job's result from inputs that lie below `folder`."""
    real, folder = _real(path), _real(folder)
    return any(
        _real(real.parent / name).is_relative_to(folder)
        for line in _lines_for(real)
        if real.is_file() and line["size"] == real.stat().st_size
        for name in line["origin"]["inputs"]
    )


def _whose(lines: list[dict[str, Any]], makers: list[dict[str, Any]]) -> str:
    if not makers:
        return "has been changed since it was made" if lines else "is already there"
    inputs = makers[-1]["inputs"]
    return f"was made by another job{f', from {inputs[0]}' if inputs else ''}"


def _lines_for(path: Path) -> list[dict[str, Any]]:
    lines = []
    with suppress(OSError):
        for text in _record_of(path).read_bytes().splitlines():
            with suppress(ValueError):  # a line may have been cut short by an interruption
                lines.append(json.loads(text))
    return [line for line in lines if isinstance(line, dict) and line.get("format") == FORMAT]


def _record_of(path: Path) -> Path:
    """The path of a file's record. It is a hash, so that it does not end like an image's name."""
    return path.parent / FOLDER / hashlib.sha256(os.fsencode(path.name.casefold())).hexdigest()[:24]


def _digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()[:32]


def _real(path: Path) -> Path:
    return Path(os.path.realpath(path))
