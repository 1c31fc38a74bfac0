"""`texturist synthesize`."""

from pathlib import Path
from typing import Annotated, Any

import typer

from texturist.cli.options import (
    Also,
    Bits,
    EvenLight,
    Json,
    Scheduler,
    Seed,
    Size,
    check_folder,
    given,
    output_option,
    parse_size,
    with_options_of,
)
from texturist.cli.terminal import finish_batch, print_json, report_written, say, working
from texturist.core.errors import TexturistError, check_choice
from texturist.core.version import VERSION
from texturist.images.writing import SUFFIXES
from texturist.synthesis.family import DEFAULT_METHOD, METHODS
from texturist.synthesis.files import TABLE_NAME, method_columns, synthesize_file, synthesize_files


@with_options_of(METHODS)
def run(
    samples: Annotated[
        list[Path], typer.Argument(metavar="SAMPLE", help="Sample images, or folders of them.")
    ],
    output: Annotated[
        Path,
        output_option("PATH", "The image file to write, or a folder for several results."),
    ],
    method: Annotated[
        str,
        typer.Option(
            metavar="NAME",
            help=f"One of: {', '.join(METHODS)}. 'all' writes one sheet that compares them.",
        ),
    ] = DEFAULT_METHOD,
    size: Size = None,
    seed: Seed = 0,
    count: Annotated[
        int,
        typer.Option(
            "--count", "--seeds", metavar="N", help="How many syntheses to make of each sample."
        ),
    ] = 1,
    bits: Bits = None,
    tile: Annotated[
        bool,
        typer.Option(
            "--tile",
            help="Make the result tile seamlessly. To make the photo itself tile, use 'texturist "
            "tile'.",
        ),
    ] = False,
    also: Also = None,
    mask: Annotated[
        list[Path] | None,
        typer.Option(
            metavar="IMAGE",
            help="An image that is white where the sample may be used. Repeat it for each sample.",
        ),
    ] = None,
    best_patch: Annotated[
        bool, typer.Option("--best-patch", help="Use only the sample's best patch of texture.")
    ] = False,
    even_light: EvenLight = False,
    scheduler: Scheduler = None,
    json: Json = False,
    **options: Any,
) -> None:
    """Make more of a texture.

    If -o is an image file, several samples are combined into one texture. If -o is a folder, each
    sample gets its own results, and a table lists their seeds and settings. Run the same command
    again to continue after an interruption.
    """
    shape, options = parse_size(size), given(options)
    check_choice("method", method, [*METHODS, "all"])
    common: dict[str, Any] = {"tile": tile, "best_patch": best_patch, "even_light": even_light}
    to_image = output.suffix.lower() in SUFFIXES and not output.is_dir()
    several = count != 1 or any(map(Path.is_dir, samples)) or (len(samples) > 1 and not to_image)
    if scheduler and (to_image or method == "all"):
        raise TexturistError("--scheduler is for batches. Give -o a folder.")
    if method == "all":
        from texturist.reports.methods import draw_methods

        if several or len(samples) > 1 or also or options or bits or len(mask or []) > 1:
            raise TexturistError("--method all takes one sample, and no method's own options.")
        with working("Synthesising") as progress:
            common |= {"mask": mask[0] if mask else None, "progress": progress}
            draw_methods(samples[0], output, shape, seed, **common)
        report_written([output], json, {"method": method, "seed": seed}, " with every method")
    elif several or output.is_dir() or not output.suffix:
        check_folder(output)
        if also or len(mask or []) > 1:
            raise TexturistError("--also and a mask for each sample need an image for -o.")
        with working("Synthesising") as progress:
            options |= {"count": count, "bits": bits, "mask": mask[0] if mask else None}
            batch = synthesize_files(
                samples,
                output,
                method,
                shape,
                seed,
                scheduler=scheduler,
                progress=progress,
                **common,
                **options,
            )
        if json:
            print_json(batch.rows)
        finish_batch(batch, f"made with {method}, and listed in {output / TABLE_NAME}")
    else:
        with working("Synthesising") as progress:
            keywords = {"mask": mask or None, **common, **options}
            made = synthesize_file(
                samples, output, method, shape, seed, bits, keywords, also or [], progress
            )
        about = {"output": str(output), "sample": ", ".join(map(str, samples)), "seed": seed}
        if json:
            print_json(
                about
                | {"method": method, **method_columns(method, options), "version": VERSION, **made}
            )
        names = ", ".join([str(output), *made.get("maps", [])])
        say(f"Wrote {names} ({made['size']}, {made['bits']} bits) with {method}, seed {seed}.")
        if "errors" in made and not json:
            print(f"{'remaining error':28}{made['error']:.4f}")
            print("\n".join(f"  {group:26}{error:.4f}" for group, error in made["errors"].items()))
