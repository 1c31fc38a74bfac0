"""`texturist rectify`."""

from pathlib import Path
from typing import Annotated

import typer

from texturist.cli.options import Bits, Json, output_option
from texturist.cli.terminal import print_json, say, working
from texturist.images.writing import write
from texturist.segmentation.rectification import rectify
from texturist.synthesis.outputs import Outputs


def run(
    image: Annotated[
        Path, typer.Argument(metavar="IMAGE", help="A photo that is filled by one textured plane.")
    ],
    output: Annotated[Path | None, output_option("IMAGE", "Write the frontal view.")] = None,
    field_of_view: Annotated[
        float | None,
        typer.Option(
            "--field-of-view",
            "--fov",
            metavar="DEGREES",
            help="The camera's angle across the longer side. Default: from the Exif data, or else "
            "60.",
        ),
    ] = None,
    slant: Annotated[
        float | None,
        typer.Option(
            metavar="DEGREES",
            help="How far the plane leans from facing the camera. It needs --tilt too. Default: "
            "estimated.",
        ),
    ] = None,
    tilt: Annotated[
        float | None,
        typer.Option(
            metavar="DEGREES", help="The direction in which the plane recedes; 90 for a floor."
        ),
    ] = None,
    bits: Bits = None,
    json: Json = False,
) -> None:
    """Estimate a textured plane's slant and tilt, and give its view from straight ahead."""
    outputs = output and Outputs([image], output, bits)
    with working("Rectifying"):
        found = rectify(image, field_of_view=field_of_view, slant=slant, tilt=tilt)
    if json:
        names = "slant", "tilt", "normal", "field_of_view", "evidence"
        about = {name: getattr(found, name) for name in names}
        print_json(
            {"output": output and str(output), **about, "homography": found.homography.tolist()}
        )
    elif found.slant:
        print(
            f"Slant {found.slant:.1f}°, tilt {found.tilt:.1f}°, "
            f"for a field of view of {found.field_of_view:.0f}°."
        )
    else:
        print("No clear slant: the photo is left as it is.")
    if outputs:
        write(outputs.output, found.image, outputs.bits)
        say(f"Wrote {output} ({found.image.shape[1]}x{found.image.shape[0]}).")
