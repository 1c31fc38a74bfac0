"""`texturist study`. Its verbs import lazily, because pandas and FastAPI load slowly."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from texturist.cli.options import Files, Json, Port, Seed, Size, output_option, parse_size
from texturist.cli.study_analysis import analyze, classify, fit
from texturist.cli.terminal import finish_batch, print_json, report_written, say, working

app = typer.Typer(rich_markup_mode=None, help="Run an experiment in browsers, and analyse it.")

Study = Annotated[Path, typer.Argument(metavar="STUDY", help="The study's folder.")]


@app.command()
def new(
    images: Files,
    output: Annotated[Path, output_option("FOLDER", "The study's folder.")],
    template: Annotated[
        str | None,
        typer.Option(
            metavar="NAME",
            help=(
                "The tasks: grouping, scales, space (both of those; the default), sliders, "
                "texturality, or your own TOML file."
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
        str,
        typer.Option(
            metavar="ADDRESS",
            help="The address to listen on. 0.0.0.0 lets other computers connect.",
        ),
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
    output: Annotated[
        Path | None, output_option("FOLDER", "The folder for the tables. Default: STUDY/results.")
    ] = None,
    json: Json = False,
) -> None:
    """Write every response so far as CSV."""
    from texturist.studies.export import export_study

    report_written(export_study(study, output), json, {}, "")


@app.command()
def backup(
    study: Study,
    output: Annotated[Path, output_option("COPY.db", "The copy of responses.db.")],
    json: Json = False,
) -> None:
    """Copy a study's responses safely, even while it is being served."""
    from texturist.studies.store import back_up_study

    back_up_study(study, output)
    report_written([output], json, {}, "")


app.command()(analyze)
app.command()(fit)
app.command()(classify)
