"""The registry of filter banks, and the class that applies one."""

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
    """A set of convolution kernels, and the responses that are computed from them.

    `filter_bank` makes the published banks. Call this class to make a bank of your own kernels.

    Parameters
    ----------
    name : str
        The bank's name.
    kernels : (kernels, side, side) array
        Real kernels. Their side must be odd, and at most 769 pixels. They are stored as float32.
    names : tuple of str
        A name for each response.
    pools : tuple of tuples of int, optional
        For each response, the indices of its kernels. A response with several kernels is the
        largest of their absolute values. By default each kernel gives one response.

    Examples
    --------
    >>> import texturist as tx
    >>> bank = tx.FilterBank("box", np.full((1, 3, 3), 1 / 9), ("mean",))
    >>> bank.apply(tx.sample("wood")).shape
    (1, 120, 300)
    """

    name: str
    kernels: Array
    names: tuple[str, ...]
    pools: tuple[tuple[int, ...], ...] = ()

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
        """The object that convolves an image with the kernels, tile by tile, for `apply`."""
        return Convolver(self.kernels)

    def __repr__(self) -> str:
        return (
            f"<FilterBank {self.name!r}: {len(self.kernels)} kernels, {len(self.names)} responses>"
        )

    def apply(self, image: ImageLike) -> Array:
        """Convolve an image's luma with the bank.

        The image is mirrored at its edges, and transparent pixels are filled by mirroring.

        Parameters
        ----------
        image : path, Pillow image or array
            The image: (H, W) if grey, or (H, W, 3) or (H, W, 4) if colour.

        Returns
        -------
        (responses, H, W) float32 array
            The responses, in the order of `names`.
        """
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
        """Compute the responses in one tile of an image, for work that need not hold them all.

        Parameters
        ----------
        tile : Tile
            A tile that `convolver` has filtered.

        Returns
        -------
        (responses, h, w) float32 array
            The responses in that tile.

        Examples
        --------
        >>> import texturist as tx
        >>> bank, found = tx.filter_bank("mr8"), []
        >>> image = np.zeros((20, 30), np.float32)
        >>> bank.convolver.each_tile(image, lambda tile: found.append(bank.responses(tile)))
        >>> found[0].shape
        (8, 20, 30)
        """
        return pool_responses(tile.pairs, self.pools)


@documents_members(BANKS)
def filter_bank(name: str, **options: Any) -> FilterBank:
    """Make one of the published filter banks.

    Parameters
    ----------
    name : str
        The bank: "gaussian-derivatives", "difference-of-gaussians", "laplacian-of-gaussians",
        "spots-and-bars", "leung-malik", "mr8" or "gabor".
    **options : dict
        The options of the chosen bank, such as ``scales=3``.

    Returns
    -------
    FilterBank
        The bank. In its `names`, "deg45" is the direction of the edges, bars or stripes that a
        filter responds to, in degrees anticlockwise from the x axis.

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
