"""Finding the image files that a user means by a list of files and folders."""

import logging
import os
from collections import Counter
from collections.abc import Iterable
from pathlib import Path, PurePosixPath

from texturist.core.errors import TexturistError
from texturist.core.files import PathLike

VIDEO_SUFFIXES = {".mp4", ".m4v", ".mov", ".avi", ".mkv", ".webm"}

# Kinds that cannot be read are listed too, so that they are reported and not passed over.
_SUFFIXES = {
    *(".png", ".jpg", ".jpeg", ".jpe", ".jfif", ".tif", ".tiff", ".bmp", ".gif", ".webp", ".tga"),
    *(".pgm", ".ppm", ".pbm", ".pnm", ".jp2", ".heic", ".heif", ".avif", ".exr"),
}


def find_images(
    sources: PathLike | Iterable[PathLike], skip: Path | None = None, videos: bool = False
) -> dict[str, Path]:
    """Each file given, and each image below each folder given, by a name unique among them.

    An image in a folder is named by its path inside it, and a file by its own name. Where that
    would make two alike, all are named from the folder that they have in common. Hidden files,
    and the folder `skip`, are left out.
    """
    given = [sources] if isinstance(sources, str | os.PathLike) else list(sources)
    names: dict[Path, str] = {}
    for source in map(Path, given):
        if source.is_dir():
            names |= {source / name: name for name in image_names(source, skip, videos)}
        else:
            names[source] = source.name
    if not names:
        where = ", ".join(map(str, given)) or "the list"
        raise TexturistError(f"There are no images in {where}. Check the folder.")
    if len(set(names.values())) < len(names):
        common = os.path.commonpath([os.path.abspath(path.parent) for path in names])
        names = {path: Path(os.path.relpath(path, common)).as_posix() for path in names}
    return {name: path for path, name in names.items()}


def images_for(
    sources: PathLike | Iterable[PathLike], folder: Path, videos: bool = False
) -> dict[str, Path]:
    """The same, for results that are to go into `folder`, which must hold none of them."""
    images = find_images(sources, folder, videos)
    if folder.is_file() or any(
        path.parent.resolve() == folder.resolve() for path in images.values()
    ):
        raise TexturistError(f"{folder} is a file or holds inputs. Give the results a new folder.")
    return images


def unique_stems(names: Iterable[str]) -> list[str]:
    """Names without their endings, unless that would make two alike on some file system."""
    stems = {name: str(PurePosixPath(name).with_suffix("")) for name in names}
    uses = Counter(stem.casefold() for stem in stems.values())
    uses.update(name.casefold() for name, stem in stems.items() if name != stem)
    return [stem if uses[stem.casefold()] == 1 else name for name, stem in stems.items()]


def image_names(folder: Path, skip: Path | None = None, videos: bool = False) -> list[str]:
    """The paths inside a folder of the images below it, in order."""
    names, skipped = [], skip and skip.resolve()
    for parent, folders, files in os.walk(folder):
        folders[:] = [f for f in folders if f[0] != "." and Path(parent, f).resolve() != skipped]
        inside = "".join(f"{part}/" for part in Path(parent).relative_to(folder).parts)
        names += [inside + name for name in files if name[0] != "."]
    suffixes = tuple(_SUFFIXES | VIDEO_SUFFIXES if videos else _SUFFIXES)
    images = [name for name in names if name.lower().endswith(suffixes)]
    if others := len(names) - len(images):
        logging.getLogger("texturist").info(
            "Left out %d file(s) in %s without an image's ending.", others, folder
        )
    return sorted(images, key=lambda name: name.replace("/", "\0"))
