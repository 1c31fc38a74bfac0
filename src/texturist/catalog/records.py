"""What an index keeps of one image: a row of numbers, and a thumbnail."""

import hashlib
from functools import cache
from pathlib import Path

import cv2
import numpy as np

from texturist.core.arrays import Array, Picture
from texturist.images.colour import to_lab
from texturist.images.pixels import to_grey
from texturist.perception.embedding import LENGTH, Aspects, in_grey
from texturist.perception.features import measures_of
from texturist.perception.language import DIMENSIONS, image_vector
from texturist.perception.material import MaterialRatings
from texturist.perception.models import LIGHT
from texturist.perception.scales import ScaleRatings
from texturist.perception.texturality import texturality_of

ROW = np.dtype(
    [
        ("embedding", "<f4", LENGTH),
        ("grey_embedding", "<f4", LENGTH),
        ("meaning", "<f4", DIMENSIONS),  # its place among phrases
        ("scales", "<f4", 12),
        ("texturality", "<f4"),
        ("colour", "<f4", 3),  # the mean, in CIELAB
        ("signature", "i1", 64),  # a perceptual hash, for finding duplicates
    ]
)
THUMBNAIL = 128

# The hash uses middle frequencies only, because photos from one rig share their lowest ones.
_RADII = np.hypot(*np.indices((13, 13)))
_KEPT = np.unravel_index(np.argsort(_RADII, None, kind="stable")[15:79], _RADII.shape)


@cache
def model_id(model: str) -> str:
    """Return a perceptual model's name, with a hash of the fitted files that a row depends on."""
    folder = Path(__file__).parents[1] / "perception/fitted"
    files = [folder / "formula_ranges.npz", *sorted(folder.glob(f"{LIGHT}_*.npz"))]
    if model != LIGHT:
        files += [folder / "network_axes.npz", *sorted(folder.glob(f"{model}_*.npz"))]
    return f"{model}-{hashlib.sha256(b''.join(map(Path.read_bytes, files))).hexdigest()[:16]}"


def row_of(picture: Picture, model: str) -> Array:
    measures = measures_of(picture, model)
    vectors = [
        Aspects().vector(m, MaterialRatings(m)) for m in (measures, in_grey(measures, picture))
    ]
    small: Array = cv2.resize(picture, (32, 32), interpolation=cv2.INTER_AREA)
    coefficients = cv2.dct(to_grey(small))[:13, :13][_KEPT] * _RADII[_KEPT]
    signature = np.rint(127 * coefficients / (abs(coefficients).max() + 1e-6))
    colour = [plane.mean() for plane in to_lab(small)]
    scales = list(ScaleRatings(measures).values())
    return np.array(
        (*vectors, image_vector(measures), scales, texturality_of(measures), colour, signature), ROW
    )
