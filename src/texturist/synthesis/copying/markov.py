"""Drawing each item by what came just before it: in any sequence, or in an image row by row."""

from collections.abc import Hashable, Sequence
from typing import Annotated, TypeVar, overload

import numpy as np
from PIL import Image

from texturist.core.arrays import Array, Shape
from texturist.core.errors import TexturistError, check_integer
from texturist.core.jit import inlined, kernel
from texturist.core.progress import Progress
from texturist.core.registry import Option
from texturist.synthesis.copying.cuts import wrapped
from texturist.synthesis.copying.source import Source
from texturist.synthesis.result import Synthesis, copied
from texturist.synthesis.samples import Samples

Item = TypeVar("Item", bound=Hashable)

# Rows up and columns left of a pixel, nearest first.
_BEFORE = np.array(
    [
        (0, 1),
        (1, 0),
        (1, 1),
        (1, -1),
        (0, 2),
        (2, 0),
        (1, 2),
        (1, -2),
        (2, 1),
        (2, -1),
        (2, 2),
        (2, -2),
    ]
)
_RUN_IN, _TILE_OVERLAP = (
    8,
    16,
)  # rows that the chain takes to settle; pixels that a tile overlaps itself
_LONGEST = 10**8


def iid(
    samples: Samples, shape: Shape | None, seed: int, tile: bool, progress: Progress
) -> Synthesis:
    """Each pixel drawn from the sample by itself. Only the histogram is kept. It always tiles."""
    usable = np.flatnonzero(samples.usable).astype(np.int32)
    uniforms = np.random.default_rng(seed).random(samples.shape_or(shape))
    return copied(samples, usable[(uniforms * len(usable)).astype(np.int32)], "iid", seed)


def markov(
    samples: Samples,
    shape: Shape | None,
    seed: int,
    tile: bool,
    progress: Progress,
    *,
    order: Annotated[int, Option("Earlier neighbours that a pixel depends on.", 0, 12)] = 3,
    levels: Annotated[int, Option("Colours that neighbours are told apart by.", 2, 256)] = 16,
) -> Synthesis:
    """Row by row, each pixel drawn from those whose nearest earlier neighbours were the same.

    The neighbours are the left one, the one above, those above left and right, and so on. Where
    the sample has no such pixel, the furthest are dropped.

    Source: Shannon (1948), in two dimensions.
    """
    source, (rows, columns) = Source(samples), samples.shape_or(shape)
    colours = Image.fromarray(source.features[..., [0, 2, 3]][source.usable][None])
    symbols = np.zeros(source.usable.shape, np.int32)
    symbols[source.usable] = 1 + np.array(colours.quantize(levels), np.int32)[0]
    width = (
        columns + _TILE_OVERLAP + 2
    )  # the last two columns lie between one row's end and the next
    own, ours = (_BEFORE[:order] @ (pitch, 1) for pitch in (source.pitch, width))
    length = (rows + _RUN_IN + _TILE_OVERLAP) * width
    indices = _chain(symbols.ravel(), np.flatnonzero(source.usable), own, ours, length, seed)
    indices = indices.reshape(-1, width)[_RUN_IN:, 2:]
    indices = wrapped(source.packed, indices, _TILE_OVERLAP) if tile else indices[:rows, :columns]
    return copied(samples, indices, "markov", seed)


@overload
def markov_chain(items: str, length: int, order: int = 2, seed: int = 0) -> str: ...  # type: ignore[overload-overlap]
@overload
def markov_chain(
    items: Sequence[Item], length: int, order: int = 2, seed: int = 0
) -> list[Item]: ...
def markov_chain(
    items: Sequence[Item], length: int, order: int = 2, seed: int = 0
) -> Sequence[Item]:
    """More of a sequence: each item is one that followed the same `order` items in it.

    The sequence is taken as a ring, so the chain never runs out. Text gives text.

    Examples
    --------
    >>> import texturist as tx
    >>> tx.markov_chain("abc", 7, order=1) in "abcabcabc"
    True
    """
    length, order = (
        check_integer("length", length, 0, _LONGEST),
        check_integer("order", order, 0, 64),
    )
    numbers: dict[Hashable, int] = {}
    try:
        listed = list(items)
        symbols = np.array([numbers.setdefault(item, len(numbers)) for item in listed], np.int32)
    except TypeError as error:
        raise TexturistError("Give text, or a list of words, numbers or tuples.") from error
    if not listed:
        raise TexturistError("The sequence is empty. Give at least one item.")
    lags = np.arange(1, order + 1)
    indices = _chain(
        symbols, np.arange(len(listed)), lags, lags, length, check_integer("seed", seed, 0)
    )
    made = [listed[index] for index in indices]
    return "".join(made) if isinstance(items, str) else made  # type: ignore[return-value]


def _chain(symbols: Array, usable: Array, own: Array, ours: Array, length: int, seed: int) -> Array:
    """A place among `usable` for each step. The context lies `own` back in `symbols`, and `ours`
    back in the result."""
    keys = _context_keys(symbols, usable, own)
    order = keys.argsort(1, kind="stable")
    uniforms = np.random.default_rng(seed).random(length)
    return _draw(symbols, np.take_along_axis(keys, order, 1), usable[order], ours, uniforms)


@inlined
def _extended(key: int, symbol: int) -> int:
    """A 64-bit hash of a context, from that of the one before."""
    return (key ^ symbol + 1) * 6364136223846793005 + 1442695040888963407


@kernel
def _context_keys(symbols: Array, usable: Array, lags: Array) -> Array:
    """(lags + 1, usable): each place's context, of every order from 0."""
    keys = np.zeros((len(lags) + 1, len(usable)), np.int64)
    for k, lag in enumerate(lags):
        for n, index in enumerate(usable):
            keys[k + 1, n] = _extended(keys[k, n], symbols[(index - lag) % len(symbols)])
    return keys


@kernel
def _draw(symbols: Array, keys: Array, indices: Array, lags: Array, uniforms: Array) -> Array:
    out, context = np.empty(len(uniforms), np.int32), np.zeros(len(keys), np.int64)
    for t in range(len(out)):
        order = 0
        while order < len(lags) and lags[order] <= t:
            context[order + 1] = _extended(context[order], symbols[out[t - lags[order]]])
            order += 1
        for k in range(order, -1, -1):
            first = np.searchsorted(keys[k], context[k])
            if first < keys.shape[1] and keys[k, first] == context[k]:
                count = np.searchsorted(keys[k, first:], context[k], "right")
                out[t] = indices[k, first + int(uniforms[t] * count)]
                break
    return out
