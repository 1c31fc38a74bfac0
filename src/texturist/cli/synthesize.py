"""`texturist synthesize`."""

from pathlib import Path
from typing import Annotated, Any

import typer

from texturist.cli.options import Json, Seed, Size, check_folder, given, parse_size, with_options_of
from texturist.cli.terminal import finish_batch, print_json, say, working
from texturist.core.version import VERSION
from texturist.synthesis.family import DEFAULT_METHOD, METHODS
from texturist.synthesis.files import TABLE_NAME, method_columns, synthesize_file, synthesize_files


@with_options_of(METHODS)
def run(
    samples: Annotated[list[Path], typer.Argument(metavar="SAMPLE", help="Files or folders.")],
    output: Annotated[
        Path,
        typer.Option("--output", "-o", metavar="PATH", help="An image; for several, a folder."),
    ],
    method: Annotated[
        str, typer.Option(metavar="NAME", help=f"One of: {', '.join(METHODS)}.")
    ] = DEFAULT_METHOD,
    size: Size = None,
    seed: Seed = 0,
    count: Annotated[
        int, typer.Option("--count", "--seeds", metavar="N", help="Syntheses of each sample.")
    ] = 1,
    bits: Annotated[
        int | None, typer.Option(metavar="N", help="8, 16 or 32. Default: as the sample.")
    ] = None,
    tile: Annotated[bool, typer.Option("--tile", help="Wrap around; ps always does.")] = False,
    json: Json = False,
    **options: Any,
) -> None:
    """Make more of a texture.

    Several results go into a folder, each with its own seed, beside a table of their settings and
    remaining errors. Run the same command again to go on where it stopped.
    """
    shape, options = parse_size(size), given(options)
    several = len(samples) > 1 or samples[0].is_dir() or count != 1
    if several:
        check_folder(output)
    if several or output.is_dir() or not output.suffix:
        with working("Synthesising") as progress:
            options |= {"count": count, "bits": bits, "tile": tile, "progress": progress}
            batch = synthesize_files(samples, output, method, shape, seed, **options)
        if json:
            print_json(batch.rows)
        finish_batch(batch, f"made with {method}, and listed in {output / TABLE_NAME}")
        return
    with working("Synthesising") as progress:
        keywords = {"tile": tile, **options}
        made = synthesize_file(samples[0], output, method, shape, seed, bits, keywords, progress)
    if json:
        about = {"output": str(output), "sample": str(samples[0]), "seed": seed, "method": method}
        print_json({**about, **method_columns(method, options), "version": VERSION, **made})
        return
    say(f"Wrote {output} ({made['size']}, {made['bits']} bits) with {method}, seed {seed}.")
    print(f"{'remaining error':28}{made['error']:.4f}")
    for group, error in made["errors"].items():
        print(f"  {group:26}{error:.4f}")
