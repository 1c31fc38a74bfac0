"""`texturist compare`."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Any

import typer

from texturist.cli.options import Json, given, with_options_of
from texturist.cli.terminal import print_json, working
from texturist.descriptors.discrimination import DEFAULT_FEATURES, compare
from texturist.descriptors.family import DESCRIPTORS

_LEVEL = 0.05


@with_options_of(DESCRIPTORS)
def run(
    first: Annotated[Path, typer.Argument(metavar="A", help="An image.")],
    second: Annotated[Path, typer.Argument(metavar="B", help="Another, at the same scale.")],
    features: Annotated[
        str, typer.Option(metavar="NAME,...", help="What the test measures; see measure.")
    ] = DEFAULT_FEATURES,
    json: Json = False,
    **options: Any,
) -> None:
    """Test whether two images are samples of one texture, and compare their histograms."""
    with working("Comparing"):
        result = compare(first, second, features, **given(options))
    name, in_first, in_second = result.clearest
    if json:
        print_json(asdict(result) | {"clearest": {"name": name, "a": in_first, "b": in_second}})
        return
    if result.p_value <= _LEVEL:
        print(f"The textures differ at the {_LEVEL:.0%} level (p = {result.p_value:.2g}).")
        print(f"Clearest in {name}: {in_first:.3g} against {in_second:.3g}.")
    else:
        print(f"No difference at the {_LEVEL:.0%} level (p = {result.p_value:.2g}).")
    print(f"\n{'histogram distance':20}{'grey levels':>13}{'lbp':>13}{'textons':>13}")
    for metric in result.histograms["histogram"]:
        found = [each[metric] for each in result.histograms.values() if metric in each]
        print(f"{metric:20}" + "".join(f"{distance:13.4f}" for distance in found))
