"""`texturist map`."""

from pathlib import Path
from typing import Annotated

import typer

from texturist.cli.options import Ignore, Json, Seed, output_option
from texturist.cli.terminal import report_written, working
from texturist.reports.library import map_library


def run(
    library: Annotated[
        Path,
        typer.Argument(
            metavar="LIBRARY", help="An index from 'texturist index', or a folder of images."
        ),
    ],
    output: Annotated[Path, output_option("PAGE.html", "The HTML page to write.")],
    most: Annotated[
        int,
        typer.Option(
            metavar="N", help="The most images to map. A larger library is sampled at random."
        ),
    ] = 5000,
    clusters: Annotated[
        int | None,
        typer.Option(
            metavar="N",
            help="How many clusters to make. Default: up to 20, by the number of images.",
        ),
    ] = None,
    ignore: Ignore = None,
    seed: Seed = 0,
    json: Json = False,
) -> None:
    """Write an HTML page with a zoomable map of the images, their clusters and a dendrogram."""
    with working("Mapping") as progress:
        ignored = ",".join(ignore or [])
        found = map_library(
            library,
            output,
            most=most,
            clusters=clusters,
            ignore=ignored,
            seed=seed,
            progress=progress,
        )
    report_written([output], json, {"clusters": found}, f", with {len(found)} images")
