"""The options that `generate` and `render` share, for lighting a height map or making its maps."""

from typing import Annotated

import typer

from texturist.rendering.ramps import RAMPS

Depth = Annotated[
    float | None,
    typer.Option(metavar="X", help="The relief's depth over its shorter side. Default: by slope."),
]
Maps = Annotated[
    bool, typer.Option("--maps", help="Write albedo, height, normal, ao and roughness into -o.")
]
Ramp = Annotated[
    str | None,
    typer.Option(metavar="COLOURS", help=f"Low to high: 402818,d0b080 or {', '.join(RAMPS)}."),
]
Roughness = Annotated[
    float | None, typer.Option(metavar="X", help="With --maps: 0 to 1. Default: 0.7.")
]
Normals = Annotated[str, typer.Option(metavar="NAME", help="With --maps: opengl or directx.")]
