"""The participants and their responses, in one SQLite file."""

import hashlib
import json
import secrets
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from texturist.core.database import DatabaseFormat
from texturist.core.errors import TexturistError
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


@dataclass(frozen=True)
class Participant:
    number: int
    code: str | None
    started: str
    screen: dict[str, float | None]
    plan: Plan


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
        else:
            self._database.execute("BEGIN")  # all that is read is of one moment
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

    def count(self) -> int:
        return int(self._value("SELECT coalesce(max(number), 0) FROM participants"))

    def number_of(self, token: str) -> int | None:
        query = "SELECT number FROM participants WHERE token = ?"
        number: int | None = self._value(query, _hashed(token))
        return number

    def has_code(self, code: str) -> bool:
        query = "SELECT 1 FROM participants WHERE folded_code = ?"
        return bool(self._value(query, code.casefold()))

    def add_participant(self, token: str, code: str, screen: str, plan: Plan) -> None:
        codes = (code, code.casefold()) if code else (None, None)
        row = self.count() + 1, _hashed(token), *codes, _now(), screen, json.dumps(plan)
        self._database.execute("INSERT INTO participants VALUES (?, ?, ?, ?, ?, ?, ?)", row)

    def participant(self, number: int) -> Participant:
        query = "SELECT code, started, screen, plan FROM participants WHERE number = ?"
        code, started, screen, plan = self._database.execute(query, [number]).fetchone()
        return Participant(number, code, started, json.loads(screen), json.loads(plan))

    def steps_done(self, participant: int) -> int:
        query = "SELECT max(step) FROM responses WHERE participant = ?"
        last = self._value(query, participant)
        return 0 if last is None else int(last) + 1

    def add_response(self, participant: int, step: int, response: str) -> None:
        row = participant, step, _now(), response
        self._database.execute("INSERT INTO responses VALUES (?, ?, ?, ?)", row)

    def responses(self, participant: int, start: int = 0) -> Iterator[dict[str, Any]]:
        """From this step on, each with the time that it was `received`."""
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
