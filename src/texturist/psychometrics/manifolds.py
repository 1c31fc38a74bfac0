"""From dissimilarities to coordinates: Isomap, with classical MDS and PCA beside it."""

from dataclasses import dataclass

import numpy as np
from scipy.linalg import eigh
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components, minimum_spanning_tree
from scipy.sparse.linalg import eigsh
from scipy.spatial.distance import pdist, squareform
from sklearn.metrics import euclidean_distances

from texturist.core.arrays import Array
from texturist.core.errors import TexturistError, check_integer
from texturist.core.jit import kernel
from texturist.psychometrics.scores import pearson

_NO_LENGTH = 1e-9  # a sparse graph would treat an edge of length zero as missing


@dataclass(frozen=True, eq=False)
class Embedding:
    """Coordinates for stimuli, and the distances that they approximate.

    Attributes
    ----------
    coordinates : (stimuli, dimensions) array
        The axis with the largest variance comes first.
    distances : (stimuli, stimuli) array
        The distances that the method tried to preserve.
    """

    coordinates: Array
    distances: Array

    def residual_variances(self) -> Array:
        """1 - r² between those distances and the ones in the first 1, 2, ... dimensions."""
        wanted, squares, shares = squareform(self.distances, checks=False), 0, []
        for axis in self.coordinates.T:
            squares += pdist(axis[:, None], "sqeuclidean")
            shares.append(1 - pearson(wanted, np.sqrt(squares)) ** 2)
        return np.array(shares)


def isomap(distances: Array, dimensions: int = 3, neighbours: int | None = None) -> Embedding:
    """Embed stimuli by Isomap: classical scaling of the shortest paths between neighbours.

    Parameters
    ----------
    distances : (N, N) array
        Dissimilarities between the stimuli. NaN marks a pair that nobody judged.
    dimensions : int, default 3
        How many coordinates to give each stimulus.
    neighbours : int, optional
        How many nearest neighbours each stimulus is linked to. The default is 30, or a quarter of a
        smaller set. Disconnected parts are joined by their closest pairs.

    Returns
    -------
    Embedding
        The coordinates, and the shortest-path distances.

    References
    ----------
    .. [1] J. B. Tenenbaum, V. de Silva and J. C. Langford (2000). "A global geometric framework for
       nonlinear dimensionality reduction." Science 290.

    Examples
    --------
    >>> turn = np.linspace(0, 5, 60)
    >>> arc = np.column_stack([np.cos(turn), np.sin(turn)])
    >>> line = isomap(squareform(pdist(arc)), 1, neighbours=2).coordinates
    >>> round(float(np.ptp(line)), 1)
    5.0
    """
    return _classical(shortest_paths(distances, neighbours), dimensions)


def mds(distances: Array, dimensions: int = 3) -> Embedding:
    """Embed stimuli by Torgerson's classical multidimensional scaling.

    Parameters
    ----------
    distances : (N, N) array
        Dissimilarities between the stimuli. NaN marks a pair that nobody judged.
    dimensions : int, default 3
        How many coordinates to give each stimulus.

    Returns
    -------
    Embedding
        The coordinates, and the distances with any missing ones filled in.
    """
    return _classical(completed(distances), dimensions)


def pca(distances: Array, dimensions: int = 3) -> Embedding:
    """Embed stimuli by the principal components of the distance matrix's rows.

    Parameters
    ----------
    distances : (N, N) array
        Dissimilarities between the stimuli. NaN marks a pair that nobody judged.
    dimensions : int, default 3
        How many coordinates to give each stimulus.

    Returns
    -------
    Embedding
        The coordinates, and the Euclidean distances between the rows.
    """
    return _classical(euclidean_distances(completed(distances)), dimensions)


def completed(distances: Array) -> Array:
    """Fill each missing distance with its shortest path, capped at the largest known distance."""
    if not np.isnan(distances).any():
        return distances
    paths = np.minimum(shortest_paths(distances), np.nanmax(distances))
    return np.where(np.isnan(distances), paths, distances)


def shortest_paths(distances: Array, neighbours: int | None = None) -> Array:
    count = len(distances)
    if np.shape(distances) != (count, count) or count < 3:
        raise TexturistError("Give a square matrix of distances between three or more stimuli.")
    usual = min(30, max(4, count // 4))
    kept = min(
        count - 1, usual if neighbours is None else check_integer("neighbours", neighbours, 1)
    )
    lengths = np.maximum(np.asarray(distances, float), _NO_LENGTH)
    np.fill_diagonal(lengths, np.nan)
    rows = np.arange(count).repeat(kept)
    columns = np.argpartition(lengths, kept - 1, axis=1)[:, :kept].ravel()
    seen = ~np.isnan(lengths[rows, columns])
    rows, columns = rows[seen], columns[seen]
    graph = csr_array((lengths[rows, columns], (rows, columns)), (count, count))
    if connected_components(graph, directed=False)[0] > 1:
        everything = np.nan_to_num(lengths, nan=1.001 * np.nanmax(lengths))
        graph = graph.maximum(minimum_spanning_tree(csr_array(np.triu(everything, 1))))
    graph, paths = graph.maximum(graph.T), np.full((count, count), np.inf)
    sources = np.random.default_rng(0).permutation(count)
    _fill_paths(graph.indptr.astype(int), graph.indices.astype(int), graph.data, sources, paths)
    return paths


@kernel
def _fill_paths(starts: Array, ends: Array, lengths: Array, sources: Array, paths: Array) -> None:
    """Find all shortest paths by Bellman-Ford with a queue, reusing the rows of earlier sources.

    With the sources in random order, finished nodes soon lie everywhere, so few edges are followed.
    Source: Peng, Hu, Zhao and Su (2012).
    """
    count = len(paths)
    done, queued = np.zeros(count, np.bool_), np.zeros(count, np.bool_)
    ring = np.empty(count, np.int64)
    for source in sources:
        reach = paths[source]
        reach[source], ring[0], head, tail = 0, source, 0, 1
        while head < tail:
            node = ring[head % count]
            head, queued[node], here = head + 1, False, reach[node]
            if done[node]:
                known = paths[node]
                for other in range(count):
                    reach[other] = min(reach[other], here + known[other])
                continue
            for edge in range(starts[node], starts[node + 1]):
                other = ends[edge]
                if here + lengths[edge] < reach[other]:
                    reach[other] = here + lengths[edge]
                    if not queued[other]:
                        ring[tail % count], queued[other], tail = other, True, tail + 1
        done[source] = True


def _classical(distances: Array, dimensions: int) -> Embedding:
    gram = -0.5 * distances**2
    gram -= gram.mean(0)
    gram -= gram.mean(1, keepdims=True)
    return Embedding(_principal(gram, dimensions), distances)


def _principal(gram: Array, dimensions: int) -> Array:
    count = len(gram)
    kept = min(check_integer("dimensions", dimensions, 1), count - 1)
    if count > 20 * kept:
        sizes, axes = eigsh(gram, kept, which="LA", v0=np.random.default_rng(0).random(count))
    else:
        sizes, axes = eigh(gram, subset_by_index=(count - kept, count - 1))
    signs = np.sign(axes[abs(axes).argmax(0), np.arange(kept)])  # the same on any machine
    coordinates: Array = (axes * signs * np.sqrt(sizes.clip(0)))[:, np.argsort(-sizes)]
    return coordinates
