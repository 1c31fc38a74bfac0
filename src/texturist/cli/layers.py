"""The option that puts layers on a material."""

from typing import Annotated

import typer

from texturist.procedural.layers import LAYERS

LayerNames = Annotated[
    list[str] | None,
    typer.Option(
        "--layer",
        metavar="NAME[:X][:COLOUR]",
        help="Add a layer, perhaps with an amount from 0 to 1 and a colour, such as paint:0.8:red. "
        f"Repeat it for more. One of: {', '.join(LAYERS)}.",
    ),
]
