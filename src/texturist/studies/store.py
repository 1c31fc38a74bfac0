"""The participants and their responses, in one SQLite file."""

import hashlib
import json
import secrets
import sqlite3
from collections.abc import Iterator, Mapping
from contextlib import closing
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from texturist.core.database import DatabaseFormat, database_errors
from texturist.core.errors import TexturistError
from texturist.core.files import PathLike, check_output, replacing
from texturist.studies.definition import FILE_NAME
from texturist.studies.schedule import Plan
from texturist.studies.stimuli import Shown

STORE_NAME = "responses.db"

_FORMAT = DatabaseFormat(
    "a study's responses",
    b"TxSt",
    1,
    """
    CREATE TABLE secrets (name TEXT PRIMARY KEY, value TEXT NOT NULL);
    CREATE TABLE files (folder TEXT, name TEXT, digest TEXT NOT NULL, PRIMARY KEY (folder, name));
    CREATE TABLE participants (
        number INTEGER PRIMARY KEY, token TEXT UNIQUE NOT NULL, code TEXT, folded_code TEXT UNIQUE,
        started TEXT NOT NULL, screen TEXT NOT NULL, plan TEXT NOT NULL);
    CREATE TABLE responses (
        participant INTEGER, step INTEGER, received TEXT NOT NULL, response TEXT NOT NULL,
        PRIMARY KEY (participant, step)) WITHOUT ROWID;
    """,
)


_AWAITING = "awaiting"  # with the number, in place of a token: the code's next user takes over


@dataclass(frozen=True)
class Participant:
    number: int
    code: str | None
    freed: bool
    """Whether the owner has freed the code for a fresh start."""
    awaited: bool
    """Whether the owner has let them go on in another browser, and they have yet to."""
    started: str
    screen: dict[str, float | None]
    plan: Plan

    @property
    def name(self) -> str:
        """Their name in the tables. A freed code is marked, as someone else may use it later."""
        if not self.code:
            return f"p{self.number:03}"
        return f"{self.code} (freed {self.number})" if self.freed else self.code


def back_up_study(study: PathLike, path: PathLike) -> None:
    """Copy a study's responses.db safely, even while the study is being served.

    The copy holds every answer that was saved when it began. To restore it, stop the server and
    put the copy in the place of responses.db. Keep it private, as it also holds the owner's link.

    Parameters
    ----------
    study : path
        The study's folder.
    path : path
        The file to write.

    Examples
    --------
    >>> import texturist as tx
    >>> tx.back_up_study("mystudy", "monday.db")  # doctest: +SKIP
    """
    own = Path(study, STORE_NAME)
    with database_errors(own), closing(Store(Path(study))) as store:
        check_output(path, [own, f"{own}-wal", f"{own}-shm", Path(study, FILE_NAME)])
        with replacing(path) as temporary:
            store.copy_to(temporary)


