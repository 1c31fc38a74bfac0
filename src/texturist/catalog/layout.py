"""A library laid out for a map: places in a plane, a tree and clusters."""

from dataclasses import dataclass

import numpy as np
from scipy.cluster.hierarchy import linkage
from scipy.spatial.distance import pdist, squareform
from sklearn.manifold import TSNE

from texturist.catalog.library import Library
from texturist.core.arrays import Array
from texturist.core.errors import TexturistError, check_integer
from texturist.perception.embedding import DIRECTIONS, Aspects, Names
from texturist.psychometrics.clustering import Tree

MOST_MAPPED = 10_000


@dataclass(frozen=True, eq=False)
class Layout:
    places: Array
    """Which of the library's images are on the map."""
    points: Array
    """(images, 2), by t-SNE."""
    distances: Array
    tree: Tree
    """Ward's, since average linkage would spend the clusters on a few odd images."""
    clusters: Array


def lay_out(library: Library, most: int, clusters: int | None, ignore: Names, seed: int) -> Layout:
    aspects, generator = (
        Aspects.chosen(None, ignore),
        np.random.default_rng(check_integer("seed", seed, 0)),
    )
    if len(library) < 3:
        raise TexturistError(f"A map needs three images or more, not {len(library)}.")
    places = np.sort(
        generator.permutation(len(library))[: check_integer("most", most, 3, MOST_MAPPED)]
    )
    usual = min(20, max(2, round((len(places) / 3) ** 0.5)))
    clusters = usual if clusters is None else check_integer("clusters", clusters, 1, 100)
    vectors = library.rows["embedding" if aspects.colour else "grey_embedding"][places]
    vectors = vectors if aspects.direction else vectors[:, : -len(DIRECTIONS)]
    pairs = pdist(vectors)
    tree = Tree(linkage(pairs, "ward"))
    # Copies of one picture would lie on each other, and a library of nothing else on one point.
    parted = vectors + generator.normal(0, 1e-3, vectors.shape)
    perplexity = min(30, max(1, (len(places) - 1) / 4))
    points = TSNE(perplexity=perplexity, max_iter=750, random_state=seed % 2**32).fit_transform(
        parted
    )
    return Layout(
        places, points, squareform(pairs.astype(np.float32)), tree, tree.clusters(clusters)
    )
