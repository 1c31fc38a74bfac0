"""A laboratory's table, from one file or many, and the roles that its columns are given."""

import logging
import os
import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import TypeAlias

import numpy as np
import pandas as pd

from texturist.core.arrays import Array
from texturist.core.cells import Cells, NoTableError, parsed, read_cells
from texturist.core.errors import TexturistError
from texturist.core.files import PathLike, names_from_common_folder
from texturist.core.table_files import TABLE_ENDINGS, file_and_sheet
from texturist.psychometrics.column_options import ColumnOptions, fits
from texturist.psychometrics.names import (
    headers_for,
    is_bookkeeping,
    is_media,
    name_key,
    unify_spelling,
)
from texturist.psychometrics.trial_formats import layout_of, program_of

Sources: TypeAlias = PathLike | Sequence[PathLike]

SOURCE = "source_file"
"""The column that is added when several files are read as one table."""

_ANSWERS = {"yes": 1, "true": 1, "no": 0, "false": 0}
_LETTERS = {"y": 1, "n": 0}  # only in a column without other words
_PRACTICE = re.compile(
    r"(\w+[ _/-])?(prac(ti[cs]e)?|warm.?up)[ _-]?(trials?|loop|block|phase)?[ _]?\d*(/.*)?",
    re.IGNORECASE,
)
_MOST_LISTED = 16


def table_files(sources: Sources) -> list[Path]:
    """Each file given, and the tables in or below each folder given."""
    files = []
    for source in map(Path, [sources] if isinstance(sources, str | os.PathLike) else sources):
        inside = [
            path
            for path in sorted(source.rglob("*") if source.is_dir() else ())
            if path.suffix.lower() in TABLE_ENDINGS
            and not any(part[0] in ".~" for part in path.relative_to(source).parts)
        ]
        if source.is_dir() and not inside:
            raise TexturistError(f"There are no CSV files or workbooks in {source}. Check it.")
        files += inside or [source]
    return list({path.resolve(): path for path in files}.values())


def read_grids(sources: Sources) -> list[Cells]:
    """Read each file's cells. Among several, skip an empty one, as an aborted run leaves."""
    files, grids = table_files(sources), []
    for file in files:
        try:
            grids.append(read_cells(file))
        except NoTableError:
            if file == files[-1] and not grids:
                raise
            logging.getLogger("texturist").info("Passed over %s, which has no rows.", file)
    return grids


def file_names(paths: Sequence[PathLike]) -> list[str]:
    """A short name for each file, unique among them."""
    whole = [Path(path).absolute() for path in paths]
    stems = [file_and_sheet(path)[1] or path.stem for path in whole]
    if len(set(stems)) == len(stems):
        return stems
    return names_from_common_folder(whole)


def listed(names: Iterable[str], mark: str = ", ") -> str:
    """Names for a message, on one line. A long list is cut short."""
    names = [" ".join(name.split())[:40] for name in names]
    more = f" and {len(names) - _MOST_LISTED} more" if len(names) > _MOST_LISTED else ""
    return mark.join(names[:_MOST_LISTED]) + more


def option(role: str, *headers: str, flag: str = "--column") -> str:
    """The option that gives these columns a role, ready to be copied to a command."""
    names = [header.replace(",", "?") for header in headers]  # a comma would split it
    if len(names) > _MOST_LISTED and len(start := os.path.commonprefix(names)) > 1:  # noqa: RUF071
        names = [f"{start}*"]
    setting = " ".join(f"{role}={','.join(names)}".split())
    return f"{flag} {setting}" if re.fullmatch(r"[\w=,./-]+", setting) else f'{flag} "{setting}"'


