"""`texturist match`."""

from pathlib import Path
from typing import Annotated, Any

import typer

from texturist.cli.options import FalseAlarms, Files, Json
from texturist.cli.terminal import finish_verdicts, print_json, working
from texturist.core.errors import TexturistError
from texturist.workflows.inspection.files import match_files
from texturist.workflows.inspection.matching import Standard
from texturist.workflows.inspection.shots import Shot, read_shots


def _card(whose: str) -> Any:
    return typer.Option(metavar="R,G,B", help=f"Its levels in {whose} light; or a photo of it.")


def _scale(whose: str) -> Any:
    return typer.Option(metavar="X", help=f"Of {whose} photos.")


def run(
    images: Files,
    approved: Annotated[Path, typer.Option(metavar="FOLDER", help="Three samples or more.")],
    grey_card: Annotated[str | None, _card("the samples'")] = None,
    approved_grey_card: Annotated[str | None, _card("the approved batch's")] = None,
    pixels_per_mm: Annotated[float | None, _scale("the samples'")] = None,
    approved_pixels_per_mm: Annotated[float | None, _scale("the approved batch's")] = None,
    readings: Annotated[
        Path | None,
        typer.Option(metavar="FILE.csv", help="In place of those, a row for each file."),
    ] = None,
    delta_e: Annotated[
        float | None, typer.Option(metavar="X", help="A fixed limit for colour, in CIEDE2000.")
    ] = None,
    any_direction: Annotated[
        bool, typer.Option("--any-direction", help="A sample may lie any way round.")
    ] = False,
    false_alarms: FalseAlarms = 0.05,
    json: Json = False,
) -> None:
    """Judge colour and texture against an approved batch. The status is 3 if any fails."""
    own, theirs = Shot(grey_card, pixels_per_mm), Shot(approved_grey_card, approved_pixels_per_mm)
    for name in ("grey_card", "pixels_per_mm"):
        if (getattr(own, name) is None) != (getattr(theirs, name) is None):
            flag = name.replace("_", "-")
            raise TexturistError(
                f"Give both --{flag} and --approved-{flag}: only their ratio tells."
            )
    if readings and own != Shot():
        raise TexturistError("Give the readings either in --readings or as options.")
    shot_of = read_shots(readings) if readings else None
    with working("Matching") as progress:
        standard = Standard(
            approved,
            shot_of or theirs,
            false_alarms=false_alarms,
            delta_e=delta_e,
            any_direction=any_direction,
        )
        batch = match_files(images, standard, shot_of or own, progress=progress)
    if json:
        print_json(batch.rows)
    for row in (row for row in batch.rows if not (json or row["problem"])):
        sizes = (
            f"{n} {row[n]['value']:4.1f} of {row[n]['limit']:.1f}" for n in ("colour", "texture")
        )
        print(
            f"{'pass' if row['passed'] else 'FAIL'}  {'  '.join(sizes)}  {row['file']}: "
            f"{row['sentence']}"
        )
    finish_verdicts(batch)
