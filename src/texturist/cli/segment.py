"""`texturist segment`."""

from pathlib import Path
from typing import Annotated, Any

import numpy as np
import typer

from texturist.cli.options import Json
from texturist.cli.terminal import report_written, working
from texturist.core.arrays import Array
from texturist.core.errors import TexturistError
from texturist.core.files import check_output
from texturist.images.reading import bit_depth, read
from texturist.images.writing import write
from texturist.reports.boundaries import draw_regions
from texturist.segmentation.regions import DEFAULT_LEVEL, WORKING_SIZE, segment

_MOST_APART = 200  # regions that are described or cut out


def run(
    image: Annotated[Path, typer.Argument(metavar="IMAGE", help="A photo or a mosaic.")],
    output: Annotated[
        Path,
        typer.Option(
            "--output", "-o", metavar="LABELS.png", help="An overlay is written beside it."
        ),
    ],
    regions: Annotated[int | None, typer.Option(metavar="N", help="How many regions.")] = None,
    level: Annotated[
        float | None,
        typer.Option(
            metavar="X",
            help=f"Or a level from 0 to 1; higher gives fewer. Default: {DEFAULT_LEVEL}.",
        ),
    ] = None,
    describe: Annotated[
        bool, typer.Option("--describe", help="Say how each region looks.")
    ] = False,
    cut_out: Annotated[
        bool, typer.Option("--cut-out", help="Write each region as an image, clear around it.")
    ] = False,
    working_size: Annotated[
        int, typer.Option(metavar="N", help="An image of more pixels, squared, is reduced first.")
    ] = WORKING_SIZE,
    json: Json = False,
) -> None:
    """Divide an image into regions of one texture or object, numbered from 0 for the largest.

    The labels are written as 16-bit values, so they look black: open the overlay to see them.
    """
    if output.suffix.lower() not in (".png", ".tif", ".tiff"):
        raise TexturistError(f"{output} cannot hold labels exactly. Use .png or .tif.")
    paths = [output, output.with_name(f"{output.stem}_overlay.png")]
    with working("Segmenting"):
        picture = read(image)
        labels = segment(picture, regions, level=level, working_size=working_size)
        shares = np.bincount(labels[labels >= 0]) / np.count_nonzero(labels >= 0)
        if len(shares) > (_MOST_APART if describe or cut_out else 2**16 - 1):
            raise TexturistError(f"{len(shares)} regions are too many for that. Ask for fewer.")
        cut_outs = [
            output.with_name(f"{output.stem}_{n}.png") for n in range(len(shares)) if cut_out
        ]
        for path in paths + cut_outs:
            check_output(path, [image])
        write(output, labels.astype(np.uint16), 16)
        draw_regions(picture, labels, paths[1])
        rows: list[dict[str, Any]] = [
            {"region": n, "share": s} for n, s in enumerate(shares.tolist())
        ]
        for row in rows if describe or cut_out else ():
            piece = _piece(picture, labels == row["region"])
            if cut_out:
                write(cut_outs[row["region"]], piece, min(16, bit_depth(image)))
            if describe:
                row |= _description(piece)
    if describe and not json:
        print("\n".join(f"{r['region']:3} {r['share']:6.1%}  {r['sentence']}" for r in rows))
    report_written(
        paths + cut_outs,
        json,
        {"regions": rows},
        f" with {len(rows)} region{'s' * (len(rows) > 1)}",
    )


def _piece(picture: Array, inside: Array) -> Array:
    box = np.ix_(inside.any(1), inside.any(0))
    colours = np.atleast_3d(picture[box])[..., :3]
    return np.dstack([np.broadcast_to(colours, (*colours.shape[:2], 3)), inside[box]])


def _description(piece: Array) -> dict[str, Any]:
    from texturist.perception.description import describe

    try:
        return describe(piece).to_dict()
    except TexturistError:
        return {"sentence": "Too small or thin to describe."}
