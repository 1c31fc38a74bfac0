"""A dictionary of textons: using it, saving it and loading it."""

import json
import zipfile
import zlib
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Annotated

import numpy as np

from texturist.core.arrays import Array
from texturist.core.errors import TexturistError
from texturist.core.files import PathLike, check_input, replacing
from texturist.core.registry import Option
from texturist.descriptors.levels import shares
from texturist.descriptors.measurement import Measurement, named
from texturist.descriptors.textons.responses import each_tile, label_nearest
from texturist.filters.banks import FilterBank
from texturist.filters.convolution import Tile
from texturist.images.region import Region, as_region
from texturist.images.validation import ImageLike

FORMAT = 1
MOST_TEXTONS = 4096
_MOST_BYTES = 2**28
_DEFAULT = Path(__file__).with_name("default.npz")


@dataclass(frozen=True, eq=False)
class TextonDictionary:
    """A filter bank, and the centres of the clusters of its responses."""

    bank: FilterBank
    centres: Array
    """(textons, responses), from the weakest response to the strongest."""

    def __post_init__(self) -> None:
        centres = np.array(self.centres, np.float32, order="C")
        fits = centres.shape[1:] == (len(self.bank.names),) and 0 < len(centres) <= MOST_TEXTONS
        if not fits or not np.isfinite(centres).all():
            raise TexturistError("Centres must be finite, with a column for each of the responses.")
        object.__setattr__(self, "centres", centres)

    def __len__(self) -> int:
        return len(self.centres)

    def __repr__(self) -> str:
        return f"<TextonDictionary of {len(self)} textons on {self.bank.name!r}>"

    def map(self, image: ImageLike, mask: ImageLike | None = None) -> Array:
        """(H, W): the number of each pixel's texton, or -1 if it is transparent or masked out."""
        labels = self._labels(as_region(image, mask)).view(np.int16)
        labels[labels == len(self)] = -1
        return labels

    def histogram(self, image: ImageLike, mask: ImageLike | None = None) -> Array:
        """The share of the pixels that has each texton."""
        return textons(as_region(image, mask).trimmed(), dictionary=self).values

    def save(self, path: PathLike) -> None:
        """Write an .npz file. It holds the bank's kernels, so it needs nothing else to be used."""
        bank = self.bank
        about = {"format": FORMAT, "bank": bank.name, "names": bank.names, "pools": bank.pools}
        with replacing(path) as temporary, temporary.open("wb") as file:
            np.savez_compressed(
                file, about=json.dumps(about), kernels=bank.kernels, centres=self.centres
            )

    def _labels(self, region: Region) -> Array:
        """As uint16; outside the mask, one past the last texton."""
        region.check_size(8, "textons")
        labels = np.empty(region.grey.shape, np.uint16)

        def label(tile: Tile, responses: Array) -> None:
            label_nearest(responses, self.centres, labels[tile.rows, tile.columns])

        each_tile(region, self.bank, label)
        if region.mask is not None:
            labels[~region.mask] = len(self)
        return labels


def load_textons(path: PathLike | None = None) -> TextonDictionary:
    """A saved dictionary, or the one that ships: 256 textons of the MR8 bank.

    Examples
    --------
    >>> import texturist as tx
    >>> textons = tx.load_textons()
    >>> textons.map(tx.sample("brick")).shape, textons.histogram(tx.sample("brick")).shape
    ((512, 512), (256,))
    """
    file = Path(path or _DEFAULT)
    check_input(file)
    return _load(file.resolve(), file.stat().st_mtime_ns, file.stat().st_size)


def textons(
    region: Region,
    *,
    dictionary: Annotated[
        TextonDictionary | PathLike | None, Option("A texton dictionary, not the default one.")
    ] = None,
) -> Measurement:
    """The share of pixels whose filter responses are nearest to each of a dictionary's textons.

    The image is mirrored at its edges, and taken to be its mean outside a mask.

    Source: Leung and Malik (2001); Varma and Zisserman (2005).
    """
    chosen = dictionary if isinstance(dictionary, TextonDictionary) else load_textons(dictionary)
    found = shares(chosen._labels(region), len(chosen))
    return named("textons", {str(index): share for index, share in enumerate(found)})


@lru_cache(maxsize=4)
def _load(path: Path, *_stamp: int) -> TextonDictionary:
    try:
        with np.load(path, allow_pickle=False) as stored:
            if sum(entry.file_size for entry in stored.zip.infolist()) > _MOST_BYTES:
                raise TexturistError(f"{path} unpacks to over 256 MB, the limit for a dictionary.")
            about = json.loads(str(stored["about"]))
            if about["format"] > FORMAT:
                raise TexturistError(f"{path} is from a newer texturist. Upgrade to read it.")
            pools = tuple(map(tuple, about["pools"]))
            bank = FilterBank(about["bank"], stored["kernels"], tuple(about["names"]), pools)
            return TextonDictionary(bank, stored["centres"])
    except TexturistError:
        raise
    except (
        OSError,
        EOFError,
        ValueError,
        KeyError,
        TypeError,
        zipfile.BadZipFile,
        zlib.error,
    ) as error:
        raise TexturistError(f"{path} is not a texton dictionary, or is damaged.") from error
