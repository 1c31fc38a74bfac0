"""`texturist filters`."""

from pathlib import Path
from typing import Annotated, Any

import typer

from texturist.cli.options import Json, given, output_option, with_options_of
from texturist.cli.terminal import print_json, say
from texturist.filters.banks import BANKS, filter_bank
from texturist.reports.sheets import draw


@with_options_of(BANKS)
def run(
    name: Annotated[str, typer.Argument(metavar="BANK", help=f"One of: {', '.join(BANKS)}.")],
    output: Annotated[Path, output_option("IMAGE", "The image file to write.")],
    json: Json = False,
    **options: Any,
) -> None:
    """Draw the kernels of a filter bank: red is positive and blue negative."""
    bank = filter_bank(name, **given(options))
    draw(bank, output)
    if json:
        print_json({"output": str(output), "bank": name, "responses": bank.names})
    say(f"Wrote the {len(bank.kernels)} kernels of {name} to {output}.")
