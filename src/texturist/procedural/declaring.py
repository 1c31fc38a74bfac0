"""How families and layers declare their usual options, and the words that they cover."""

from collections.abc import Callable
from typing import Annotated, Any, TypeVar

from texturist.core.registry import Option, split_names

Function = TypeVar("Function", bound=Callable[..., Any])

Gloss = Annotated[float, Option("How shiny it is, from matt to polished.", 0, 1, usual=True)]
Variation = Annotated[float, Option("How much its parts differ in colour.", 0, 1, (0.25, 0.8))]
Age = Annotated[float, Option("How chipped, stained and uneven it is.", 0, 1, (0.15, 0.85))]
Relief = Annotated[float, Option("How rough or deep its surface is.", 0, 1, (0.25, 0.8))]


def number_of(things: str, low: int, high: int, most: int = 0) -> Option:
    """The option `frequency`, with its good range."""
    limits = max(1, low // 2), most or 2 * high
    return Option(f"Number of {things} along the shorter side.", *limits, (low, high))


def amount_of(text: str, low: float = 0, high: float = 1) -> Option:
    """An option from 0 to 1, with its good range."""
    return Option(text, 0, 1, (low, high))


def colour_of(part: str, **swatches: str) -> Option:
    """A colour option, with named colours that suit it."""
    return Option(f"The colour of {part}.", swatches=tuple(swatches.items()))


def covers(words: str, **variants: dict[str, Any]) -> Callable[[Function], Function]:
    """Record the everyday words for a family or a layer.

    `words` have commas between them, and fit the defaults. Each of `variants` is a word, with "_"
    for a space, that needs these options.
    """

    def decorate(function: Function) -> Function:
        plain: dict[str, dict[str, Any]] = {word: {} for word in split_names(words)}
        vars(function)["words"] = plain | {k.replace("_", " "): v for k, v in variants.items()}
        return function

    return decorate
