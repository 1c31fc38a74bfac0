"""Finding the same picture twice in an index."""

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from texturist.catalog.library import Library, open_library
from texturist.catalog.searching import Hit, hit_of
from texturist.core.files import PathLike

_MIN_CORRELATION, _MAX_DISTANCE = 0.93, 2.0
_BLOCK = 1024


def near_duplicates(library: Library | PathLike) -> list[list[Hit]]:
    """Find groups of files in an index that show the same picture.

    A file that was copied, resized, compressed or slightly retouched is a duplicate. A crop is not,
    and nor is another piece of the same material.

    Parameters
    ----------
    library : Library or path
        An index made by `index`: its file, or what `open_library` returned.

    Returns
    -------
    list of list of Hit
        One list for each group. A hit's ``distance`` is measured from the first of its group.

    Examples
    --------
    >>> import texturist as tx
    >>> gravel = tx.read(tx.sample("gravel"))
    >>> for name in ("photos/a.png", "photos/b.jpg"):
    ...     tx.write(name, gravel)
    >>> _ = tx.index("photos", "library.db")
    >>> [[hit.name for hit in group] for group in tx.near_duplicates("library.db")]
    [['a.png', 'b.jpg']]
    """
    library = open_library(library)
    signatures, vectors = library.rows["signature"].astype(np.float32), library.rows["embedding"]
    signatures /= np.maximum(np.linalg.norm(signatures, axis=1, keepdims=True), 1e-6)
    # Link each image to its first match only, so that a thousand copies make a thousand links.
    first_match = np.arange(len(library))
    for top in range(0, len(library), _BLOCK):
        for left in range(0, top + 1, _BLOCK):
            correlation = signatures[top : top + _BLOCK] @ signatures[left : left + _BLOCK].T
            for row in np.flatnonzero(correlation.max(1) > _MIN_CORRELATION):
                others = left + np.flatnonzero(correlation[row] > _MIN_CORRELATION)
                others = others[others < first_match[top + row]]
                near = np.linalg.norm(vectors[others] - vectors[top + row], axis=1) < _MAX_DISTANCE
                first_match[top + row] = others[near].min(initial=first_match[top + row])
    links = coo_array(
        (np.ones(len(first_match)), (np.arange(len(first_match)), first_match)),
        (len(first_match),) * 2,
    )
    labels = connected_components(links, directed=False)[1]
    groups: dict[int, list[int]] = {}
    for place in np.flatnonzero(np.bincount(labels)[labels] > 1).tolist():
        groups.setdefault(labels[place], []).append(place)
    return [
        [hit_of(library, p, float(np.linalg.norm(vectors[p] - vectors[places[0]]))) for p in places]
        for places in groups.values()
    ]
