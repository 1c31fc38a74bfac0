"""`texturist inspect`."""

from functools import partial
from pathlib import Path
from typing import Annotated

import numpy as np
import typer

from texturist.cli.options import FalseAlarms, Files, Json, check_folder
from texturist.cli.terminal import finish_verdicts, print_json, working
from texturist.core.batch import run_batch
from texturist.core.errors import TexturistError
from texturist.core.jobs import Job, Row
from texturist.core.progress import Progress, part_of
from texturist.images.entrance import as_opaque
from texturist.images.folders import find_images, images_for, unique_stems
from texturist.images.writing import write
from texturist.reports.flaws import draw_flaws
from texturist.workflows.inspection.flaws import learn_surface


def run(
    images: Files,
    good: Annotated[Path, typer.Option(metavar="FOLDER", help="Samples of good surface.")],
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", metavar="FOLDER", help="For maps and boxed pictures."),
    ] = None,
    false_alarms: FalseAlarms = 0.05,
    json: Json = False,
) -> None:
    """Find flaws, and pass or fail each image. The exit status is 3 if any fails.

    A score over 1 is a flaw. In NAME_map.png that is mid grey; NAME_flaws.png has the boxes.
    """
    if output:
        check_folder(output)
        if output.resolve().is_relative_to(good.resolve()):
            raise TexturistError(
                f"{output} is among the good samples. Give the results another folder."
            )
    found = images_for(images, output) if output else find_images(images)

    def work(path: Path, stem: str, _advance: Progress) -> Row:
        verdict = inspector(picture := as_opaque(path))
        if output:
            write(output / f"{stem}_map.png", np.minimum(verdict.map / 2, 1))
            draw_flaws(picture, verdict, output / f"{stem}_flaws.png")
        boxes = [box._asdict() for box in verdict.boxes]
        return {"passed": verdict.passed, "score": verdict.score, "boxes": boxes}

    with working("Inspecting") as progress:
        inspector = learn_surface(good, false_alarms, progress=part_of(progress, 0, 0.6))
        files = zip(found.items(), unique_stems(found), strict=True)
        jobs = [
            Job({"file": name}, partial(work, path, stem), [path]) for (name, path), stem in files
        ]
        batch = run_batch(jobs, progress=part_of(progress, 0.6, 1))
    if json:
        about = {"false_alarms": inspector.false_alarms, "good_samples": inspector.samples}
        print_json({**about, "extrapolated": inspector.extrapolated, "images": batch.rows})
    for row in (row for row in batch.rows if not (json or row["problem"])):
        places = "".join(
            f"  {b['width']}x{b['height']} at {b['x']},{b['y']}" for b in row["boxes"][:3]
        )
        print(f"{'pass' if row['passed'] else 'FAIL'}  {row['score']:5.2f}  {row['file']}{places}")
    finish_verdicts(batch)
