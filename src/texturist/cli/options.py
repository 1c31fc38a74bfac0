"""Options that verbs share, and those that follow from a family's members."""

import inspect
import re
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Annotated, Any, TypeVar

import typer

from texturist.core.arrays import Shape
from texturist.core.errors import TexturistError
from texturist.core.files import check_place
from texturist.core.member_help import member_help
from texturist.core.registry import Parameter, Registry
from texturist.images.writing import SUFFIXES

Verb = TypeVar("Verb", bound=Callable[..., None])

Seed = Annotated[int, typer.Option(metavar="N", help="The same seed gives the same result.")]
Size = Annotated[
    str | None, typer.Option(metavar="WIDTHxHEIGHT", help="The output's size in pixels.")
]
Mask = Annotated[Path | None, typer.Option(metavar="IMAGE", help="White where to measure.")]
Table = Annotated[
    Path | None, typer.Option("--output", "-o", metavar="TABLE.csv", help="Write one row a file.")
]
ImageOutput = Annotated[
    Path, typer.Option("--output", "-o", metavar="IMAGE", help="Where to write.")
]
Bits = Annotated[int | None, typer.Option(metavar="N", help="8, 16 or 32. Default: as the input.")]
Also = Annotated[
    list[Path] | None,
    typer.Option(metavar="MAP...", help="The material's other maps, to be copied in the same way."),
]
EvenLight = Annotated[bool, typer.Option("--even-light", help="First even out uneven lighting.")]
Port = Annotated[int, typer.Option(metavar="N", help="0 takes any that is free.")]
Scales = Annotated[
    list[str] | None,
    typer.Option("--scale", metavar="NAME=X", help="A scale from 1 to 9, such as regular=8."),
]
Description = Annotated[
    list[str] | None, typer.Argument(metavar="[WORDS]", help='Such as "cracked, fine, brown".')
]
Ignore = Annotated[
    list[str] | None, typer.Option(metavar="NAME,...", help="colour, direction or both.")
]
Words = Annotated[str | None, typer.Option(metavar="TEXT", help="The same as WORDS.")]
Scheduler = Annotated[
    str | None, typer.Option(metavar="ADDRESS", help="Run the batch on this Dask cluster.")
]
FalseAlarms = Annotated[
    float, typer.Option(metavar="RATE", help="The share of good samples that may fail.")
]
Files = Annotated[list[Path], typer.Argument(metavar="IMAGE", help="Files or folders.")]
Json = Annotated[bool, typer.Option("--json", help="Print the result as one JSON document.")]

_FLAGS: dict[str, tuple[Any, str | None]] = {
    "int": (int, "N"),
    "float": (float, "X"),
    "bool": (bool, None),
    "choice": (str, "NAME"),
    "colour": (str, "COLOUR"),
    "file": (Path, "FILE"),
    "choices": (list[str], "NAME,..."),
    "ints": (list[str], "N,..."),
    "offsets": (list[str], "ROW:COLUMN,..."),
}


def output_option(metavar: str, text: str) -> Any:
    """The option -o, with this verb's own help."""
    return typer.Option("--output", "-o", metavar=metavar, help=text)


def parse_size(text: str | None) -> Shape | None:
    """(rows, columns) from WIDTHxHEIGHT, or from one number for a square."""
    if text is None:
        return None
    if not (sides := re.fullmatch(r"\s*(\d{1,9})\s*(?:[xX\u00d7]\s*(\d{1,9})\s*)?", text)):
        raise TexturistError(f"--size is WIDTHxHEIGHT, such as 640x480, not {text!r}.")
    return int(sides[2] or sides[1]), int(sides[1])


def parse_words(arguments: list[str] | None, option: str | None) -> str:
    return ", ".join(filter(None, [" ".join(arguments or []), option]))


def parse_scales(given: list[str] | None) -> dict[str, float]:
    scales = {}
    for text in given or []:
        for part in re.split(r",(?=\s*[^\d\s])", text):  # a comma before a digit is a decimal's
            if not (pair := re.fullmatch(r"\s*(\w+)\s*[=:]\s*(-?\d+(?:[.,]\d*)?)\s*", part)):
                raise TexturistError(f"--scale is NAME=NUMBER, such as regular=8, not {part!r}.")
            scales[pair[1]] = float(pair[2].replace(",", "."))
    return scales


def check_folder(output: Path) -> None:
    if output.is_file() or output.suffix.lower() in SUFFIXES:
        raise TexturistError(f"There will be several results: give -o a folder, not {output}.")
    check_place(output)


def with_options_of(family: Registry, hidden: bool = False) -> Callable[[Verb], Verb]:
    """Give a verb a flag for each option of the family's members, collected in its `**options`.

    It also gets --about, which prints one member's formula and options in place of running.
    """

    def show(member: str | None) -> None:
        if member is not None:
            print(member_help(family, member, as_flags=True))
            raise typer.Exit

    about = typer.Option(
        metavar="NAME",
        help=f"Show one {family.kind}'s formula and options. One of: {', '.join(family)}.",
        callback=show,
        is_eager=True,
    )

    def decorate(verb: Verb) -> Verb:
        owners: dict[str, dict[str, Parameter]] = {}
        for member in family:
            for name, parameter in family.parameters(member).items():
                owners.setdefault(name, {})[member] = parameter
        *own, _ = inspect.signature(verb).parameters.values()
        flags = [_keyword("about", str, about)]
        flags += [_flag(name, parameters, hidden) for name, parameters in owners.items()]
        verb.__signature__ = inspect.Signature([*own, *flags])  # type: ignore[attr-defined]
        verb.__annotations__ = {each.name: each.annotation for each in (*own, *flags)}
        return verb

    return decorate


def given(options: Mapping[str, Any]) -> dict[str, Any]:
    """The family's options that the user set. A repeated flag's values are joined."""
    return {
        name: ",".join(value) if isinstance(value, list) else value
        for name, value in options.items()
        if value is not None and value != []
    }


def _flag(name: str, parameters: Mapping[str, Parameter], hidden: bool) -> inspect.Parameter:
    first = next(iter(parameters.values()))
    kind, metavar = _FLAGS[first.kind]
    meanings: dict[str, list[str]] = {}
    for member, parameter in parameters.items():
        meanings.setdefault(parameter.summary, []).append(member)
    is_on = any(parameter.default is True for parameter in parameters.values())
    option = typer.Option(
        f"{first.flag}/--no{first.flag[1:]}" if is_on else first.flag,
        metavar=metavar,
        help=" ".join(f"({', '.join(members)}) {text}" for text, members in meanings.items()),
        show_default=False,
        hidden=hidden,
    )
    return _keyword(name, kind, option)


def _keyword(name: str, kind: Any, option: Any) -> inspect.Parameter:
    hint: Any = Annotated[kind | None, option]
    return inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=hint)
