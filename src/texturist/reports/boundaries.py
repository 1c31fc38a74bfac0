"""Pictures of boundaries, of regions and of pb-lite's stages."""

from typing import Any

import cv2
import numpy as np
from matplotlib import colormaps

from texturist.core.arrays import Array, Picture
from texturist.core.errors import TexturistError
from texturist.core.files import PathLike, check_output
from texturist.core.progress import Progress
from texturist.images.pixels import as_rgb
from texturist.images.region import as_filled
from texturist.images.validation import ImageLike, as_picture, resized, shrink_to
from texturist.images.writing import check_format, write
from texturist.reports.drawing import SIGNED, heat, lines_shrunk_to, picture_url, wrapped_strip
from texturist.reports.sheets import label_picture, labelled_sheet
from texturist.segmentation.detectors import DETECTORS, MAX_PIXELS, find_boundaries
from texturist.segmentation.half_discs import half_disc_masks
from texturist.segmentation.pb_lite import stages_of
from texturist.segmentation.regions import segment

_TINT = 0.35
_LABELLED = 0.004  # of the image; a smaller region has no room for its number
_STAGE_PIXELS, _SHOWN_PIXELS = 480 * 400, 720**2


def draw_regions(image: ImageLike, labels: Array, path: PathLike) -> None:
    """Write an image with each of its regions tinted, outlined and numbered.

    Parameters
    ----------
    image : path, PIL.Image.Image or array
        The image that was segmented.
    labels : (H, W) int array
        Each pixel's region, numbered from 0, as `segment` returns. -1 means no region.
    path : path
        The image file to write. Its extension chooses the format.

    Examples
    --------
    >>> import texturist as tx
    >>> image = tx.read(tx.sample("wood"))[:128, :128]
    >>> tx.draw_regions(image, tx.segment(image, 2), "regions.png")
    """
    check_output(path, [image])
    picture, labels = as_picture(image), np.asarray(labels)
    fits = labels.shape == picture.shape[:2] and labels.dtype.kind in "iu"
    if not fits or not -1 <= labels.min() <= labels.max() < 2**16 or labels.max() < 0:
        raise TexturistError("Give labels from 0 of the image's size, as segment returns them.")
    write(path, overlay(picture, labels.astype(np.int32)))


def draw_steps(image: ImageLike, path: PathLike, **options: Any) -> None:
    """Write a sheet that shows every stage of the pb-lite boundary detector.

    The sheet has the filter bank, the half-disc masks, each label map with its gradient, the edges
    and the result.

    Parameters
    ----------
    image : path, PIL.Image.Image or array
        The image. One with more pixels than 480x400 is reduced first.
    path : path
        The image file to write. Its extension chooses the format.
    **options
        Options of the method ``"pb-lite"``, as for `find_boundaries`.

    Examples
    --------
    >>> import texturist as tx
    >>> tx.draw_steps(tx.read(tx.sample("brick"))[:96, :96], "steps.png")
    """
    settings = DETECTORS.settings("pb-lite", options)
    check_format(path, 8)
    check_output(path, [image])
    write(path, _stages_sheet(as_filled(image), settings))


