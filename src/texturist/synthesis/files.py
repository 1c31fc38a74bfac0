"""Synthesis from files to files: one, or a folder of samples with several seeds each."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from texturist.core.arrays import Shape
from texturist.core.batch import Batch, run_batch
from texturist.core.errors import check_integer
from texturist.core.files import PathLike, path_of
from texturist.core.jobs import Job, Row
from texturist.core.limits import check_shape
from texturist.core.progress import Progress, silent
from texturist.core.seeds import derive_seed
from texturist.core.version import VERSION
from texturist.images.folders import images_for, unique_stems
from texturist.images.writing import check_format
from texturist.synthesis.family import DEFAULT_METHOD, METHODS, prepare_samples, synthesize
from texturist.synthesis.outputs import Outputs
from texturist.synthesis.result import Synthesis, overall_error

TABLE_NAME = "synthesis.csv"
_MOST_SEEDS = 10_000


def synthesize_file(
    samples: Sequence[Path],
    output: Path,
    method: str,
    shape: Shape | None,
    seed: int,
    bits: int | None,
    options: Mapping[str, Any],
    also: Sequence[Path] = (),
    progress: Progress = silent,
    make: Callable[[Progress], Synthesis] | None = None,
) -> Row:
    """Write one synthesis, and return a row with its size, its bit depth and any errors.

    The errors are measured on the written file. If `make` is given, it supplies the synthesis.
    """
    inputs = [*METHODS.files(method, options).values(), *(options.get("mask") or [])]
    outputs = Outputs(samples, output, bits, also, inputs)
    if make:
        result = make(progress)
    else:
        result = synthesize(list(samples), method, shape, seed, progress=progress, **options)
    outputs.write(result)
    row: Row = {"size": f"{result.image.shape[1]}x{result.image.shape[0]}", "bits": outputs.bits}
    if also:
        row["maps"] = list(map(str, outputs.paths[1:]))
    if result.errors_of:
        errors = result.errors_of(output)
        row |= {"error": overall_error(errors), "errors": errors}
    return row


def synthesize_files(
    samples: PathLike | Iterable[PathLike],
    folder: PathLike,
    method: str = DEFAULT_METHOD,
    shape: Shape | None = None,
    seed: int = 0,
    *,
    count: int = 1,
    bits: int | None = None,
    tile: bool = False,
    mask: PathLike | None = None,
    best_patch: bool = False,
    even_light: bool = False,
    scheduler: str | None = None,
    progress: Progress | None = None,
    **options: Any,
) -> Batch:
    """Synthesise from many sample files, and write the results into a folder.

    The results are named ``NAME_1.png``, ``NAME_2.png`` and so on, and are listed in the table
    ``synthesis.csv``. If a sample fails, the reason is noted in its row and the others go on.
    Running the same call again makes only the files that are missing or out of date.

    Parameters
    ----------
    samples : path or list of paths
        Image files, or folders that are searched with their subfolders.
    folder : path
        The folder for the results. It is made if necessary.
    method : str, default "patches"
        The synthesis method, as for `synthesize`.
    shape : (int, int), optional
        The rows and columns of each result. By default it has its sample's.
    seed : int, default 0
        Each file's own seed is derived from this one, the sample's name and the file's number, and
        is recorded in the table.
    count : int, default 1
        The number of results for each sample, up to 10,000.
    bits : {8, 16}, optional
        The bit depth of the files. By default it is each sample's.
    tile : bool, default False
        Make the results wrap around without a seam.
    mask : path, optional
        One mask for all the samples, which is white at the pixels that may be used.
    best_patch : bool, default False
        Use only the part of each sample that `best_patch` finds.
    even_light : bool, default False
        Apply `even_lighting` to each sample first.
    scheduler : str, optional
        The address of a Dask scheduler to run on, such as ``"tcp://HOST:8786"``. By default the
        work runs on this machine.
    progress : callable, optional
        Called with the fraction of the work that is done, from 0 to 1.
    **options : dict
        The options of the chosen method, as for `synthesize`.

    Returns
    -------
    Batch
        One row for each result, with its "output", "sample", "seed", "method" and options. For
        "ps", the row also has the remaining errors.

    Examples
    --------
    >>> import texturist as tx
    >>> batch = tx.synthesize_files(
    ...     [tx.sample("gravel")], "made", method="ps", shape=(64, 64), count=2, quality="draft"
    ... )
    >>> [row["output"] for row in batch.rows], batch.problems
    (['gravel_1.png', 'gravel_2.png'], [])
    """
    columns = method_columns(method, options)
    shape = None if shape is None else check_shape(shape)
    seed, count = check_integer("seed", seed, 0), check_integer("count", count, 1, _MOST_SEEDS)
    check_format("*.png", 8 if bits is None else bits)
    folder = Path(folder)
    images = images_for(samples, folder)
    extras = {key: Path(value) for key, value in METHODS.files(method, options).items()}
    masks = [] if mask is None else [Path(path_of("mask", mask))]
    common = {"tile": tile, "best_patch": best_patch, "even_light": even_light}
    keywords = {"mask": masks or None, **common, **options, **extras}

    def work(sample: Path, output: Path, own_seed: int, make: Any, advance: Progress) -> Row:
        row = synthesize_file(
            [sample], output, method, shape, own_seed, bits, keywords, (), advance, make
        )
        errors = row.pop("errors", {})
        return row | {f"error.{group}": error for group, error in errors.items()}

    jobs, prefetcher = [], None
    if options.get("device", "cpu") != "cpu" and scheduler is None:
        from texturist.synthesis.ps.batches import Prefetcher

        prefetcher = Prefetcher(shape, options)
    for (name, sample), stem in zip(images.items(), unique_stems(images), strict=True):
        for number in range(1, count + 1):
            output, own_seed = f"{stem}_{number}.png", derive_seed(seed, name, number)
            labels = {"output": output, "sample": name, "seed": own_seed, "method": method}
            own = partial(prepare_samples, sample, masks or None, best_patch, even_light)
            run = partial(
                work,
                sample,
                folder / output,
                own_seed,
                prefetcher and prefetcher.register(own, own_seed),
            )
            row = {**labels, **columns, "version": VERSION}
            jobs.append(Job(row, run, [sample, *extras.values(), *masks], folder / output))
    settings = {"shape": shape, "bits": bits, **common}
    return run_batch(
        jobs, folder / TABLE_NAME, settings, progress or silent, scheduler, verb="synthesize"
    )


def method_columns(method: str, options: Mapping[str, Any]) -> Row:
    """Every option of a method, given or not, as a plain value for a table."""
    settings = METHODS.settings(method, options)
    lists = {name: ",".join(value) for name, value in settings.items() if type(value) is tuple}
    return settings | lists | METHODS.files(method, options)
