"""`texturist search`."""

from pathlib import Path
from typing import Annotated, Any

import typer

from texturist.catalog.searching import Hit, search
from texturist.cli.options import (
    Description,
    Ignore,
    Json,
    Scales,
    Words,
    output_option,
    parse_scales,
    parse_words,
)
from texturist.cli.terminal import print_json, say, working
from texturist.core.errors import TexturistError
from texturist.core.files import check_output
from texturist.core.tables import write_table
from texturist.perception.query import parse_query


def run(
    library: Annotated[
        Path, typer.Argument(metavar="LIBRARY.db", help="An index from 'texturist index'.")
    ],
    description: Description = None,
    like: Annotated[
        Path | None, typer.Option(metavar="IMAGE", help="Find images like this example.")
    ] = None,
    scale: Scales = None,
    words: Words = None,
    where: Annotated[
        list[str] | None,
        typer.Option(
            metavar="FILTER",
            help="Keep only images that meet a condition, such as 'shininess>0.5'.",
        ),
    ] = None,
    ignore: Ignore = None,
    attributes: Annotated[
        str | None,
        typer.Option(
            metavar="NAME,...",
            help="Compare with the example only in these scales or material attributes.",
        ),
    ] = None,
    count: Annotated[int, typer.Option(metavar="N", help="How many images to find.")] = 12,
    duplicates: Annotated[
        bool, typer.Option("--duplicates", help="List files that show the same picture.")
    ] = False,
    output: Annotated[
        Path | None,
        output_option("FILE", "An image file for a contact sheet of the results, or a .csv file."),
    ] = None,
    json: Json = False,
) -> None:
    """Find images by example, by words or scales, or by both: --like oak.jpg darker."""
    scales, text = parse_scales(scale), parse_words(description, words)
    if output:
        check_output(output, [library, like])
    with working("Searching"):
        if duplicates:
            from texturist.catalog.duplicates import near_duplicates

            if like or scales or text or where:
                raise TexturistError(
                    "--duplicates lists them all. Leave the rest of the request out."
                )
            groups = near_duplicates(library)
        else:
            options: dict[str, Any] = {"where": where or (), "ignore": ",".join(ignore or [])}
            groups = [
                search(library, like, scales, text, attributes=attributes, count=count, **options)
            ]
    hits = [hit for group in groups for hit in group]
    rows = [
        ({"group": number} if duplicates else {})
        | {"name": hit.name, "path": str(hit.path), "distance": hit.distance, "model": hit.model}
        | hit.qualities
        for number, group in enumerate(groups, 1)
        for hit in group
    ]
    if output and hits:
        if output.suffix.lower() == ".csv":
            write_table(output, rows)
        else:
            from texturist.reports.hits import draw_hits  # Matplotlib is slow to import

            draw_hits(library, hits, output, like)
        say(f"Wrote {output}.")
    if json:
        print_json(rows)
    elif hits:
        _print_groups(groups, list(parse_query(scales, text, free_text=True).levels_from(None)))
    if not hits:
        say("Nothing was found.")


def _print_groups(groups: list[list[Hit]], named: list[str]) -> None:
    print("  ".join(["distance", *named, "file"]))
    for number, group in enumerate(groups):
        print(end="\n" * (number > 0))
        for hit in group:
            values = (f"{hit.qualities[name]:{len(name)}.1f}" for name in named)
            print(
                "  ".join(
                    [f"{hit.distance:8.2f}", *values, hit.name.encode(errors="replace").decode()]
                )
            )
