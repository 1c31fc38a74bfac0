"""Average-linkage trees, their cuts and their order."""

from dataclasses import dataclass

import numpy as np
from scipy.cluster.hierarchy import fcluster, leaves_list, linkage
from scipy.spatial.distance import pdist, squareform

from texturist.core.arrays import Array


@dataclass(frozen=True, eq=False)
class Tree:
    """A hierarchical clustering of items, such as those in an `Analysis`.

    Clusters are numbered from 0, in the order of the dendrogram's leaves.

    Attributes
    ----------
    merges : (N - 1, 4) array
        SciPy's linkage matrix, which ``scipy.cluster.hierarchy.dendrogram`` can draw.

    Examples
    --------
    >>> import texturist as tx
    >>> import numpy as np
    >>> tree = tx.Tree.of_points(np.array([[0.0], [9.0], [1.0], [11.0]]))
    >>> tree.clusters(2).tolist(), tree.below(1.5).tolist()
    ([0, 1, 0, 1], [0, 1, 0, 2])
    >>> tree.height_for(2)
    5.75
    >>> tx.Tree.of_distances(np.array([[0, 5, 1], [5, 0, 6], [1, 6, 0.0]])).order.tolist()
    [1, 0, 2]
    """

    merges: Array

    @classmethod
    def of_points(cls, points: Array) -> "Tree":
        """Cluster points by average linkage on their Euclidean distances.

        Parameters
        ----------
        points : (N, D) array
            One row for each item.

        Returns
        -------
        Tree
            The clustering.
        """
        return cls(linkage(pdist(points), "average"))

    @classmethod
    def of_distances(cls, distances: Array) -> "Tree":
        """Cluster items by average linkage on given distances.

        Parameters
        ----------
        distances : (N, N) array
            A symmetric matrix. Only the part above the diagonal is read.

        Returns
        -------
        Tree
            The clustering.
        """
        return cls(linkage(squareform(distances, checks=False).clip(0), "average"))

    @property
    def order(self) -> Array:
        """The items' indices, in the order of the dendrogram's leaves."""
        leaves: Array = leaves_list(self.merges)
        return leaves

    def height_for(self, count: int) -> float:
        """Find the height at which to cut the tree for a number of clusters.

        Parameters
        ----------
        count : int
            The number of clusters.

        Returns
        -------
        float
            The height midway between the merge that leaves `count` clusters and the next one.
        """
        heights = np.r_[0, self.merges[:, 2], 1.1 * self.merges[-1, 2]]
        place = max(0, len(self.merges) + 1 - count)
        return float(heights[place : place + 2].mean())

    def clusters(self, count: int) -> Array:
        """Cut the tree into a number of clusters.

        Parameters
        ----------
        count : int
            The number of clusters. There may be fewer, because merges at one height stay together.

        Returns
        -------
        (N,) int array
            Each item's cluster.
        """
        return self.below(self.height_for(count))

    def below(self, height: float) -> Array:
        """Cut the tree at a height.

        Parameters
        ----------
        height : float
            Items that merge at or below this distance share a cluster.

        Returns
        -------
        (N,) int array
            Each item's cluster.
        """
        found = fcluster(self.merges, height, "distance")
        numbers = np.empty(len(found), int)
        numbers[self.order] = np.r_[0, np.cumsum(np.diff(found[self.order]) != 0)]
        return numbers
