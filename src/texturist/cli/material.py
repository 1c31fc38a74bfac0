"""`texturist material`."""

from pathlib import Path
from typing import Annotated, Any

import typer

from texturist.cli.layers import LayerNames
from texturist.cli.lighting import Depth, For, MapFormat, Normals
from texturist.cli.options import Json, Seed, Size, check_folder, output_option, parse_size
from texturist.cli.terminal import report_written, working
from texturist.procedural.layers import add_layers, checked_layers
from texturist.rendering.export import Export, making_maps
from texturist.workflows.material.photo import make_material


def _degrees(text: str) -> Any:
    return typer.Option(metavar="DEGREES", help=text)


def run(
    photo: Annotated[Path, typer.Argument(metavar="PHOTO", help="A photo of a flat surface.")],
    output: Annotated[
        Path,
        output_option("FOLDER", "The folder to write the material to."),
    ],
    size: Size = None,
    pick: Annotated[
        bool, typer.Option(help="Use only the best patch of texture in the photo.")
    ] = True,
    rectify: Annotated[bool, typer.Option(help="Undo the surface's slant.")] = True,
    even_light: Annotated[bool, typer.Option(help="Even out the lighting.")] = True,
    grow: Annotated[bool, typer.Option(help="Synthesise a seamless tile from it.")] = True,
    coverage: Annotated[
        float,
        typer.Option(
            metavar="X",
            help="The tile's smallest area, as a multiple of the sample's. A larger sample is "
            "reduced.",
        ),
    ] = 3,
    light: Annotated[
        float | None,
        _degrees(
            "The direction that the light came from; 135 is the top left. Default: estimated."
        ),
    ] = None,
    slant: Annotated[
        float | None, _degrees("The surface's slant. It needs --tilt too. Default: estimated.")
    ] = None,
    tilt: Annotated[
        float | None, _degrees("The direction in which the surface recedes; 90 for a floor.")
    ] = None,
    depth: Depth = None,
    roughness: Annotated[
        float | None,
        typer.Option(metavar="X", help="The surface's roughness, from 0 to 1. Default: 0.7."),
    ] = None,
    layer: LayerNames = None,
    target: For = None,
    normals: Normals = None,
    map_format: MapFormat = "png",
    seed: Seed = 0,
    json: Json = False,
) -> None:
    """Turn a photo into a seamless albedo with estimated maps, a glTF file and a lit preview."""
    check_folder(output)
    layers = checked_layers(layer or ())
    suits_gltf = (normals or "opengl").lower() == "opengl" and map_format.lower() == "png"
    export = Export(target or ("gltf" if suits_gltf else None), normals, map_format)
    paths = export.paths(output, photo.stem)
    with making_maps(paths, [photo]), working("Making the material") as progress:
        made = make_material(
            photo,
            parse_size(size),
            pick=pick,
            rectify=rectify,
            even_light=even_light,
            grow=grow,
            coverage=coverage,
            light=light,
            slant=slant,
            tilt=tilt,
            depth=depth,
            roughness=roughness,
            seed=seed,
            progress=progress,
        )
        maps = add_layers(made.maps, layers, seed) if layers else made.maps
        paths = export.write(maps, output, photo.stem, [photo])
    down, across = made.box
    box = {
        "x": across.start,
        "y": down.start,
        "width": across.stop - across.start,
        "height": down.stop - down.start,
    }
    about = {
        "sample": box,
        "slant": made.slant,
        "light": made.light._asdict(),
        "depth": maps.depth,
    }
    remark = (
        f". The sample was {box['width']}x{box['height']}, at a slant of {made.slant:.0f} degrees"
    )
    report_written(paths, json, about, remark)
