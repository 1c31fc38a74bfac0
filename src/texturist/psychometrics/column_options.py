"""The user's options for reading tables: the roles of columns, and which rows to use."""

import os
from collections.abc import Mapping, Sequence
from fnmatch import fnmatchcase
from typing import TypeAlias

from texturist.core.errors import TexturistError, check_choice, suggestion
from texturist.psychometrics.names import folded

Named: TypeAlias = Mapping[str, object] | None

_OF_PEOPLE = ("participant", "stimulus", "condition", "ignore")
_OF_RATINGS = (*_OF_PEOPLE, "scale", "rating", "practice", "milliseconds")
ROLES = {
    "ratings": _OF_RATINGS,
    "test_ratings": _OF_RATINGS,
    "statistics": (*_OF_PEOPLE, "scale", "statistic"),
    "similarity": (
        *_OF_PEOPLE,
        *("first", "second", "similarity", "distance", "group", "merged", "practice"),
    ),
    "labels": ("stimulus", "label", "ignore"),
}
"""The roles that a column can have in each kind of table."""


class ColumnOptions:
    """The roles that the user gave to columns, and the rows that they chose.

    An option applies to each table that has the column. A prefix, as in "labels.stimulus", confines
    a role to one table.
    """

    def __init__(self, columns: Named = None, where: Named = None) -> None:
        for name, given in {"columns": columns, "where": where}.items():
            if not isinstance(given, Mapping | None):
                raise TexturistError(f"{name} must be a dictionary, not {given!r}.")
        self._columns = {str(role): _listed(v) for role, v in (columns or {}).items()}
        self._where = {str(header): _listed(v) for header, v in (where or {}).items()}
        for key in self._columns:
            kind, _, role = key.rpartition(".")
            kinds = [check_choice("table", kind, ROLES)] if kind else ROLES
            check_choice("role", role, dict.fromkeys(r for each in kinds for r in ROLES[each]))
        self._unused = {(key, name) for key, names in self._columns.items() for name in names}
        self._unused |= {("", header) for header in self._where}
        self._headers: dict[str, None] = {}

    def mentions(self, headers: Sequence[str]) -> bool:
        """Whether any of these cells is a header that the user named."""
        named = {folded(name) for names in self._columns.values() for name in names}
        return any(folded(header) in named for header in headers)

    def roles(self, kind: str, names: Mapping[str, str]) -> dict[str, list[str]]:
        """The headers for each role. `names` maps each name that a column goes by to its header."""
        self._headers |= dict.fromkeys(names)
        roles: dict[str, list[str]] = {}
        for key in sorted(self._columns, key=lambda key: "." in key):  # a prefix wins
            table, _, role = key.rpartition(".")
            if table in ("", kind) and role in ROLES[kind]:
                found = {name: _matching(name, names) for name in self._columns[key]}
                self._unused -= {(key, name) for name, headers in found.items() if headers}
                if headers := list(dict.fromkeys(h for each in found.values() for h in each)):
                    roles[role] = headers
        return roles

    def rows(self, names: Mapping[str, str]) -> dict[str, list[str]]:
        """The values that a row must have, by header."""
        found = {name: _matching(name, names) for name in self._where}
        self._unused -= {("", name) for name, headers in found.items() if headers}
        return {header: self._where[name] for name in found for header in found[name]}

    def unused(self) -> str:
        """Return a message about an option that matched no table's column, or "" if all did."""
        if not self._unused:
            return ""
        role, name = min(self._unused)
        hint = suggestion(name, set(self._headers) - {name}) or " Check its header."
        return (
            f"No table has a column {name!r} to {f'be its {role}' if role else 'select by'}.{hint}"
        )


def _listed(value: object) -> list[str]:
    several = isinstance(value, Sequence | set) and not isinstance(value, str | os.PathLike)
    return [str(each).strip() for each in (value if several else [value])]  # type: ignore[attr-defined]


def _matching(wanted: str, names: Mapping[str, str]) -> list[str]:
    """The header that is spelt so, or else all those that fit, in the same case if any do."""
    if wanted in names:
        return [names[wanted]]
    fitting = [name for name in names if fits(name, wanted)]
    return [names[n] for n in [n for n in fitting if fnmatchcase(n, wanted)] or fitting]


def fits(name: str, pattern: str) -> bool:
    """Compare without case or extra spaces. * stands for any text, and ? for any one character."""
    name, pattern = (" ".join(folded(text).split()) for text in (name, pattern))
    return fnmatchcase(name, pattern.replace("[", "[[]"))
