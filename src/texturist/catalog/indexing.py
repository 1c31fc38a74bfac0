"""Bringing an index up to date with a folder."""

import hashlib
import os
import sqlite3
import time
from contextlib import closing, suppress
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from texturist.catalog.records import THUMBNAIL, model_id, row_of
from texturist.catalog.store import FORMAT, folder_of, set_folder
from texturist.core.batch import run_jobs
from texturist.core.database import database_errors
from texturist.core.errors import TexturistError
from texturist.core.file_options import current_file_options
from texturist.core.files import PathLike, check_output
from texturist.core.jobs import Job, Row
from texturist.core.progress import Progress, silent
from texturist.images.folders import image_names
from texturist.images.region import as_rectangle
from texturist.images.thumbnails import thumbnail
from texturist.perception.models import FULL, current_model, pinned_model

_SECONDS_BETWEEN_COMMITS = 0.5


@dataclass
class Indexed:
    """The result of `index`: how many files it found in each state.

    Attributes
    ----------
    measured : int
        The new or changed files that were measured.
    unchanged : int
        The files that needed no measuring, including those that were only renamed or copied.
    removed : int
        The entries that were dropped because no file has their name any more.
    problems : list of str
        A message for each file that could not be used. The next run tries it again.

    Examples
    --------
    >>> import texturist as tx
    >>> result = tx.index(tx.sample("brick").parent, "library.db")
    >>> result.measured, result.problems
    (4, [])
    """

    measured: int = 0
    unchanged: int = 0
    removed: int = 0
    problems: list[str] = field(default_factory=list)


def index(
    folder: PathLike,
    path: PathLike,
    *,
    scheduler: str | None = None,
    progress: Progress | None = None,
) -> Indexed:
    """Create or update a searchable index of the images in a folder.

    The index is one SQLite file with each image's embedding, scales, attributes and thumbnail. Only
    new and changed files are measured, so an interrupted run continues when it is repeated.

    Parameters
    ----------
    folder : path
        The folder of images. Its subfolders are included.
    path : path
        The index file, such as ``"library.db"``. An index of a different folder is not replaced,
        unless `file_options` allows overwriting.
    scheduler : str, optional
        The address of a Dask cluster to run on. By default the work runs on this computer.
    progress : callable, optional
        Called from time to time with the fraction of the work that is done, from 0 to 1.

    Returns
    -------
    Indexed
        How many files were measured, unchanged and removed, and which could not be used.

    Examples
    --------
    >>> import texturist as tx
    >>> tx.index(tx.sample("brick").parent, "library.db").measured
    4
    >>> tx.index(tx.sample("brick").parent, "library.db").measured
    0
    """
    folder, path, result = Path(folder), Path(path), Indexed()
    if not folder.is_dir():
        raise TexturistError(f"There is no folder {folder}. An index is of one folder.")
    if not (names := image_names(folder)):
        raise TexturistError(f"There are no images in {folder}. Check the folder.")
    check_output(path)
    with database_errors(path), closing(FORMAT.open(path, create=True)) as database:
        _check_same_folder(database, path, folder, names)
        set_folder(database, path, folder)
        model = _model_for(database)
        database.execute(f"PRAGMA user_version = {FORMAT.version}")
        writer = _Writer(database, result, model_id(model))
        try:
            waiting = writer.unmeasured(folder, names)
            jobs = (
                Job(
                    {"name": n}, partial(_measure, folder / n, model, model_id(model)), [folder / n]
                )
                for n in waiting
            )
            run_jobs(jobs, len(waiting), writer.record, progress or silent, scheduler)
            writer.remove_all_but(names)
        finally:
            database.commit()
    return result


def _model_for(database: sqlite3.Connection) -> str:
    """An index keeps the full model unless the user chooses, though its weights be out of reach."""
    query = "SELECT 1 FROM images WHERE model = ? LIMIT 1"
    if not pinned_model() and database.execute(query, [model_id(FULL)]).fetchone():
        return FULL
    return current_model()


