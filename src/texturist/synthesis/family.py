"""The registry of synthesis methods, and `synthesize`, which runs one."""

from typing import Any

import numpy as np

from texturist.core.arrays import Shape
from texturist.core.errors import TexturistError, check_integer
from texturist.core.limits import check_pixels, check_shape
from texturist.core.member_help import documents_members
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


@documents_members(METHODS)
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
    """Make a new image of the same texture as a sample.

    Parameters
    ----------
    image : path, Pillow image or array, or a list of them
        The sample, in grey or colour. A method that copies pixels takes up to 64 samples, which
        should be at the same scale.
    method : str, default "patches"
        The synthesis method. "patches" suits most textures, and "ps" makes stimuli with matched
        statistics. "patches", "quilt", "efros-leung", "markov" and "iid" copy pixels of the sample.
        "ps", "de-bonet", "heeger-bergen" and "random-phase" compute new ones.
    shape : (int, int), optional
        The rows and columns of the result. By default it has the sample's. The limit is 8192 x 8192
        pixels, or 4096 x 4096 for "ps" and 2048 x 2048 for "efros-leung".
    seed : int, default 0
        The seed of the random numbers. The same seed gives the same image on any number of threads.
    tile : bool, default False
        Make the result wrap around without a seam.
    mask : path, Pillow image or array, or a list of them, optional
        A mask of the sample's size that is true or white at the pixels that may be used. For
        several samples, give one mask for each.
    best_patch : bool, default False
        Use only the part of each sample that `best_patch` finds.
    even_light : bool, default False
        Apply `even_lighting` to each sample first.
    progress : callable, optional
        Called with the fraction of the work that is done, from 0 to 1.
    **options : dict
        The options of the chosen method.

    Returns
    -------
    Synthesis
        The new image as its `image`, with the source of each pixel or the remaining error.

    See Also
    --------
    synthesize_files : The same for many files.
    make_tileable : Make a photo tile without changing its size.
    inpaint : Fill a hole in an image.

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
    """Read the samples, and apply their masks and the options that all methods share."""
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
