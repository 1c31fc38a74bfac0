"""Markov chain synthesis of any sequence, and of an image in raster order."""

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

# A pixel's causal neighbours as (rows up, columns left), nearest first.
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
)  # The rows that the chain takes to settle, and the pixels by which a tile overlaps itself.
_LONGEST = 10**8


def iid(
    samples: Samples, shape: Shape | None, seed: int, tile: bool, progress: Progress
) -> Synthesis:
    """Draws each pixel from the sample independently, which keeps only the histogram.

    The result always tiles.
    """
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
    order: Annotated[
        int, Option("The number of earlier neighbours that a pixel depends on.", 0, 12)
    ] = 3,
    levels: Annotated[
        int, Option("The number of colours that the neighbours are quantised to.", 2, 256)
    ] = 16,
) -> Synthesis:
    """Draws each pixel, row by row, from the sample's pixels that have the same earlier neighbours.

    The neighbours are, in order, the pixel to the left, the one above, those above to the left and
    right, and so on. If no pixel of the sample has the same neighbours, the furthest are ignored.

    Source: Shannon (1948), extended to two dimensions.
    """
    source, (rows, columns) = Source(samples), samples.shape_or(shape)
    colours = Image.fromarray(source.features[..., [0, 2, 3]][source.usable][None])
    symbols = np.zeros(source.usable.shape, np.int32)
    symbols[source.usable] = 1 + np.array(colours.quantize(levels), np.int32)[0]
    width = (
        columns + _TILE_OVERLAP + 2
    )  # the last two columns lie between one row's end and the next
    source_lags, output_lags = (_BEFORE[:order] @ (pitch, 1) for pitch in (source.pitch, width))
    length = (rows + _RUN_IN + _TILE_OVERLAP) * width
    indices = _chain(
        symbols.ravel(), np.flatnonzero(source.usable), source_lags, output_lags, length, seed
    )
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
    """Generate a sequence with a Markov chain that is fitted to an example.

    Each new item is drawn from those that follow the same `order` items in the example. The
    example's end is joined to its start, so that the chain never runs out.

    Parameters
    ----------
    items : str or sequence
        The example: text, or a list of hashable items such as words, numbers or tuples.
    length : int
        The number of items to generate, up to 100 million.
    order : int, default 2
        The number of earlier items that each item depends on, from 0 to 64.
    seed : int, default 0
        The seed of the random numbers. The same seed gives the same result.

    Returns
    -------
    str or list
        Text if `items` is text, and otherwise a list.

    References
    ----------
    Shannon (1948), "A mathematical theory of communication".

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


def _chain(
    symbols: Array, usable: Array, source_lags: Array, output_lags: Array, length: int, seed: int
) -> Array:
    """Run the chain, and return the index in `symbols` that each step chose among `usable`.

    An item's context lies `source_lags` before it in `symbols`, and `output_lags` before it in the
    result.
    """
    keys = _context_keys(symbols, usable, source_lags)
    order = keys.argsort(1, kind="stable")
    uniforms = np.random.default_rng(seed).random(length)
    return _draw(symbols, np.take_along_axis(keys, order, 1), usable[order], output_lags, uniforms)


@inlined
def _extended(key: int, symbol: int) -> int:
    """The 64-bit hash of a context that is extended by one symbol."""
    return (key ^ symbol + 1) * 6364136223846793005 + 1442695040888963407


@kernel
def _context_keys(symbols: Array, usable: Array, lags: Array) -> Array:
    """(lags + 1, usable): the hash of each position's context, for every order from 0."""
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