class Store:
    """What is added can be read back at once, but is safe only after `commit`."""

    def __init__(self, study: Path, create: bool = False) -> None:
        self.path = study / STORE_NAME
        if not create and not self.path.exists():
            raise TexturistError(f"{study} has no responses. Run 'texturist study serve' on it.")
        self._database = _FORMAT.open(self.path, create)
        if create:
            self.path.chmod(0o600)  # it holds the owner's token
            self._database.execute("PRAGMA journal_mode = WAL")
            # Move each commit from the log into the file itself. The one file then holds every
            # answer however the server ends, even if it is killed.
            self._database.execute("PRAGMA wal_autocheckpoint = 1")
        else:
            self._database.execute("BEGIN")  # so that every read sees one snapshot
        self.commit, self.rollback = self._database.commit, self._database.rollback
        self.close = self._database.close

    def secret(self, name: str) -> str:
        """Made on first use, and the same from then on."""
        fresh = name, secrets.token_urlsafe(18)
        self._database.execute("INSERT OR IGNORE INTO secrets VALUES (?, ?)", fresh)
        return str(self._value("SELECT value FROM secrets WHERE name = ?", name))

    def register(self, files: Mapping[Shown, Path]) -> None:
        """Note each file's contents. Once anyone has begun, none may change or go."""
        digests = {
            key: hashlib.sha256(path.read_bytes()).hexdigest() for key, path in files.items()
        }
        if not self.count():
            self._database.execute("DELETE FROM files")
        for folder, name, digest in self._database.execute("SELECT * FROM files").fetchall():
            if digests.get(Shown(folder, name)) != digest:
                raise TexturistError(
                    f"{folder}/{name} has changed or gone since participants began. Put it back, "
                    f"or move {self.path} away to start afresh."
                )
        rows = [(*key, digest) for key, digest in digests.items()]
        self._database.executemany("INSERT OR IGNORE INTO files VALUES (?, ?, ?)", rows)

    def fill_in_display(self, display: Mapping[str, Any]) -> None:
        """Give these settings to each plan that has none, which version 1 allows."""
        self._database.execute(
            "UPDATE participants SET plan = json_set(plan, '$.display', json(?)) "
            "WHERE json_extract(plan, '$.display') IS NULL",
            [json.dumps(display)],
        )

    def copy_to(self, path: Path) -> None:
        path.chmod(0o600)
        with closing(sqlite3.connect(path)) as copy:
            self._database.backup(copy)
            copy.execute("PRAGMA journal_mode = DELETE")  # so that opening it adds no side files

    def count(self) -> int:
        return int(self._value("SELECT coalesce(max(number), 0) FROM participants"))

    def number_of(self, token: str) -> int | None:
        query = "SELECT number FROM participants WHERE token = ?"
        number: int | None = self._value(query, _hashed(token))
        return number

    def holder_of(self, code: str) -> Participant | None:
        query = "SELECT number FROM participants WHERE folded_code = ?"
        number = self._value(query, code.casefold())
        return self.participant(number) if number else None

    def set_token(self, number: int, token: str | None) -> None:
        """Tie a participant to another browser; with None, to the next that gives their code."""
        stored = f"{_AWAITING} {number}" if token is None else _hashed(token)
        query = "UPDATE participants SET token = ? WHERE number = ?"
        self._database.execute(query, (stored, number))

    def free_code(self, number: int) -> None:
        query = "UPDATE participants SET folded_code = NULL WHERE number = ?"
        self._database.execute(query, [number])

    def add_participant(self, token: str, code: str, screen: str, plan: Plan) -> None:
        codes = (code, code.casefold()) if code else (None, None)
        row = self.count() + 1, _hashed(token), *codes, _now(), screen, json.dumps(plan)
        self._database.execute("INSERT INTO participants VALUES (?, ?, ?, ?, ?, ?, ?)", row)

    def participant(self, number: int) -> Participant:
        query = "SELECT * FROM participants WHERE number = ?"
        row = self._database.execute(query, [number]).fetchone()
        _, token, code, folded_code, started, screen, plan = row
        freed = bool(code and not folded_code)
        awaited = token.startswith(_AWAITING) and not freed
        return Participant(
            number, code, freed, awaited, started, json.loads(screen), json.loads(plan)
        )

    def steps_done(self, participant: int) -> int:
        query = "SELECT max(step) FROM responses WHERE participant = ?"
        last = self._value(query, participant)
        return 0 if last is None else int(last) + 1

    def add_response(self, participant: int, step: int, response: str) -> None:
        row = participant, step, _now(), response
        self._database.execute("INSERT INTO responses VALUES (?, ?, ?, ?)", row)

    def responses(self, participant: int, start: int = 0) -> Iterator[dict[str, Any]]:
        """Yield the responses from step `start` on, each with the time that it was `received`."""
        query = "SELECT received, response FROM responses WHERE participant = ? AND step >= ?"
        rows = self._database.execute(f"{query} ORDER BY step", (participant, start)).fetchall()
        return (json.loads(response) | {"received": received} for received, response in rows)

    def _value(self, query: str, *values: object) -> Any:
        rows = self._database.execute(query, values).fetchall()
        return rows[0][0] if rows else None


def _hashed(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()


def _now() -> str:
    return datetime.now(UTC).isoformat(timespec="milliseconds")
