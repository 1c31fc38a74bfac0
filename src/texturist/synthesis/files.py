"""Synthesis from files to files: one, or a folder of samples with several seeds each."""

from collections import Counter
from collections.abc import Iterable, Mapping
from functools import partial
from pathlib import Path, PurePosixPath
from typing import Any

from texturist.core.arrays import Shape
from texturist.core.batch import Batch, Job, Row, run_batch
from texturist.core.errors import TexturistError, check_integer
from texturist.core.files import PathLike, check_output
from texturist.core.limits import check_shape
from texturist.core.progress import Progress, silent
from texturist.core.seeds import derive_seed
from texturist.core.version import VERSION
from texturist.images.folders import find_images
from texturist.images.reading import bit_depth
from texturist.images.writing import bit_depths, check_format, write
from texturist.synthesis.family import DEFAULT_METHOD, METHODS, synthesize
from texturist.synthesis.result import overall_error

TABLE_NAME = "synthesis.csv"
_MOST_SEEDS = 10_000


def synthesize_file(
    sample: Path,
    output: Path,
    method: str,
    shape: Shape | None,
    seed: int,
    bits: int | None,
    options: Mapping[str, Any],
    progress: Progress = silent,
) -> Row:
    """Write one synthesis, and return its size, depth and errors, measured on the file.

    Without `bits` it has the sample's depth, as far as the output's format allows.
    """
    check_format(output, 8 if bits is None else bits)
    check_output(output, [sample, *METHODS.files(method, options).values()])
    bits = bits or min(bit_depth(sample), max(bit_depths(output)))
    result = synthesize(sample, method, shape, seed, progress=progress, **options)
    write(output, result.image, bits)
    errors = result.errors_of(output)
    height, width = result.image.shape[:2]
    return {
        "size": f"{width}x{height}",
        "bits": bits,
        "error": overall_error(errors),
        "errors": errors,
    }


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
    progress: Progress | None = None,
    **options: Any,
) -> Batch:
    """Write `count` PNG syntheses of every sample into `folder`, and the table synthesis.csv.

    Each file has its own seed, which follows from `seed`, the sample's name and the file's number,
    and stands in the table. A sample that fails is noted in its row and the rest go on. Running
    the same call again does only what is missing or out of date.

    Parameters
    ----------
    samples
        Image files, or folders, which are searched with their subfolders.
    bits
        8 or 16; by default each sample's depth.
    **options
        As for `synthesize`.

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
    images = find_images(samples, skip=folder)
    if folder.is_file() or any(
        path.parent.resolve() == folder.resolve() for path in images.values()
    ):
        raise TexturistError(f"{folder} is a file or holds samples. Give the results a new folder.")
    extras = [Path(value) for value in METHODS.files(method, options).values()]
    keywords = {"tile": tile, **options}

    def work(sample: Path, output: Path, own_seed: int, advance: Progress) -> Row:
        row = synthesize_file(sample, output, method, shape, own_seed, bits, keywords, advance)
        errors = row.pop("errors")
        return row | {f"error.{group}": error for group, error in errors.items()}

    jobs = []
    for (name, sample), stem in zip(images.items(), _unique_stems(images), strict=True):
        for number in range(1, count + 1):
            output, own_seed = f"{stem}_{number}.png", derive_seed(seed, name, number)
            labels = {"output": output, "sample": name, "seed": own_seed, "method": method}
            run = partial(work, sample, folder / output, own_seed)
            row = {**labels, **columns, "version": VERSION}
            jobs.append(Job(row, run, [sample, *extras], folder / output))
    settings = {"shape": shape, "bits": bits, "tile": tile}
    return run_batch(jobs, folder / TABLE_NAME, settings, progress or silent)


def method_columns(method: str, options: Mapping[str, Any]) -> Row:
    """Every option of a method, given or not, as a plain value for a table."""
    settings = METHODS.settings(method, options)
    lists = {name: ",".join(value) for name, value in settings.items() if type(value) is tuple}
    return settings | lists | METHODS.files(method, options)


def _unique_stems(names: Iterable[str]) -> list[str]:
    """Names without their endings, unless that would make two alike on some file system."""
    stems = {name: str(PurePosixPath(name).with_suffix("")) for name in names}
    uses = Counter(stem.casefold() for stem in stems.values())
    uses.update(name.casefold() for name, stem in stems.items() if name != stem)
    return [stem if uses[stem.casefold()] == 1 else name for name, stem in stems.items()]
