"""`texturist stimuli`."""

from pathlib import Path
from typing import Annotated

import typer

from texturist.cli.options import Files, Json, Seed, Size, check_folder, parse_size
from texturist.cli.terminal import finish_batch, print_json, working
from texturist.workflows.stimuli.sets import TABLE_NAME, make_stimuli


def run(
    images: Files,
    output: Annotated[Path, typer.Option("--output", "-o", metavar="FOLDER", help="For the set.")],
    transfer: Annotated[
        str,
        typer.Option(metavar="CURVE", help="The display's: srgb, linear, a gamma, or TABLE.csv."),
    ] = "srgb",
    metamers: Annotated[int, typer.Option(metavar="N", help="Of each image.")] = 2,
    mean: Annotated[
        float | None, typer.Option(metavar="X", help="As a share of white. Default: level 128's.")
    ] = None,
    contrast: Annotated[
        float | None, typer.Option(metavar="X", help="RMS. Default: the most that does not clip.")
    ] = None,
    colour: Annotated[
        bool, typer.Option("--colour", help="Keep colour; else all are grey.")
    ] = False,
    even_light: Annotated[bool, typer.Option(help="First even out uneven lighting.")] = True,
    size: Size = None,
    bits: Annotated[int, typer.Option(metavar="N", help="8 or 16.")] = 8,
    quality: Annotated[
        str, typer.Option(metavar="NAME", help="draft, standard or exact.")
    ] = "standard",
    device: Annotated[str, typer.Option(metavar="NAME", help="cpu or cuda.")] = "cpu",
    seed: Seed = 0,
    json: Json = False,
) -> None:
    """Make each image's original, PS metamers and noise control, all equal in luminance and
    contrast.

    The folder can go to 'texturist study new' as it is. Run it again to go on after a stop.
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
