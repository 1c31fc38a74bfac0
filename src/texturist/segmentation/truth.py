"""Reading the boundaries that people drew, from a BSDS .mat file or from PNG files."""

import re
import zlib
from pathlib import Path

import numpy as np
import scipy.io

from texturist.core.arrays import Array
from texturist.core.errors import TexturistError
from texturist.core.files import check_input
from texturist.images.reading import read

_MOST_PEOPLE = 64
_MOST_DRAWN = 0.35  # of the pixels; a map of lines has fewer


class TruthFolder:
    """A folder of ground truth.

    For an image called NAME it holds NAME.mat or NAME.png, or else one file for each person, called
    NAME_1.png and so on or kept in the folder NAME.
    """

    def __init__(self, folder: Path) -> None:
        if not folder.is_dir():
            raise TexturistError(
                f"There is no folder {folder}. Give the one with the true boundaries."
            )
        self._folder = folder
        self._own: dict[str, list[Path]] = {}
        self._people: dict[str, list[Path]] = {}
        for path in sorted(folder.rglob("[!.]*")):
            if path.suffix.lower() in (".mat", ".png"):
                self._own.setdefault(path.stem, []).append(path)
                numbered = re.fullmatch(r"(.+)[-_]\d{1,2}", path.stem)
                for name in {path.parent.name, numbered[1] if numbered else ""}:
                    self._people.setdefault(name, []).append(path)

    def files_of(self, name: str) -> list[Path]:
        if len(own := self._own.get(name, [])) > 1:
            raise TexturistError(
                f"Both {own[0]} and {own[1]} could be the truth of {name}. Keep one."
            )
        found = own or self._people.get(name, [])
        if not 0 < len(found) <= _MOST_PEOPLE:
            raise TexturistError(f"{self._folder} has no {name}.mat, {name}.png or {name}_1.png.")
        return found


def read_truth(path: Path) -> list[Array]:
    """A map of lines for each person in a file."""
    if path.suffix.lower() != ".mat":
        return [lines_of(read(path, data=True), str(path))]
    check_input(path)
    try:
        people = scipy.io.loadmat(path)["groundTruth"].ravel()
        return [np.asarray(person["Boundaries"].item()) > 0 for person in people]
    except (
        KeyError,
        IndexError,
        ValueError,
        TypeError,
        OSError,
        NotImplementedError,
        zlib.error,
        scipy.io.matlab.MatReadError,
    ) as error:
        raise TexturistError(
            f"{path} is not BSDS ground truth. Save it as MATLAB 7 with groundTruth, or as PNG."
        ) from error


def lines_of(picture: Array, subject: str) -> Array:
    """The lines of one person's map, light on dark or dark on light."""
    planes = np.atleast_3d(picture)
    values = planes[..., 3] if planes.shape[2] == 4 else planes.max(2)  # drawn on a clear layer
    lines: Array = values > (values.min() + values.max()) / 2
    lines = ~lines if lines.mean() > 0.5 else lines
    between = np.mean((values > values.min()) & (values < values.max()))
    if lines.mean() > _MOST_DRAWN or between > _MOST_DRAWN:
        raise TexturistError(
            f"{subject} looks like regions or a photo. Give lines on a plain background."
        )
    return lines
