"""`texturist study analyze`, `fit` and `classify`. Each imports what it needs when it runs."""

import math
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Annotated, Any

import typer

from texturist.cli.options import Files, Json, Table, output_option
from texturist.cli.terminal import finish_batch, print_json, report_written, say, working
from texturist.core.errors import TexturistError
from texturist.core.files import check_output
from texturist.core.registry import split_names


def _tables(text: str) -> Any:
    return typer.Option(metavar="TABLE", help=text)


Tables = list[Path] | None
AnyStudy = Annotated[
    Path | None,
    typer.Argument(
        metavar="[STUDY]", help="A study's folder. Leave it out to use your own tables."
    ),
]
Ratings = Annotated[
    Tables,
    _tables(
        "A table of ratings: CSV, .xlsx, or a data file of PsychoPy or jsPsych. For one file per "
        "participant, repeat the option or give their folder."
    ),
]
Columns = Annotated[
    list[str] | None,
    typer.Option(
        "--column",
        metavar="ROLE=HEADER,...",
        help="Name a column's role: participant, stimulus, scale, rating, condition, first, "
        "second, similarity, distance, group, label, statistic or ignore.",
    ),
]
Where = Annotated[
    list[str] | None,
    typer.Option(
        metavar="HEADER=VALUE,...",
        help="Use only the rows that have one of these values in this column.",
    ),
]
JudgmentRange = Annotated[
    str | None,
    typer.Option(
        metavar="LOW,HIGH",
        help="The lowest and highest answers that the texture and resemblance tasks offered.",
    ),
]
Exclude = Annotated[
    list[str] | None, typer.Option(metavar="PARTICIPANT,...", help="Leave out these participants.")
]


def analyze(
    output: Annotated[
        Path,
        output_option(
            "PAGE.html", "The report to write. Its tables go into the folder PAGE_tables."
        ),
    ],
    study: AnyStudy = None,
    similarity: Annotated[
        Tables,
        _tables("Similarity judgments: a matrix, a list of pairs, or the groups that people made."),
    ] = None,
    ratings: Ratings = None,
    labels: Annotated[
        Tables, _tables("A table that gives each stimulus's model or category.")
    ] = None,
    images: Annotated[
        list[Path] | None,
        typer.Option(
            metavar="FOLDER",
            help="The folder of the stimuli. Repeat the option for each view of them.",
        ),
    ] = None,
    statistics: Annotated[
        Tables,
        _tables(
            "Your own statistics of each stimulus, instead of the eleven that are measured on the "
            "images."
        ),
    ] = None,
    test_ratings: Annotated[
        Tables, _tables("Ratings of other stimuli, to test the regressions on.")
    ] = None,
    columns: Columns = None,
    where: Where = None,
    distances: Annotated[
        bool, typer.Option("--distances", help="In --similarity, a larger number means less alike.")
    ] = False,
    judgment_range: JudgmentRange = None,
    exclude: Exclude = None,
    min_agreement: Annotated[
        float | None,
        typer.Option(
            metavar="R",
            help="Leave out participants whose correlation with the others is below this.",
        ),
    ] = None,
    neighbours: Annotated[
        int | None,
        typer.Option(
            metavar="N",
            help="The size of Isomap's neighbourhoods. Default: 30, or a quarter of a smaller set.",
        ),
    ] = None,
    clusters: Annotated[
        int, typer.Option(metavar="N", help="How many clusters to cut the tree of models into.")
    ] = 3,
    merge_below: Annotated[
        float,
        typer.Option(
            metavar="X",
            help="Treat models as one if they join below this fraction of the cut's height.",
        ),
    ] = 0.36,
    json: Json = False,
) -> None:
    """Analyse a study or your own tables, and write a report."""
    from texturist.reports.study.page import study_report
    from texturist.reports.writing import check_page
    from texturist.studies.analysis.pipeline import analyze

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
            columns=_settings("--column", columns),
            where=_settings("--where", where),
            distances=distances,
            judgment_range=_range(judgment_range),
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


