"""Help on a family's members, for the function that calls them by name."""

import inspect
import textwrap
from collections.abc import Callable
from functools import update_wrapper
from typing import Any, Self, TypeVar, cast

from texturist.core.registry import Registry

Function = TypeVar("Function", bound=Callable[..., Any])

_INDENT = " " * 4


def member_help(family: Registry, name: str, as_flags: bool = False) -> str:
    """A member's formula and source, and then its options as keywords or as a command's flags."""
    lines = [inspect.getdoc(family.function(name)) or "", ""]
    for parameter in family.parameters(name).values():
        key = parameter.flag if as_flags else parameter.name
        lines.append(f"{key} : {parameter.type_name}")
        lines += [_INDENT + line for line in textwrap.wrap(parameter.summary, 88)]
    return "\n".join(lines).rstrip()


def documents_members(family: Registry) -> Callable[[Function], Function]:
    """Make `help()` on a function end with every member's formula and options."""

    def decorate(function: Function) -> Function:
        return cast(Function, FamilyFunction(function, family))

    return decorate


class FamilyFunction:
    # A function's own docstring must be a plain string. This stand-in writes it only when it is
    # read, because that imports every member, which an ordinary call must not wait for.

    def __init__(self, function: Callable[..., Any], family: Registry) -> None:
        self._function, self.family = function, family
        names = "__module__", "__name__", "__qualname__", "__annotations__"
        update_wrapper(self, function, names)

    @property
    def __doc__(self) -> str:  # type: ignore[override]
        title = f"Each {self.family.kind}'s formula and options"
        members = [
            f'"{name}"\n{textwrap.indent(member_help(self.family, name), _INDENT)}'
            for name in self.family
        ]
        own = inspect.getdoc(self._function)
        return f"{own}\n\n{title}\n{'~' * len(title)}\n" + "\n\n".join(members)

    def __call__(self, /, *arguments: Any, **keywords: Any) -> Any:
        return self._function(*arguments, **keywords)

    def __get__(self, instance: object, owner: type | None = None) -> Self:
        return self  # with this method, `help` and `inspect` treat the object as a function

    def __reduce__(self) -> str:
        return self._function.__qualname__  # pickled by name, as a function is

    def __repr__(self) -> str:
        return repr(self._function)
