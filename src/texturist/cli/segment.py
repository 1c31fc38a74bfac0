"""`texturist segment`."""

from pathlib import Path
from typing import Annotated

import typer

from texturist.cli.options import Json, output_option
from texturist.cli.terminal import report_written, working
from texturist.reports.region_files import segment_file
from texturist.segmentation.regions import DEFAULT_LEVEL, WORKING_SIZE


def run(
    image: Annotated[Path, typer.Argument(metavar="IMAGE", help="A photo or a mosaic.")],
    output: Annotated[
        Path,
        output_option("LABELS.png", "The label image to write. An overlay is written beside it."),
    ],
    regions: Annotated[
        int | None, typer.Option(metavar="N", help="How many regions to find.")
    ] = None,
    level: Annotated[
        float | None,
        typer.Option(
            metavar="X",
            help="Instead of --regions, a level from 0 to 1. A higher level gives fewer regions. "
            f"Default: {DEFAULT_LEVEL}.",
        ),
    ] = None,
    describe: Annotated[
        bool, typer.Option("--describe", help="Say how each region looks.")
    ] = False,
    cut_out: Annotated[
        bool,
        typer.Option(
            "--cut-out", help="Also write each region as an image, transparent around it."
        ),
    ] = False,
    working_size: Annotated[
        int,
        typer.Option(
            metavar="N",
            help="An image with more pixels than a square of this side is reduced to find the "
            "regions.",
        ),
    ] = WORKING_SIZE,
    json: Json = False,
) -> None:
    """Divide an image into regions of one texture or object, numbered from 0 for the largest.

    The labels are written as 16-bit values, so they look black: open the overlay to see them.
    """
    with working("Segmenting"):
        rows, paths = segment_file(
            image,
            output,
            regions,
            level=level,
            describe=describe,
            cut_out=cut_out,
            working_size=working_size,
        )
    if describe and not json:
        print("\n".join(f"{r['region']:3} {r['share']:6.1%}  {r['sentence']}" for r in rows))
    report_written(
        paths, json, {"regions": rows}, f" with {len(rows)} region{'s' * (len(rows) > 1)}"
    )
