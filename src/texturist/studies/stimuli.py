"""A study's stimulus files, and how images become them."""

from collections.abc import Sequence
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from texturist.core.arrays import Shape
from texturist.core.errors import TexturistError
from texturist.core.files import replacing
from texturist.core.jobs import Row
from texturist.core.progress import Progress
from texturist.images.containers import VIDEO_SUFFIXES
from texturist.images.folders import find_images
from texturist.images.frames import frames
from texturist.images.reading import read
from texturist.images.region import as_rectangle
from texturist.images.transparency import alpha_of, with_alpha
from texturist.images.validation import for_screen, resized
from texturist.images.writing import write
from texturist.studies.definition import Definition
from texturist.studies.metadata.stripping import without_metadata
from texturist.synthesis.family import synthesize

MEDIA_TYPES = {".png": "image/png", ".mp4": "video/mp4", ".webm": "video/webm"}

_MOST_VIDEO_BYTES = 2**28
# What a laptop's browser window of 1280 by 650 pixels leaves for stimuli, above their answers.
_LAPTOP_HEIGHT, _LAPTOP_WIDTH = 512, 1248


class Shown(NamedTuple):
    """A file that participants see: a stimulus, or its synthesis."""

    folder: str
    name: str


def stimulus_files(study: Path, folder: str = "stimuli") -> dict[str, Path]:
    """Map each stimulus's name (its path in the folder, without the extension) to its file."""
    files: dict[str, Path] = {}
    for name, path in find_images(_existing(study / folder), videos=True).items():
        stem = str(PurePosixPath(name).with_suffix(""))
        if path.suffix.lower() not in MEDIA_TYPES or files.setdefault(stem, path) != path:
            raise TexturistError(
                f"{path} is not PNG, MP4 or WebM, or shares its name. Remove it, or let "
                "'texturist study new' prepare it."
            )
    return files


def shown_files(study: Path, syntheses: bool) -> dict[Shown, Path]:
    files = {Shown("stimuli", name): path for name, path in stimulus_files(study).items()}
    if syntheses:
        made = stimulus_files(study, "syntheses")
        for _, name in list(files):
            if name not in made:
                raise TexturistError(f"{study / 'syntheses'} has no {name}.png. Add one.")
            files[Shown("syntheses", name)] = made[name]
    return files


def is_video(path: Path) -> bool:
    return path.suffix.lower() in VIDEO_SUFFIXES


def prepared_name(stem: str, source: Path) -> str:
    return stem + (source.suffix.lower() if is_video(source) else ".png")


def max_laptop_shape(definition: Definition) -> Shape | None:
    """The largest stimulus that a laptop shows whole. None if pixels do not set its size."""
    if definition.display.degrees or all(task.kind == "grouping" for task in definition.task):
        return None
    widths = 2 + definition.display.gap if definition.has_pairs else 1
    return _LAPTOP_HEIGHT, int(_LAPTOP_WIDTH / widths)


def prepare_image(source: Path, target: Path, shape: Shape | None, max_shape: Shape | None) -> Row:
    """Write a bare 8-bit sRGB PNG of this `shape`, or else reduced until it fits `max_shape`."""
    picture = next(frames(source))
    shown = for_screen(picture, shape)
    if max_shape and not shape and not fits(shown.shape[:2], max_shape):
        shown = resized(
            picture, min(max_shape[0] / picture.shape[0], max_shape[1] / picture.shape[1])
        )
    write(target, shown)
    height, width = shown.shape[:2]
    return {"width": width, "height": height, "resized": shown.shape != picture.shape}


def prepare_synthesis(stimulus: Path, target: Path, seed: int, progress: Progress) -> None:
    """Write a stimulus's PS synthesis with its size and alpha, so that only the texture differs."""
    picture = read(stimulus)
    made = synthesize(as_rectangle(picture), "ps", picture.shape[:2], seed, progress=progress)
    write(target, with_alpha(made.image, alpha_of(picture)))


def fits(shape: Sequence[int], max_shape: Shape) -> bool:
    return shape[0] <= max_shape[0] and shape[1] <= max_shape[1]


def prepare_video(source: Path, target: Path) -> Row:
    """Copy a video's frames as they are, without its sound, position, author or dates."""
    height, width = next(frames(source)).shape[:2]
    if source.suffix.lower() not in MEDIA_TYPES or source.stat().st_size > _MOST_VIDEO_BYTES:
        raise TexturistError(f"Browsers need {source} as MP4 (H.264) or WebM, under 256 MB.")
    stripped = without_metadata(source)
    if not stripped.playable:
        raise unplayable(source)
    with replacing(target) as temporary:
        temporary.write_bytes(stripped.contents)
    return {"width": width, "height": height, "resized": False}


def unplayable(video: Path) -> TexturistError:
    return TexturistError(
        f"{video} has a codec that some browsers cannot play. Save it as 8-bit 4:2:0 H.264 in "
        "MP4, as 'ffmpeg -i OLD -c:v libx264 -pix_fmt yuv420p NEW.mp4' does, or as WebM."
    )


def _existing(folder: Path) -> Path:
    if not folder.is_dir():
        raise TexturistError(f"There is no folder {folder}. 'texturist study new' makes it.")
    return folder
