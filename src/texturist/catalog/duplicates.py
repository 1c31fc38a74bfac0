"""Finding the same picture twice in an index."""

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from texturist.catalog.library import Library, open_library
from texturist.catalog.searching import Hit, hit_of
from texturist.core.files import PathLike

_LEAST_AGREEMENT, _MOST_DISTANCE = 0.93, 2.0
_BLOCK = 1024


def near_duplicates(library: Library | PathLike) -> list[list[Hit]]:
    """Groups of files that show one picture: copied, resized, compressed or a little retouched.

    Another piece of the same material is no duplicate, and nor is a crop. Each hit's distance is
    from the first of its group.
    """
    library = open_library(library)
    signatures, vectors = library.rows["signature"].astype(np.float32), library.rows["embedding"]
    signatures /= np.maximum(np.linalg.norm(signatures, axis=1, keepdims=True), 1e-6)
    # Each picture is joined to its first twin only, so a thousand copies make a thousand links.
    twins = np.arange(len(library))
    for top in range(0, len(library), _BLOCK):
        for left in range(0, top + 1, _BLOCK):
            agreement = signatures[top : top + _BLOCK] @ signatures[left : left + _BLOCK].T
            for row in np.flatnonzero(agreement.max(1) > _LEAST_AGREEMENT):
                others = left + np.flatnonzero(agreement[row] > _LEAST_AGREEMENT)
                others = others[others < twins[top + row]]
                near = np.linalg.norm(vectors[others] - vectors[top + row], axis=1) < _MOST_DISTANCE
                twins[top + row] = others[near].min(initial=twins[top + row])
    links = coo_array((np.ones(len(twins)), (np.arange(len(twins)), twins)), (len(twins),) * 2)
    labels = connected_components(links, directed=False)[1]
    groups: dict[int, list[int]] = {}
    for place in np.flatnonzero(np.bincount(labels)[labels] > 1).tolist():
        groups.setdefault(labels[place], []).append(place)
    return [
        [hit_of(library, p, float(np.linalg.norm(vectors[p] - vectors[places[0]]))) for p in places]
        for places in groups.values()
    ]
