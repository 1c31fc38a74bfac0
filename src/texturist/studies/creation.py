"""From a folder of images to a study that is ready to serve."""

import logging
import os
from collections.abc import Iterable
from functools import partial
from pathlib import Path

from texturist.core.arrays import Shape
from texturist.core.batch import Batch, run_batch
from texturist.core.errors import TexturistError, check_choice, check_integer
from texturist.core.file_options import current_file_options
from texturist.core.files import PathLike, replacing
from texturist.core.jobs import Job, Row
from texturist.core.limits import check_shape
from texturist.core.progress import Progress, silent
from texturist.core.provenance import Origin, has_record, recording
from texturist.core.seeds import derive_seed
from texturist.core.tables import write_table
from texturist.images.folders import images_for, unique_stems
from texturist.psychometrics.similarity import check_count
from texturist.studies.definition import FILE_NAME, read_definition
from texturist.studies.stale_files import FOLDERS, files_made, remove_stale_files
from texturist.studies.stimuli import (
    fits,
    is_video,
    max_laptop_shape,
    prepare_image,
    prepare_synthesis,
    prepare_video,
    prepared_name,
)
from texturist.studies.store import STORE_NAME

TEMPLATES = {path.stem: path for path in sorted(Path(__file__).with_name("templates").iterdir())}
TABLE_NAME = "stimuli.csv"

_log = logging.getLogger("texturist")


def new_study(
    images: PathLike | Iterable[PathLike],
    folder: PathLike,
    template: PathLike | None = None,
    *,
    shape: Shape | None = None,
    seed: int = 0,
    progress: Progress | None = None,
) -> Batch:
    """Make a study's folder: its definition, its stimuli, and their syntheses if it needs them.

    Participants get no metadata: images become plain 8-bit sRGB PNG files, and videos lose their
    sound, position, author and dates. Run it again to bring the folder up to date. It keeps
    study.toml as you edited it, prepares only what is new, and removes the files that it made
    from images that are no longer given.

    Parameters
    ----------
    images : path or iterable of paths
        Images and videos, or folders of them. A video must be MP4 (H.264) or WebM.
    folder : path
        The study's folder. It must not have been served yet.
    template : str or path, optional
        "grouping", "scales", "space" (both; the default), "sliders" or "texturality"; or a TOML
        file of your own.
    shape : (int, int), optional
        Crop and scale every image to this height and width, in pixels. By default an image keeps
        its pixels, unless it is over 800 pixels long or would not fit a laptop's window.
    seed : int, default 0
        Makes the syntheses repeatable.
    progress : callable, optional
        Called with the fraction that is done, from 0 to 1.

    Returns
    -------
    Batch
        A row for each image, as in the folder's stimuli.csv. Its `problem` says why an image
        could not be prepared, and is empty otherwise.

    Examples
    --------
    >>> import texturist as tx
    >>> [row["stimulus"] for row in tx.new_study(tx.sample("brick").parent, "bricks").rows]
    ['brick', 'grass', 'gravel', 'wood']
    """
    folder, seed = Path(folder), check_integer("seed", seed, 0)
    shape = None if shape is None else check_shape(shape)
    if (folder / STORE_NAME).exists():
        raise TexturistError(f"{folder} has been served, and may hold responses. Use a new folder.")
    source = _definition_file(folder / FILE_NAME, template)
    definition = read_definition(source)
    paired, max_shape = definition.has_pairs, max_laptop_shape(definition)
    found = images_for(images, folder, videos=True)
    metamers = _metamers_among(found) if paired else {}
    found = {name: path for name, path in found.items() if path in metamers or not metamers}
    check_count(len(found))

    def work(stem: str, image: Path, output: Path, pair: Path, advance: Progress) -> Row:
        if paired and is_video(image):
            raise TexturistError(f"{image} is a video, which has no synthesis. Leave it out.")
        if is_video(image):
            return prepare_video(image, output)
        # A calibrated pair is not reduced to fit, as that would undo its calibration.
        row = prepare_image(image, output, shape, None if metamers else max_shape)
        try:
            if metamers:
                prepare_image(metamers[image], pair, shape, None)
            elif paired:
                prepare_synthesis(output, pair, derive_seed(seed, stem), advance)
        except BaseException:
            output.unlink()  # or the study would have a stimulus without its pair
            raise
        return row

    jobs, table = [], folder / TABLE_NAME
    for (name, image), stem in zip(found.items(), unique_stems(found), strict=True):
        output, pair = (folder / part / prepared_name(stem, image) for part in FOLDERS)
        labels, own_work = (
            {"stimulus": stem, "source": name},
            partial(work, stem, image, output, pair),
        )
        jobs.append(Job(labels, own_work, [image], output, [pair] if paired else []))
    with replacing(folder / FILE_NAME) as temporary:
        temporary.write_bytes(source.read_bytes())
    # The records name the study and not each image, as a study's folder is often shared.
    origin = Origin("study new", [folder])
    own = files_made(folder, table, origin)
    if table in own and not has_record(table):  # release 0.1.0's journal holds absolute paths
        Path(folder, f".{TABLE_NAME}.journal").unlink(missing_ok=True)
    outputs = [table, *(output for job in jobs for output in job.outputs)]
    overwrite = current_file_options().overwrite
    with recording((p for p in outputs if overwrite or p in own or not p.exists()), origin):
        settings = {"shape": shape, "seed": seed, "paired": paired, "room": max_shape}
        batch = run_batch(jobs, table, settings, progress or silent, keep_earlier=False)
        write_table(table, [_without_folders(row, found, folder) for row in batch.rows])
    done = [job for job, row in zip(jobs, batch.rows, strict=True) if not row["problem"]]
    remove_stale_files(
        folder, own, [*(path for job in done for path in job.outputs), *found.values()]
    )
    _report_sizes(batch.rows, shape, max_shape)
    return batch


