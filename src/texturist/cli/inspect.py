"""`texturist inspect`."""

from pathlib import Path
from typing import Annotated

import typer

from texturist.cli.options import FalseAlarms, Files, Json, check_folder, output_option
from texturist.cli.terminal import finish_verdicts, print_json, working
from texturist.core.errors import TexturistError
from texturist.core.progress import part_of
from texturist.reports.inspection_files import check_inspection_files, inspect_files
from texturist.workflows.inspection.flaws import learn_surface


def run(
    images: Files,
    good: Annotated[
        Path, typer.Option(metavar="FOLDER", help="A folder of flawless samples of the surface.")
    ],
    output: Annotated[
        Path | None,
        output_option("FOLDER", "A folder for each image's score map and a picture of its flaws."),
    ] = None,
    false_alarms: FalseAlarms = 0.05,
    json: Json = False,
) -> None:
    """Find flaws, and pass or fail each image. The exit status is 3 if any fails.

    A score over 1 is a flaw. In NAME_map.png a score of 1 is mid grey, and NAME_flaws.png shows
    a box round each flaw.
    """
    if output:
        check_folder(output)
        if output.resolve().is_relative_to(good.resolve()):
            raise TexturistError(
                f"{output} is among the good samples. Give the results another folder."
            )
    with working("Inspecting") as progress:
        check_inspection_files(images, output)
        inspector = learn_surface(good, false_alarms, progress=part_of(progress, 0, 0.6))
        batch = inspect_files(images, inspector, output, progress=part_of(progress, 0.6, 1))
    if json:
        about = {"false_alarms": inspector.false_alarms, "good_samples": inspector.samples}
        print_json({**about, "extrapolated": inspector.extrapolated, "images": batch.rows})
    for row in (row for row in batch.rows if not (json or row["problem"])):
        places = "".join(
            f"  {b['width']}x{b['height']} at {b['x']},{b['y']}" for b in row["boxes"][:3]
        )
        print(f"{'pass' if row['passed'] else 'FAIL'}  {row['score']:5.2f}  {row['file']}{places}")
    finish_verdicts(batch)
