"""`texturist tile`."""

from pathlib import Path
from typing import Annotated

import typer

from texturist.cli.options import Also, Bits, EvenLight, ImageOutput, Json, Seed
from texturist.cli.terminal import report_written, working
from texturist.synthesis.outputs import Outputs
from texturist.synthesis.tiling import DEFAULT_BAND, make_tileable


def run(
    image: Annotated[Path, typer.Argument(metavar="IMAGE", help="A photo of a texture.")],
    output: ImageOutput,
    band: Annotated[
        float,
        typer.Option(
            metavar="X", help="The width of the border that may change, as a fraction of a side."
        ),
    ] = DEFAULT_BAND,
    even_light: EvenLight = False,
    seed: Seed = 0,
    also: Also = None,
    bits: Bits = None,
    json: Json = False,
) -> None:
    """Make a photo tile at its own size, changing only what is near its edges."""
    outputs = Outputs([image], output, bits, also or [])
    with working("Tiling") as progress:
        outputs.write(
            make_tileable(image, seed, band=band, even_light=even_light, progress=progress)
        )
    report_written(outputs.paths, json, {"seed": seed}, f", seed {seed}")
