"""Families of functions that are called by name, and the options that they declare.

A member's options are its keyword-only parameters annotated with an `Option`. Their checks, the
command's flags, `help()` and the manual's tables all follow from that one declaration.
"""

import inspect
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from importlib import import_module
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin, get_type_hints

from texturist.core.errors import TexturistError, check_choice, check_integer, check_number
from texturist.core.files import path_of

_LONGEST_LIST = 1024
_NO_LIMIT = 2**31
_TYPE_NAMES = {
    "choice": "str",
    "colour": "str",
    "file": "path",
    "choices": "list of str",
    "ints": "list of int",
    "offsets": "list of (row, column)",
}


@dataclass(frozen=True)
class Option:
    """What a method or a model declares about one of its options.

    Attributes
    ----------
    help : str
        What the option means, with its unit if it has one.
    low, high : float
        The least and the greatest value that a number may have.
    good : (float, float) or None
        The narrower range that gives good pictures. Random recipes are drawn from it.
    usual : bool
        Whether the default gives a distinct kind of picture. Half of the random recipes then
        keep it.
    swatches : tuple of (str, str)
        Named colours, which make it a colour option. Random recipes take one of them.

    Examples
    --------
    >>> import texturist as tx
    >>> option = tx.models()["perlin"].parameters["octaves"].option
    >>> option.low, option.high
    (1, 10)
    """

    help: str
    low: float = 0
    high: float = _NO_LIMIT
    good: tuple[float, float] | None = None
    usual: bool = False
    swatches: tuple[tuple[str, str], ...] = ()


@dataclass(frozen=True)
class Parameter:
    """One option of a method or a model, with its name, type and default.

    Attributes
    ----------
    name : str
        The keyword that sets it.
    kind : str
        "int", "float", "bool", "choice", "colour" or "file"; or, for a list, "choices", "ints" or
        "offsets".
    default : object
        Its value when it is not given.
    option : Option
        Its meaning and its range.
    choices : tuple of str
        The names to choose from, if its kind is "choice" or "choices".

    Examples
    --------
    >>> import texturist as tx
    >>> octaves = tx.models()["perlin"].parameters["octaves"]
    >>> octaves.kind, octaves.default, octaves.limits, octaves.check(3)
    ('int', 5, '1 to 10', 3)
    """

    name: str
    kind: str
    default: Any
    option: Option
    choices: tuple[str, ...] = ()

    @property
    def flag(self) -> str:
        """Its name in the command, such as ``--mix-weight``."""
        return "--" + self.name.replace("_", "-")

    @property
    def type_name(self) -> str:
        """Its type as a docstring would give it, such as "list of int"."""
        return _TYPE_NAMES.get(self.kind, self.kind)

    @property
    def summary(self) -> str:
        """Its meaning, its choices or its range, and its default, as a few sentences."""
        text = self.option.help
        if self.choices:
            text += f" {'One' if self.kind == 'choice' else 'Any'} of: {', '.join(self.choices)}."
        if self.option.swatches:
            text += f" Any colour, or one of: {', '.join(dict(self.option.swatches))}."
        if self.limits:
            text += f" Range: {self.limits}."
        if self.kind != "file" and self.default not in (None, ()):
            values = self.default if isinstance(self.default, tuple) else [self.default]
            text += (
                f" Default: {','.join(f'{v:.4g}' if type(v) is float else str(v) for v in values)}."
            )
        return text

    @property
    def limits(self) -> str:
        """Its range as text, such as "1 to 10". It is empty unless the option is numeric."""
        if self.kind not in ("int", "float", "ints", "offsets"):
            return ""
        low, high = self.option.low, self.option.high
        return f"{low} or more" if high == _NO_LIMIT else f"{low} to {high}"

    def check(self, value: Any) -> Any:
        """Check a value for this option.

        Parameters
        ----------
        value : object
            The value. A list may also be text with commas, such as "1,2".

        Returns
        -------
        object
            The value as a plain Python number, string or tuple.

        Raises
        ------
        TexturistError
            If it has the wrong type or is out of range.
        """
        low, high = self.option.low, self.option.high
        if self.kind == "file" or (value is None and self.default is None):
            return value
        if self.kind == "int":
            return check_integer(self.name, value, int(low), int(high))
        if self.kind == "float":
            return check_number(self.name, value, low, high)
        if self.kind == "bool":
            if not isinstance(value, bool) and getattr(value, "dtype", None) != "bool":
                raise TexturistError(f"{self.name} must be True or False, not {value!r}.")
            return bool(value)
        if self.kind == "choice":
            return check_choice(self.name, value, self.choices)
        if self.kind == "colour":
            return self._colour(value)
        if self.kind in ("ints", "offsets"):
            return self._numbers(value)
        names = split_names(value)
        return tuple(check_choice(f"name for {self.name}", name, self.choices) for name in names)

    def _colour(self, value: Any) -> str:
        """One of the option's swatches, a CSS colour name or hexadecimal digits, as "#rrggbb"."""
        from PIL.ImageColor import colormap, getrgb  # only colours need Pillow

        swatches = dict(self.option.swatches)
        text = value.strip().lower() if isinstance(value, str) else ""
        text = swatches.get(text, text)
        if digits := re.fullmatch(r"#?([0-9a-f]{6}|[0-9a-f]{3})", text):
            text = f"#{digits[1]}"
        elif text not in colormap:
            raise TexturistError(
                f"{self.name} must be a colour such as #a05030, a CSS colour name, or one of "
                f"{', '.join(swatches)}; not {value!r}."
            )
        return "#" + bytes(getrgb(text)).hex()

    def _numbers(self, value: Any) -> tuple[Any, ...]:
        """Whole numbers or pairs of them, given as such or as text: "1,2" or "0:1,-1:1"."""
        pairs, low, high = self.kind == "offsets", int(self.option.low), int(self.option.high)
        items = []
        for item in split_names(value.tolist() if hasattr(value, "tolist") else value):
            parts = item.split(":") if isinstance(item, str) else split_names(item)
            if len(parts) != 1 + pairs:
                form = "(row, column) pairs, typed as 0:1,-1:1" if pairs else "numbers, such as 1,2"
                raise TexturistError(f"{self.name} must be a list of {form}; not {value!r}.")
            parts = [int(p) if re.fullmatch(r"\s*-?\d{1,9}\s*", str(p)) else p for p in parts]
            numbers = tuple(check_integer(self.name, part, low, high) for part in parts)
            items.append(numbers if pairs else numbers[0])
        if not 0 < len(items) <= _LONGEST_LIST:
            raise TexturistError(f"{self.name} must list from 1 to {_LONGEST_LIST} values.")
        return tuple(dict.fromkeys(items))


