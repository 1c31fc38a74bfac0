"""The flags for `tx.file_options`, which a verb gets without declaring them."""

import inspect
from collections.abc import Callable
from functools import wraps
from typing import Annotated, Any

import typer

from texturist.core.file_options import file_options

_READING: dict[str, Any] = {
    "bit_depth": Annotated[
        int | None,
        typer.Option(
            metavar="N",
            help="How many bits of a 16- or 32-bit input file are really used, such as 12.",
        ),
    ],
    "white": Annotated[
        float | None,
        typer.Option(metavar="X", help="The value of white in a floating-point input file."),
    ],
}
_OVERWRITE: Any = Annotated[
    bool | None,
    typer.Option(
        "--overwrite", help="Replace existing files, even those that this job did not make."
    ),
]

_READ_NO_IMAGE = {"filters", "generate", "study serve", "study export", "study backup"}
_DERIVE_NAMES = {
    *("synthesize", "tile", "inpaint", "boundaries", "segment", "generate", "render", "design"),
    *("index", "stimuli", "material", "inspect", "study new", "study export", "study analyze"),
}


def with_file_options(verb: Callable[..., None], name: str) -> Callable[..., None]:
    """The verb with the flags that concern it, run inside a `file_options` block."""
    flags = {} if name in _READ_NO_IMAGE else dict(_READING)
    if name in _DERIVE_NAMES:
        flags["overwrite"] = _OVERWRITE

    @wraps(verb)
    def run(**arguments: Any) -> None:
        with file_options(**{flag: arguments.pop(flag) for flag in flags}):
            verb(**arguments)

    added = [
        inspect.Parameter(flag, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=hint)
        for flag, hint in flags.items()
    ]
    every = [*inspect.signature(verb).parameters.values(), *added]
    run.__signature__ = inspect.Signature(every)  # type: ignore[attr-defined]
    run.__annotations__ = {each.name: each.annotation for each in every}
    return run
