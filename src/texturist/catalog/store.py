"""The SQLite schema of an index, and where the indexed folder is."""

import os
import sqlite3
from pathlib import Path

from texturist.core.database import DatabaseFormat

# Thumbnails have their own table, so that a search does not have to read past them.
FORMAT = DatabaseFormat(
    "an index",
    b"TxIx",
    2,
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
    """Store the folder's relative and absolute paths, so that it or the index may move."""
    full = folder.resolve()
    same_drive = full.anchor == path.resolve().anchor
    near = os.path.relpath(full, path.resolve().parent) if same_drive else full
    places = [("folder_from_index", os.fsencode(near)), ("folder", os.fsencode(full))]
    database.executemany("INSERT OR REPLACE INTO about VALUES (?, ?)", places)


def folder_of(database: sqlite3.Connection, path: Path) -> Path | None:
    """Return the folder that holds the images, or else its last known location."""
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
