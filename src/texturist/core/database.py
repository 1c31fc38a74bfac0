"""SQLite files that identify their own format and version, and that survive a crash."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from texturist.core.errors import TexturistError


@dataclass(frozen=True)
class DatabaseFormat:
    what: str
    mark: bytes
    """Four letters, kept as the file's application id."""
    version: int
    schema: str

    def open(self, path: Path, create: bool = False) -> sqlite3.Connection:
        """Open a database whose commits are written through to disk. Other kinds of file are
        refused.
        """
        if not path.is_file() and (path.exists() or not create):
            raise TexturistError(f"There is no file {path}. Check its name and folder.")
        with database_errors(path):
            path.parent.mkdir(parents=True, exist_ok=True)
            connection = sqlite3.connect(path, timeout=30, check_same_thread=False)
            try:
                self._check(connection, path, create)
            except BaseException:
                connection.close()
                raise
            connection.execute("PRAGMA synchronous = FULL")
        return connection

    def _check(self, connection: sqlite3.Connection, path: Path, create: bool) -> None:
        own = int.from_bytes(self.mark, "big")
        mark, version, changes = (
            connection.execute(f"PRAGMA {name}").fetchone()[0]
            for name in ("application_id", "user_version", "schema_version")
        )
        if create and not (mark or changes):
            marks = f"PRAGMA application_id = {own}; PRAGMA user_version = {self.version};"
            connection.executescript(f"BEGIN; {self.schema} {marks} COMMIT;")
        elif mark != own:
            raise TexturistError(f"{path} is not {self.what}. Check the name.")
        elif version > self.version:
            raise TexturistError(f"{path} is from a newer texturist. Upgrade to read it.")


@contextmanager
def database_errors(path: Path) -> Iterator[None]:
    try:
        yield
    except (sqlite3.Error, OSError) as error:
        raise TexturistError(f"Cannot use {path}: {error}. Check the file and its disk.") from error
