"""`texturist textons`."""

from pathlib import Path
from typing import Annotated

import typer

from texturist.cli.options import Files, Json, Seed, output_option
from texturist.cli.terminal import print_json, say, working
from texturist.core.errors import TexturistError
from texturist.core.files import check_output
from texturist.descriptors.textons.dictionary import load_textons
from texturist.descriptors.textons.learning import learn_textons
from texturist.filters.banks import BANKS
from texturist.images.writing import check_format


def run(
    images: Files,
    output: Annotated[
        Path,
        output_option(
            "FILE", "A .npz file to learn a dictionary, or an image file to draw a texton map."
        ),
    ],
    bank: Annotated[
        str | None,
        typer.Option(
            metavar="NAME",
            help=f"The filter bank to learn on, one of: {', '.join(BANKS)}. Default: mr8.",
        ),
    ] = None,
    count: Annotated[
        int | None, typer.Option(metavar="N", help="How many textons to learn. Default: 64.")
    ] = None,
    dictionary: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE", help="The dictionary to draw the map with, instead of the built-in one."
        ),
    ] = None,
    seed: Seed = 0,
    json: Json = False,
) -> None:
    """Learn a dictionary of textons from images, or draw one image's map of textons.

    For histograms of textons, see measure and compare.
    """
    check_output(output, [*images, dictionary])
    if output.suffix.lower() == ".npz":
        if dictionary:
            raise TexturistError("--dictionary is for a map. Give -o an image's name.")
        with working("Learning") as progress:
            size = 64 if count is None else count
            textons = learn_textons(images, bank or "mr8", size, seed, progress=progress)
        textons.save(output)
    else:
        check_format(output, 8)
        if len(images) > 1 or bank or count is not None:
            raise TexturistError("A map is of one image. To learn a dictionary, end -o with .npz.")
        from texturist.reports.sheets import draw  # Matplotlib is slow to import

        with working("Mapping"):
            textons = load_textons(dictionary)
            draw(textons.map(images[0]), output)
    if json:
        print_json({"output": str(output), "bank": textons.bank.name, "count": len(textons)})
    say(f"Wrote {output}, with {len(textons)} textons on {textons.bank.name}.")
