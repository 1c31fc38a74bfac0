"""The options that `generate` and `render` share, for lighting a height map or making its maps."""

from typing import Annotated

import typer

from texturist.rendering.maps import RAMPS

Depth = Annotated[
    float | None,
    typer.Option(metavar="X", help="The relief's depth over its shorter side. Default: by slope."),
]
Maps = Annotated[
    bool, typer.Option("--maps", help="Write albedo, height, normal, ao and roughness into -o.")
]
Ramp = Annotated[
    str,
    typer.Option(metavar="COLOURS", help=f"With --maps: 402818,d0b080 or {', '.join(RAMPS)}."),
]
Roughness = Annotated[float, typer.Option(metavar="X", help="With --maps: from 0 to 1.")]
Normals = Annotated[str, typer.Option(metavar="NAME", help="With --maps: opengl or directx.")]
