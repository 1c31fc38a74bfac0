"""`texturist compare`."""

from pathlib import Path
from typing import Annotated, Any

import typer

from texturist.cli.options import Ignore, Json, given, with_options_of
from texturist.cli.terminal import print_json, working
from texturist.descriptors.discrimination import DEFAULT_FEATURES
from texturist.descriptors.family import DESCRIPTORS
from texturist.perception.comparison import Comparison, compare

_LEVEL = 0.05
_SHOWN = 6  # differences


@with_options_of(DESCRIPTORS, hidden=True)
def run(
    first: Annotated[Path, typer.Argument(metavar="A", help="The first image.")],
    second: Annotated[Path, typer.Argument(metavar="B", help="The second image.")],
    attributes: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME,...", help="Compare only these scales or material attributes."),
    ] = None,
    ignore: Ignore = None,
    test: Annotated[
        bool, typer.Option(help="Also test whether they are samples of one texture.")
    ] = True,
    features: Annotated[
        str,
        typer.Option(
            metavar="NAME,...",
            help="The descriptors that the test uses. Their options are as for 'measure'.",
        ),
    ] = DEFAULT_FEATURES,
    json: Json = False,
    **options: Any,
) -> None:
    """Say how alike two images look and what differs, and test whether they are one texture."""
    options = given(options | {"attributes": attributes, "ignore": ignore})
    with working("Comparing"):
        result = compare(first, second, features, **options)
        tested = _test_of(result) if test else {}
    if json:
        differences = {name: {"a": a, "b": b} for name, (a, b) in result.differences.items()}
        summary = {"distance": result.distance, "sentence": result.sentence, "model": result.model}
        print_json(summary | {"differences": differences} | tested)
        return
    print(f"Distance {result.distance:.2f}. {result.sentence}\n\n{'':20}{'A':>13}{'B':>13}")
    for name, (a, b) in list(result.differences.items())[: None if attributes else _SHOWN]:
        print(f"{name:20}{a:13.2f}{b:13.2f}")
    if test:
        _print_test(result)


def _test_of(result: Comparison) -> dict[str, Any]:
    clearest = dict(zip(("name", "a", "b"), result.clearest, strict=True))
    return {"p_value": result.p_value, "clearest": clearest, "histograms": result.histograms}


def _print_test(result: Comparison) -> None:
    name, in_first, in_second = result.clearest
    if result.p_value <= _LEVEL:
        print(f"\nThe textures differ at the {_LEVEL:.0%} level (p = {result.p_value:.2g}).")
        print(f"Clearest in {name}: {in_first:.3g} against {in_second:.3g}.")
    else:
        print(f"\nNo difference at the {_LEVEL:.0%} level (p = {result.p_value:.2g}).")
    print(f"\n{'histogram distance':20}{'grey levels':>13}{'lbp':>13}{'textons':>13}")
    for metric in result.histograms["histogram"]:
        found = [each[metric] for each in result.histograms.values() if metric in each]
        print(f"{metric:20}" + "".join(f"{distance:13.4f}" for distance in found))
