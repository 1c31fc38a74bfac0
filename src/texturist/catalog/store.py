"""The index's file."""

import os
import sqlite3
from pathlib import Path

from texturist.core.database import DatabaseFormat

# Thumbnails stand apart, so that reading every row for a search passes over none of them.
FORMAT = DatabaseFormat(
    "an index",
    b"TxIx",
    1,
    """
    CREATE TABLE about (name TEXT PRIMARY KEY, value BLOB NOT NULL);
    CREATE TABLE images (
        id INTEGER PRIMARY KEY, name BLOB UNIQUE NOT NULL, size INTEGER NOT NULL,
        modified INTEGER NOT NULL, digest BLOB NOT NULL, model TEXT NOT NULL,
        numbers BLOB NOT NULL);
    CREATE INDEX by_digest ON images (digest);
    CREATE TABLE thumbnails (digest BLOB UNIQUE NOT NULL, jpeg BLOB NOT NULL);
    """,
)


def set_folder(database: sqlite3.Connection, path: Path, folder: Path) -> None:
    """Note the folder both as seen from the index and in full, so that either may move."""
    full = folder.resolve()
    same_drive = full.anchor == path.resolve().anchor
    near = os.path.relpath(full, path.resolve().parent) if same_drive else full
    places = [("folder_from_index", os.fsencode(near)), ("folder", os.fsencode(full))]
    database.executemany("INSERT OR REPLACE INTO about VALUES (?, ?)", places)


def folder_of(database: sqlite3.Connection, path: Path) -> Path | None:
    """Where the images are now, or else where they were last."""
    about = {name: os.fsdecode(value) for name, value in database.execute("SELECT * FROM about")}
    if "folder" not in about:
        return None
    near = (path.resolve().parent / about["folder_from_index"]).resolve()
    first = database.execute("SELECT name FROM images LIMIT 20").fetchall()
    return (
        near
        if any((near / os.fsdecode(name)).exists() for (name,) in first)
        else Path(about["folder"])
    )
