"""`texturist index`."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from texturist.catalog.indexing import index
from texturist.cli.options import Json, Scheduler, output_option
from texturist.cli.terminal import print_json, say, working


def run(
    folder: Annotated[
        Path,
        typer.Argument(metavar="FOLDER", help="The folder of images. Its subfolders are included."),
    ],
    output: Annotated[
        Path,
        output_option("LIBRARY.db", "The index file to create or update."),
    ],
    scheduler: Scheduler = None,
    json: Json = False,
) -> None:
    """Index a folder's images, for 'search' and 'map'.

    Run it again after the images change or move, or if it was interrupted.
    """
    with working("Indexing") as progress:
        done = index(folder, output, scheduler=scheduler, progress=progress)
    for problem in done.problems:
        say(f"texturist: {problem}")
    if json:
        print_json({"outputs": [str(output)], **asdict(done)})
    counts = {"measured": done.measured, "unchanged": done.unchanged, "removed": done.removed}
    counts["unreadable"] = len(done.problems)
    say(f"{output}: {', '.join(f'{count} {state}' for state, count in counts.items() if count)}.")
    if done.problems:
        raise typer.Exit(1)
