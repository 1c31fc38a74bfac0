"""Average-linkage trees, their cuts and their order."""

from dataclasses import dataclass

import numpy as np
from scipy.cluster.hierarchy import fcluster, leaves_list, linkage
from scipy.spatial.distance import pdist, squareform

from texturist.core.arrays import Array


@dataclass(frozen=True, eq=False)
class Tree:
    """Clusters are numbered from 0, in the order of the leaves.

    Examples
    --------
    >>> tree = Tree.of_points(np.array([[0.0], [9.0], [1.0], [11.0]]))
    >>> tree.clusters(2).tolist(), tree.below(1.5).tolist()
    ([0, 1, 0, 1], [0, 1, 0, 2])
    """

    merges: Array
    """SciPy's linkage matrix."""

    @classmethod
    def of_points(cls, points: Array) -> "Tree":
        """By the Euclidean distance between rows."""
        return cls(linkage(pdist(points), "average"))

    @classmethod
    def of_distances(cls, distances: Array) -> "Tree":
        return cls(linkage(squareform(distances, checks=False).clip(0), "average"))

    @property
    def order(self) -> Array:
        leaves: Array = leaves_list(self.merges)
        return leaves

    def height_for(self, count: int) -> float:
        """The level midway between the merges that leave this many clusters, and one fewer."""
        heights = np.r_[0, self.merges[:, 2], 1.1 * self.merges[-1, 2]]
        place = max(0, len(self.merges) + 1 - count)
        return float(heights[place : place + 2].mean())

    def clusters(self, count: int) -> Array:
        """At most this many: merges at one height are not parted."""
        return self.below(self.height_for(count))

    def below(self, height: float) -> Array:
        found = fcluster(self.merges, height, "distance")
        numbers = np.empty(len(found), int)
        numbers[self.order] = np.r_[0, np.cumsum(np.diff(found[self.order]) != 0)]
        return numbers
