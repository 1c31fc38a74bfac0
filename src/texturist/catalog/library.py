"""An index in memory, ready to be searched."""

import logging
import os
from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path

import numpy as np

from texturist.catalog.migration import RELEASED_ID, RELEASED_ROW, migrated
from texturist.catalog.records import ROW, model_id
from texturist.catalog.store import FORMAT, folder_of
from texturist.core.arrays import Array
from texturist.core.database import database_errors
from texturist.core.errors import TexturistError
from texturist.core.files import PathLike, check_input
from texturist.perception.embedding import ATTRIBUTE_WEIGHT
from texturist.perception.material import ATTRIBUTES
from texturist.perception.models import LIGHT, MODELS
from texturist.perception.scales import SCALES

QUALITIES = (*SCALES, *ATTRIBUTES, "texturality")


@dataclass(frozen=True, eq=False)
class Library:
    """An index in memory, ready to be searched.

    Get one from `open_library`. ``len(library)`` is the number of images.

    Attributes
    ----------
    path : pathlib.Path
        The index file.
    folder : pathlib.Path
        The folder that was indexed.
    model : str
        The perceptual model that measured the images: "dinov2" or "light".
    names : list of str
        Each image's path inside `folder`, in sorted order.
    rows : (N,) structured array
        Each image's measurements. The fields are ``embedding``, ``grey_embedding``, ``meaning``
        (its place among phrases), ``scales``, ``texturality``, ``colour`` (the mean, in CIELAB) and
        ``signature`` (a perceptual hash).

    Examples
    --------
    >>> import texturist as tx
    >>> _ = tx.index(tx.sample("brick").parent, "library.db")
    >>> library = tx.open_library("library.db")
    >>> len(library), library.names[0]
    (4, 'brick.png')
    """

    path: Path
    folder: Path
    model: str
    names: list[str] = field(repr=False)
    rows: Array = field(repr=False)

    def __len__(self) -> int:
        return len(self.names)

    def thumbnails(self, names: Sequence[str]) -> list[bytes]:
        """Read thumbnails from the index. The original images are not needed.

        Parameters
        ----------
        names : sequence of str
            The images, as listed in the library's ``names``.

        Returns
        -------
        list of bytes
            The contents of a JPEG file for each image.

        Examples
        --------
        >>> import texturist as tx
        >>> _ = tx.index(tx.sample("brick").parent, "library.db")
        >>> len(tx.open_library("library.db").thumbnails(["brick.png", "grass.png"]))
        2
        """
        query = "SELECT jpeg FROM images JOIN thumbnails USING (digest) WHERE name = ?"
        with database_errors(self.path), closing(FORMAT.open(self.path)) as database:
            found = [database.execute(query, [os.fsencode(name)]).fetchone() for name in names]
        if None in found:
            raise TexturistError(f"{names[found.index(None)]} is no longer in {self.path}.")
        return [jpeg for (jpeg,) in found]


def quality(rows: Array, name: str, field: str = "embedding") -> Array:
    """Return one scale, one attribute or the texturality, for one row or for many."""
    if name in ATTRIBUTES:
        rating: Array = rows[field][..., ATTRIBUTES.index(name)] / ATTRIBUTE_WEIGHT
        return rating
    return rows["scales"][..., SCALES.index(name)] if name in SCALES else rows[name]


def open_library(library: Library | PathLike) -> Library:
    """Read an index into memory.

    The index that was read last is cached until its file changes.

    Parameters
    ----------
    library : path or Library
        A file that `index` wrote. A `Library` is returned as it is.

    Returns
    -------
    Library
        The images' names and measurements, for `search`, `near_duplicates` and `map_library`.

    Examples
    --------
    >>> import texturist as tx
    >>> _ = tx.index(tx.sample("brick").parent, "library.db")
    >>> len(tx.open_library("library.db"))
    4
    """
    if isinstance(library, Library):
        return library
    check_input(library)
    stamp = Path(library).stat()
    return _read(Path(library).absolute(), (stamp.st_ino, stamp.st_size, stamp.st_mtime_ns))


@lru_cache(maxsize=1)
def _read(path: Path, _stamp: object) -> Library:
    readable = {model_id(name): name for name in MODELS} | {RELEASED_ID: LIGHT}
    with database_errors(path), closing(FORMAT.open(path)) as database:
        database.execute("BEGIN")  # all of one moment, though another process may be indexing
        counts = dict(database.execute("SELECT model, count(*) FROM images GROUP BY model"))
        if not counts:
            raise TexturistError(f"{path} has no images. Fill it with 'texturist index'.")
        if not (known := [each for each in readable if each in counts]):
            raise TexturistError(
                f"{path} was measured by another version of texturist. Run 'texturist index' again."
            )
        chosen, names, numbers = max(known, key=counts.__getitem__), [], bytearray()
        query = "SELECT name, numbers FROM images WHERE model = ? ORDER BY name"
        for name, row in database.execute(query, [chosen]):
            names.append(name)
            numbers += row
        folder = folder_of(database, path)
    layout = RELEASED_ROW if chosen == RELEASED_ID else ROW
    if len(numbers) != len(names) * layout.itemsize or folder is None:
        raise TexturistError(f"{path} is damaged. Delete it, and index the folder again.")
    rows, logger = np.frombuffer(numbers, layout), logging.getLogger("texturist")
    if others := sum(counts.values()) - len(names):
        message = "%d images of %s were measured by another model, and are left out. Index again."
        logger.warning(message, others, path)
    if chosen == RELEASED_ID:
        message = (
            "%s is from texturist 0.1.0, so its numbers are estimates. Index again for better."
        )
        logger.warning(message, path)
        rows = migrated(rows)
    return Library(path, folder, readable[chosen], os.fsdecode(b"\0".join(names)).split("\0"), rows)
