"""Reading the rows of a CSV file, a workbook or a JSON list of records, as text."""

import csv
import io
import json
import re
from pathlib import Path

import charset_normalizer
import python_calamine

from texturist.core.errors import TexturistError
from texturist.core.files import PathLike, check_input

MOST_BYTES = 2**28
MOST_CELLS = 2**25
WORKBOOK_ENDINGS = (".xlsx", ".xlsm", ".xls", ".ods")
TABLE_ENDINGS = (".csv", ".tsv", ".txt", ".json", *WORKBOOK_ENDINGS)
NUMBER = re.compile(r"[-+\u2212]?(\d+[.,]?\d*|[.,]\d+)([eE][-+]?\d{1,2})?\s?%?")

# In order of preference, since nearly any bytes are also valid Windows-1252.
_ENCODINGS = ["utf_8", "utf_16", "cp1252"]


def file_and_sheet(path: PathLike) -> tuple[Path, str]:
    """Split "book.xlsx#Sheet2" into the file and the sheet. Other paths have no sheet."""
    file, _, sheet = str(path).rpartition("#")
    return (Path(file), sheet) if file.lower().endswith(WORKBOOK_ENDINGS) else (Path(path), "")


def read_rows(path: PathLike) -> dict[int, list[str]]:
    """The rows that hold something, by line number, without the empty cells at their ends."""
    file, sheet = file_and_sheet(path)
    check_input(file)
    if file.stat().st_size > MOST_BYTES:
        raise TexturistError(f"{path} is over {MOST_BYTES >> 20} MB. Use fewer stimuli or rows.")
    try:
        if file.suffix.lower() in WORKBOOK_ENDINGS:
            rows = _workbook_rows(file, sheet)
        elif file.suffix.lower() == ".json":
            rows = _record_rows(file)
        else:
            rows = _delimited_rows(_text_of(file))
    except (
        csv.Error,
        json.JSONDecodeError,
        RecursionError,
        python_calamine.CalamineError,
    ) as error:
        raise TexturistError(
            f"{path} cannot be read as a table: {error}. Save it again, as CSV or .xlsx."
        ) from error
    except OSError as error:
        raise TexturistError(f"Cannot open {path}: {error.strerror or error}.") from error
    for row in rows.values():
        row[:] = map(str.strip, row)
        while row and not row[-1]:
            row.pop()
    return {line: row for line, row in rows.items() if row and not row[0].startswith("sep=")}


def check_size(path: PathLike, rows: int, columns: int) -> None:
    if rows * columns > MOST_CELLS:
        raise TexturistError(f"{path} has over {MOST_CELLS:,} cells. Use fewer stimuli or rows.")


def cell_text(value: object) -> str:
    """A workbook's or a JSON document's value, as a CSV file would hold it."""
    if isinstance(value, dict | list):
        return json.dumps(value, ensure_ascii=False)
    if isinstance(value, float):
        return f"{value:.15g}"
    return "" if value is None else str(value)


def _text_of(file: Path) -> str:
    # The threshold limits how unlike prose the text may be, so it is turned off for a table.
    readings = charset_normalizer.from_bytes(
        file.read_bytes(), cp_isolation=_ENCODINGS, threshold=100, preemptive_behaviour=False
    )
    best = min(readings, key=lambda each: _ENCODINGS.index(each.encoding), default=None)
    if best is None or "\0" in str(best):
        raise TexturistError(
            f"{file} is not UTF-8, UTF-16 or Windows-1252 text. Save it as 'CSV UTF-8' or .xlsx."
        )
    return str(best)


def _delimited_rows(text: str) -> dict[int, list[str]]:
    lines = io.StringIO(text, newline=None)
    reader = csv.reader(lines, delimiter=_separator(text), skipinitialspace=True, strict=True)
    return dict((reader.line_num, row) for row in reader)  # noqa: C402


def _separator(text: str) -> str:
    """Guess the separator. Commas and spaces are tried last, because cells may contain them."""
    unquoted = re.sub(r'"[^"]*"', "x", text[: 2**20])
    lines = [line.strip(" ") for line in unquoted.splitlines()[:400] if line.strip()]
    for mark in "\t;|,":
        marked = [mark in line for line in lines]
        # A mark that the first rows lack, although they have commas, is part of a cell.
        in_cells = marked[:2] == [False, True] and lines[0].count(",") == lines[1].count(",") > 1
        if 2 * sum(marked) > len(lines) and not in_cells:
            return mark
    spaced = sum(" " in line and bool(NUMBER.fullmatch(line.split()[-1])) for line in lines)
    return " " if 2 * spaced > len(lines) else ","


def _workbook_rows(file: Path, wanted: str) -> dict[int, list[str]]:
    with python_calamine.load_workbook(file) as book:
        merges = file.suffix.lower() != ".ods"  # the library gives none for these
        sheets = {
            name: book.get_sheet_by_name(name, load_merged_cells=merges)
            for name in book.sheet_names
        }
        filled = [name for name, sheet in sheets.items() if sheet.height > 1] or list(sheets)[:1]
        chosen = [name for name in filled if wanted.casefold() in ("", name.casefold())]
        if len(chosen) != 1:
            raise TexturistError(
                f"{file} has tables on the sheets {', '.join(filled)}. Name one of them, as in "
                f'"{file}#{"".join(filled[:1])}".'
            )
        sheet = sheets[chosen[0]]
        check_size(file, sheet.total_height, sheet.total_width)
        rows = sheet.to_python(skip_empty_area=False)
        # A cell that is merged down a column, such as a participant's name, holds for each row.
        for (top, left), (bottom, _) in sheet.merged_cell_ranges if merges else ():
            for row in rows[top + 1 : bottom + 1]:
                row[left : left + 1] = rows[top][left : left + 1]
    return {line: list(map(cell_text, row)) for line, row in enumerate(rows, 1)}


def _record_rows(file: Path) -> dict[int, list[str]]:
    """The header is line 0, so that each record's line is its number."""
    records = json.loads(_text_of(file))
    if not isinstance(records, list) or not all(isinstance(each, dict) for each in records):
        raise TexturistError(f"{file} is not a list of records. Save the table as CSV.")
    header = list(dict.fromkeys(name for record in records for name in record))
    check_size(file, len(records), len(header))
    rows = [[cell_text(record.get(name)) for name in header] for record in records]
    return dict(enumerate([header, *rows]))
