"""A reduced stack's file: a ZIP of the kept frames, and what stands in for each of the others."""

import json
import tempfile
import zipfile
import zlib
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field
from pathlib import Path, PurePosixPath, PureWindowsPath
from typing import NamedTuple

import numpy as np

from texturist.core.arrays import Picture
from texturist.core.errors import TexturistError, check_integer, check_number
from texturist.core.files import PathLike, check_input, replacing
from texturist.core.progress import Progress, silent
from texturist.images.reading import bit_depth, read
from texturist.images.writing import SUFFIXES, depth_for, write

FORMAT = 1
MOST_FRAMES, MOST_GAIN = 10_000, 64
_MOST_LIST_BYTES, _MOST_FILE_BYTES = 2**23, 2**32


class Frame(NamedTuple):
    name: str
    source: int
    """The place of the kept frame that stands for it: its own, if it is kept."""
    gain: float


@dataclass(frozen=True)
class Errors:
    """Of the restored stack against the original, measured on every frame."""

    statistics: float
    """The root mean square difference of the eleven statistics, each z-scored over the stack."""
    worst_statistics: float
    psnr: float | None
    """In decibels; None if nothing differs."""


@dataclass(frozen=True)
class ReducedStack:
    """Index it, or loop over it, for the restored frames."""

    path: Path
    frames: Sequence[Frame] = field(repr=False)
    errors: Errors
    extras: Sequence[str] = ()
    """Small files that lay beside the frames, such as their lights' directions."""

    @property
    def kept(self) -> list[str]:
        return [frame.name for place, frame in enumerate(self.frames) if frame.source == place]

    @property
    def ratio(self) -> float:
        return len(self.frames) / len(self.kept)

    def __len__(self) -> int:
        return len(self.frames)

    def __getitem__(self, place: int) -> Picture:
        _, source, gain = self.frames[place]
        with self._taken_out(self.frames[source].name) as file:
            return scaled(read(file), gain)

    def restore(self, folder: PathLike, progress: Progress | None = None) -> list[Path]:
        """Write every frame under its own name into a new folder; kept ones byte for byte."""
        if Path(folder).exists() and (Path(folder).is_file() or any(Path(folder).iterdir())):
            raise TexturistError(f"{folder} is not an empty folder. Restore into a new one.")
        written: dict[str, Path] = {}
        for done, name in enumerate([*self.kept, *self.extras]):
            standing = [f for f in self.frames if self.frames[f.source].name == name != f.name]
            with self._taken_out(name) as file:
                with replacing(written.setdefault(name, Path(folder, name))) as temporary:
                    temporary.write_bytes(file.read_bytes())
                if standing:
                    picture, bits = read(file), bit_depth(file)
            for other, _, gain in standing:
                writable = Path(other).suffix.lower() in SUFFIXES
                target = written[other] = Path(folder, other if writable else f"{other}.png")
                write(target, scaled(picture, gain), depth_for(target, bits))
            (progress or silent)((done + 1) / (len(self.kept) + len(self.extras)))
        return [written[frame.name] for frame in self.frames]

    def save(self, files: Mapping[str, Path]) -> None:
        about = {
            "format": FORMAT,
            "frames": self.frames,
            "errors": asdict(self.errors),
            "extras": self.extras,
        }
        with (
            replacing(self.path) as temporary,
            zipfile.ZipFile(temporary, "w", strict_timestamps=False) as archive,
        ):
            archive.writestr("stack.json", json.dumps(about))
            for place, name in enumerate([*self.kept, *self.extras]):
                archive.write(files[name], _member(place, name))

    @contextmanager
    def _taken_out(self, name: str) -> Iterator[Path]:
        member = _member([*self.kept, *self.extras].index(name), name)
        with tempfile.TemporaryDirectory() as scratch:
            with _opened(self.path, member, _MOST_FILE_BYTES) as archive:
                file = Path(archive.extract(member, scratch))
            yield file


def scaled(picture: Picture, gain: float) -> Picture:
    """Its values times the gain, and its transparency unchanged."""
    gains = [gain, gain, gain, 1] if picture.shape[2:] == (4,) else gain
    result: Picture = np.minimum(picture * np.array(gains, np.float32), 1)
    return result


def load_stack(path: PathLike) -> ReducedStack:
    """Open what `reduce_stack` wrote. Frames are read only as they are asked for."""
    check_input(path)
    with _opened(Path(path), "stack.json", _MOST_LIST_BYTES) as archive:
        about = json.loads(archive.read("stack.json"))
        if about["format"] > FORMAT:
            raise TexturistError(f"{path} is from a newer texturist. Upgrade to read it.")
        frames = [Frame(*entry) for entry in about["frames"]]
        for name, source, gain in frames:
            check_number(f"In {path}, the gain of {name}", gain, 0, MOST_GAIN)
            if frames[check_integer(f"In {path}, a source", source, 0)].source != source:
                raise ValueError(name)
        for name in (*(frame.name for frame in frames), *about["extras"]):
            if (
                PureWindowsPath(name).anchor
                or ".." in PureWindowsPath(name).parts
                or not name
                or "\0" in name
            ):
                raise TexturistError(f"{path} names a file outside its folder: {name!r}.")
        check_integer(f"In {path}, the count of frames", len(frames), 1, MOST_FRAMES)
        return ReducedStack(Path(path), frames, Errors(**about["errors"]), about["extras"])


def _member(place: int, name: str) -> str:
    return f"{place:05}{PurePosixPath(name).suffix}"


@contextmanager
def _opened(path: Path, member: str, limit: int) -> Iterator[zipfile.ZipFile]:
    try:
        with zipfile.ZipFile(path) as archive:
            entry = archive.getinfo(member)
            if entry.file_size > min(limit, 2**20 + 100 * entry.compress_size):
                raise TexturistError(f"{path} holds a file that is far too large to be a stack's.")
            yield archive
    except (
        OSError,
        ValueError,
        LookupError,
        TypeError,
        RuntimeError,
        zipfile.BadZipFile,
        zlib.error,
    ) as error:
        raise TexturistError(
            f"{path} is not a whole reduced stack. Make one with 'texturist reduce'."
        ) from error
