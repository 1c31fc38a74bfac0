"""One sheet with a sample and its synthesis by every method."""

from pathlib import Path

import numpy as np

from texturist.core.arrays import Shape
from texturist.core.files import PathLike, check_output
from texturist.core.limits import check_pixels, check_shape
from texturist.core.progress import Progress, silent
from texturist.images.pixels import as_rgb
from texturist.images.validation import ImageLike, shrink_to
from texturist.images.writing import check_format, write
from texturist.reports.sheets import labelled_sheet
from texturist.synthesis.family import METHODS, prepare_samples, synthesize

_KEEPS = {
    "patches": "whole elements, lines and lattices",
    "quilt": "whole blocks, cut where they agree",
    "efros-leung": "each pixel's neighbourhood",
    "markov": "a pixel's nearest earlier neighbours",
    "iid": "the histogram",
    "ps": "joint statistics of bands",
    "de-bonet": "each band's dependence on coarser ones",
    "heeger-bergen": "the histograms of bands",
    "random-phase": "the power spectrum",
}
_SHAPE, _LARGEST = (320, 320), 1024**2
_GROWTH = 1.25  # a synthesis's side is at least this many times the sample's


def draw_methods(
    image: ImageLike,
    path: PathLike,
    shape: Shape | None = None,
    seed: int = 0,
    *,
    tile: bool = False,
    mask: ImageLike | None = None,
    best_patch: bool = False,
    even_light: bool = False,
    progress: Progress | None = None,
) -> None:
    """Write a sheet that compares every synthesis method on one sample.

    Parameters
    ----------
    image : path, PIL.Image.Image or array
        The sample. It is reduced first if it has over 64% of the pixels of `shape`.
    path : path
        The image file to write. Its extension chooses the format.
    shape : (int, int), optional
        The rows and columns of each synthesis, up to 1024x1024 pixels. The default is (320, 320).
    seed : int, default 0
        The same seed gives the same result.
    tile : bool, default False
        Whether each synthesis should tile seamlessly.
    mask : path, PIL.Image.Image or array, optional
        True or white where the sample may be used. By default all of it may.
    best_patch : bool, default False
        Whether to use only the sample's best patch of texture.
    even_light : bool, default False
        Whether to remove slow changes of light from the sample first.
    progress : callable, optional
        Called from time to time with the fraction of the work that is done, from 0 to 1.

    Examples
    --------
    >>> import texturist as tx
    >>> tx.draw_methods(tx.read(tx.sample("gravel"))[:64, :64], "methods.png", (96, 96))
    """
    check_format(Path(path), 8)
    check_output(path, [image, mask])
    rows, columns = shape = check_shape(shape or _SHAPE)
    check_pixels("Each picture of the sheet", rows, columns, _LARGEST)
    whole = prepare_samples(image, mask, best_patch, even_light).single("The sheet of methods")
    sample, advance = shrink_to(whole, int(rows * columns / _GROWTH**2)), progress or silent
    shown, framed = as_rgb(sample)[:rows, :columns], np.ones((rows, columns, 3), np.float32)
    framed[: len(shown), : shown.shape[1]] = shown
    reduced = "" if sample is whole else f", reduced from {whole.shape[1]}x{whole.shape[0]}"
    cells = [(framed, "sample", f"{sample.shape[1]}x{sample.shape[0]}{reduced}")]
    for method in METHODS:
        made = synthesize(sample, method, shape, seed, tile=tile).image
        advance(len(cells) / len(_KEEPS))
        cells.append((made, method, f"keeps {_KEEPS[method]}" if columns >= 280 else ""))
    write(path, labelled_sheet(cells, 5))
