"""`texturist design`."""

import textwrap
from pathlib import Path
from typing import Annotated

import typer

from texturist.atlas.design import MOST_CANDIDATES, design
from texturist.cli.options import (
    Description,
    Json,
    Scales,
    Seed,
    Words,
    output_option,
    parse_scales,
    parse_words,
)
from texturist.cli.terminal import print_json, report_written, say, working
from texturist.core.errors import TexturistError
from texturist.core.files import check_output
from texturist.core.provenance import Origin, making
from texturist.images.writing import SUFFIXES
from texturist.perception.space import locate
from texturist.perception.vocabulary import meanings


def run(
    description: Description = None,
    output: Annotated[
        Path | None,
        output_option(
            "PATH",
            "A folder for the sheet and the recipes, or the sheet's image file. The recipes "
            "then go beside it.",
        ),
    ] = None,
    scale: Scales = None,
    words: Words = None,
    like: Annotated[
        Path | None,
        typer.Option(
            metavar="IMAGE", help="An example image to resemble. It also gives the colours."
        ),
    ] = None,
    count: Annotated[int, typer.Option(metavar="N", help="How many candidates to find.")] = 6,
    page: Annotated[
        int,
        typer.Option(
            metavar="N", help="Which page of candidates to give. Page 2 has the next best."
        ),
    ] = 1,
    models: Annotated[
        str | None, typer.Option(metavar="NAME,...", help="Use only these procedural models.")
    ] = None,
    refine: Annotated[
        bool, typer.Option(help="Tune each recipe's parameters by rendering it.")
    ] = True,
    seed: Seed = 0,
    show: Annotated[
        bool, typer.Option("--list", help="List the words that a description may use.")
    ] = False,
    json: Json = False,
) -> None:
    """Find procedural textures that look as you say, and write a sheet and their recipes.

    'texturist generate --recipe FILE --maps' makes a recipe's material at any size. Without -o, the
    candidates are only listed.
    """
    if show:
        _list_words(json)
        return
    is_sheet = output is not None and output.suffix.lower() in SUFFIXES
    sheet = output and (output if is_sheet else output / "sheet.png")
    if sheet:
        check_output(sheet, [like])
        if not is_sheet and sheet.parent.is_file():
            raise TexturistError(f"{output} is a file. Give -o a folder, or an image's name.")
    from texturist.reports.candidates import draw_candidates, summary_of  # slow to import

    scales, text, paths = parse_scales(scale), parse_words(description, words), []
    if sheet:
        prefix = f"{sheet.stem}_" if is_sheet else ""
        paths = [
            sheet.with_name(f"{prefix}{n + 1}.json") for n in range(min(count, MOST_CANDIDATES))
        ]
    derived = [sheet, *paths] if sheet and not is_sheet else paths
    job = f"design {[text, scales, models, refine, seed]}" + (f" page {page}" if page > 1 else "")
    request = Origin(job, [like] if like else [])
    with making(derived, request), working("Designing"):
        found = design(
            scales, text, like, count=count, page=page, models=models, refine=refine, seed=seed
        )
        del paths[len(found) :]
        if sheet:
            draw_candidates(found, sheet, like)
            for path, candidate in zip(paths, found, strict=True):
                candidate.save(path)
    about = [
        {
            "recipe": each.to_dict(),
            "wanted": each.wanted,
            "reached": each.reached,
            "missed": each.missed,
        }
        for each in found
    ]
    if not json:
        for number, each in enumerate(found, 1):
            print(f"{number}. {each.model:24}{summary_of(each)}".replace("\u00a0", " ").rstrip())
    if found[0].missed:
        say(f"No recipe meets all of that. In the nearest, {'; '.join(found[0].missed)}.")
    result = {"place": _place(like, scales, text), "candidates": about} if json else {}
    if sheet:
        report_written([sheet, *paths], json, result, "")
    elif json:
        print_json({"outputs": [], **result})


def _place(like: Path | None, scales: dict[str, float], words: str) -> list[float] | None:
    """Locate the request in the perceptual space, if it says anything about the pattern."""
    try:
        return list(map(float, locate(like, scales=scales, words=words)))
    except TexturistError:  # such as a colour alone
        return None


def _list_words(json: bool) -> None:
    groups: dict[str, list[str]] = {}
    for phrase, (kind, name, sign) in meanings().items():
        heading = {"level": f"{'high' if sign > 0 else 'low'} {name}", "pattern": name}
        heading["change"] = f"{'more' if sign > 0 else 'less'} {name}"
        groups.setdefault(heading.get(kind, kind), []).append(phrase)
    if json:
        print_json(groups)
        return
    for title, phrases in groups.items():
        print(textwrap.fill(f"{title:24}{', '.join(phrases)}", 100, subsequent_indent=" " * 24))
    print("\nBefore a word: slightly, very, extremely, medium, low, high, more, less, much, not.")
