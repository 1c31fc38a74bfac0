"""The orientation of a textured plane, and its view from straight ahead."""

import math
import os
from dataclasses import dataclass, field

import cv2
import numpy as np

from texturist.core.arrays import Array, Picture, Shape
from texturist.core.errors import TexturistError, check_number
from texturist.images.entrance import ImageLike, as_opaque
from texturist.images.opaque import largest_rectangle
from texturist.images.pixels import to_grey
from texturist.images.reading import field_of_view_of
from texturist.images.region import Region
from texturist.segmentation.horizon import find_horizon

USUAL_FIELD_OF_VIEW = 60.0
_LEAST_SLANT, _LEAST_EVIDENCE = 7, 0.015
_MOST_OBLONG = 8
_FURTHEST = 3  # times the middle's distance; beyond it too little detail is left
_PLAN = 400  # pixels a side, on which the largest rectangle is found


@dataclass(frozen=True, eq=False)
class Rectification:
    """A plane's orientation, and its frontal view."""

    image: Picture = field(repr=False)
    slant: float
    """Degrees between its normal and the line of sight; 0 if the photo was left alone."""
    tilt: float
    """The direction in which it recedes, anticlockwise from the right; 90 for a floor."""
    field_of_view: float
    evidence: float
    """The share of the texture's change across the photo that the estimated slant explains."""
    homography: Array = field(repr=False)
    """From the photo's (x, y, 1) to the frontal view's."""

    @property
    def normal(self) -> tuple[float, float, float]:
        """To the right, up, and towards the camera."""
        slant, tilt = math.radians(self.slant), math.radians(self.tilt)
        return math.sin(slant) * math.cos(tilt), math.sin(slant) * math.sin(tilt), math.cos(slant)


def rectify(
    image: ImageLike,
    *,
    field_of_view: float | None = None,
    slant: float | None = None,
    tilt: float | None = None,
) -> Rectification:
    """Estimate how a plane that fills the photo leans, from its texture, and undo that.

    The result is the largest upright rectangle of the frontal view. A photo that shows no clear
    slant is returned as it is.

    Parameters
    ----------
    field_of_view
        The camera's angle across the longer side, in degrees. By default it is read from a
        file's Exif, or else taken as 60. The texture gives the horizon; the slant needs this too.
    slant, tilt
        If you know both, nothing is estimated.

    Examples
    --------
    >>> import texturist as tx
    >>> wall = tx.rectify(tx.sample("brick"))
    >>> 15 < wall.slant < 45, 60 < wall.tilt < 120, tx.rectify(tx.sample("gravel")).slant
    (True, True, 0.0)
    """
    picture, evidence = as_opaque(image), 0.0
    if field_of_view is None:
        stated = field_of_view_of(image) if isinstance(image, str | os.PathLike) else None
        field_of_view = stated or USUAL_FIELD_OF_VIEW
    field_of_view = check_number("field_of_view", field_of_view, 2, 140)
    focal = 0.5 / math.tan(math.radians(field_of_view) / 2)  # in longer sides
    if slant is None and tilt is None:
        Region(picture).check_size(
            max(96, max(picture.shape[:2]) // _MOST_OBLONG), "estimating a slant"
        )
        (right, down), evidence = find_horizon(to_grey(picture))
        slant, tilt = (
            math.degrees(math.atan(focal * math.hypot(right, down))),
            math.degrees(math.atan2(-down, right)),
        )
        slant = min(slant, 80) if slant >= _LEAST_SLANT and evidence >= _LEAST_EVIDENCE else 0
    if slant is None or tilt is None:
        raise TexturistError("Give both slant and tilt, or neither.")
    slant, tilt = check_number("slant", slant, 0, 80), check_number("tilt", tilt, -360, 360) % 360
    if slant == 0:
        return Rectification(picture.copy(), 0.0, 0.0, field_of_view, evidence, np.eye(3))
    homography, size = _framed(turning(picture.shape[:2], slant, tilt, focal), picture.shape[:2])
    frontal: Array = cv2.warpPerspective(
        picture, homography, size, None, cv2.INTER_CUBIC, cv2.BORDER_REPLICATE
    )
    return Rectification(
        frontal.clip(0, 1, out=frontal), slant, tilt, field_of_view, evidence, homography
    )


def turning(shape: Shape, slant: float, tilt: float, focal: float) -> Array:
    """From a photo's pixels to the plane's, which are as large in its middle, and start there."""
    away = np.array([math.cos(math.radians(tilt)), -math.sin(math.radians(tilt))])
    stretch = np.eye(2) + (1 / math.cos(math.radians(slant)) - 1) * np.outer(away, away)
    horizon = away * math.tan(math.radians(slant)) / (focal * max(shape))
    centring = np.array([[1, 0, (1 - shape[1]) / 2], [0, 1, (1 - shape[0]) / 2], [0, 0, 1]])
    homography: Array = np.block([[stretch, np.zeros((2, 1))], [-horizon, 1]]) @ centring
    return homography


def _framed(homography: Array, shape: Shape) -> tuple[Array, tuple[int, int]]:
    """The same onto the largest rectangle that the photo covers, and its width and height."""
    grid = np.stack(np.meshgrid(*(np.linspace(0, n - 1, 64) for n in shape[::-1]), 1), -1).reshape(
        -1, 3
    )
    mapped = grid @ homography.T
    near = mapped[mapped[:, 2] > 1 / _FURTHEST]
    points = near[:, :2] / near[:, 2:]
    low, step = points.min(0), np.ptp(points, axis=0) / (_PLAN - 1)
    plan = np.dstack(
        [
            *(low + step * np.indices((_PLAN,) * 2)[::-1].transpose(1, 2, 0)).transpose(2, 0, 1),
            np.ones((_PLAN,) * 2),
        ]
    )
    back = plan @ np.linalg.inv(homography).T
    pixels = back[..., :2] / np.maximum(back[..., 2:], 1e-9)
    covered = ((pixels >= 0) & (pixels <= np.subtract(shape[::-1], 1))).all(2) & (
        back[..., 2] < _FURTHEST
    )
    top, bottom, left, right = largest_rectangle(covered)
    start, size = low + step * (left, top), step * (right - 1 - left, bottom - 1 - top)
    scale = min(1, math.sqrt(2 * shape[0] * shape[1] / (size.prod() + 1)))
    framing = np.array([[scale, 0, -scale * start[0]], [0, scale, -scale * start[1]], [0, 0, 1]])
    width, height = (scale * size + 1).astype(int).tolist()
    return framing @ homography, (width, height)
