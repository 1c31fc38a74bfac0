"""Finding the table in a file, among its titles and notes, as a grid of cells."""

import re
from dataclasses import dataclass
from statistics import median

import numpy as np

from texturist.core.arrays import Array
from texturist.core.errors import TexturistError
from texturist.core.files import PathLike
from texturist.core.table_files import NUMBER, check_size, read_rows
from texturist.core.tables import FORMULA_STARTS

_MISSING = {"", "-", ".", "?", "na", "n/a", "#n/a", "nan", "null", "none", "\u2013", "\u2014"}
_THOUSANDS_SPACE = re.compile(r"(?<=\d)[\u00a0\u202f](?=\d{3})")
_THOUSANDS = re.compile(r"-?[1-9]\d?[.,]\d{3}")
_SUMMARIES = {"total", "totals", "sum", "mean", "average", "median", "sd", "stdev", "grand total"}


@dataclass(frozen=True, eq=False)
class Cells:
    """A table without its titles, notes, totals and empty rows and columns."""

    path: PathLike
    text: Array
    """(rows, columns) of strings, header included."""
    values: Array
    """The cells as numbers, with NaN where a cell is text or is missing."""
    is_word: Array
    lines: Array
    """Each row's line in the file."""

    def __getitem__(self, place: tuple[slice | Array, slice | Array | list[int]]) -> "Cells":
        rows, columns = place
        parts = (each[rows][:, columns] for each in (self.text, self.values, self.is_word))
        return Cells(self.path, next(parts), next(parts), next(parts), self.lines[rows])

    def numbers(self) -> Array:
        """The values. A cell that holds text instead of a number is refused."""
        for row, column in np.argwhere(self.is_word)[:1]:
            word = self.text[row, column][:40]
            raise self.error(f"{word!r} is not a number. Correct it, or leave the cell empty.", row)
        return self.values

    def error(self, problem: str, row: int | None = None) -> TexturistError:
        where = "" if row is None else f", line {self.lines[row]}"
        return TexturistError(f"{self.path}{where}: {problem}")


class NoTableError(TexturistError):
    """A file is empty, or has only a header."""


def read_cells(path: PathLike) -> Cells:
    """Read the table in a CSV file, a workbook or a JSON list of records.

    Separators may be commas, semicolons, tabs, bars or spaces, and decimals points or commas.
    """
    rows = _table_among(read_rows(path))
    if len(rows) < 2:
        raise NoTableError(f"{path} holds no table: it has fewer than two rows. Check the file.")
    width = max(map(len, rows.values()))
    check_size(path, len(rows), width)
    # Each distinct cell is parsed once: judgments have few distinct values.
    codes: dict[str, int] = {"": 0}
    grid = np.zeros((len(rows), width), np.int32)
    for line, row in zip(grid, rows.values(), strict=True):
        line[: len(row)] = [codes.setdefault(cell, len(codes)) for cell in row]
    grid = grid[:, grid.any(0).argmax() :]
    text = np.array([_unescaped(cell) for cell in codes], object)
    values, is_word = parsed(text)
    cells = Cells(path, text[grid], values[grid], is_word[grid], np.array(list(rows)))
    _check_decimals(cells, text[~np.isnan(values)])
    _check_thousands(cells, np.array([bool(_THOUSANDS.fullmatch(cell)) for cell in text])[grid])
    return cells


def parsed(text: Array) -> tuple[Array, Array]:
    """Each cell's number or NaN, and a mask of the cells that are neither numbers nor missing."""
    values = np.array([_number(cell) for cell in text], float)
    return values, np.isnan(values) & np.array([c.lower() not in _MISSING for c in text], bool)


def _table_among(rows: dict[int, list[str]]) -> dict[int, list[str]]:
    """Drop the titles, notes, totals and repeated headers around and inside a table.

    A title has fewer cells than the usual row, and a note below the table has only one.
    """
    lines = list(rows)
    usual = median([sum(map(bool, rows[line])) for line in lines] or [0])

    def is_title(row: list[str]) -> bool:
        filled = [cell for cell in row if cell]
        return len(filled) + (not row[0]) < usual and not all(map(NUMBER.fullmatch, filled))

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
    repeats = header if not any(map(NUMBER.fullmatch, header)) and len(header) > 1 else None
    return {n: rows[n] for n in lines[start:stop] if n == lines[start] or rows[n] != repeats}


def _unescaped(cell: str) -> str:
    """Undo the apostrophe that keeps a spreadsheet from running text."""
    return cell[1:] if cell[:1] == "'" and cell[1:].startswith(FORMULA_STARTS) else cell


def _number(cell: str) -> float:
    cell = _THOUSANDS_SPACE.sub("", cell)
    if not NUMBER.fullmatch(cell):
        return np.nan
    plain = cell.replace(",", ".").replace("\u2212", "-")
    return float(plain[:-1]) / 100 if plain.endswith("%") else float(plain)


def _check_decimals(cells: Cells, numbers: Array) -> None:
    point, comma = (next((cell for cell in numbers if mark in cell), None) for mark in ".,")
    if point and comma:
        row = np.argwhere(cells.text == comma)[0, 0]
        raise cells.error(f"{comma} has a comma but {point} a point. Use one decimal mark.", row)


def _check_thousands(cells: Cells, could_be: Array) -> None:
    """Refuse a value such as 1,250 in a column of whole numbers such as 980: it is ambiguous."""
    plain = ~could_be & ~np.isnan(cells.values)
    for column in np.flatnonzero(could_be.any(0)):
        others = cells.values[plain[:, column], column]
        if len(others) and 100 < abs(others).max() < 1000 and not (others % 1).any():
            row = int(could_be[:, column].argmax())
            raise cells.error(
                f"{cells.text[row, column]} may have a decimal mark or a thousands separator. "
                "Save the numbers without thousands separators.",
                row,
            )
