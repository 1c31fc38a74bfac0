"""The synthesis methods by name, and the one call that runs them."""

from typing import Any

import numpy as np

from texturist.core.arrays import Shape
from texturist.core.errors import TexturistError, check_integer
from texturist.core.limits import check_pixels, check_shape
from texturist.core.progress import Progress, silent
from texturist.core.registry import Registry
from texturist.core.threads import shared_pool
from texturist.filters.lighting import evened
from texturist.images.region import Region
from texturist.images.transparency import flattened, with_alpha
from texturist.images.validation import ImageLike, Images, listed
from texturist.synthesis.result import Synthesis
from texturist.synthesis.samples import Samples, as_sample

# Each takes `Samples`, a shape or None, a seed, whether to tile, a `Progress` and its options.
METHODS = Registry(
    "method",
    {
        "patches": "texturist.synthesis.copying.blocks:patches",
        "quilt": "texturist.synthesis.copying.blocks:quilt",
        "efros-leung": "texturist.synthesis.copying.efros_leung:efros_leung",
        "markov": "texturist.synthesis.copying.markov:markov",
        "iid": "texturist.synthesis.copying.markov:iid",
        "ps": "texturist.synthesis.ps.method:ps",
        "de-bonet": "texturist.synthesis.statistical.de_bonet:de_bonet",
        "heeger-bergen": "texturist.synthesis.statistical.heeger_bergen:heeger_bergen",
        "random-phase": "texturist.synthesis.statistical.random_phase:random_phase",
    },
)
DEFAULT_METHOD = "patches"

MAX_PIXELS = 8192**2
_MOST_SAMPLES = 64


def synthesize(
    image: Images,
    method: str = DEFAULT_METHOD,
    shape: Shape | None = None,
    seed: int = 0,
    *,
    tile: bool = False,
    mask: Images | None = None,
    best_patch: bool = False,
    even_light: bool = False,
    progress: Progress | None = None,
    **options: Any,
) -> Synthesis:
    """Make more of a texture.

    Parameters
    ----------
    image
        The sample; for a copying method, also a list of them at one scale.
    method
        docs/synthesis.md says which suits what.
    shape
        (rows, columns) of the result; by default the sample's.
    seed
        The same seed gives the same picture, on any number of threads.
    tile
        The result must wrap around without a seam.
    mask
        True or white where the sample may be used; for several samples, a list.
    best_patch
        Use only the part of each sample that `tx.best_patch` finds.
    even_light
        Apply `tx.even_lighting` to each sample first.
    progress
        Called with the fraction done.
    **options
        The method's own; docs/options.md lists them.

    Examples
    --------
    >>> import texturist as tx
    >>> sample = tx.read(tx.sample("gravel"))[:128, :128]
    >>> result = tx.synthesize(sample, shape=(150, 200), seed=1, tile=True)
    >>> result.image.shape, bool((result.replay(sample) == result.image).all())
    ((150, 200), True)
    """
    settings = METHODS.settings(method, options)
    size = None if shape is None else check_shape(shape)
    if size:
        check_pixels("The output", *size, MAX_PIXELS)
    seed, progress = check_integer("seed", seed, 0), progress or silent
    with shared_pool():
        samples = prepare_samples(image, mask, best_patch, even_light)
        result: Synthesis = METHODS.function(method)(
            samples, size, seed, tile, progress, **settings
        )
    progress(1)
    return result


def prepare_samples(
    images: Images, masks: Images | None, best_patch: bool, even_light: bool
) -> Samples:
    given = listed(images)
    if len(given) > _MOST_SAMPLES:
        raise TexturistError(f"One synthesis takes up to {_MOST_SAMPLES} samples. Give fewer.")
    chosen: list[ImageLike | None] = [None] * len(given) if masks is None else [*listed(masks)]
    if len(chosen) != len(given):
        raise TexturistError(f"Give a mask for each of the {len(given)} samples, or none.")
    regions = list(map(as_sample, given, chosen))
    if best_patch:
        regions = list(map(_best_patch_of, regions))
    if even_light:
        regions = [Region(evened(region.picture, region.mask), region.mask) for region in regions]
    return Samples(regions, trim=True)


def _best_patch_of(region: Region) -> Region:
    from texturist.perception.patches import best_patch

    picture = with_alpha(flattened(region.picture), region.mask)
    mask = np.zeros(picture.shape[:2], bool)
    mask[best_patch(picture).box] = True
    return Region(region.picture, mask)
