"""The orientation of a textured plane, and its view from straight ahead."""

import math
import os
from dataclasses import dataclass, field

import cv2
import numpy as np

from texturist.core.arrays import Array, Picture, Shape
from texturist.core.errors import TexturistError, check_number
from texturist.images.pixels import to_grey
from texturist.images.reading import field_of_view_of
from texturist.images.rectangles import largest_rectangle
from texturist.images.region import Region, as_region
from texturist.images.transparency import flattened, is_pattern, surface_of
from texturist.images.validation import ImageLike, as_picture
from texturist.segmentation.horizon import find_horizon

USUAL_FIELD_OF_VIEW = 60.0
_LEAST_SLANT, _LEAST_EVIDENCE = 7, 0.015
_MOST_OBLONG = 8
_FURTHEST = 3  # the view ends at this many times the middle's distance, where little detail is left
_PLAN = 400  # the resolution of the grid on which the largest rectangle is found


@dataclass(frozen=True, eq=False)
class Rectification:
    """The orientation of a textured plane and its frontal view, as `rectify` returns them.

    Attributes
    ----------
    image : float32 array
        The frontal view, in [0, 1], with the photo's channels.
    slant : float
        The angle between the plane's normal and the camera's axis, in degrees. It is 0 if the photo
        was left as it is.
    tilt : float
        The direction in which the plane recedes, in degrees anticlockwise from the right. It is 90
        for a floor.
    field_of_view : float
        The camera's angle of view across the photo's longer side, in degrees, as it was assumed.
    evidence : float
        The fraction of the texture's variation across the photo that the estimated slant explains.
        It is 0 if the slant was given.
    homography : (3, 3) array
        The matrix that maps the photo's pixels (x, y, 1) to those of the frontal view.

    Examples
    --------
    >>> import texturist as tx
    >>> floor = tx.rectify(tx.sample("wood"), slant=30, tilt=90)
    >>> np.round(floor.normal, 2).tolist()
    [0.0, 0.5, 0.87]
    """

    image: Picture = field(repr=False)
    slant: float
    tilt: float
    field_of_view: float
    evidence: float
    homography: Array = field(repr=False)

    @property
    def normal(self) -> tuple[float, float, float]:
        """The plane's unit normal, as its components to the right, up, and towards the camera."""
        slant, tilt = math.radians(self.slant), math.radians(self.tilt)
        return math.sin(slant) * math.cos(tilt), math.sin(slant) * math.sin(tilt), math.cos(slant)


def rectify(
    image: ImageLike,
    *,
    field_of_view: float | None = None,
    slant: float | None = None,
    tilt: float | None = None,
    box: tuple[slice, slice] | None = None,
) -> Rectification:
    """Estimate the slant of a textured plane in a photo, and warp it to a frontal view.

    The plane must fill the photo or the `box`, and its texture must be the same all over. A photo
    that shows no clear slant is returned as it is.

    Parameters
    ----------
    image : path, Pillow image or array
        A grey or colour photo. An estimate needs at least 96 pixels on each side.
    field_of_view : float, optional
        The camera's angle of view across the longer side, in degrees, from 2 to 140. By default it
        is read from a file's Exif data, or else taken to be 60. The slant depends on it.
    slant : float, optional
        The angle between the plane's normal and the camera's axis, in degrees, from 0 to 80. If you
        give both `slant` and `tilt`, nothing is estimated.
    tilt : float, optional
        The direction in which the plane recedes, in degrees anticlockwise from the right.
    box : (slice, slice), optional
        The rows and columns that show the plane, such as a `Patch`'s box. Use this instead of
        cropping the photo, which would move the camera's centre and shear the result.

    Returns
    -------
    Rectification
        The slant and tilt, and as its `image` the largest upright rectangle of the frontal view.

    Notes
    -----
    The plane's horizon is chosen so that the local power spectra agree across the photo.

    References
    ----------
    Malik and Rosenholtz (1997), "Computing local surface orientation and shape from texture for
    curved surfaces".

    Examples
    --------
    >>> import texturist as tx
    >>> wall = tx.rectify(tx.sample("brick"))
    >>> 15 < wall.slant < 45, 60 < wall.tilt < 120, tx.rectify(tx.sample("gravel")).slant
    (True, True, 0.0)
    """
    picture, evidence = as_picture(image), 0.0
    field_of_view = view_of(image) if field_of_view is None else field_of_view
    field_of_view = check_number("field_of_view", field_of_view, 2, 140)
    focal = 0.5 / math.tan(math.radians(field_of_view) / 2)  # as a fraction of the longer side
    shape, box = picture.shape[:2], box or (slice(None), slice(None))
    part, middle = picture[box], _middle_of(box, shape)
    if slant is None and tilt is None:
        slant, tilt, evidence = _estimated(part, middle, focal * max(shape))
    elif slant is None or tilt is None:
        raise TexturistError("Give both slant and tilt, or neither.")
    else:
        slant, tilt = check_number("slant", slant, 0, 80), check_number("tilt", tilt, -360, 360)
    corner = middle + (np.subtract(shape, part.shape[:2]) / 2)[::-1]
    if slant == 0:
        return Rectification(part.copy(), 0.0, 0.0, field_of_view, evidence, _shift(-corner))
    turn = plane_homography(shape, slant, tilt, focal, middle) @ _shift(corner)
    homography, size = _framed(turn, part.shape[:2])
    frontal: Array = cv2.warpPerspective(
        part, homography, size, None, cv2.INTER_CUBIC, cv2.BORDER_REPLICATE
    )
    frontal.clip(0, 1, out=frontal)
    return Rectification(
        frontal, slant, tilt % 360, field_of_view, evidence, homography @ _shift(-corner)
    )


