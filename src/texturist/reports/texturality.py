"""A picture of where a photo has texture."""

import cv2
import numpy as np

from texturist.core.arrays import Array, Picture
from texturist.core.files import PathLike, check_output
from texturist.images.pixels import as_rgb
from texturist.images.validation import ImageLike, as_picture, shrink_to
from texturist.images.writing import check_format, write
from texturist.perception.patches import Patch, patch_and_map
from texturist.reports.drawing import heat
from texturist.reports.sheets import labelled_sheet

_SHOWN = 640**2


def draw_texturality(image: ImageLike, path: PathLike) -> Patch:
    """Write a photo with its best patch framed, beside its texturality map.

    Parameters
    ----------
    image : path, PIL.Image.Image or array
        The photo, at least 32 pixels on each side.
    path : path
        The image file to write. Its extension chooses the format.

    Returns
    -------
    Patch
        The patch that is framed, as `best_patch` gives it.

    Examples
    --------
    >>> import texturist as tx
    >>> patch = tx.draw_texturality(tx.read(tx.sample("grass"))[:128, :128], "where.png")
    >>> patch.texturality > 0.5
    True
    """
    check_format(path, 8)
    check_output(path, [image])
    picture = as_picture(image)
    patch, framed, tinted = texturality_pictures(picture)
    cells = [
        (framed, "the best patch", f"texturality {patch.texturality:.2f}"),
        (tinted, "texturality", "purple 0, yellow 1"),
    ]
    write(path, labelled_sheet(cells, 2))
    return patch


def texturality_pictures(picture: Picture) -> tuple[Patch, Array, Array]:
    """The best patch, the photo with it framed, and the photo tinted by its map."""
    patch, whole_map = patch_and_map(picture)
    shown = as_rgb(shrink_to(picture, _SHOWN))
    probabilities = cv2.resize(whole_map, shown.shape[1::-1], interpolation=cv2.INTER_AREA)
    tinted = heat(probabilities, 0, 1) * (0.55 + 0.6 * shown.mean(2, keepdims=True))
    factor = np.divide(shown.shape[1::-1], picture.shape[1::-1])
    first = np.round(factor * [part.start for part in patch.box[::-1]]).astype(int) + 2
    last = np.round(factor * [part.stop for part in patch.box[::-1]]).astype(int) - 3
    for colour, width in (((0, 0, 0), 4), ((1, 0.85, 0.1), 2)):
        cv2.rectangle(shown, first.tolist(), last.tolist(), colour, width)
    return patch, shown, tinted.clip(0, 1)
