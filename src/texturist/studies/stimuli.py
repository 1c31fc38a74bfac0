"""A study's stimulus files, and how images become them."""

import shutil
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from texturist.core.arrays import Shape
from texturist.core.errors import TexturistError
from texturist.core.files import replacing
from texturist.images.containers import VIDEO_SUFFIXES
from texturist.images.entrance import for_screen
from texturist.images.folders import find_images
from texturist.images.frames import frames
from texturist.images.writing import write

MEDIA_TYPES = {".png": "image/png", ".mp4": "video/mp4", ".webm": "video/webm"}

_MOST_VIDEO_BYTES = 2**28


class Shown(NamedTuple):
    """A file that participants see: a stimulus, or its synthesis."""

    folder: str
    name: str


def stimulus_files(study: Path, folder: str = "stimuli") -> dict[str, Path]:
    """By name, which is the path inside the folder without its ending."""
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


def prepare(source: Path, target: Path, shape: Shape | None) -> bool:
    """Write an image as a bare 8-bit sRGB PNG, or copy a video. Return whether it was resized."""
    picture = next(frames(source))
    if is_video(source):
        if source.suffix.lower() not in MEDIA_TYPES or source.stat().st_size > _MOST_VIDEO_BYTES:
            raise TexturistError(f"Browsers need {source} as MP4 (H.264) or WebM, under 256 MB.")
        with replacing(target) as temporary:
            shutil.copyfile(source, temporary)
        return False
    write(target, shown := for_screen(picture, shape))
    return shown.shape != picture.shape


def _existing(folder: Path) -> Path:
    if not folder.is_dir():
        raise TexturistError(f"There is no folder {folder}. 'texturist study new' makes it.")
    return folder
