"""The options that verbs share, for lighting a height map or making its maps."""

from typing import Annotated

import typer

from texturist.rendering.export import FORMATS, TARGETS
from texturist.rendering.ramps import RAMPS

Depth = Annotated[
    float | None,
    typer.Option(
        metavar="X",
        help="The depth of the relief, as a fraction of the shorter side. Default: automatic.",
    ),
]
Maps = Annotated[
    bool,
    typer.Option(
        "--maps",
        help="Write the material's maps, such as albedo, normal and roughness, into the folder -o.",
    ),
]
Ramp = Annotated[
    str | None,
    typer.Option(
        metavar="COLOURS",
        help="The colours from low to high ground, such as 402818,d0b080, or one of: "
        f"{', '.join(RAMPS)}.",
    ),
]
Roughness = Annotated[
    float | None,
    typer.Option(metavar="X", help="The roughness for --maps, from 0 to 1. Default: 0.7."),
]
Normals = Annotated[
    str | None,
    typer.Option(
        metavar="NAME",
        help="The normal map's convention: opengl or directx. Default: as --for needs, or opengl.",
    ),
]
For = Annotated[
    str | None,
    typer.Option(
        "--for", metavar="NAME", help=f"Name and pack the maps for one of: {', '.join(TARGETS)}."
    ),
]
MapFormat = Annotated[
    str,
    typer.Option("--format", metavar="NAME", help=f"The maps' file format: {', '.join(FORMATS)}."),
]
