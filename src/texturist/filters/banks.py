"""Banks of filters, by name.

Angles are those of the edges, bars or stripes that a filter answers to, in degrees anticlockwise.
"""

from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any

import numpy as np

from texturist.core.arrays import Array
from texturist.core.errors import TexturistError
from texturist.core.limits import MAX_VALUES
from texturist.core.member_help import documents_members
from texturist.core.registry import Registry
from texturist.filters.convolution import Convolver, Tile, pool_responses
from texturist.images.pixels import to_grey
from texturist.images.region import as_filled
from texturist.images.validation import ImageLike

BANKS = Registry(
    "filter bank",
    {
        name: f"texturist.filters.bank_kernels:{name.replace('-', '_')}"
        for name in (
            "gaussian-derivatives",
            "difference-of-gaussians",
            "laplacian-of-gaussians",
            "spots-and-bars",
            "leung-malik",
            "mr8",
            "gabor",
        )
    },
)

LARGEST_RADIUS = 384


@dataclass(frozen=True, eq=False)
class FilterBank:
    """Real kernels of one odd size, and the responses that are taken from them."""

    name: str
    kernels: Array
    """(kernels, side, side)."""
    names: tuple[str, ...]
    """One for each response."""
    pools: tuple[tuple[int, ...], ...] = ()
    """Each response's kernels; of several, it is the largest magnitude. By default, one each."""

    def __post_init__(self) -> None:
        kernels = np.array(self.kernels, np.float32)
        if kernels.ndim != 3 or kernels.shape[1] != kernels.shape[2] or kernels.shape[1] % 2 == 0:
            raise TexturistError(f"Kernels must be (count, side, side), side odd: {kernels.shape}.")
        if kernels.shape[1] > 2 * LARGEST_RADIUS + 1:
            raise TexturistError(f"Kernels may be up to {2 * LARGEST_RADIUS + 1} pixels wide.")
        pools = self.pools or tuple((index,) for index in range(len(kernels)))
        known = all(pool and 0 <= min(pool) <= max(pool) < len(kernels) for pool in pools)
        if not known or len(pools) != len(self.names) or not np.isfinite(kernels).all():
            raise TexturistError(
                "A filter bank needs finite kernels, and a name for each response."
            )
        kernels.flags.writeable = False
        object.__setattr__(self, "kernels", kernels)
        object.__setattr__(self, "pools", pools)

    @cached_property
    def convolver(self) -> Convolver:
        return Convolver(self.kernels)

    def __repr__(self) -> str:
        return (
            f"<FilterBank {self.name!r}: {len(self.kernels)} kernels, {len(self.names)} responses>"
        )

    def apply(self, image: ImageLike) -> Array:
        """(responses, H, W): the image's luma convolved with the bank, mirrored at its edges."""
        grey = to_grey(as_filled(image))
        if grey.size * len(self.names) > MAX_VALUES:
            raise TexturistError(
                f"{len(self.names)} responses of this image would pass 2 GB. Reduce or crop it."
            )
        out = np.empty((len(self.names), *grey.shape), np.float32)

        def store(tile: Tile) -> None:
            out[:, tile.rows, tile.columns] = self.responses(tile)

        self.convolver.each_tile(grey, store)
        return out

    def responses(self, tile: Tile) -> Array:
        """(responses, h, w) of one of the convolver's tiles."""
        return pool_responses(tile.pairs, self.pools)


@documents_members(BANKS)
def filter_bank(name: str, **options: Any) -> FilterBank:
    """A bank of filters. docs/filters.md shows each, and docs/options.md lists their options.

    Examples
    --------
    >>> import texturist as tx
    >>> bank = tx.filter_bank("mr8")
    >>> bank.kernels.shape, bank.apply(tx.sample("brick")).shape
    ((38, 49, 49), (8, 512, 512))
    """
    return _built(name, tuple(BANKS.settings(name, options).items()))


@lru_cache(maxsize=8)
def _built(name: str, settings: tuple[tuple[str, Any], ...]) -> FilterBank:
    bank: FilterBank = BANKS.function(name)(**dict(settings))
    return bank