def view_of(image: ImageLike) -> float:
    """The field of view that a file states, or the usual one."""
    stated = field_of_view_of(image) if isinstance(image, str | os.PathLike) else None
    return stated or USUAL_FIELD_OF_VIEW


def least_side_for_slant(picture: Picture) -> int:
    """A picture with a shorter side than this is too small or too narrow for an estimate."""
    return max(96, max(picture.shape[:2]) // _MOST_OBLONG)


def _middle_of(box: tuple[slice, slice], shape: Shape) -> Array:
    """The (right, down) offset of a box's middle from the photo's middle, in pixels."""
    spans = [range(side)[part] for part, side in zip(box, shape, strict=True)]
    if not all(span and span.step == 1 for span in spans):
        raise TexturistError("The box must be two plain slices that hold part of the photo.")
    middle: Array = (np.array([span.start + span.stop for span in spans]) - shape)[::-1] / 2
    return middle


def _estimated(part: Picture, middle: Array, focal: float) -> tuple[float, float, float]:
    """Estimate the slant, tilt and evidence from a part of the photo, for the camera's axis."""
    is_cut_out = (surface := surface_of(part)) is not None and is_pattern(surface)
    region = as_region(flattened(part) if is_cut_out else part).patched()
    box = region.largest_box()
    part, middle = region.picture[box], middle + _middle_of(box, part.shape[:2])
    longer = max(part.shape[:2])
    Region(part).check_size(least_side_for_slant(part), "estimating a slant")
    way, evidence = find_horizon(to_grey(part))
    horizon = np.array(way) * focal / longer
    lean = math.degrees(math.atan(math.hypot(*horizon)))
    if lean < _LEAST_SLANT or evidence < _LEAST_EVIDENCE:
        return 0, 0, evidence
    horizon *= math.tan(math.radians(min(lean, 80))) / math.hypot(*horizon)
    slant = math.atan2(math.hypot(*horizon), 1 + horizon @ middle / focal)
    return math.degrees(slant), math.degrees(math.atan2(-horizon[1], horizon[0])), evidence


def plane_homography(
    shape: Shape, slant: float, tilt: float, focal: float, middle: Array | None = None
) -> Array:
    """The homography from a photo to its plane, with unit scale and its origin at `middle`."""
    axis = np.array([math.sin(math.radians(tilt)), math.cos(math.radians(tilt)), 0])
    length = focal * max(shape)
    rays = cv2.Rodrigues(axis * math.radians(slant))[0] @ np.diag([1, 1, length])
    x, y, z = rays @ np.append((0, 0) if middle is None else middle, 1)
    if z < 0.01 * length:
        raise TexturistError("At that slant and tilt, this part lies beyond the plane's horizon.")
    onto = np.array([[1, 0, -x / z], [0, 1, -y / z], [0, 0, 1 / z]])
    homography: Array = onto @ rays @ _shift((1 - np.array(shape[::-1])) / 2)
    return homography


def _shift(by: Array) -> Array:
    return np.array([[1, 0, by[0]], [0, 1, by[1]], [0, 0, 1]])


def _framed(homography: Array, shape: Shape) -> tuple[Array, tuple[int, int]]:
    """Fit a homography to the largest rectangle that the photo covers, and return its size too."""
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