class Table:
    """A table's cells as text, with the roles that its columns have been given so far.

    The user's roles come first. A reader assigns the rest with `take`, or raises `unclear`.
    """

    def __init__(self, grids: Sequence[Cells], kind: str, options: ColumnOptions | None) -> None:
        """Each grid's first row is its header. `kind` is a key of `column_options.ROLES`."""
        self._options = options or ColumnOptions()
        self.layout = layout_of(_joined(grids))
        self.frame, self.notes = self.layout.frame, self.layout.notes
        self._files = [str(cells.path) for cells in grids]
        self._others = f" and {len(grids) - 1} more" if len(grids) > 1 else ""
        self.unnamed = {h for h in self.frame if re.fullmatch(r"column \d+", h)}
        names = {scale: h for h, scale in self.layout.answers.items()} | {h: h for h in self.frame}
        self.roles = self._options.roles(kind, names)
        uses = Counter(header for headers in self.roles.values() for header in headers)
        for header in (header for header, count in uses.items() if count > 1):
            raise self.error(f"the column {header!r} was given two roles. Give it one.")
        for header, values in (where := self._options.rows(names)).items():
            self._select(header, values)
        if kind not in ("labels", "statistics"):
            self._leave_out_practice([h for h in self.unassigned if h not in where])

    @property
    def unassigned(self) -> list[str]:
        """The columns that hold something and have no role, other than a program's records."""
        taken = {header for headers in self.roles.values() for header in headers}
        filled = self.frame.columns[(self.frame.to_numpy() != "").any(0)]
        return [h for h in filled if h not in taken and h not in self.layout.records]

    @property
    def free(self) -> list[str]:
        """The unassigned columns that could be stimuli, conditions or the user's scales."""
        skipped = (SOURCE, *self.layout.answers)
        return [h for h in self.unassigned if h not in skipped and not is_bookkeeping(h)]

    def take(self, role: str, fits: Callable[[str], bool] = bool, named: str = "") -> str | None:
        """Assign a role: to the user's column, or to the first with a known header that `fits`."""
        if role not in self.roles:
            found = next(filter(fits, headers_for(named or role, self.unassigned)), None)
            self.roles |= {role: [found]} if found else {}
        return self.one(role)

    def one(self, role: str) -> str | None:
        """The column that has this role, if just one has."""
        return self.roles[role][0] if len(self.roles.get(role, ())) == 1 else None

    def take_participant(self) -> None:
        """Find the participant column. With several files, empty cells get the file's name."""
        who = self.take("participant")
        if SOURCE in self.frame and who:
            own = self.frame[who]
            self.frame = self.frame.assign(**{who: own.mask(own == "", self.frame[SOURCE])})
        elif SOURCE in self.unassigned:
            self.roles.setdefault("participant", [SOURCE])

    def keep(self, rows: Array, others: str = "") -> None:
        """Keep these rows. If `others` describes the rest, add a note that counts them."""
        if others and (count := int((~rows).sum())):
            self.notes.append(f"Left out {count} row(s) {others}.")
        self.frame = self.frame[rows]

    def parse(self, header: str) -> tuple[Array, Array]:
        """A column's numbers, with yes and no as 1 and 0; and where it has other words."""
        codes, distinct = pd.factorize(self.frame[header].to_numpy(object))
        values, is_word = parsed(distinct)
        words = [word.lower() for word in distinct[is_word]]
        answers = _ANSWERS | _LETTERS if set(words) <= {*_ANSWERS, *_LETTERS} else _ANSWERS
        values[is_word] = [answers.get(word, np.nan) for word in words]
        return values[codes], (is_word & np.isnan(values))[codes]

    def has_any(self, headers: Sequence[str]) -> Array:
        """Whether each row has a number or a word, rather than a gap, in any of these columns."""
        filled = [~np.isnan(values) | is_word for values, is_word in map(self.parse, headers)]
        rows: Array = np.any(filled, axis=0)
        return rows

    def is_text(self, header: str) -> bool:
        values, is_word = self.parse(header)
        return bool(is_word.sum() > (~np.isnan(values)).sum())

    def is_numeric(self, header: str) -> bool:
        return not self.is_text(header) and not np.isnan(self.parse(header)[0]).all()

    def count_media(self, header: str) -> int:
        """The number of distinct image or video files that a column names."""
        return sum(map(is_media, self.frame[header].unique()))

    def numbers(self, header: str) -> Array:
        """A column's numbers, if it has no words."""
        values, is_word = self.parse(header)
        for row in np.flatnonzero(is_word)[:1]:
            word = self.frame[header].iloc[row][:40]
            raise self.error(
                f"{word!r} is not a number. Correct it in the column {header!r}, or leave it "
                "empty.",
                row,
            )
        return values

    def names(self, *headers: str) -> Array:
        """The columns' cells, one column after another, with one spelling for each name."""
        for header in headers:
            for row in np.flatnonzero(self.frame[header] == "")[:1]:
                raise self.error(f"this row's {header} is empty. Fill it in.", row)
        codes, distinct = pd.factorize(self.frame[list(headers)].to_numpy(object).ravel("F"))
        names: Array = np.array(unify_spelling(distinct), object)[codes]
        return names

    def people(self) -> Array:
        """Each row's participant, or "" throughout."""
        who = self.one("participant")
        return self.names(who) if who else np.full(len(self.frame), "", object)

    def error(self, problem: str, row: int | None = None) -> TexturistError:
        place = self._files[0] + self._others
        if row is not None:
            place = "{}, line {}".format(*self.frame.index[row])
        return TexturistError(f"{place}: {problem}")

    def unclear(self, problem: str) -> TexturistError:
        """Make an error that the user can fix by naming a role. It points out a mistyped one."""
        return self.error(f"{problem} {self._options.unused()}".strip())

    def report(self) -> list[str]:
        """Sentences on the roles that were taken, and on what was left out."""
        roles = [f"{role} = {listed(own)}" for role, own in self.roles.items() if role != "ignore"]
        program = f", as {self.layout.program} saves it" if self.layout.program else ""
        name = file_and_sheet(self._files[0])[0].name + self._others
        text = f"Read {name}{program}: {'; '.join(roles)}."
        others = [h for h in self.unassigned if h not in (SOURCE, self.layout.part)]
        if unused := [*self.roles.get("ignore", ()), *others]:
            text += f" Not used: {listed(unused)}."
        present = set(self.frame.index.get_level_values(0))
        if empty := [Path(file).name for file in self._files if file not in present]:
            text += f" No answers were taken from {listed(empty)}."
        return [" ".join([text, *self.notes])]

    def _select(self, header: str, values: list[str]) -> None:
        cells = self.frame[header]
        keys = {cell: name_key(cell) for cell in cells.unique()}
        found = {v: [cell for cell in keys if fits(keys[cell], name_key(v))] for v in values}
        for value in (value for value in values if not found[value]):
            known = listed(filter(None, keys))
            raise self.error(f"no row has {header} = {value!r}. Choose from: {known}.")
        chosen = cells.isin([cell for own in found.values() for cell in own]).to_numpy()
        self.keep(chosen, f"whose {header} is not {' or '.join(values)}")

    def _leave_out_practice(self, headers: list[str]) -> None:
        """A column may flag practice trials, or name them as a phase or a loop."""
        is_practice = np.zeros(len(self.frame), bool)
        if flag := self.one("practice") or next(iter(headers_for("practice", headers)), None):
            self.roles["practice"] = [flag]
            is_practice |= self.parse(flag)[0] == 1
        for header in headers:
            cells = self.frame[header]
            if named := list(filter(_PRACTICE.fullmatch, cells.unique())):
                is_practice |= cells.isin(named).to_numpy()
        if is_practice.all():
            raise self.error("it has only practice trials. Give the main trials too.")
        self.keep(~is_practice, "of practice")