def _without_folders(row: Row, sources: dict[str, Path], study: Path) -> Row:
    """The table is shared with the study, so a problem in it must not say where files are kept."""
    problem = row["problem"].replace(str(sources[row["source"]]), row["source"])
    for folder in (sources[row["source"]].parent, study):
        problem = problem.replace(f"{folder.absolute()}{os.sep}", "")
    return row | {"problem": problem}


def _report_sizes(rows: list[Row], shape: Shape | None, max_shape: Shape | None) -> None:
    images = [row for row in rows if not row["problem"] and not is_video(Path(row["source"]))]
    if shape is None and (count := sum(row["resized"] for row in images)):
        _log.info("Reduced %d image(s) to fit a laptop's window. --size sets another size.", count)
    if max_shape and (
        count := sum(not fits((row["height"], row["width"]), max_shape) for row in images)
    ):
        _log.warning(
            "%d image(s) are over %dx%d, so participants will need more than a laptop's window.",
            *(count, max_shape[1], max_shape[0]),
        )


def _metamers_among(images: dict[str, Path]) -> dict[Path, Path]:
    """Map each original to its first metamer, if the images come from `make_stimuli`."""
    originals = [path for path in images.values() if path.name.endswith("_original.png")]
    pairs = {
        p: p.with_name(p.name.removesuffix("original.png") + "metamer1.png") for p in originals
    }
    return pairs if set(pairs.values()) <= set(images.values()) else {}


def _definition_file(own: Path, template: PathLike | None) -> Path:
    name = "space" if template is None else str(template)
    is_file = name.lower().endswith(".toml")
    chosen = Path(name) if is_file else TEMPLATES[check_choice("template", name, TEMPLATES)]
    if not own.exists():
        return chosen
    if template is not None:
        kinds = [[task.kind for task in read_definition(path).task] for path in (own, chosen)]
        if kinds[0] != kinds[1]:
            raise TexturistError(f"{own} is of another template. Delete it, or use a new folder.")
    return own
