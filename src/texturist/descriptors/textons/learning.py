"""Learning textons from images."""

from collections.abc import Iterable

import numpy as np

from texturist.core.arrays import Array
from texturist.core.errors import TexturistError, check_integer
from texturist.core.progress import Progress, silent
from texturist.core.seeds import derive_seed
from texturist.descriptors.textons.dictionary import MOST_TEXTONS, TextonDictionary
from texturist.descriptors.textons.responses import each_tile
from texturist.filters.banks import FilterBank, filter_bank
from texturist.filters.convolution import Tile
from texturist.images.region import Region, as_region
from texturist.images.validation import ImageLike, each_image

_PIXELS_PER_TEXTON = 500


def learn_textons(
    images: ImageLike | Iterable[ImageLike],
    bank: str | FilterBank = "mr8",
    count: int = 64,
    seed: int = 0,
    *,
    progress: Progress | None = None,
) -> TextonDictionary:
    """Learn a dictionary of textons, by clustering the responses of a filter bank with k-means.

    Parameters
    ----------
    images : path, Pillow image or array, or a list of them
        The training images. A folder stands for the images in it and in its subfolders. They are
        read one at a time, and the same number of pixels is drawn from each.
    bank : str or FilterBank, default "mr8"
        The filter bank, or its name as for `filter_bank`.
    count : int, default 64
        The number of textons, from 2 to 4096.
    seed : int, default 0
        The seed of the random numbers. The same seed gives the same result.
    progress : callable, optional
        Called with the fraction of the work that is done, from 0 to 1.

    Returns
    -------
    TextonDictionary
        The textons, which can label an image or be given to `measure`.

    Notes
    -----
    Each image is normalised to zero mean and unit variance. The length L of each pixel's vector of
    responses is then compressed to log(1 + L / 0.03).

    References
    ----------
    Varma and Zisserman (2005), "A statistical approach to texture classification from single
    images".

    Examples
    --------
    >>> import texturist as tx
    >>> textons = tx.learn_textons([tx.sample("brick"), tx.sample("grass")], "gabor", count=16)
    >>> textons.centres.shape
    (16, 80)
    >>> textons.save("textons.npz")
    >>> len(tx.measure(tx.sample("gravel"), "textons", dictionary="textons.npz"))
    16
    """
    bank = bank if isinstance(bank, FilterBank) else filter_bank(bank)
    count, seed = check_integer("count", count, 2, MOST_TEXTONS), check_integer("seed", seed, 0)
    sources, advance = each_image(images), progress or silent
    generator, drawn = np.random.default_rng(seed), []
    each = -(-count * _PIXELS_PER_TEXTON // len(sources))
    for done, source in enumerate(sources, 1):
        drawn.append(draw_responses(as_region(source).trimmed(), bank, each, generator))
        advance(0.7 * done / len(sources))
    responses = np.concatenate(drawn)
    if len(np.unique(responses.round(3), axis=0)) < count:
        raise TexturistError(f"The images are too plain for {count} textons. Ask for fewer.")
    centres = cluster(responses, count, seed)
    advance(1)
    return TextonDictionary(bank, centres)


def cluster(responses: Array, count: int, seed: int, rounds: int = 100) -> Array:
    """The k-means centres, weakest first. There are fewer if too few responses are distinct."""
    from sklearn.cluster import KMeans  # slow to import
    from threadpoolctl import threadpool_limits

    count = min(count, len(np.unique(responses.round(3), axis=0)))
    with threadpool_limits(1):  # its threads would sum in a varying order
        fitted = KMeans(count, max_iter=rounds, random_state=derive_seed(seed)).fit(responses)
    order = np.linalg.norm(fitted.cluster_centers_, axis=1).argsort()
    centres: Array = fitted.cluster_centers_[order]
    return centres


def draw_responses(
    region: Region, bank: FilterBank, count: int, generator: np.random.Generator
) -> Array:
    """(pixels, responses) at up to `count` random pixels of the region."""
    available = region.values.size
    places = generator.choice(available, min(count, available), replace=False)
    if region.mask is not None:
        places = np.flatnonzero(region.mask)[places]
    y, x = np.divmod(places, region.grey.shape[1])
    drawn = np.empty((len(places), len(bank.names)), np.float32)

    def pick(tile: Tile, responses: Array) -> None:
        v, u = y - tile.rows.start, x - tile.columns.start
        here = (v >= 0) & (v < responses.shape[1]) & (u >= 0) & (u < responses.shape[2])
        drawn[here] = responses[:, v[here], u[here]].T

    each_tile(region, bank, pick)
    return drawn
