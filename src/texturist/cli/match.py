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
    return typer.Option(
        metavar="R,G,B",
        help=f"The pixel levels of an 18% grey card in {whose} light, or a photo of the card.",
    )


def _scale(whose: str) -> Any:
    return typer.Option(
        metavar="X", help=f"The resolution of {whose} photos, in pixels per millimetre."
    )


def run(
    images: Files,
    approved: Annotated[
        Path, typer.Option(metavar="FOLDER", help="A folder of three or more approved samples.")
    ],
    grey_card: Annotated[str | None, _card("the samples'")] = None,
    approved_grey_card: Annotated[str | None, _card("the approved batch's")] = None,
    pixels_per_mm: Annotated[float | None, _scale("the samples'")] = None,
    approved_pixels_per_mm: Annotated[float | None, _scale("the approved batch's")] = None,
    readings: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE.csv",
            help="A table of grey card levels and resolutions with one row per photo, instead of "
            "the four options above.",
        ),
    ] = None,
    delta_e: Annotated[
        float | None,
        typer.Option(
            metavar="X", help="A fixed limit for the colour difference, in CIEDE2000 units."
        ),
    ] = None,
    any_direction: Annotated[
        bool, typer.Option("--any-direction", help="Let a rotated sample match.")
    ] = False,
    false_alarms: FalseAlarms = 0.05,
    json: Json = False,
) -> None:
    """Judge colour and texture against an approved batch. The exit status is 3 if any fails."""
    sample_shot, approved_shot = (
        Shot(grey_card, pixels_per_mm),
        Shot(approved_grey_card, approved_pixels_per_mm),
    )
    for name in ("grey_card", "pixels_per_mm"):
        if (getattr(sample_shot, name) is None) != (getattr(approved_shot, name) is None):
            flag = name.replace("_", "-")
            raise TexturistError(
                f"Give both --{flag} and --approved-{flag}: the correction is their ratio."
            )
    if readings and sample_shot != Shot():
        raise TexturistError("Give the readings either in --readings or as options.")
    shot_of = read_shots(readings) if readings else None
    with working("Matching") as progress:
        standard = Standard(
            approved,
            shot_of or approved_shot,
            false_alarms=false_alarms,
            delta_e=delta_e,
            any_direction=any_direction,
        )
        batch = match_files(images, standard, shot_of or sample_shot, progress=progress)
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
