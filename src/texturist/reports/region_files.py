"""Segmenting a file into labels, an overlay and cut-outs."""

from pathlib import Path

import numpy as np

from texturist.core.arrays import Array, Picture
from texturist.core.errors import TexturistError
from texturist.core.files import PathLike, check_output
from texturist.core.jobs import Row
from texturist.core.provenance import Origin, making
from texturist.images.reading import bit_depth, read
from texturist.images.transparency import alpha_of, colours_of, with_alpha
from texturist.images.writing import write
from texturist.reports.boundaries import draw_regions
from texturist.segmentation.regions import WORKING_SIZE, segment

_MAX_SEPARATE_REGIONS = 200  # regions that are described or cut out


def segment_file(
    image: PathLike,
    output: PathLike,
    regions: int | None = None,
    *,
    level: float | None = None,
    describe: bool = False,
    cut_out: bool = False,
    working_size: int = WORKING_SIZE,
) -> tuple[list[Row], list[Path]]:
    """Divide an image file into regions, and write their labels and an overlay that shows them.

    Parameters
    ----------
    image : path
        A photo or a mosaic.
    output : path
        A .png or .tif file for the labels, as 16-bit numbers from 0 for the largest region.
        Transparent pixels get 65535. The overlay is written beside it as OUTPUT_overlay.png.
    regions : int, optional
        How many regions to find.
    level : float, optional
        In place of `regions`, a level from 0 to 1. A higher one gives fewer regions.
    describe : bool, default False
        Add to each row what `describe` says of that region.
    cut_out : bool, default False
        Also write each region as OUTPUT_0.png and so on, transparent around it.
    working_size : int, default 640
        An image with more pixels than a square of this side is reduced to find the regions.

    Returns
    -------
    rows : list of dict
        For each region, its number ``region`` and its ``share`` of the image's surface.
    paths : list of Path
        The files that were written.

    Examples
    --------
    >>> import texturist as tx
    >>> rows, paths = tx.segment_file(tx.sample("wood"), "labels.png", regions=2, cut_out=True)
    >>> [path.name for path in paths]
    ['labels.png', 'labels_overlay.png', 'labels_0.png', 'labels_1.png']
    """
    output = Path(output)
    if output.suffix.lower() not in (".png", ".tif", ".tiff"):
        raise TexturistError(f"{output} cannot hold labels exactly. Use .png or .tif.")
    picture = read(image)
    labels = segment(picture, regions, level=level, working_size=working_size)
    shares = np.bincount(labels[labels >= 0]) / np.count_nonzero(labels >= 0)
    if len(shares) > (_MAX_SEPARATE_REGIONS if describe or cut_out else 2**16 - 1):
        raise TexturistError(f"{len(shares)} regions are too many for that. Ask for fewer.")
    endings = ["overlay", *range(len(shares) * cut_out)]
    overlay, *cut_outs = beside = [output.with_name(f"{output.stem}_{e}.png") for e in endings]
    for path in (output, *beside):
        check_output(path, [image])
    rows: list[Row] = [{"region": n, "share": share} for n, share in enumerate(shares.tolist())]
    with making(beside, Origin(f"regions of {output.name}")):
        write(output, labels.astype(np.uint16), 16, data=True)
        draw_regions(picture, labels, overlay)
        for number, row in enumerate(rows if describe or cut_out else ()):
            piece = _piece(picture, labels == number)
            if cut_out:
                write(cut_outs[number], piece, min(16, bit_depth(image)))
            if describe:
                row |= _description(piece)
    return rows, [output, *beside]


def _piece(picture: Picture, inside: Array) -> Picture:
    box = np.ix_(inside.any(1), inside.any(0))
    alpha = alpha_of(part := picture[box])
    return with_alpha(colours_of(part), inside[box] * (1 if alpha is None else alpha))


def _description(piece: Picture) -> Row:
    from texturist.perception.description import describe

    try:
        return describe(piece).to_dict()
    except TexturistError:
        return {"sentence": "Too small or thin to describe."}
