"""Cross-validation: scoring a model on rows that it was not fitted on."""

from collections.abc import Callable, Sequence

import numpy as np

from texturist.core.arrays import Array
from texturist.core.errors import TexturistError

Predictor = Callable[[Array], Array]


def random_folds(groups: Sequence[object] | Array, count: int = 10, seed: int = 0) -> Array:
    """A fold's number for each row. Rows of one group, such as one material, share a fold.

    Examples
    --------
    >>> random_folds(["oak", "oak", "ash", "elm"], count=3).tolist()
    [1, 1, 2, 0]
    """
    names, group = np.unique(np.asarray(groups), return_inverse=True)
    if not 2 <= count <= len(names):
        raise TexturistError(
            f"{count} folds need that many groups, and two; there are {len(names)}."
        )
    folds: Array = (np.random.default_rng(seed).permutation(len(names)) % count)[group]
    return folds


def cross_validate(fit: Callable[[Array], Predictor], features: Array, folds: Array) -> Array:
    """Each row's prediction by the model that was fitted without its fold.

    `fit` gets a mask of the rows that it may use, and returns a function of features. Any scaling
    or selection belongs inside it. To leave whole sources out, give their names as the folds.
    """
    held = [folds == fold for fold in np.unique(folds)]
    predictions = np.concatenate([fit(~rows)(features[rows]) for rows in held])
    ordered: Array = predictions[np.argsort(np.concatenate([np.flatnonzero(r) for r in held]))]
    return ordered
