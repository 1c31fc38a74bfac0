"""From a folder of images to a study that is ready to serve."""

import logging
from collections.abc import Iterable
from functools import partial
from pathlib import Path

from texturist.core.arrays import Shape
from texturist.core.batch import Batch, run_batch
from texturist.core.errors import TexturistError, check_choice, check_integer
from texturist.core.files import PathLike, replacing
from texturist.core.jobs import Job, Row
from texturist.core.limits import check_shape
from texturist.core.progress import Progress, silent
from texturist.core.seeds import derive_seed
from texturist.images.folders import images_for, unique_stems
from texturist.images.writing import write
from texturist.psychometrics.similarity import check_count
from texturist.studies.definition import FILE_NAME, read_definition
from texturist.studies.stimuli import is_video, prepare, prepared_name
from texturist.studies.store import STORE_NAME
from texturist.synthesis.family import synthesize

TEMPLATES = {path.stem: path for path in sorted(Path(__file__).with_name("templates").iterdir())}
TABLE_NAME = "stimuli.csv"


def new_study(
    images: PathLike | Iterable[PathLike],
    folder: PathLike,
    template: PathLike | None = None,
    *,
    shape: Shape | None = None,
    seed: int = 0,
    progress: Progress | None = None,
) -> Batch:
    """Write study.toml and the stimuli into `folder`, with PS syntheses if a task needs them.

    Run again, it keeps study.toml as you edited it, and does only what is missing.

    Parameters
    ----------
    images
        Images and videos, or folders of them.
    template
        "grouping", "scales", "space" (both; the default), "sliders" or "texturality"; or a TOML
        file.
    shape
        Crop and scale every image to this. By default, one over 800 pixels is reduced to 512.
    seed
        For the syntheses.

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
    paired = any(task.kind == "resemblance" for task in read_definition(source).task)
    found = images_for(images, folder, videos=True)
    ready = _metamers_among(found) if paired else {}
    found = {name: path for name, path in found.items() if path in ready or not ready}
    check_count(len(found))

    def work(stem: str, image: Path, output: Path, advance: Progress) -> Row:
        if paired and is_video(image):
            raise TexturistError(f"{image} is a video, which has no synthesis. Leave it out.")
        row = {"resized": prepare(image, output, shape)}
        try:
            pair = folder / "syntheses" / output.relative_to(folder / "stimuli")
            if image in ready:
                prepare(ready[image], pair, shape)
            elif paired:
                made = synthesize(output, "ps", seed=derive_seed(seed, stem), progress=advance)
                write(pair, made.image)
        except BaseException:
            output.unlink()  # or the study would have a stimulus without its pair
            raise
        return row

    jobs = []
    for image, stem in zip(found.values(), unique_stems(found), strict=True):
        output = folder / "stimuli" / prepared_name(stem, image)
        labels = {"stimulus": stem, "source": str(image)}
        jobs.append(Job(labels, partial(work, stem, image, output), [image], output))
    with replacing(folder / FILE_NAME) as temporary:
        temporary.write_bytes(source.read_bytes())
    settings = {"shape": shape, "seed": seed, "paired": paired}
    batch = run_batch(jobs, folder / TABLE_NAME, settings, progress or silent)
    if shape is None and (count := sum(bool(row.get("resized")) for row in batch.rows)):
        logging.getLogger("texturist").info("Reduced %d image(s) to 512 pixels.", count)
    return batch


def _metamers_among(images: dict[str, Path]) -> dict[Path, Path]:
    """In a folder from `make_stimuli`, each original's first metamer, which is calibrated."""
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
