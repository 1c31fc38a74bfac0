"""A picture of what an inspection found."""

import cv2
import numpy as np

from texturist.core.files import PathLike, check_output
from texturist.images.pixels import as_rgb
from texturist.images.validation import ImageLike, as_picture
from texturist.images.writing import write
from texturist.workflows.inspection.flaws import Inspection

_ALARM = np.array([0.95, 0.15, 0.1], np.float32)


def draw_flaws(image: ImageLike, found: Inspection, path: PathLike) -> None:
    """Write an image with its flaws boxed and tinted in red.

    Parameters
    ----------
    image : path, PIL.Image.Image or array
        The image that was inspected.
    found : Inspection
        What an `Inspector` returned for it.
    path : path
        The image file to write. Its extension chooses the format.

    Examples
    --------
    >>> import texturist as tx
    >>> gravel = tx.read(tx.sample("gravel"))
    >>> inspector = tx.learn_surface([gravel[:384]])
    >>> scratched = gravel[384:, :128].copy()
    >>> scratched[64, 20:110] = 1
    >>> tx.draw_flaws(scratched, inspector(scratched), "flaws.png")
    """
    check_output(path, [image])
    picture = as_rgb(as_picture(image))
    thickness = 1 + min(picture.shape[:2]) // 600
    for x, y, width, height, _ in found.boxes:
        place = np.s_[y : y + height, x : x + width]
        share = 0.25 * (found.map[place] > 1)[..., None]
        picture[place] += share * (_ALARM - picture[place])
        cv2.rectangle(picture, (x, y), (x + width - 1, y + height - 1), _ALARM.tolist(), thickness)
    write(path, picture)
