"""`texturist measure`."""

from typing import Annotated, Any

import typer

from texturist.cli.options import Files, Json, Mask, Scheduler, Table, given, with_options_of
from texturist.cli.terminal import finish_batch, print_json, working
from texturist.core.tables import print_table
from texturist.descriptors.family import DESCRIPTORS, measure
from texturist.descriptors.files import measure_files


@with_options_of(DESCRIPTORS)
def run(
    images: Files,
    features: Annotated[
        str,
        typer.Option(
            metavar="NAME,...", help=f"The descriptors to measure, from: {', '.join(DESCRIPTORS)}."
        ),
    ] = "ps",
    output: Table = None,
    mask: Mask = None,
    frames: Annotated[
        bool | None,
        typer.Option(
            "--frames", help="Average over the frames of each folder, multi-page file or video."
        ),
    ] = None,
    scheduler: Scheduler = None,
    json: Json = False,
    **options: Any,
) -> None:
    """Describe images by named numbers.

    For one image it prints one value per line, and for several it prints CSV. With -o, a second
    run measures only the files that are new or changed.
    """
    options = given(options) | {"mask": mask, "frames": frames}
    if len(images) == 1 and (frames or not images[0].is_dir()) and not (output or scheduler):
        with working("Measuring"):
            values = measure(images[0], features, **options).to_dict()
        if json:
            print_json({"file": str(images[0]), "values": values})
        else:
            width = max(map(len, values))
            print("\n".join(f"{name:{width}}  {value: .6g}" for name, value in values.items()))
        return
    with working("Measuring") as progress:
        batch = measure_files(
            images, output, features, scheduler=scheduler, progress=progress, **options
        )
    if json:
        print_json([_nested(dict(row)) for row in batch.rows])
    elif output is None:
        print_table(batch.rows)
    finish_batch(batch, f"measured into {output}" if output else "measured")


def _nested(row: dict[str, Any]) -> dict[str, Any]:
    return {"file": row.pop("file"), "problem": row.pop("problem"), "values": row}
