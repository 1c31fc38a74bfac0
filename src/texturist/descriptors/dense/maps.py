"""The registry of dense descriptors, `feature_maps`, which runs them, and its result."""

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
    """The names of a descriptor's maps, and the function that computes them into an array."""

    names: Sequence[str]
    fill: Callable[[Array], None]


@dataclass(frozen=True, eq=False)
class FeatureMaps:
    """Maps of local texture features, as `feature_maps` returns them.

    Index it by a name to get one map. Entry (i, j) of a map describes the window that is centred on
    pixel (i * step, j * step).

    Attributes
    ----------
    names : tuple of str
        The name of each map, such as "cooccurrence.contrast".
    values : (maps, rows, columns) float32 array
        The maps. They are NaN where the pixel is transparent or outside the mask.
    window : int
        The side of the window, in pixels.
    step : int
        The distance between windows, in pixels.
    picture : (H, W) or (H, W, 3) float32 array
        The image that was measured.

    Examples
    --------
    >>> import texturist as tx
    >>> maps = tx.feature_maps(tx.sample("wood"), "lbp", step=10)
    >>> maps.values.shape, maps["lbp.radius1.mixed"].shape
    ((10, 12, 30), (12, 30))
    >>> maps.save("maps.npz")
    """

    names: tuple[str, ...]
    values: Array = field(repr=False)
    window: int
    step: int
    picture: Picture = field(repr=False)

    def __getitem__(self, name: str) -> Array:
        found: Array = self.values[self.names.index(check_choice("map", name, self.names))]
        return found

    def save(self, path: PathLike) -> None:
        """Save the maps as an .npz file, which `numpy.load` reads.

        Parameters
        ----------
        path : path
            The file to write. It holds the arrays "names", "values", "window", "step" and "format".
        """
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
    """Measure texture features in a sliding window, which gives a map of each feature.

    The window is square, and the image is mirrored at its edges.

    Parameters
    ----------
    image : path, Pillow image or array
        The image: (H, W) if grey, or (H, W, 3) or (H, W, 4) if colour.
    features : str or list of str, default "cooccurrence"
        Any of "cooccurrence", "lbp" and "gabor", as a list or with commas between them.
    window : int, default 15
        The side of the window in pixels, an odd number from 3 to 255.
    step : int, optional
        The distance between windows, in pixels. By default it is 1, or for an image of over 2.4
        megapixels the smallest step that keeps a map to that size.
    mask : path, Pillow image or array, optional
        An (H, W) mask that is true or white at the pixels to measure. By default all are measured.
        Pixels that are less than half opaque are always left out.
    **options : dict
        The options of the chosen descriptors. Each goes to all the descriptors that have it.

    Returns
    -------
    FeatureMaps
        The maps and their names.

    See Also
    --------
    measure : The same features of a whole image, with their sources.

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
