"""The flags for `tx.file_options` and `tx.perceptual_model`, which no verb declares itself."""

import inspect
from collections.abc import Callable
from functools import wraps
from typing import Annotated, Any

import typer

from texturist.core.file_options import file_options
from texturist.perception.models import perceptual_model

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
_PERCEPTUAL_MODEL: Any = Annotated[
    str | None,
    typer.Option(
        metavar="NAME", help="dinov2, or light, which needs no download. Default: dinov2."
    ),
]

_PERCEIVE = {
    "report",
    "describe",
    "compare",
    "design",
    "index",
    "map",
    "material",
    "studio",
    "study fit",
}
_READ_NO_IMAGE = {"filters", "generate", "study serve", "study export", "study backup"}
_DERIVE_NAMES = {
    *("synthesize", "tile", "inpaint", "boundaries", "segment", "generate", "render", "design"),
    *("index", "stimuli", "material", "inspect", "study new", "study export", "study analyze"),
}


def with_shared_flags(verb: Callable[..., None], name: str) -> Callable[..., None]:
    """The verb with the flags that concern it, which hold for as long as it runs."""
    flags = {} if name in _READ_NO_IMAGE else dict(_READING)
    if name in _DERIVE_NAMES:
        flags["overwrite"] = _OVERWRITE
    if name in _PERCEIVE:
        flags["perceptual_model"] = _PERCEPTUAL_MODEL

    @wraps(verb)
    def run(**arguments: Any) -> None:
        given = {flag: arguments.pop(flag) for flag in flags}
        with perceptual_model(given.pop("perceptual_model", None)), file_options(**given):
            verb(**arguments)

    added = [
        inspect.Parameter(flag, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=hint)
        for flag, hint in flags.items()
    ]
    every = [*inspect.signature(verb).parameters.values(), *added]
    run.__signature__ = inspect.Signature(every)  # type: ignore[attr-defined]
    run.__annotations__ = {each.name: each.annotation for each in every}
    return run
