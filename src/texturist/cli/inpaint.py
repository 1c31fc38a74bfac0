"""`texturist inpaint`."""

from pathlib import Path
from typing import Annotated

import typer

from texturist.cli.options import Also, Bits, ImageOutput, Json, Seed
from texturist.cli.terminal import report_written, working
from texturist.core.errors import TexturistError
from texturist.synthesis.inpainting import inpaint
from texturist.synthesis.outputs import Outputs


def run(
    image: Annotated[Path, typer.Argument(metavar="IMAGE", help="The image to fill.")],
    output: ImageOutput,
    mask: Annotated[
        Path | None,
        typer.Argument(metavar="MASK", help="An image that is white where the hole is."),
    ] = None,
    named_mask: Annotated[
        Path | None,
        typer.Option("--mask", metavar="IMAGE", help="The mask, given as an option instead."),
    ] = None,
    seed: Seed = 0,
    tile: Annotated[
        bool,
        typer.Option("--tile", help="The image tiles, so the fill must wrap around its edges."),
    ] = False,
    also: Also = None,
    bits: Bits = None,
    json: Json = False,
) -> None:
    """Fill a masked hole with texture from around it. In a lossless file, nothing else changes."""
    chosen = mask or named_mask
    if chosen is None or (mask and named_mask):
        raise TexturistError("Give one mask, white where to fill, after the image.")
    outputs = Outputs([image], output, bits, also or [], [chosen])
    with working("Filling") as progress:
        outputs.write(inpaint(image, chosen, seed, tile=tile, progress=progress))
    report_written(outputs.paths, json, {"seed": seed}, f", seed {seed}")
