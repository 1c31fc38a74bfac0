"""`texturist study`. Each of its verbs imports what it needs, as pandas and FastAPI are slow to."""

import math
import sys
from pathlib import Path
from typing import Annotated, Any

import typer

from texturist.cli.options import Files, Json, Port, Seed, Size, parse_size
from texturist.cli.terminal import finish_batch, print_json, report_written, say, working
from texturist.core.files import check_output

app = typer.Typer(rich_markup_mode=None, help="Run an experiment in browsers, and analyse it.")


def _file(text: str) -> Any:
    return typer.Option(metavar="FILE.csv", help=text)


def _output(metavar: str, text: str) -> Any:
    return typer.Option("--output", "-o", metavar=metavar, help=text)


Study = Annotated[Path, typer.Argument(metavar="STUDY", help="The study's folder.")]
AnyStudy = Annotated[
    Path | None, typer.Argument(metavar="[STUDY]", help="A study's folder; or give files.")
]
Ratings = Annotated[Path | None, _file("Ratings, long or wide.")]
Exclude = Annotated[
    list[str] | None, typer.Option(metavar="PARTICIPANT,...", help="Leave these out.")
]


@app.command()
def new(
    images: Files,
    output: Annotated[Path, _output("FOLDER", "The study's folder.")],
    template: Annotated[
        str | None,
        typer.Option(
            metavar="NAME",
            help=(
                "grouping, scales, space (both; the default), sliders, texturality, or a TOML file."
            ),
        ),
    ] = None,
    size: Size = None,
    seed: Seed = 0,
    json: Json = False,
) -> None:
    """Make a study from images or videos."""
    from texturist.studies.creation import new_study

    with working("Preparing") as progress:
        shape = parse_size(size)
        batch = new_study(images, output, template, shape=shape, seed=seed, progress=progress)
    if json:
        print_json(batch.rows)
    finish_batch(batch, "stimuli are ready")
    say(f"Put your consent text into {output / 'study.toml'}, then: texturist study serve {output}")


@app.command()
def serve(
    study: Study,
    host: Annotated[
        str, typer.Option(metavar="ADDRESS", help="0.0.0.0 opens it to the network.")
    ] = "127.0.0.1",
    port: Port = 8000,
    json: Json = False,
) -> None:
    """Serve a study until Ctrl-C, and print its links."""
    from texturist.web.study import Links, serve_study

    def ready(links: Links) -> None:
        if json:
            print_json(links._asdict())
        else:
            print(f"For participants: {links.participants}\nFor you alone:    {links.owner}")
        sys.stdout.flush()
        say("Serving until Ctrl-C.")

    serve_study(study, host, port, ready)


@app.command()
def export(
    study: Study,
    output: Annotated[Path | None, _output("FOLDER", "Default: STUDY/results.")] = None,
    json: Json = False,
) -> None:
    """Write every response so far as CSV."""
    from texturist.studies.export import export_study

    report_written(export_study(study, output), json, {}, "")


@app.command()
def analyze(
    output: Annotated[Path, _output("PAGE.html", "The report; tables go into PAGE_tables.")],
    study: AnyStudy = None,
    similarity: Annotated[Path | None, _file("A matrix, pairs, or people's groups.")] = None,
    ratings: Ratings = None,
    labels: Annotated[Path | None, _file("Each stimulus's model or category.")] = None,
    images: Annotated[
        list[Path] | None, typer.Option(metavar="FOLDER", help="The stimuli. Repeat for each view.")
    ] = None,
    statistics: Annotated[Path | None, _file("Your own, in place of the eleven.")] = None,
    test_ratings: Annotated[Path | None, _file("A second set, to test regressions on.")] = None,
    distances: Annotated[
        bool, typer.Option("--distances", help="--similarity holds distances.")
    ] = False,
    exclude: Exclude = None,
    min_agreement: Annotated[
        float | None, typer.Option(metavar="R", help="Leave out those who agree less.")
    ] = None,
    neighbours: Annotated[int | None, typer.Option(metavar="N", help="For Isomap.")] = None,
    clusters: Annotated[int, typer.Option(metavar="N", help="Of models.")] = 3,
    merge_below: Annotated[
        float, typer.Option(metavar="X", help="Merge models below this share of the cut.")
    ] = 0.36,
    json: Json = False,
) -> None:
    """Analyse a study or CSV files, and write a report."""
    from texturist.reports.study.page import study_report
    from texturist.reports.writing import check_page
    from texturist.studies.analysis.whole import analyze

    check_page(output)
    with working("Analysing") as progress:
        found = analyze(
            study,
            similarity=similarity,
            ratings=ratings,
            labels=labels,
            images=images,
            statistics=statistics,
            test_ratings=test_ratings,
            distances=distances,
            exclude=",".join(exclude or []),
            min_agreement=min_agreement,
            neighbours=neighbours,
            clusters=clusters,
            merge_below=merge_below,
            progress=progress,
        )
        folder = study_report(found, output)
    for note in found.notes:
        say(note)
    figures = {name: None if math.isnan(value) else value for name, value in found.figures.items()}
    report_written([output, folder], json, {"figures": figures, "notes": found.notes}, "")


@app.command()
def fit(
    output: Annotated[Path, _output("MODEL.npz", "For 'describe --model'.")],
    study: AnyStudy = None,
    ratings: Ratings = None,
    images: Annotated[Path | None, typer.Option(metavar="FOLDER", help="The stimuli.")] = None,
    exclude: Exclude = None,
    json: Json = False,
) -> None:
    """Fit a model that predicts your ratings for new images."""
    from texturist.perception.custom import check_model_name
    from texturist.studies.fitting import fit_ratings

    check_output(check_model_name(output), [ratings])
    with working("Fitting") as progress:
        left_out = ",".join(exclude or [])
        model = fit_ratings(
            study, ratings=ratings, images=images, exclude=left_out, progress=progress
        )
    model.save(output)
    if not json:
        print(f"{'on stimuli left out':24}{'r':>6}{'error':>9}")
        for scale, score in model.scores.items():
            print(f"  {scale:22}{score['r'] or 0:6.2f}{score['error']:9.3g}")
    report_written([output], json, {"scores": model.scores}, "")
