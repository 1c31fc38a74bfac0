"""Finding the image files that a user means by a list of files and folders."""

import logging
import os
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path, PurePosixPath

from texturist.core.errors import TexturistError
from texturist.core.files import PathLike, names_from_common_folder
from texturist.core.provenance import FOLDER, was_made_from
from texturist.images.containers import RAW_SUFFIXES, VIDEO_SUFFIXES

_SUFFIXES = {
    *(".png", ".apng", ".jpg", ".jpeg", ".jpe", ".jfif", ".tif", ".tiff", ".bmp", ".gif", ".webp"),
    *(".tga", ".pgm", ".ppm", ".pbm", ".pnm", ".jp2", ".heic", ".heif", ".hif", ".avif"),
    *(".exr", ".hdr", ".npy"),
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
    if len({name.casefold() for name in names.values()}) < len(names):
        longer = names_from_common_folder(Path(os.path.abspath(path)) for path in names)
        names = dict(zip(names, longer, strict=True))
    return {name: path for path, name in names.items()}


def images_for(
    sources: PathLike | Iterable[PathLike], folder: Path, videos: bool = False
) -> dict[str, Path]:
    """Find images as `find_images` does, and refuse an output `folder` that holds any of them."""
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
    """The paths inside a folder of the images below it, in order.

    What a job made from these images and put into a subfolder is not taken for more of them.
    """
    suffixes, raw = tuple(_SUFFIXES | VIDEO_SUFFIXES if videos else _SUFFIXES), tuple(RAW_SUFFIXES)
    images: list[str] = []
    others, results = 0, Counter[Path]()
    for parent, files in _walk(folder, skip):
        own = [name for name in files if name.lower().endswith(suffixes)]
        # A raw file is listed, to be reported, unless the camera saved a picture beside it.
        stems = {name.rpartition(".")[0] for name in own}
        own += [n for n in files if n.lower().endswith(raw) and n.rpartition(".")[0] not in stems]
        others += len(files) - len(own)
        if parent != folder and (parent / FOLDER).is_dir():
            made = {name for name in own if was_made_from(parent / name, folder)}
            own = [name for name in own if name not in made]
            results[folder / parent.relative_to(folder).parts[0]] += len(made)
        inside = "".join(f"{part}/" for part in parent.relative_to(folder).parts)
        images += [inside + name for name in own]
    logger = logging.getLogger("texturist")
    if others:
        logger.info("Left out %d file(s) in %s without an image's ending.", others, folder)
    for place, count in (+results).items():
        message = "Left out %d earlier result(s) in %s. Name that folder to use them."
        logger.warning(message, count, place)
    return sorted(images, key=lambda name: name.replace("/", "\0"))


def _walk(folder: Path, skip: Path | None) -> Iterator[tuple[Path, list[str]]]:
    """Each folder with the names of its files, without hidden ones. Links are followed once."""

    def report(error: OSError) -> None:
        message = "Left out the folder %s: %s."
        logging.getLogger("texturist").warning(message, error.filename, error.strerror)

    root = folder.resolve()
    seen = {root, skip.resolve() if skip else root}
    for parent, folders, files in os.walk(folder, onerror=report, followlinks=True):
        names, folders[:] = sorted(name for name in folders if name[0] != "."), []
        for name in names:
            real = (path := Path(parent, name)).resolve()
            # A link into the folder, or to one around it, would list the same images again.
            loops = path.is_symlink() and (real.is_relative_to(root) or root.is_relative_to(real))
            if real not in seen and not loops:
                seen.add(real)
                folders.append(name)
        yield Path(parent), [name for name in files if name[0] != "."]