def fit(
    output: Annotated[
        Path,
        output_option(
            "FILE",
            "The model to write: MODEL.npz for 'describe --model', or with --classifier, "
            "MODEL.json for 'study classify'.",
        ),
    ],
    study: AnyStudy = None,
    ratings: Ratings = None,
    images: Annotated[
        Path | None, typer.Option(metavar="FOLDER", help="The folder of the stimuli.")
    ] = None,
    classifier: Annotated[
        bool,
        typer.Option(
            "--classifier", help="Fit an SVM to the texture and resemblance judgments instead."
        ),
    ] = False,
    subset: Annotated[
        str | None,
        typer.Option(
            metavar="NAME", help="The classifier's statistics: best-six (default), all or moments."
        ),
    ] = None,
    judgment_range: JudgmentRange = None,
    columns: Columns = None,
    where: Where = None,
    exclude: Exclude = None,
    json: Json = False,
) -> None:
    """Fit a model that predicts your ratings or judgments for new images."""
    from texturist.perception.rating_model import check_model_name
    from texturist.studies.classifier import check_classifier_name, fit_classifier
    from texturist.studies.fitting import fit_ratings

    if not classifier and (subset or judgment_range):
        raise TexturistError("--subset and --judgment-range are for --classifier. Add that.")
    check_output((check_classifier_name if classifier else check_model_name)(output), ratings or [])
    fitter: Callable[..., Any] = fit_ratings
    if classifier:
        ends = _range(judgment_range)
        fitter = partial(fit_classifier, subset=subset or "best-six", judgment_range=ends)
    with working("Fitting") as progress:
        model = fitter(
            study,
            ratings=ratings,
            images=images,
            columns=_settings("--column", columns),
            where=_settings("--where", where),
            exclude=",".join(exclude or []),
            progress=progress,
        )
    model.save(output)
    if not json and classifier:
        print(f"{'on stimuli left out':24}{'accuracy':>9}{'commoner class':>16}")
        for name, score in model.scores.items():
            print(f"  {name:22}{score['accuracy']:9.2f}{score['commoner_class']:16.2f}")
    elif not json:
        print(f"{'on stimuli left out':24}{'r':>6}{'error':>9}")
        for scale, score in model.scores.items():
            r = "-" if score["r"] is None else f"{score['r']:.2f}"  # a constant scale has none
            print(f"  {scale:22}{r:>6}{score['error']:9.3g}")
    report_written([output], json, {"scores": model.scores}, "")


def classify(
    classifier: Annotated[
        Path, typer.Argument(metavar="MODEL.json", help="A file from 'study fit --classifier'.")
    ],
    images: Files,
    output: Table = None,
    json: Json = False,
) -> None:
    """Predict whether your participants would see new images as textures."""
    from texturist.studies.classifier import load_classifier

    model = load_classifier(classifier)
    with working("Classifying") as progress:
        batch = model.classify_files(images, output, progress=progress)
    if json:
        print_json(batch.rows)
    elif output is None:
        for row in (each for each in batch.rows if not each["problem"]):
            answers = (
                f"{name} {'yes' if row[f'class.{name}'] else 'no'} ({row[f'judgment.{name}']:.2f})"
                for name in model.scores
            )
            print(f"{row['file']}: {', '.join(answers)}")
    finish_batch(batch, f"classified into {output}" if output else "classified")


def _settings(flag: str, given: list[str] | None) -> dict[str, list[str]]:
    """Options such as rating=rough,glossy, by the name before the equals sign."""
    settings: dict[str, list[str]] = {}
    for text in given or []:
        name, _, values = text.partition("=")
        if not (name.strip() and split_names(values)):
            raise TexturistError(f"{flag} takes a name, = and a value, not {text!r}.")
        settings.setdefault(name.strip(), []).extend(split_names(values))
    return settings


def _range(text: str | None) -> list[float] | None:
    try:
        return None if text is None else list(map(float, text.split(",")))
    except ValueError as error:
        raise TexturistError(f"--judgment-range takes LOW,HIGH, not {text!r}.") from error
