"""`texturist describe`."""

from pathlib import Path
from typing import Annotated, Any

import typer

from texturist.cli.options import Files, Json, Scheduler, Table
from texturist.cli.terminal import finish_batch, print_json, say, working
from texturist.core.errors import TexturistError, check_choice
from texturist.core.files import check_output
from texturist.core.registry import split_names
from texturist.core.tables import print_table
from texturist.perception.description import Description, describe
from texturist.perception.files import describe_files, nested
from texturist.perception.material import ATTRIBUTES
from texturist.perception.scales import SCALES

_BAR = 24  # characters


def run(
    images: Files,
    output: Table = None,
    specular: Annotated[
        Path | None,
        typer.Option(
            metavar="PATH",
            help="A second view that reflects the light towards the camera. For several images, a "
            "folder of views with the same names.",
        ),
    ] = None,
    why: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME,...",
            help="Show the image properties that most affect these scales or attributes.",
        ),
    ] = None,
    map_: Annotated[
        Path | None,
        typer.Option(
            "--map",
            metavar="IMAGE",
            help="Write a picture of where the image has texture, with its best patch framed.",
        ),
    ] = None,
    resemblance: Annotated[
        bool,
        typer.Option(
            "--resemblance",
            help="Also measure how much the image resembles its Portilla-Simoncelli synthesis.",
        ),
    ] = False,
    model: Annotated[
        Path | None,
        typer.Option(
            metavar="MODEL.npz",
            help="Also predict your own ratings, with a model from 'study fit'.",
        ),
    ] = None,
    csv: Annotated[bool, typer.Option("--csv", help="Print CSV, with one row per file.")] = False,
    scheduler: Scheduler = None,
    json: Json = False,
) -> None:
    """Predict how images look to people: texturality, twelve scales and sixteen attributes.

    For one image it prints a table, and for several a sentence each. With -o, a second run
    describes only the files that are new or changed.
    """
    asked = [
        check_choice("scale or attribute", n, (*SCALES, *ATTRIBUTES))
        for n in split_names(",".join(why or []))
    ]
    if len(images) == 1 and not images[0].is_dir() and not (output or csv or scheduler):
        if specular and specular.is_dir():
            specular /= images[0].name
        _describe_one(images[0], specular, model, asked, map_, resemblance, json)
        return
    if asked or map_ or resemblance:
        raise TexturistError("--why, --map and --resemblance take one image, and no -o or --csv.")
    with working("Describing") as progress:
        batch = describe_files(
            images, output, specular=specular, model=model, scheduler=scheduler, progress=progress
        )
    if json:
        print_json([nested(row) for row in batch.rows])
    elif csv:
        print_table(batch.rows)
    elif output is None:
        for row in batch.rows:
            if not row["problem"]:
                own = "".join(f" {n}: {v:.3g}." for n, v in nested(row).get("own", {}).items())
                names = f"{row['pattern']}, {row['likely_material']}"
                print(f"{row['file']}: {row['sentence']} ({names}){own}")
    finish_batch(batch, f"described into {output}" if output else "described")


def _describe_one(
    image: Path,
    specular: Path | None,
    model: Path | None,
    asked: list[str],
    map_: Path | None,
    with_resemblance: bool,
    json: bool,
) -> None:
    extras: dict[str, Any] = {}
    with working("Describing"):
        found = describe(image, specular, model=model)
        if with_resemblance:
            from texturist.workflows.resemblance import resemblance

            extras["resemblance"] = resemblance(image)
        if map_:
            from texturist.reports.texturality import draw_texturality

            check_output(map_, [specular])
            down, across = draw_texturality(image, map_).box
            box = across.start, down.start, across.stop - across.start, down.stop - down.start
            extras["best_patch"] = dict(zip(("x", "y", "width", "height"), box, strict=True))
            say(f"Wrote {map_}. The best patch is {box[2]}x{box[3]}, at x {box[0]} and y {box[1]}.")
    if asked:
        extras["drivers"] = {
            name: (found.scales if name in SCALES else found.material).drivers(name)
            for name in asked
        }
    if json:
        print_json({"file": str(image), **found.to_dict(), **extras})
        return
    _print_description(found)
    if with_resemblance:
        print(f"\n{'resemblance':22}{extras['resemblance']:5.2f}")
    for name, drivers in extras.get("drivers", {}).items():
        print(f"\nwhat drove {name}")
        print("\n".join(f"  {share:+.2f}  {meaning}" for meaning, share in drivers.items()))


def _print_description(found: Description) -> None:
    print(f"{found.sentence}\n\n{'texturality':22}{found.texturality:5.2f}")
    names = {
        "pattern": found.pattern,
        "likely material": found.likely_material,
        "model": found.model,
    }
    print("\n".join(f"{title:23}{name}" for title, name in names.items()))
    print(f"\n{'scales':36}{'1':{_BAR - 1}}9")
    for name, value in found.scales.items():
        error = found.scales.errors[name]
        print(f"  {name:20}{value:5.1f} ± {error:.1f}   {_bar(0, (value - 1) / 8)}")
    print(f"\n{'material':36}{'-2':{_BAR // 2}}{'0':{_BAR // 2 - 2}}+2")
    for name, value in found.material.items():
        error = found.material.errors[name]
        print(f"  {name:20}{value:+5.2f} ± {error:.2f}  {_bar(0.5, 0.5 + value / 4)}")
    if found.material.unfamiliar:
        print("\nThis image is unlike the materials that people rated: do not rely on that table.")
    if found.own is not None:
        print("\nyour model")
        print("\n".join(f"  {name:20}{value:5.3g}" for name, value in found.own.items()))


def _bar(start: float, stop: float) -> str:
    low, high = sorted(round(_BAR * min(1, max(0, place))) for place in (start, stop))
    return "." * low + "#" * (high - low) + "." * (_BAR - high)
