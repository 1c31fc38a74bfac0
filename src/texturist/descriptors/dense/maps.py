"""The dense descriptors by name, the one call that runs them, and what it returns."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from texturist.core.arrays import Array, Picture
from texturist.core.errors import TexturistError, check_choice, check_integer
from texturist.core.files import PathLike, replacing
from texturist.core.limits import MAX_VALUES
from texturist.core.member_help import documents_members
from texturist.core.registry import Registry
from texturist.core.threads import shared_pool
from texturist.images.region import as_region
from texturist.images.validation import ImageLike

# Each takes a `Region`, the window, the step and its options, and returns a `Plan`.
DENSE = Registry(
    "dense descriptor",
    {
        "cooccurrence": "texturist.descriptors.dense.cooccurrence:cooccurrence",
        "lbp": "texturist.descriptors.dense.averaged:lbp",
        "gabor": "texturist.descriptors.dense.averaged:gabor",
    },
)

FORMAT = 1
_DEFAULT_WINDOWS = 1536**2


class Plan(NamedTuple):
    """The maps that a descriptor will give, known before any memory is spent on them."""

    names: Sequence[str]
    fill: Callable[[Array], None]


@dataclass(frozen=True, eq=False)
class FeatureMaps:
    """A map of each value. Entry (i, j) is of the window round pixel (i * step, j * step)."""

    names: tuple[str, ...]
    values: Array = field(repr=False)
    """(maps, rows, columns), float32; NaN where the pixel is transparent or masked out."""
    window: int
    step: int
    picture: Picture = field(repr=False)
    """What was measured."""

    def __getitem__(self, name: str) -> Array:
        found: Array = self.values[self.names.index(check_choice("map", name, self.names))]
        return found

    def save(self, path: PathLike) -> None:
        """Write an .npz file with `names`, `values`, `window`, `step` and `format`."""
        about: dict[str, Any] = {"format": FORMAT, "window": self.window, "step": self.step}
        with replacing(path) as temporary, temporary.open("wb") as file:
            np.savez(file, names=self.names, values=self.values, **about)


@documents_members(DENSE)
def feature_maps(
    image: ImageLike,
    features: str | Sequence[str] = "cooccurrence",
    window: int = 15,
    step: int | None = None,
    *,
    mask: ImageLike | None = None,
    **options: Any,
) -> FeatureMaps:
    """Measure a square window round every pixel. The image is mirrored at its edges.

    Parameters
    ----------
    features
        Any of "cooccurrence", "lbp" and "gabor".
    window
        The window's side; odd.
    step
        Pixels between windows. By default 1, or as few as keep a map to 2.4 million entries.
    mask
        True or white where to measure.
    **options
        The descriptors' own; docs/options.md lists them.

    Examples
    --------
    >>> import texturist as tx
    >>> maps = tx.feature_maps(tx.sample("brick"), "cooccurrence", window=15)
    >>> maps["cooccurrence.contrast"].shape
    (512, 512)
    """
    settings = DENSE.settings_of_each(features, options)
    if check_integer("window", window, 3, 255) % 2 == 0:
        raise TexturistError(f"window must be odd, not {window}.")
    region = as_region(image, mask)
    region.check_size(8, "a feature map")
    if step is None:
        step = math.ceil(math.sqrt(region.grey.size / _DEFAULT_WINDOWS))
    step = check_integer("step", step, 1)
    plans = {
        name: DENSE.function(name)(region, window, step, **settings[name]) for name in settings
    }
    names = tuple(f"{name}.{each}" for name, plan in plans.items() for each in plan.names)
    shape = len(names), *region.grey[::step, ::step].shape
    if math.prod(shape) > MAX_VALUES:
        raise TexturistError(f"{len(names)} maps of this size would pass 2 GB. Raise step.")
    values, start = np.empty(shape, np.float32), 0
    with shared_pool():
        for plan in plans.values():
            plan.fill(values[start : start + len(plan.names)])
            start += len(plan.names)
    if region.mask is not None:
        values[:, ~region.mask[::step, ::step]] = np.nan
    return FeatureMaps(names, values, window, step, region.picture)