def split_names(names: object) -> list[Any]:
    """The names in a list, or in text with commas between them."""
    if isinstance(names, str):
        return [name.strip() for name in names.split(",") if name.strip()]
    return list(names) if isinstance(names, list | tuple | set | frozenset | range) else [names]


class Registry:
    """Named functions of one family. Each is imported when it is first needed."""

    def __init__(self, kind: str, members: Mapping[str, str]) -> None:
        """`members` maps each name to "module:function"."""
        self.kind, self._members = kind, dict(members)

    def __iter__(self) -> Iterator[str]:
        return iter(self._members)

    def joined(self, other: "Registry", kind: str) -> "Registry":
        """The members of both, under one name for their kind."""
        return Registry(kind, self._members | other._members)

    def function(self, name: str) -> Callable[..., Any]:
        module, function = self._members[check_choice(self.kind, name, self)].split(":")
        member: Callable[..., Any] = getattr(import_module(module), function)
        return member

    def parameters(self, name: str) -> dict[str, Parameter]:
        return _parameters(self.function(name))

    def settings(self, name: str, given: Mapping[str, Any]) -> dict[str, Any]:
        """Every option of a member: the given ones checked, the others at their defaults."""
        parameters = self.parameters(name)
        for key in given:
            check_choice(f"option of {name}", key, parameters)
        return {
            key: parameter.check(given[key]) if key in given else parameter.default
            for key, parameter in parameters.items()
        }

    def files(self, name: str, given: Mapping[str, Any]) -> dict[str, str]:
        """The paths among a member's given options."""
        return {
            key: path_of(key, given[key])
            for key, parameter in self.parameters(name).items()
            if parameter.kind == "file" and given.get(key) is not None
        }

    def settings_of_each(
        self, names: object, given: Mapping[str, Any]
    ) -> dict[str, dict[str, Any]]:
        """The settings of several members. An option goes to each of them that declares it."""
        chosen = [check_choice(self.kind, name, self) for name in split_names(names) or [names]]
        declared = {name: self.parameters(name) for name in chosen}
        for key in given:
            known = dict.fromkeys(each for options in declared.values() for each in options)
            check_choice(f"option of {', '.join(declared)}", key, known)
        return {
            name: self.settings(name, {key: given[key] for key in given if key in options})
            for name, options in declared.items()
        }


@cache
def _parameters(function: Callable[..., Any]) -> dict[str, Parameter]:
    found = {}
    signature = inspect.signature(function).parameters
    for name, hint in get_type_hints(function, include_extras=True).items():
        if get_origin(hint) is Annotated and isinstance(option := get_args(hint)[1], Option):
            kind, choices = _kind_of(get_args(hint)[0])
            default = signature[name].default
            if option.swatches:
                kind, default = "colour", dict(option.swatches).get(default, default)
            found[name] = Parameter(name, kind, default, option, choices)
    return found


def _kind_of(hint: Any) -> tuple[str, tuple[str, ...]]:
    if get_origin(hint) in (Union, UnionType):
        first, *others = (member for member in get_args(hint) if member is not NoneType)
        return ("file", ()) if others else _kind_of(first)  # a path, or what it holds
    if get_origin(hint) is Literal:
        return "choice", get_args(hint)
    if get_origin(hint) is Sequence:
        kind, choices = _kind_of(get_args(hint)[0])
        return {"choice": "choices", "int": "ints", "tuple": "offsets"}[kind], choices
    return hint.__name__, ()
