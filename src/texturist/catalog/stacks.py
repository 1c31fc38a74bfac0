"""A reduced stack's file: a ZIP of the kept frames, and how to restore each of the others."""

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
    """How one frame of a reduced stack is restored.

    Attributes
    ----------
    name : str
        The frame's file name.
    source : int
        The index of the kept frame that replaces it. For a kept frame it is its own index.
    gain : float
        The factor by which the kept frame's values are multiplied.

    Examples
    --------
    >>> import texturist as tx
    >>> for level in (1, 2, 3):
    ...     tx.write(f"lights/{level}.png", tx.read(tx.sample("gravel"))[:64, :64] * level / 3)
    >>> stack = tx.reduce_stack("lights", "lights.zip", count=1)
    >>> stack.frames[0].name, stack.frames[0].gain <= 1
    ('1.png', True)
    """

    name: str
    source: int
    gain: float


@dataclass(frozen=True)
class Errors:
    """How far a restored stack is from the original, measured on every frame.

    Attributes
    ----------
    statistics : float
        The root mean square difference in the eleven statistics, each z-scored over the stack.
    worst_statistics : float
        The same difference, for the worst frame.
    psnr : float or None
        The peak signal-to-noise ratio in decibels, or None if no pixel differs.

    Examples
    --------
    >>> import texturist as tx
    >>> for level in (1, 2, 3):
    ...     tx.write(f"lights/{level}.png", tx.read(tx.sample("gravel"))[:64, :64] * level / 3)
    >>> stack = tx.reduce_stack("lights", "lights.zip", count=1)
    >>> stack.errors.psnr > 40
    True
    """

    statistics: float
    worst_statistics: float
    psnr: float | None


@dataclass(frozen=True)
class ReducedStack:
    """A reduced stack of frames, from `reduce_stack` or `load_stack`.

    It is a sequence: ``stack[i]`` restores frame i as a float32 array in [0, 1], and ``len(stack)``
    counts all the frames.

    Attributes
    ----------
    path : pathlib.Path
        The ``.zip`` file.
    frames : sequence of Frame
        For each frame: its ``name``, the index of the kept frame that is its ``source``, and the
        ``gain`` that is applied to that frame.
    errors : Errors
        How far the restored frames are from the originals. ``statistics`` is the root mean square
        difference of the z-scored statistics, ``worst_statistics`` is that of the worst frame, and
        ``psnr`` is in decibels, or None if no pixel differs.
    extras : sequence of str
        The names of small files that were stored with the frames, such as light directions.

    Examples
    --------
    >>> import texturist as tx
    >>> for level in (1, 2, 3):
    ...     tx.write(f"lights/{level}.png", tx.read(tx.sample("gravel"))[:64, :64] * level / 3)
    >>> stack = tx.reduce_stack("lights", "lights.zip", count=1)
    >>> len(stack), len(stack.kept), stack[0].shape
    (3, 1, (64, 64))
    """

    path: Path
    frames: Sequence[Frame] = field(repr=False)
    errors: Errors
    extras: Sequence[str] = ()

    @property
    def kept(self) -> list[str]:
        """The names of the frames that are stored."""
        return [frame.name for place, frame in enumerate(self.frames) if frame.source == place]

    @property
    def ratio(self) -> float:
        """The number of frames divided by the number that are stored."""
        return len(self.frames) / len(self.kept)

    def __len__(self) -> int:
        return len(self.frames)

    def __getitem__(self, place: int) -> Picture:
        _, source, gain = self.frames[place]
        with self._extracted(self.frames[source].name) as file:
            return scaled(read(file), gain)

    def restore(self, folder: PathLike, progress: Progress | None = None) -> list[Path]:
        """Write every frame into a folder, under its original name.

        Kept frames and extra files are restored byte for byte. A frame in a format that cannot be
        written gets ``.png`` added to its name.

        Parameters
        ----------
        folder : path
            The folder to write to. It must be new or empty.
        progress : callable, optional
            Called from time to time with the fraction of the work that is done, from 0 to 1.

        Returns
        -------
        list of pathlib.Path
            The file of each frame, in order.

        Examples
        --------
        >>> import texturist as tx
        >>> for level in (1, 2, 3):
        ...     tx.write(f"lights/{level}.png", tx.read(tx.sample("gravel"))[:64, :64] * level / 3)
        >>> stack = tx.reduce_stack("lights", "lights.zip", count=1)
        >>> [path.name for path in stack.restore("restored")]
        ['1.png', '2.png', '3.png']
        """
        if Path(folder).exists() and (Path(folder).is_file() or any(Path(folder).iterdir())):
            raise TexturistError(f"{folder} is not an empty folder. Restore into a new one.")
        written: dict[str, Path] = {}
        for done, name in enumerate([*self.kept, *self.extras]):
            replaced = [f for f in self.frames if self.frames[f.source].name == name != f.name]
            with self._extracted(name) as file:
                with replacing(written.setdefault(name, Path(folder, name))) as temporary:
                    temporary.write_bytes(file.read_bytes())
                if replaced:
                    picture, bits = read(file), bit_depth(file)
            for other, _, gain in replaced:
                writable = Path(other).suffix.lower() in SUFFIXES
                target = written[other] = Path(folder, other if writable else f"{other}.png")
                write(target, scaled(picture, gain), depth_for(target, bits))
            (progress or silent)((done + 1) / (len(self.kept) + len(self.extras)))
        return [written[frame.name] for frame in self.frames]

    def save(self, files: Mapping[str, Path]) -> None:
        """Write the stack's ZIP file. `reduce_stack` has already done this for its result.

        Parameters
        ----------
        files : dict of str to pathlib.Path
            The file to store for each name in ``kept`` and ``extras``.

        Examples
        --------
        >>> import texturist as tx
        >>> for level in (1, 2, 3):
        ...     tx.write(f"lights/{level}.png", tx.read(tx.sample("gravel"))[:64, :64] * level / 3)
        >>> stack = tx.reduce_stack("lights", "lights.zip", count=1)
        >>> stack.save({name: f"lights/{name}" for name in stack.kept})
        """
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
    def _extracted(self, name: str) -> Iterator[Path]:
        member = _member([*self.kept, *self.extras].index(name), name)
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
            with _opened(self.path, member, _MOST_FILE_BYTES) as archive:
                file = Path(archive.extract(member, scratch))
            yield file


def scaled(picture: Picture, gain: float) -> Picture:
    """Multiply a picture's colour by a gain, and leave its alpha unchanged."""
    gains = [gain, gain, gain, 1] if picture.shape[2:] == (4,) else gain
    result: Picture = np.minimum(picture * np.array(gains, np.float32), 1)
    return result


def load_stack(path: PathLike) -> ReducedStack:
    """Open a file that `reduce_stack` wrote.

    Parameters
    ----------
    path : path
        The ``.zip`` file.

    Returns
    -------
    ReducedStack
        The stack. A frame is read from the file only when it is asked for.

    Examples
    --------
    >>> import texturist as tx
    >>> for level in (1, 2, 3):
    ...     tx.write(f"lights/{level}.png", tx.read(tx.sample("gravel"))[:64, :64] * level / 3)
    >>> stack = tx.reduce_stack("lights", "lights.zip", count=1)
    >>> tx.load_stack("lights.zip")[2].shape
    (64, 64)
    """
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
    except TexturistError:
        raise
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