def overlay(picture: Picture, labels: Array) -> Array:
    """The picture with each region tinted, outlined and numbered."""
    count, unit = int(labels.max()) + 1, max(1, round(_width_of(labels) / 700))
    hues = np.column_stack([np.arange(count) * 137.5 % 360, np.full((count, 2), (0.55, 0.9))])
    tints = cv2.cvtColor(hues[None].astype(np.float32), cv2.COLOR_HLS2RGB)[0]
    palette = np.round(255 * np.vstack([tints, np.ones(3)])).astype(np.uint8)
    shown: Array = cv2.addWeighted(
        cv2.convertScaleAbs(as_rgb(picture), alpha=255), 1 - _TINT, palette[labels], _TINT, 0
    )
    border = np.zeros(labels.shape, np.uint8)
    border[1:] |= labels[1:] != labels[:-1]
    border[:, 1:] |= labels[:, 1:] != labels[:, :-1]
    for width, level in ((2 * unit + 1, 30), (unit, 255)):
        shown[cv2.dilate(border, np.ones((width, width))) > 0] = level
    small = labels[::unit, ::unit]
    for number in np.flatnonzero(np.bincount(small[small >= 0]) > _LABELLED * small.size):
        depths = cv2.distanceTransform(np.pad(small == number, 1).view(np.uint8), cv2.DIST_L2, 3)
        x, y = (unit * (at - 1) for at in cv2.minMaxLoc(depths)[3])
        text, style = str(number), (cv2.FONT_HERSHEY_SIMPLEX, 0.5 * unit)
        width, height = cv2.getTextSize(text, *style, unit)[0]
        cv2.circle(shown, (x, y), max(width, height) // 2 + 3 * unit, (30, 30, 30), -1, cv2.LINE_AA)
        cv2.putText(
            shown,
            text,
            (x - width // 2, y + height // 2 - unit),
            *style,
            (255, 255, 255),
            unit,
            cv2.LINE_AA,
        )
    return shown


def _width_of(labels: Array) -> int:
    """Return the length that lines and numbers are scaled to: the longer side, except in strips."""
    return int(min(max(labels.shape), 3 * min(labels.shape)))


def _stages_sheet(picture: Picture, settings: dict[str, Any]) -> Array:
    picture = shrink_to(picture, _STAGE_PIXELS)
    stages, shape = stages_of(picture, settings), picture.shape[:2]
    kernels = stages.bank.kernels / abs(stages.bank.kernels).max((1, 2), keepdims=True)
    masks = half_disc_masks(settings["masks"] == "solid").astype(np.float32)
    cells = [
        (picture, "image", f"{shape[1]}x{shape[0]}"),
        (_grid(kernels, shape), "filter bank", f"{len(kernels)} filters"),
        (_grid(0.7 * (masks[:, 0] - masks[:, 1]), shape), "masks", f"{len(masks)} pairs of halves"),
    ]
    for name, labels in stages.maps.items():
        gradient = stages.gradients[name]
        shown = (
            label_picture(labels)[..., :3] / 255
            if name == "texture"
            else labels / max(1, labels.max())
        )
        cells.append(
            (shown, "textons" if name == "texture" else name, f"{len(np.unique(labels))} labels")
        )
        cells.append(
            (
                heat(gradient, 0, gradient.max()),
                f"{name} gradient",
                f"chi-square, up to {gradient.max():.2f}",
            )
        )
    cells.append((1 - stages.edges**0.7, settings["edges"], "darker where stronger"))
    cells.append((1 - stages.boundaries**0.7, "pb-lite", "the edges times the gradients"))
    return labelled_sheet(cells, 3)


def _grid(squares: Array, shape: tuple[int, ...]) -> Array:
    """Signed squares, eight to a row, fitted into a picture of this shape."""
    framed = np.pad(squares, ((0, -len(squares) % 8), (1, 1), (1, 1)))
    whole = np.vstack([np.hstack(row) for row in framed.reshape(-1, 8, *framed.shape[1:])])
    fitted = resized(0.5 + 0.5 * whole, min(np.divide(shape, whole.shape)))
    top, left = np.subtract(shape, fitted.shape) // 2
    out = np.full(shape, 0.5)
    out[top : top + len(fitted), left : left + fitted.shape[1]] = fitted
    colours: Array = colormaps[SIGNED](out)[..., :3]
    return colours


def boundaries_section(picture: Picture, progress: Progress) -> dict[str, Any] | None:
    """The report's section, with what `boundaries` and `segment` give; none past their limit."""
    if len(picture) * picture.shape[1] > MAX_PIXELS:
        return None
    labels = segment(picture)
    lines = lines_shrunk_to(find_boundaries(picture, progress=progress), _SHOWN_PIXELS)
    small = shrink_to(picture, _SHOWN_PIXELS)
    numbers = cv2.resize(labels, small.shape[1::-1], interpolation=cv2.INTER_NEAREST)
    return {
        "lines": picture_url(wrapped_strip(1 - lines)),
        "regions": picture_url(wrapped_strip(overlay(small, numbers) / 255)),
        "count": int(labels.max()) + 1,
    }
