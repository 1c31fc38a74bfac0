"""`texturist render`."""

from pathlib import Path
from typing import Annotated

import typer

from texturist.cli.lighting import Depth, For, MapFormat, Maps, Normals, Ramp, Roughness
from texturist.cli.options import Json, check_folder, output_option
from texturist.cli.terminal import report_written, working
from texturist.core.errors import TexturistError
from texturist.core.files import check_output
from texturist.images.reading import read
from texturist.images.writing import check_format, write
from texturist.rendering.export import Export
from texturist.rendering.maps import material_maps
from texturist.rendering.relief import as_relief
from texturist.rendering.render import render


def run(
    height: Annotated[Path, typer.Argument(metavar="HEIGHT", help="A height map.")],
    output: Annotated[
        Path,
        output_option("PATH", "The image file to write. With --maps, a folder."),
    ],
    slant: Annotated[
        float, typer.Option(metavar="DEGREES", help="The light's angle from overhead.")
    ] = 45,
    tilt: Annotated[
        float,
        typer.Option(
            metavar="DEGREES", help="The light's direction, anticlockwise from the right."
        ),
    ] = 135,
    albedo: Annotated[
        float, typer.Option(metavar="X", help="The fraction of light that the surface reflects.")
    ] = 0.6,
    depth: Depth = None,
    mode: Annotated[
        str, typer.Option(metavar="NAME", help="full, or direct to leave out inter-reflections.")
    ] = "full",
    tile: Annotated[
        bool | None,
        typer.Option(
            "--tile/--no-tile",
            help="Whether the map wraps around. Default: yes if its opposite edges match.",
        ),
    ] = None,
    bits: Annotated[int, typer.Option(metavar="N", help="The file's bit depth: 8, 16 or 32.")] = 8,
    linear: Annotated[
        bool, typer.Option("--linear", help="Write linear light instead of sRGB.")
    ] = False,
    maps: Maps = False,
    ramp: Ramp = None,
    roughness: Roughness = None,
    target: For = None,
    normals: Normals = None,
    map_format: MapFormat = "png",
    json: Json = False,
) -> None:
    """Light a height map as a matt surface, with shadows and inter-reflections."""
    export = Export(target, normals, map_format)
    maps = maps or target is not None
    if map_format != "png" and not maps:
        raise TexturistError("--format is for --maps. A picture's format follows from its name.")
    if maps:
        check_folder(output)
    else:
        check_format(output, bits)
        check_output(output, [height])
    with working("Rendering"):
        heights = read(height, data=True)
        depth = as_relief(heights, depth, tile).depth
        if maps:
            made = material_maps(heights, depth=depth, ramp=ramp, roughness=roughness, tile=tile)
            paths = export.write(made, output, height.stem, [height])
        else:
            lit = render(
                heights,
                slant,
                tilt,
                albedo=albedo,
                ramp=ramp,
                depth=depth,
                mode=mode,
                tile=tile,
                linear=linear,
            )
            write(output, lit.clip(0, 1), bits, data=linear)
            paths = [output]
    report_written(paths, json, {"depth": depth}, f", at a depth of {depth:.4g}")
