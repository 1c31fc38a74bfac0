"""The layout of a library's map: 2-D positions, a dendrogram and clusters."""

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
    """The indices of the library's images that are on the map."""
    points: Array
    """(images, 2), by t-SNE."""
    distances: Array
    tree: Tree
    """By Ward's linkage. Average linkage would waste the clusters on a few outliers."""
    clusters: Array


def lay_out(library: Library, most: int, clusters: int | None, ignore: Names, seed: int) -> Layout:
    aspects, generator = (
        Aspects.from_options(None, ignore),
        np.random.default_rng(check_integer("seed", seed, 0)),
    )
    if len(library) < 3:
        raise TexturistError(f"A map needs three images or more, not {len(library)}.")
    places = np.sort(
        generator.permutation(len(library))[: check_integer("most", most, 3, MOST_MAPPED)]
    )
    default_clusters = min(20, max(2, round((len(places) / 3) ** 0.5)))
    clusters = default_clusters if clusters is None else check_integer("clusters", clusters, 1, 100)
    vectors = library.rows["embedding" if aspects.colour else "grey_embedding"][places]
    vectors = vectors if aspects.direction else vectors[:, : -len(DIRECTIONS)]
    pairs = pdist(vectors)
    tree = Tree(linkage(pairs, "ward"))
    # Add a little noise, so that identical images do not land on one point.
    jittered = vectors + generator.normal(0, 1e-3, vectors.shape)
    perplexity = min(30, max(1, (len(places) - 1) / 4))
    points = TSNE(perplexity=perplexity, max_iter=750, random_state=seed % 2**32).fit_transform(
        jittered
    )
    return Layout(
        places, points, squareform(pairs.astype(np.float32)), tree, tree.clusters(clusters)
    )
