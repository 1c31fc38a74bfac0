"""Families of functions that are called by name, and the options that they declare.

A member's options are its keyword-only parameters annotated with an `Option`. Their checks, the
command's flags and the manual's tables all follow from that one declaration.
"""

import inspect
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from importlib import import_module
from numbers import Real
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin, get_type_hints

from texturist.core.errors import TexturistError, check_choice, check_integer


@dataclass(frozen=True)
class Option:
    """One line of help, and the bounds of a number."""

    help: str
    low: float = 0
    high: float = 2**31


@dataclass(frozen=True)
class Parameter:
    """A declared option. Its kind is int, float, bool, choice, choices (several) or image."""

    name: str
    kind: str
    default: Any
    option: Option
    choices: tuple[str, ...] = ()

    @property
    def summary(self) -> str:
        """The help, with the choices and the default."""
        text = self.option.help
        if self.choices:
            text += f" {'One' if self.kind == 'choice' else 'Any'} of: {', '.join(self.choices)}."
        if self.kind not in ("bool", "image") and self.default not in (None, ()):
            several = isinstance(self.default, tuple)
            text += f" Default: {','.join(map(str, self.default)) if several else self.default}."
        return text

    def check(self, value: Any) -> Any:
        """Return the value in its plain form, or refuse it by name."""
        low, high = self.option.low, self.option.high
        if self.kind == "image" or (value is None and self.default is None):
            return value
        if self.kind == "int":
            return check_integer(self.name, value, int(low), int(high))
        if self.kind == "float":
            if not isinstance(value, Real) or not low <= float(value) <= high:
                raise TexturistError(f"{self.name} must be from {low} to {high}, not {value!r}.")
            return float(value)
        if self.kind == "bool":
            if not isinstance(value, bool) and getattr(value, "dtype", None) != "bool":
                raise TexturistError(f"{self.name} must be True or False, not {value!r}.")
            return bool(value)
        if self.kind == "choice":
            return check_choice(self.name, value, self.choices)
        names = split_names(value)
        return tuple(check_choice(f"name for {self.name}", name, self.choices) for name in names)


def split_names(names: object) -> list[Any]:
    """The names in a list, or in text with commas between them."""
    if isinstance(names, str):
        return [name.strip() for name in names.split(",") if name.strip()]
    return list(names) if isinstance(names, list | tuple | set | frozenset) else [names]


class Registry:
    """Named functions of one family. Each is imported when it is first needed."""

    def __init__(self, kind: str, members: Mapping[str, str]) -> None:
        """`members` maps each name to "module:function"."""
        self.kind, self._members = kind, dict(members)

    def __iter__(self) -> Iterator[str]:
        return iter(self._members)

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
        return {key: p.check(given.get(key, p.default)) for key, p in parameters.items()}


@cache
def _parameters(function: Callable[..., Any]) -> dict[str, Parameter]:
    found = {}
    signature = inspect.signature(function).parameters
    for name, hint in get_type_hints(function, include_extras=True).items():
        if get_origin(hint) is Annotated and isinstance(option := get_args(hint)[1], Option):
            kind, choices = _kind_of(get_args(hint)[0])
            found[name] = Parameter(name, kind, signature[name].default, option, choices)
    return found


def _kind_of(hint: Any) -> tuple[str, tuple[str, ...]]:
    if get_origin(hint) in (Union, UnionType):
        first, *others = (member for member in get_args(hint) if member is not NoneType)
        return ("image", ()) if others else _kind_of(first)  # only an image has several forms
    if get_origin(hint) is Literal:
        return "choice", get_args(hint)
    if get_origin(hint) is Sequence:
        return "choices", get_args(get_args(hint)[0])
    return hint.__name__, ()
