"""Checking paths, and writing files atomically so that a failure loses nothing."""

import os
import re
import secrets
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import takewhile
from pathlib import Path, PurePath
from typing import BinaryIO, TypeAlias

from texturist.core.errors import TexturistError
from texturist.core.provenance import record

PathLike: TypeAlias = str | os.PathLike[str]


def path_of(name: str, value: object) -> str:
    """Return an argument as a path, for callers that cannot accept an object in memory."""
    if not isinstance(value, str | os.PathLike):
        raise TexturistError(f"Here {name} must be a file. Save it first, and give its path.")
    return os.fspath(value)


def names_from_common_folder(paths: Iterable[PurePath]) -> list[str]:
    """Name absolute paths from the folder that they share, or else from their drives."""
    split = [(*re.findall(r"[^\\/:?]+", path.drive), *path.parts[1:]) for path in paths]
    levels = zip(*(parts[:-1] for parts in split), strict=False)
    shared = len(list(takewhile(lambda names: len(set(names)) == 1, levels)))
    return ["/".join(parts[shared:]) for parts in split]


def check_input(path: PathLike) -> None:
    """Refuse a path that names no ordinary file."""
    if not os.path.isfile(path):
        raise TexturistError(f"There is no file {path}. Check its name and folder.")


def open_input(path: PathLike) -> BinaryIO:
    """Open an ordinary file to read its bytes."""
    check_input(path)
    try:
        return open(path, "rb")
    except OSError as error:
        raise TexturistError(f"Cannot read {path}: {error.strerror}.") from error


@contextmanager
def replacing(path: PathLike) -> Iterator[Path]:
    """Give a temporary name to write to, which becomes `path` only if the block finishes."""
    target = Path(os.path.realpath(path))  # write through a link rather than replace it
    temporary = target.with_name(f".texturist-{secrets.token_hex(6)}{target.suffix}")
    check_output(path)
    with writing_errors(path):
        target.parent.mkdir(parents=True, exist_ok=True)
        temporary.touch(exist_ok=False)
        try:
            yield temporary
            record(target, temporary)
            temporary.replace(target)
        finally:
            temporary.unlink(missing_ok=True)


@contextmanager
def writing_errors(path: PathLike) -> Iterator[None]:
    """Turn a failure to write into a `TexturistError`."""
    try:
        yield
    except OSError as error:
        # Windows denies access to a file that is open in another program, such as a spreadsheet.
        is_denied = isinstance(error, PermissionError)
        remedy = "Close it in any other program" if is_denied else "Free some space"
        raise TexturistError(
            f"Cannot write {path}: {error.strerror or error}. {remedy}, or choose another place."
        ) from error


def check_place(path: PathLike) -> None:
    """Refuse a file or folder that could not be created, before any work is done for it."""
    nearest = next(
        each for each in (Path(path), *Path(path).absolute().parents) if os.path.exists(each)
    )
    if not (nearest.is_dir() and os.access(nearest, os.W_OK)):
        reason = "may not be written to" if nearest.is_dir() else "is a file"
        raise TexturistError(f"Cannot write {path}: {nearest} {reason}. Choose another place.")


def check_output(path: PathLike, inputs: Iterable[object] = ()) -> None:
    """Refuse an output that cannot be created, is not an ordinary file, or is one of the inputs."""
    if not os.path.exists(path):
        check_place(path)
        return
    if not os.path.isfile(path):
        raise TexturistError(f"{path} is a folder or a device. Give a file name for the output.")
    for source in inputs:
        is_file = isinstance(source, str | os.PathLike) and os.path.exists(source)
        if is_file and os.path.samefile(path, source):  # type: ignore[arg-type]
            raise TexturistError(f"{path} is an input. Give another name for the output.")
