"""`texturist boundaries`."""

from pathlib import Path
from typing import Annotated, Any

import typer

from texturist.cli.options import Files, Json, check_folder, given, with_options_of
from texturist.cli.terminal import finish_batch, print_json, report_written, say, working
from texturist.core.errors import TexturistError
from texturist.core.files import check_output
from texturist.images.writing import check_format
from texturist.segmentation.detectors import DEFAULT_DETECTOR, DETECTORS
from texturist.segmentation.files import find_boundaries_files, write_boundaries


@with_options_of(DETECTORS)
def run(
    images: Files,
    output: Annotated[
        Path | None,
        typer.Option(
            "--output",
            "-o",
            metavar="PATH",
            help="The image to write, a folder for several images, or with --truth a plot.",
        ),
    ] = None,
    method: Annotated[
        str | None,
        typer.Option(
            metavar="NAME", help=f"One of: {', '.join(DETECTORS)}. Default: {DEFAULT_DETECTOR}."
        ),
    ] = None,
    steps: Annotated[
        bool, typer.Option("--steps", help="Write a picture of every stage of pb-lite instead.")
    ] = False,
    truth: Annotated[
        Path | None,
        typer.Option(
            metavar="DIR",
            help="Score against the true boundaries in this folder, as .mat or PNG files.",
        ),
    ] = None,
    maps: Annotated[
        bool, typer.Option("--maps", help="With --truth: the images are already a detector's maps.")
    ] = False,
    thresholds: Annotated[
        int, typer.Option(metavar="N", help="With --truth: the number of thresholds to try.")
    ] = 99,
    json: Json = False,
    **options: Any,
) -> None:
    """Find the boundaries between textures and objects, or score them against ground truth."""
    options = given(options)
    if maps and (truth is None or method or options):
        raise TexturistError(
            "--maps scores finished maps. Give it with --truth and without a method."
        )
    method = method or ("pb-lite" if steps else DEFAULT_DETECTOR)
    DETECTORS.settings(method, options)  # a wrong option is refused before any file is read
    several = len(images) > 1 or images[0].is_dir()
    if steps and (method != "pb-lite" or several or truth):
        raise TexturistError("--steps shows pb-lite on one image. Give one file, and no --truth.")
    if truth:
        _score(images, truth, None if maps else method, options, thresholds, output, json)
    elif output is None:
        raise TexturistError("Give -o for the result, or --truth to score it.")
    elif steps:
        from texturist.reports.boundaries import draw_steps

        with working("Finding boundaries"):
            draw_steps(images[0], output, **options)
        report_written([output], json, {"method": method}, f" with {method}")
    elif several or output.is_dir() or not output.suffix:
        check_folder(output)
        with working("Finding boundaries") as progress:
            batch = find_boundaries_files(images, output, method, progress=progress, **options)
        if json:
            print_json(batch.rows)
        finish_batch(batch, f"written to {output} with {method}")
    else:
        with working("Finding boundaries") as progress:
            write_boundaries(images[0], output, method, options, progress)
        report_written([output], json, {"method": method}, f" with {method}")


def _score(
    images: list[Path],
    truth: Path,
    method: str | None,
    options: dict[str, Any],
    thresholds: int,
    plot: Path | None,
    json: bool,
) -> None:
    from texturist.images.folders import find_images
    from texturist.segmentation.benchmarking import score_boundaries_files

    if plot:
        check_format(plot, 8)
        check_output(plot, [*find_images(images).values(), *truth.rglob(f"*{plot.suffix}")])
    with working("Scoring") as progress:
        score = score_boundaries_files(
            images, truth, method, thresholds=thresholds, progress=progress, **options
        )
    name, count = method or "the given maps", len(score.counts)
    figures = {"ods": score.ods, "ois": score.ois, "ap": score.ap, "threshold": score.best[0]}
    if json:
        protocol = {n: getattr(score, n) for n in ("tolerance", "thinning", "suppression")}
        curve = {n: getattr(score, n).tolist() for n in ("thresholds", "recall", "precision")}
        print_json({"method": name, "images": count, **figures, **protocol, **curve})
    else:
        print(
            "ODS {ods:.4f} at a threshold of {threshold:.2f}\nOIS {ois:.4f}\nAP  {ap:.4f}".format(
                **figures
            )
        )
    say(f"Scored {name} on {count} images.")
    if plot:
        from texturist.reports.sheets import draw

        draw(score, plot)
        say(f"Wrote {plot}.")
