"""Ridge regression on rows from many sets, and its predictions for rows that it did not see."""

from dataclasses import dataclass, replace
from functools import cache

import numpy as np
import scipy.linalg
from image_sets import MEASURES, dataset, sources

from texturist.perception.features import NETWORK, fitted, network_components, stacked
from texturist.perception.models import FULL
from texturist.perception.regressor import Regressor
from texturist.psychometrics.kernel import Scaling

FOLDS = 10
MIX = ("rocks", "materials", "laboratory", "dtd10", "pbr", "kth_tips", "procedural", "non_textures")
_NETWORK_GAIN = 1.3  # beside our own measures together


def named(measured, model):
    """Each measure as (views, items)."""
    values, names = measured.measures, MEASURES
    if model == FULL:
        components = network_components(measured.tokens.astype("f4"), fitted("network_axes"))
        values, names = np.dstack([values, components]), (*MEASURES, *NETWORK)
    return dict(zip(names, values.T, strict=True))


@cache
def measures_of(data, name, model):
    return named(dataset(data, name), model)


def pooled(data, model, names=MIX):
    """The first views of several sets together."""
    sets = [measures_of(data, name, model) for name in names]
    return {key: np.concatenate([each[key][0] for each in sets]) for key in sets[0]}


def unfitted(measures, names, emphasis=lambda name: 1):
    """A regressor that is scaled to these measures, and has no weights yet."""
    names = [name for name in names if np.ptp(measures[name]) > 1e-6]
    scaling = Scaling.of(stacked(measures, names))
    gains = np.array([emphasis(name) for name in names], float)
    network = np.array(["network." in name for name in names])
    gains[~network] /= np.linalg.norm(gains[~network])
    if network.any():  # components keep their relative sizes
        gains[network] *= scaling.spread[network]
        gains[network] *= _NETWORK_GAIN / np.linalg.norm(gains[network])
    gains /= np.linalg.norm(gains)
    return Regressor(np.array(names), scaling.mean, scaling.spread, gains, np.zeros(0))


def arrays_of(regressor, weights, name):
    own = vars(replace(regressor, weights=np.float32(weights)))
    return {f"{name}.{field}": values for field, values in own.items()}


def folds_of(data, source):
    """An item's fold, which all its views share. Both views of a material get the same."""
    return np.random.default_rng(7).permutation(len(sources(data)[source][0])) % FOLDS


@dataclass
class Rows:
    source: str
    basis: np.ndarray
    """(items, views, basis functions)."""
    targets: np.ndarray
    """(items, views), and perhaps outputs. NaN leaves a view out."""
    weight: float
    folds: np.ndarray


class Ridge:
    """The normal equations by fold and by set, so that any of them can be left out."""

    def __init__(self, rows, penalty):
        self._rows, size = rows, rows[0].basis.shape[-1]
        self._gram, self._moments = self._equations(lambda each: each.folds >= 0)
        self._gram[np.diag_indices(size)] += penalty

    def _equations(self, chosen):
        parts = []
        for each in self._rows:
            targets = np.atleast_3d(each.targets)
            used = chosen(each)[:, None] & np.isfinite(targets[..., 0])
            root = np.float32(np.sqrt(each.weight))
            parts.append((each.basis[used] * root, np.float32(targets[used]) * root))
        basis, targets = map(np.concatenate, zip(*parts, strict=True))
        return (basis.T @ basis).astype(float), (basis.T @ targets).astype(float)

    def weights(self, without=None):
        """Fitted on everything, or without a fold (a number) or a set (a name)."""
        gram, moments = self._gram, self._moments
        if without is not None:
            fewer = self._equations(
                lambda each: (
                    np.full(len(each.folds), each.source == without)
                    if isinstance(without, str)
                    else each.folds == without
                )
            )
            gram, moments = gram - fewer[0], moments - fewer[1]
        factor = scipy.linalg.cho_factor(gram, check_finite=False)
        return np.float32(scipy.linalg.cho_solve(factor, moments, check_finite=False))

    def by_fold(self):
        return np.array([self.weights(fold) for fold in range(FOLDS)])


def held_out(basis, by_fold, folds):
    """Each item's outputs, from the weights that were fitted without its fold."""
    outputs = np.empty((*basis.shape[:-1], by_fold.shape[-1]), np.float32)
    for fold, weights in enumerate(by_fold):
        outputs[folds == fold] = basis[folds == fold] @ weights
    return outputs