def _check_same_folder(
    database: sqlite3.Connection, path: Path, folder: Path, names: list[str]
) -> None:
    """Refuse a different folder, so that a mistyped path cannot empty an existing index."""
    known = database.execute("SELECT name, size, digest FROM images").fetchall()
    if not known or current_file_options().overwrite:
        return
    before, present = folder_of(database, path), set(map(os.fsencode, names))
    is_same = before == folder.resolve()
    if is_same and any(name in present for name, _, _ in known):
        return
    # Compare contents, because cameras give different photos the same names.
    sizes, digests = {size for _, size, _ in known}, set()
    for name in names:
        with suppress(OSError, TexturistError):
            if (folder / name).stat().st_size in sizes:
                digests.add(_identity(folder / name)["digest"])
    found = sum(digest in digests for _, _, digest in known)
    if found <= (0 if is_same else len(known) // 2):
        raise TexturistError(
            f"{path} is the index of {before}, and {folder} has {found} of its {len(known)} "
            "images. Give this folder another index, or give --overwrite."
        )


def _identity(path: Path) -> Row:
    """Return a file's size, modification time and hash.

    The time is read first, so that the next run notices a change made during measuring.
    """
    try:
        stamp = path.stat()
        if not path.is_file():
            raise OSError(0, "it is no ordinary file")
        with path.open("rb") as file:
            digest = hashlib.file_digest(file, "sha256").digest()[:16]
    except OSError as error:
        raise TexturistError(f"Cannot read {path}: {error.strerror}.") from error
    return {"size": stamp.st_size, "modified": stamp.st_mtime_ns, "digest": digest}


def _measure(path: Path, model: str, expected: str, _advance: Progress) -> Row:
    if expected != model_id(model):
        raise TexturistError("A worker has other fitted models. Install one texturist on all.")
    identity, picture = _identity(path), as_rectangle(path)
    return identity | {
        "numbers": row_of(picture, model).tobytes(),
        "jpeg": thumbnail(picture, THUMBNAIL),
    }


class _Writer:
    def __init__(self, database: sqlite3.Connection, result: Indexed, model: str) -> None:
        self._model = model
        self._database, self._result, self._committed = database, result, time.monotonic()

    def unmeasured(self, folder: Path, names: list[str]) -> list[str]:
        """List the files that need measuring. A copy of a known file reuses its measurements."""
        sizes = {size for (size,) in self._database.execute("SELECT size FROM images")}
        waiting = [name for name in names if not self._is_known(folder / name, name, sizes)]
        self._result.unchanged = len(names) - len(waiting)
        return waiting

    def record(self, job: Job, row: Row) -> None:
        if row["problem"]:
            self._result.problems.append(row["problem"])
            self._database.execute("DELETE FROM images WHERE name = ?", [os.fsencode(job.name)])
        else:
            self._result.measured += 1
            self._database.execute("INSERT OR IGNORE INTO thumbnails VALUES (:digest, :jpeg)", row)
            self._store(job.name, row)

    def remove_all_but(self, names: list[str]) -> None:
        present = set(map(os.fsencode, names))
        gone = [
            row
            for row in self._database.execute("SELECT name FROM images")
            if row[0] not in present
        ]
        self._database.executemany("DELETE FROM images WHERE name = ?", gone)
        self._database.execute(
            "DELETE FROM thumbnails WHERE digest NOT IN (SELECT digest FROM images)"
        )
        self._result.removed = len(gone)

    def _is_known(self, path: Path, name: str, sizes: set[int]) -> bool:
        try:
            stamp = path.stat()
            state = os.fsencode(name), stamp.st_size, stamp.st_mtime_ns, self._model
            query = "SELECT 1 FROM images WHERE (name, size, modified, model) = (?, ?, ?, ?)"
            if self._database.execute(query, state).fetchone():
                return True
            if stamp.st_size not in sizes:
                return False
            identity = _identity(path)
        except (OSError, TexturistError):
            return False  # measuring the file will report the cause
        query = "SELECT numbers FROM images WHERE digest = ? AND model = ?"
        same_contents = self._database.execute(query, (identity["digest"], self._model)).fetchone()
        if same_contents:
            self._store(name, identity | {"numbers": same_contents[0]})
        return bool(same_contents)

    def _store(self, name: str, row: Row) -> None:
        self._database.execute(
            "INSERT OR REPLACE INTO images (name, size, modified, digest, model, numbers) "
            "VALUES (:name, :size, :modified, :digest, :model, :numbers)",
            row | {"name": os.fsencode(name), "model": self._model},
        )
        if time.monotonic() > self._committed + _SECONDS_BETWEEN_COMMITS:
            self._database.commit()
            self._committed = time.monotonic()
