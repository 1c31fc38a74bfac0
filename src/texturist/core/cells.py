"""Reading a CSV file as a spreadsheet saves it, down to a grid of cells."""

import csv
import io
import re
from dataclasses import dataclass
from pathlib import Path
from statistics import median

import numpy as np

from texturist.core.arrays import Array
from texturist.core.errors import TexturistError
from texturist.core.files import PathLike, check_input
from texturist.core.tables import FORMULA_STARTS

MOST_BYTES = 2**28
_MOST_CELLS = 2**25

_MISSING = {"", "-", ".", "?", "na", "n/a", "#n/a", "nan", "null", "none", "\u2013", "\u2014"}
_NUMBER = re.compile(r"[-+\u2212]?(\d+[.,]?\d*|[.,]\d+)([eE][-+]?\d{1,2})?\s?%?")
_SUMMARIES = {"total", "totals", "sum", "mean", "average", "median", "sd", "stdev", "grand total"}


@dataclass(frozen=True, eq=False)
class Cells:
    """A table without its titles, notes, totals and empty rows and columns."""

    path: PathLike
    text: Array
    """(rows, columns) of strings, header included."""
    values: Array
    """The same as numbers; NaN where a cell is a word or is missing."""
    is_word: Array
    lines: Array
    """Each row's line in the file."""

    def __getitem__(self, place: tuple[slice | Array, slice | Array | list[int]]) -> "Cells":
        rows, columns = place
        parts = (each[rows][:, columns] for each in (self.text, self.values, self.is_word))
        return Cells(self.path, next(parts), next(parts), next(parts), self.lines[rows])

    def numbers(self) -> Array:
        """The values, if no cell is a word."""
        for row, column in np.argwhere(self.is_word)[:1]:
            word = self.text[row, column][:40]
            raise self.error(f"{word!r} is not a number. Mend it, or leave the cell empty.", row)
        return self.values

    def error(self, problem: str, row: int | None = None) -> TexturistError:
        where = "" if row is None else f", line {self.lines[row]}"
        return TexturistError(f"{self.path}{where}: {problem}")


def read_cells(path: PathLike) -> Cells:
    """Separators may be commas, semicolons, tabs, bars or spaces, and decimals points or commas."""
    rows = _table_among(_rows_of(path))
    width = max(map(len, rows.values()), default=0)
    if len(rows) < 2:
        raise TexturistError(f"{path} holds no table: it has fewer than two rows.")
    if len(rows) * width > _MOST_CELLS:
        raise TexturistError(f"{path} has over {_MOST_CELLS:,} cells. Use fewer stimuli or rows.")
    # Each distinct cell is parsed once: judgments have few distinct values.
    codes: dict[str, int] = {"": 0}
    grid = np.zeros((len(rows), width), np.int32)
    for line, row in zip(grid, rows.values(), strict=True):
        line[: len(row)] = [codes.setdefault(cell, len(codes)) for cell in row]
    grid = grid[:, grid.any(0).argmax() :]
    text = np.array([_unescaped(cell) for cell in codes], object)
    values = np.array([_number(cell) for cell in text])
    is_word = np.isnan(values) & [cell.lower() not in _MISSING for cell in text]
    cells = Cells(path, text[grid], values[grid], is_word[grid], np.array(list(rows)))
    _check_decimals(cells, text[~np.isnan(values)])
    return cells


def _rows_of(path: PathLike) -> dict[int, list[str]]:
    """The rows that hold something, by line, without the empty cells at their ends."""
    check_input(path)
    if Path(path).stat().st_size > MOST_BYTES:
        raise TexturistError(f"{path} is over {MOST_BYTES >> 20} MB. Use fewer stimuli or rows.")
    try:
        text = Path(path).read_text("utf-8-sig")
        separator = _separator(text)
        lines = io.StringIO(text)
        reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
        rows = dict((reader.line_num, [cell.strip() for cell in row]) for row in reader)  # noqa: C402
    except UnicodeError as error:
        raise TexturistError(f"{path} is not UTF-8 text. Save it as 'CSV UTF-8'.") from error
    except (csv.Error, OSError) as error:
        raise TexturistError(f"{path} cannot be read as CSV: {error}.") from error
    if "\0" in text:
        raise TexturistError(f"{path} is not UTF-8 text. Save it as 'CSV UTF-8'.")
    for row in rows.values():
        while row and not row[-1]:
            row.pop()
    return {line: row for line, row in rows.items() if row and not row[0].startswith("sep=")}


def _separator(text: str) -> str:
    """The first that splits most lines. Commas and spaces come last, as cells hold them too."""
    unquoted = re.sub(r'"[^"]*"', "x", text[: 2**20])
    lines = [line.strip(" ") for line in unquoted.splitlines()[:400] if line.strip()]
    for mark in "\t;|,":
        if 2 * sum(mark in line for line in lines) > len(lines):
            return mark
    spaced = sum(" " in line and bool(_NUMBER.fullmatch(line.split()[-1])) for line in lines)
    return " " if 2 * spaced > len(lines) else ","


def _table_among(rows: dict[int, list[str]]) -> dict[int, list[str]]:
    """Titles above the header are shorter than the usual row, and notes below it are one cell."""
    lines = list(rows)
    usual = median([sum(map(bool, rows[line])) for line in lines] or [0])

    def is_title(row: list[str]) -> bool:
        filled = [cell for cell in row if cell]
        return len(filled) + (not row[0]) < usual and not all(map(_NUMBER.fullmatch, filled))

    def is_note(row: list[str]) -> bool:
        first = next(filter(None, row))
        alone = usual > 1 and sum(map(bool, row)) == 1 and " " in first
        return alone or first.lower().rstrip(":") in _SUMMARIES

    start, stop = 0, len(lines)
    while start < stop and is_title(rows[lines[start]]):
        start += 1
    while start < stop and is_note(rows[lines[stop - 1]]):
        stop -= 1
    header = rows[lines[start]] if start < stop else []
    repeats = header if not any(map(_NUMBER.fullmatch, header)) and len(header) > 1 else None
    return {n: rows[n] for n in lines[start:stop] if n == lines[start] or rows[n] != repeats}


def _unescaped(cell: str) -> str:
    """Undo the apostrophe that keeps a spreadsheet from running text."""
    return cell[1:] if cell[:1] == "'" and cell[1:].startswith(FORMULA_STARTS) else cell


def _number(cell: str) -> float:
    if not _NUMBER.fullmatch(cell):
        return np.nan
    plain = cell.replace(",", ".").replace("\u2212", "-")
    return float(plain[:-1]) / 100 if plain.endswith("%") else float(plain)


def _check_decimals(cells: Cells, numbers: Array) -> None:
    point, comma = (next((cell for cell in numbers if mark in cell), None) for mark in ".,")
    if point and comma:
        row = np.argwhere(cells.text == comma)[0, 0]
        raise cells.error(f"{comma} has a comma but {point} a point. Use one decimal mark.", row)