def _joined(grids: Sequence[Cells]) -> pd.DataFrame:
    """Several files must come from one program, or have the same columns."""
    frames = list(map(_frame_of, grids))
    kinds = [program_of(frame.columns) or frozenset(frame.columns) for frame in frames]
    usual = kinds.index(Counter(kinds).most_common(1)[0][0])
    for cells in (c for c, kind in zip(grids, kinds, strict=True) if kind != kinds[usual]):
        raise cells.error(
            f"its columns are not those of {grids[usual].path}. Use the same headers, or remove it."
        )
    joined = pd.concat(frames, keys=[str(cells.path) for cells in grids]).fillna("")
    if len(frames) > 1:
        names = file_names([cells.path for cells in grids])
        joined[SOURCE] = np.repeat(np.array(names, object), list(map(len, frames)))
    return joined


def _frame_of(cells: Cells) -> pd.DataFrame:
    named = np.flatnonzero(cells.text[0])
    for row, _ in np.argwhere(cells.text[:, named[-1] + 1 :] != "")[:1]:
        raise cells.error("this row has more cells than the header. Quote any commas.", row)
    columns: dict[str, Array] = {}
    for place, (header, *column) in enumerate(cells.text.T):
        body = np.array(column, object)
        if (columns.setdefault(header or f"column {place + 1}", body) != body).any():
            raise cells.error(f"two columns have one name, {header!r}. Rename or remove one.", 0)
    return pd.DataFrame(columns, cells.lines[1:], dtype=object)


def with_header(cells: Cells, headers: Sequence[str]) -> Cells:
    """Put these headers above a table that has none."""
    headed = cells[np.r_[0, : len(cells.text)], :]
    headed.text[0] = headers
    return headed
