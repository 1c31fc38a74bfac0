"""`texturist generate`."""

import textwrap
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any

import typer

from texturist.cli.layers import LayerNames
from texturist.cli.lighting import Depth, For, MapFormat, Maps, Normals, Ramp, Roughness
from texturist.cli.options import (
    Json,
    Size,
    check_folder,
    given,
    output_option,
    parse_size,
    with_options_of,
)
from texturist.cli.terminal import finish_batch, print_json, report_written, working
from texturist.core.errors import TexturistError, check_choice
from texturist.core.files import check_output
from texturist.core.provenance import Origin, making
from texturist.images.writing import check_format, depth_for, write
from texturist.procedural.layers import LAYERS, Layer
from texturist.procedural.recipe import MAKERS, Recipe, described, load_recipe
from texturist.rendering.export import Export


def _switch(name: str, text: str) -> Any:
    return typer.Option(f"--{name}", help=text)


@with_options_of(MAKERS, hidden=True)
def run(
    model: Annotated[
        str | None,
        typer.Argument(metavar="NAME", help="A material family or a height model. See --list."),
    ] = None,
    output: Annotated[
        Path | None,
        output_option("PATH", "The image file to write, or a folder for --maps and --stimuli."),
    ] = None,
    size: Size = None,
    seed: Annotated[
        int | None, typer.Option(metavar="N", help="The random seed. Default: 0, or the recipe's.")
    ] = None,
    random: Annotated[
        bool, _switch("random", "Also choose the parameters at random, from the seed.")
    ] = False,
    recipe: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Generate from this saved recipe, instead of a NAME."),
    ] = None,
    save_recipe: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Also save the recipe, as JSON.")
    ] = None,
    bits: Annotated[
        int | None,
        typer.Option(metavar="N", help="The file's bit depth. Default: 16 for a height map."),
    ] = None,
    lit: Annotated[
        bool,
        _switch(
            "render",
            "Write a lit picture instead of a model's height map. A family is always lit.",
        ),
    ] = False,
    layer: LayerNames = None,
    slant: Annotated[
        float | None, typer.Option(metavar="DEGREES", help="The light's angle from overhead.")
    ] = None,
    tilt: Annotated[
        float | None,
        typer.Option(
            metavar="DEGREES", help="The light's direction, anticlockwise from the right."
        ),
    ] = None,
    sky: Annotated[
        float | None, typer.Option(metavar="X", help="The sky's share of a material's light.")
    ] = None,
    depth: Depth = None,
    maps: Maps = False,
    ramp: Ramp = None,
    roughness: Roughness = None,
    target: For = None,
    normals: Normals = None,
    map_format: MapFormat = "png",
    show: Annotated[
        bool, _switch("list", "List the families and models, or the options of NAME.")
    ] = False,
    sheet: Annotated[
        bool, _switch("sheet", "Write a sheet of them all, or of 12 random variations of NAME.")
    ] = False,
    stimuli: Annotated[
        bool, _switch("stimuli", "Render a varied set of stimuli from all the models.")
    ] = False,
    count: Annotated[int, typer.Option(metavar="N", help="How many images --stimuli makes.")] = 450,
    json: Json = False,
    **options: Any,
) -> None:
    """Make a procedural material or height map that tiles.

    Each parameter of a family or a model is an option, such as --frequency 8 or --base-colour grey.
    NAME --list shows them.
    """
    options, shape = given(options), parse_size(size) or (512, 512)
    names = list(MAKERS) if model is None else [check_choice(MAKERS.kind, model, MAKERS)]
    export, maps = Export(target, normals, map_format), maps or target is not None
    if map_format != "png" and not maps:
        raise TexturistError("--format is for --maps. A picture's format follows from its name.")
    light = given({"slant": slant, "tilt": tilt, "sky": sky})
    if show + sheet + stimuli + maps + lit > 1:
        raise TexturistError("Give only one of --list, --sheet, --stimuli, --maps and --render.")
    if show:
        _list(names, json)
        return
    if output is None:
        raise TexturistError("Say where to write, with -o.")
    if (sheet or stimuli) and (
        options or light or recipe or save_recipe or (stimuli and (model or layer))
    ):
        raise TexturistError("--sheet and --stimuli draw their own recipes. Leave yours out.")
    if sheet and size:
        raise TexturistError("A sheet's pictures have one size. Leave --size out.")
    if stimuli:
        _stimuli(output, count, shape, seed or 0, json)
        return
    if sheet:
        _sheet(names, layer or [], output, seed or 0, json)
        return
    own = given({"seed": seed, "depth": depth, "ramp": ramp, "roughness": roughness})
    chosen = _recipe(model, recipe, random, own | light, options, layer or [])
    lit = lit or chosen.is_material
    derived = []
    if maps:
        check_folder(output)
        derived = export.paths(output, chosen.model)
        if not save_recipe:
            save_recipe = output / f"{chosen.model}.json"
            derived += [] if recipe and recipe.resolve() == save_recipe.resolve() else [save_recipe]
    else:
        bits = depth_for(output, 8 if lit else 16) if bits is None else bits
        check_format(output, bits)
    if save_recipe and save_recipe.suffix.lower() != ".json":
        raise TexturistError(
            f"The recipe {save_recipe} is written as JSON. End its name with .json."
        )
    if save_recipe and recipe and chosen != load_recipe(recipe):
        check_output(save_recipe, [recipe])
    about: dict[str, Any] = {"recipe": chosen.to_dict()}
    remark = f", with {chosen.model}, seed {chosen.seed}"
    with making(derived, Origin(f"generate {chosen.to_dict()}")), working("Generating"):
        paths = [output]
        if maps:
            made = chosen.maps(shape)
            paths = export.write(made, output, chosen.model, **chosen.light)
            about["depth"] = made.depth
            remark += f", at a depth of {made.depth:.4g}"
        else:
            picture = chosen.render(shape) if lit else chosen.generate(shape)
            write(output, picture, bits or 8, data=not lit)
        if save_recipe:
            chosen.save(save_recipe)
            paths.append(save_recipe)
    report_written(paths, json, about, remark)


