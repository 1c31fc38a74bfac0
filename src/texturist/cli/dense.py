"""`texturist dense`."""

from pathlib import Path
from typing import Annotated, Any

import typer

from texturist.cli.options import Json, Mask, given, output_option, with_options_of
from texturist.cli.terminal import print_json, say, working
from texturist.core.files import check_output
from texturist.descriptors.dense.maps import DENSE, feature_maps
from texturist.images.writing import check_format


@with_options_of(DENSE)
def run(
    image: Annotated[Path, typer.Argument(metavar="IMAGE", help="An image file.")],
    output: Annotated[
        Path,
        output_option(
            "FILE", "An image file for a sheet of the maps, or a .npz file for the arrays."
        ),
    ],
    features: Annotated[
        str,
        typer.Option(metavar="NAME,...", help=f"The descriptors to map, from: {', '.join(DENSE)}."),
    ] = "cooccurrence",
    window: Annotated[
        int, typer.Option(metavar="N", help="The side of the window in pixels. It must be odd.")
    ] = 15,
    step: Annotated[
        int | None,
        typer.Option(
            metavar="N",
            help="The distance between windows in pixels. Default: 1, or more for a large image.",
        ),
    ] = None,
    mask: Mask = None,
    json: Json = False,
    **options: Any,
) -> None:
    """Map descriptors over an image in a sliding window."""
    check_output(output, [image, mask])
    if not (as_arrays := output.suffix.lower() == ".npz"):
        check_format(output, 8)
    with working("Mapping"):
        maps = feature_maps(image, features, window, step, mask=mask, **given(options))
    if as_arrays:
        maps.save(output)
    else:
        from texturist.reports.sheets import draw  # Matplotlib is slow to import

        draw(maps, output)
    if json:
        print_json(
            {"output": str(output), "names": maps.names, "window": window, "step": maps.step}
        )
    say(f"Wrote {len(maps.names)} maps to {output}, with a window of {window} every {maps.step}.")
