"""`texturist reduce`."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from texturist.catalog.reduction import reduce_stack
from texturist.catalog.stacks import load_stack
from texturist.cli.options import Json, output_option
from texturist.cli.terminal import report_written, working


def run(
    stack: Annotated[
        Path,
        typer.Argument(
            metavar="STACK",
            help="A folder, multi-page file or video. With --restore, a reduced .zip file.",
        ),
    ],
    output: Annotated[
        Path,
        output_option("PATH", "The .zip file to write. With --restore, a folder."),
    ],
    count: Annotated[int | None, typer.Option(metavar="N", help="How many frames to keep.")] = None,
    tolerance: Annotated[
        float | None,
        typer.Option(
            metavar="X",
            help="Instead of --count, the largest error in a frame's statistics, in standard "
            "deviations. Default: 0.5.",
        ),
    ] = None,
    scaling: Annotated[
        bool,
        typer.Option(
            help="Let a kept frame be made lighter or darker to match one that it replaces."
        ),
    ] = True,
    pixel_weight: Annotated[
        float,
        typer.Option(
            metavar="X",
            help="The weight of pixel-by-pixel similarity. With 0, only the statistics count.",
        ),
    ] = 1,
    restore: Annotated[
        bool, typer.Option("--restore", help="Write a reduced stack's frames into a folder.")
    ] = False,
    json: Json = False,
) -> None:
    """Reduce many lights or views of one material to a few, from which the rest are restored."""
    with working("Restoring" if restore else "Reducing") as progress:
        if restore:
            (reduced := load_stack(stack)).restore(output, progress)
        else:
            reduced = reduce_stack(
                stack,
                output,
                count=count,
                tolerance=tolerance,
                scaling=scaling,
                pixel_weight=pixel_weight,
                progress=progress,
            )
    errors = reduced.errors
    about = {"frames": len(reduced), "kept": reduced.kept, "ratio": reduced.ratio, **asdict(errors)}
    quality = (
        f"{errors.statistics:.2f} in statistics, and a PSNR of {errors.psnr:.1f} dB"
        if errors.psnr
        else "none"
    )
    report_written(
        [output],
        json,
        about,
        f": {len(reduced)} frames from {len(reduced.kept)}. The error is {quality}",
    )
