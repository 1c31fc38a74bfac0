"""Removing the stimuli that a study made from images that are no longer among its inputs."""

import csv
import logging
from pathlib import Path

from texturist.core.provenance import Origin, has_record, is_made_by
from texturist.core.tables import as_text

FOLDERS = ("stimuli", "syntheses")

_log = logging.getLogger("texturist")


def files_made(study: Path, table: Path, origin: Origin) -> set[Path]:
    """Return the stimuli, syntheses and table that the study made and nobody has changed."""
    files = {path: as_text(name) for path, _, name in _contents(study)}
    if has_record(table) or not table.is_file():
        return {path for path in (*files, table) if is_made_by(path, origin)}
    # Release 0.1.0 kept no records, but it listed each stimulus in the table, and wrote that last.
    with table.open(encoding="utf-8", errors="replace", newline="") as file:
        listed = {row.get("stimulus") for row in csv.DictReader(file) if row.get("resized")}
    written = table.stat().st_mtime_ns
    own = {p for p, name in files.items() if name in listed and p.stat().st_mtime_ns <= written}
    return own | {table} if listed else own


def remove_stale_files(study: Path, own: set[Path], wanted: list[Path]) -> None:
    """Remove those of the study's `own` files that are not wanted, and mention other stimuli."""
    # On a Mac or Windows, a name that differs only in its case is the same file.
    identities = {_identity(path) for path in wanted if path.exists()}
    staying = set()
    for path, folder, name in _contents(study):
        if _identity(path) in identities:
            continue
        if path in own and name not in staying:  # a stimulus that stays keeps its synthesis
            path.unlink()
            _log.info("Removed %s, which the study does not use any more.", path)
        elif folder == "stimuli":
            staying.add(name)
            _log.warning("%s is not from these images, and is shown unless you remove it.", path)


def _contents(study: Path) -> list[tuple[Path, str, str]]:
    """Each file that is not hidden, with its folder and the name of its stimulus."""
    return [
        (path, folder, name)
        for folder in FOLDERS
        for path in sorted((study / folder).rglob("*.*"))
        if "/." not in "/" + (name := path.relative_to(study / folder).with_suffix("").as_posix())
        if path.is_file()
    ]


def _identity(path: Path) -> tuple[int, int]:
    return path.stat().st_dev, path.stat().st_ino