def _recipe(
    model: str | None,
    file: Path | None,
    random: bool,
    own: dict[str, Any],
    options: dict[str, Any],
    layers: list[str],
) -> Recipe:
    """A stored, random or default recipe, with the options and the layers laid over it."""
    if file and not model and not random:
        base = load_recipe(file)
    elif model and not file:
        base = Recipe.random(model, own.get("seed", 0)) if random else Recipe(model)
    else:
        raise TexturistError("Give either a NAME or --recipe. --list shows the names.")
    return replace(
        base, parameters=base.parameters | options, layers=[*base.layers, *layers], **own
    )


def _list(names: list[str], json: bool) -> None:
    about = {
        name: {
            "summary": described(name).summary,
            "parameters": {
                key: {
                    "default": p.default,
                    "range": p.choices or p.limits or dict(p.option.swatches),
                    "help": p.option.help,
                }
                for key, p in described(name).parameters.items()
            },
        }
        for name in names
    }
    if json:
        print_json(about)
        return
    for name in names:
        _print_entry(name, described(name).summary)
    if len(names) == 1:
        for p in described(names[0]).parameters.values():
            _print_entry(f"  {p.flag}", p.summary)
    else:
        print()
        for name in LAYERS:
            _print_entry(f"--layer {name}", Layer(name).summary)


def _print_entry(name: str, text: str) -> None:
    print(textwrap.fill(f"{name:24}{text}", 100, subsequent_indent=" " * 24))


def _sheet(names: list[str], layers: list[str], output: Path, seed: int, json: bool) -> None:
    from texturist.reports.sheets import draw  # Matplotlib is slow to import

    if len(names) == 1:
        recipes = [Recipe.random(names[0], seed + number) for number in range(12)]
        remark = ". Make one with --random and its seed"
    else:
        recipes, remark = [Recipe(name, seed=seed) for name in names], ""
    recipes = [replace(each, layers=layers) for each in recipes]
    with working("Drawing"):
        draw(recipes, output)
    report_written([output], json, {"recipes": [each.to_dict() for each in recipes]}, remark)


def _stimuli(output: Path, count: int, shape: tuple[int, int], seed: int, json: bool) -> None:
    from texturist.workflows.procedural_set import TABLE_NAME, procedural_set

    check_folder(output)
    with working("Generating") as progress:
        batch = procedural_set(output, count, shape, seed, progress=progress)
    if json:
        print_json(batch.rows)
    finish_batch(batch, f"rendered, and listed in {output / TABLE_NAME}")
