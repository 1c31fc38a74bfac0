"""Writing rows as a CSV file that is safe to open in a spreadsheet."""

import csv
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TextIO

from texturist.core.errors import TexturistError
from texturist.core.files import PathLike, replacing

FORMULA_STARTS = ("=", "+", "-", "@")


def check_table(path: PathLike | None) -> Path | None:
    if path is not None and Path(path).suffix.lower() != ".csv":
        raise TexturistError(f"The table {path} is written as CSV. End its name with .csv.")
    return None if path is None else Path(path)


def write_table(path: PathLike, rows: Sequence[Mapping[str, object]]) -> None:
    with (
        replacing(path) as temporary,
        temporary.open("w", encoding="utf-8", errors="backslashreplace", newline="") as file,
    ):
        print_table(rows, file)


def print_table(rows: Sequence[Mapping[str, object]], file: TextIO | None = None) -> None:
    """One line a row, with a column for every name that any row has."""
    columns = dict.fromkeys(name for row in rows for name in row)
    writer = csv.DictWriter(file or sys.stdout, columns, lineterminator="\n")
    writer.writerow({name: as_text(name) for name in columns})
    writer.writerows({name: as_text(value) for name, value in row.items()} for row in rows)


def as_text(value: object) -> object:
    """Put an apostrophe before text that a spreadsheet would run as a formula."""
    if isinstance(value, str) and value.lstrip().startswith(FORMULA_STARTS):
        return "'" + value
    return value
