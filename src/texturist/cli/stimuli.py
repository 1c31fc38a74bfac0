"""`texturist stimuli`."""

from pathlib import Path
from typing import Annotated

import typer

from texturist.cli.options import Files, Json, Seed, Size, check_folder, output_option, parse_size
from texturist.cli.terminal import finish_batch, print_json, working
from texturist.workflows.stimuli.sets import TABLE_NAME, make_stimuli


def run(
    images: Files,
    output: Annotated[
        Path,
        output_option("FOLDER", "The folder to write the stimuli to."),
    ],
    transfer: Annotated[
        str,
        typer.Option(
            metavar="CURVE",
            help="The display's transfer function: srgb, linear, a gamma, or a table of levels "
            "and measured luminances.",
        ),
    ] = "srgb",
    metamers: Annotated[
        int, typer.Option(metavar="N", help="How many metamers to make of each image.")
    ] = 2,
    mean: Annotated[
        float | None,
        typer.Option(
            metavar="X",
            help="The mean luminance, as a fraction of white's. Default: that of level 128.",
        ),
    ] = None,
    contrast: Annotated[
        float | None,
        typer.Option(
            metavar="X",
            help="The RMS contrast. Default: the highest that clips at most 0.1% of any image.",
        ),
    ] = None,
    colour: Annotated[
        bool, typer.Option("--colour", help="Keep colour. By default the stimuli are grey.")
    ] = False,
    even_light: Annotated[bool, typer.Option(help="First even out uneven lighting.")] = True,
    size: Size = None,
    bits: Annotated[int, typer.Option(metavar="N", help="The files' bit depth: 8 or 16.")] = 8,
    quality: Annotated[
        str,
        typer.Option(
            metavar="NAME", help="How closely the metamers match: draft, standard or exact."
        ),
    ] = "standard",
    device: Annotated[
        str, typer.Option(metavar="NAME", help="Where to synthesise the metamers: cpu or cuda.")
    ] = "cpu",
    seed: Seed = 0,
    json: Json = False,
) -> None:
    """Make originals, metamers and noise controls, all equal in mean luminance and contrast.

    The metamers match the Portilla-Simoncelli statistics. You can give the folder to 'texturist
    study new' as it is. If the command is interrupted, run it again to continue.
    """
    check_folder(output)
    with working("Making stimuli") as progress:
        batch = make_stimuli(
            images,
            output,
            transfer=transfer,
            metamers=metamers,
            mean=mean,
            contrast=contrast,
            colour=colour,
            even_light=even_light,
            shape=parse_size(size),
            bits=bits,
            quality=quality,
            device=device,
            seed=seed,
            progress=progress,
        )
    if json:
        print_json(batch.rows)
    finish_batch(batch, f"made, and measured into {output / TABLE_NAME}")
