"""A contact sheet of what a search found."""

from collections.abc import Sequence

import numpy as np

from texturist.catalog.library import Library, open_library
from texturist.catalog.records import THUMBNAIL
from texturist.catalog.searching import Hit
from texturist.core.errors import TexturistError
from texturist.core.files import PathLike, check_output
from texturist.images.region import as_rectangle
from texturist.images.thumbnails import decoded
from texturist.images.validation import ImageLike, covering
from texturist.images.writing import check_format, write
from texturist.reports.labels import shortened
from texturist.reports.sheets import labelled_sheet

_CHARACTERS = 19


def draw_hits(
    library: Library | PathLike, hits: Sequence[Hit], path: PathLike, like: ImageLike | None = None
) -> None:
    """Write a contact sheet of a search's results, with their names and distances.

    Parameters
    ----------
    library : Library or path
        An index made by `index`: its file, or what `open_library` returned.
    hits : sequence of Hit
        What `search` found in that index.
    path : path
        The image file to write. Its extension chooses the format.
    like : path, PIL.Image.Image or array, optional
        The example that was searched for, to show first.

    Examples
    --------
    >>> import texturist as tx
    >>> _ = tx.index(tx.sample("brick").parent, "library.db")
    >>> tx.draw_hits("library.db", tx.search("library.db", words="coarse"), "hits.png")
    """
    check_format(path, 8)
    check_output(path, [like, *(hit.path for hit in hits)])
    if not hits:
        raise TexturistError("Nothing was found, so there is no sheet to draw. Ask for less.")
    thumbnails = open_library(library).thumbnails([hit.name for hit in hits])
    names = shortened([hit.name for hit in hits], _CHARACTERS)
    cells = [
        (decoded(jpeg), name, f"{hit.distance:.2f}")
        for jpeg, name, hit in zip(thumbnails, names, hits, strict=True)
    ]
    if like is not None:
        cells.insert(0, (covering(as_rectangle(like), (THUMBNAIL, THUMBNAIL)), "the example", ""))
    write(path, labelled_sheet(cells, min(len(cells), max(7, int(np.sqrt(1.6 * len(cells)))))))
