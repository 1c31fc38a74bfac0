"""`texturist report`."""

from pathlib import Path
from typing import Annotated

import typer

from texturist.cli.options import Json, Seed, output_option
from texturist.cli.terminal import print_json, say, working
from texturist.reports.page import report


def run(
    image: Annotated[Path, typer.Argument(metavar="IMAGE", help="A photo of a texture.")],
    output: Annotated[Path, output_option("PAGE.html", "The HTML page to write.")] = Path(
        "report.html"
    ),
    seed: Seed = 0,
    json: Json = False,
) -> None:
    """Write one self-contained HTML page on an image's appearance, statistics and synthesis."""
    with working("Reporting") as progress:
        report(image, output, seed, progress=progress)
    if json:
        print_json({"image": str(image), "output": str(output), "seed": seed})
    say(f"Wrote {output}. Open it in a browser.")
