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
    """A set of textons: the typical responses of a filter bank, found by clustering.

    `learn_textons` learns one from images, and `load_textons` loads one.

    Attributes
    ----------
    bank : FilterBank
        The filter bank whose responses were clustered.
    centres : (textons, responses) float32 array
        The centre of each cluster, ordered from the weakest response to the strongest.

    References
    ----------
    Leung and Malik (2001), "Representing and recognizing the visual appearance of materials using
    three-dimensional textons".

    Examples
    --------
    >>> import texturist as tx
    >>> textons = tx.load_textons()
    >>> textons.map(tx.sample("wood")).shape, textons.histogram(tx.sample("wood")).shape
    ((120, 300), (256,))
    >>> textons.save("copy.npz")
    """

    bank: FilterBank
    centres: Array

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
        """Label each pixel with the texton that is nearest to its filter responses.

        Parameters
        ----------
        image : path, Pillow image or array
            The image: (H, W) if grey, or (H, W, 3) or (H, W, 4) if colour.
        mask : path, Pillow image or array, optional
            An (H, W) mask that is true or white at the pixels to measure. By default all are
            measured. Pixels that are less than half opaque are always left out.

        Returns
        -------
        (H, W) int16 array
            Each pixel's texton, from 0. It is -1 where a pixel is transparent or outside the mask.
        """
        labels = self._labels(as_region(image, mask)).view(np.int16)
        labels[labels == len(self)] = -1
        return labels

    def histogram(self, image: ImageLike, mask: ImageLike | None = None) -> Array:
        """Compute the fraction of an image's pixels that have each texton.

        Parameters
        ----------
        image : path, Pillow image or array
            The image: (H, W) if grey, or (H, W, 3) or (H, W, 4) if colour.
        mask : path, Pillow image or array, optional
            An (H, W) mask that is true or white at the pixels to measure. By default all are
            measured. Pixels that are less than half opaque are always left out.

        Returns
        -------
        (textons,) float64 array
            The histogram, which sums to 1.
        """
        return textons(as_region(image, mask).trimmed(), dictionary=self).values

    def save(self, path: PathLike) -> None:
        """Save the dictionary, together with its filter bank, for `load_textons`.

        Parameters
        ----------
        path : path
            The .npz file to write.
        """
        bank = self.bank
        about = {"format": FORMAT, "bank": bank.name, "names": bank.names, "pools": bank.pools}
        with replacing(path) as temporary, temporary.open("wb") as file:
            np.savez_compressed(
                file, about=json.dumps(about), kernels=bank.kernels, centres=self.centres
            )

    def _labels(self, region: Region) -> Array:
        """Each pixel's texton as uint16. Pixels outside the mask get the number of textons."""
        region.check_size(8, "textons")
        labels = np.empty(region.grey.shape, np.uint16)

        def label(tile: Tile, responses: Array) -> None:
            label_nearest(responses, self.centres, labels[tile.rows, tile.columns])

        each_tile(region, self.bank, label)
        if region.mask is not None:
            labels[~region.mask] = len(self)
        return labels


def load_textons(path: PathLike | None = None) -> TextonDictionary:
    """Load a saved texton dictionary, or the default one.

    Parameters
    ----------
    path : path, optional
        A file that `TextonDictionary.save` wrote. By default the dictionary that is installed with
        the package is loaded, which has 256 textons of the "mr8" filter bank.

    Returns
    -------
    TextonDictionary
        The dictionary.

    Examples
    --------
    >>> import texturist as tx
    >>> tx.load_textons()
    <TextonDictionary of 256 textons on 'mr8'>
    """
    file = Path(path or _DEFAULT)
    check_input(file)
    return _load(file.resolve(), file.stat().st_mtime_ns, file.stat().st_size)


def textons(
    region: Region,
    *,
    dictionary: Annotated[
        TextonDictionary | PathLike | None,
        Option("A texton dictionary to use instead of the default."),
    ] = None,
) -> Measurement:
    """The histogram of textons: the fraction of the pixels that are nearest to each one.

    A texton is a typical vector of a filter bank's responses. The image is mirrored at its edges,
    and set to its mean outside a mask.

    Source: Leung and Malik (2001), and Varma and Zisserman (2005).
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
