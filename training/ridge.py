"""Ridge regression on rows from many sets, and its predictions for rows that it did not see."""

from dataclasses import dataclass, replace
from functools import cache

import numpy as np
import scipy.linalg
from image_sets import MEASURES, dataset, sources
from sklearn.cluster import KMeans

from texturist.perception.features import NETWORK, fitted, network_components, stacked
from texturist.perception.models import FULL
from texturist.perception.regressor import Regressor, blend
from texturist.psychometrics.kernel import Scaling

FOLDS = 10
MIX = ("rocks", "materials", "laboratory", "dtd10", "pbr", "kth_tips", "procedural", "non_textures")
_LEAST_CLUSTER = 4  # so that no centre is an image's own measures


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


def unfitted(
    measures, names, clusters, sharpness, emphasis=lambda name: 1, usual=None, network_gain=1.1
):
    """A regressor that is scaled and centred on these measures, and has no weights yet.

    If `usual` measures are given, those set the scale. `network_gain` is how much the network
    counts beside all our own measures.
    """
    usual = usual or measures
    names = [name for name in names if np.ptp(usual[name]) > 1e-6]
    scaling = Scaling.of(stacked(usual, names))
    gains = np.array([emphasis(name) for name in names], float)
    network = np.array(["network." in name for name in names])
    gains[~network] /= np.linalg.norm(gains[~network])
    if network.any():  # components keep their relative sizes
        gains[network] *= scaling.spread[network]
        gains[network] *= network_gain / np.linalg.norm(gains[network])
    gains /= np.linalg.norm(gains)
    scores = np.float32(scaling(stacked(measures, names)) * gains)
    found = KMeans(clusters, n_init=3, random_state=0).fit(scores)
    centres = found.cluster_centers_[np.bincount(found.labels_) >= _LEAST_CLUSTER]
    return Regressor(
        np.array(names), *vars(scaling).values(), gains, centres, np.float32(sharpness), None
    )


def arrays_of(regressor, weights, name):
    own = vars(replace(regressor, weights=np.float16(weights)))
    return {f"{name}.{field}": values for field, values in own.items()}


def terms_of(regressor, measures):
    """A regressor's terms as one record for each picture, so that they can be indexed together."""
    inputs, shares = regressor.terms(measures)
    kind = [("inputs", "f4", inputs.shape[-1]), ("shares", "f4", shares.shape[-1])]
    terms = np.empty(inputs.shape[:-1], kind)
    terms["inputs"], terms["shares"] = inputs, shares
    return terms


def predicted(terms, weights):
    return blend(terms["inputs"], terms["shares"], weights)


def kernel_of(terms):
    inputs, shares = (np.ascontiguousarray(terms[name]) for name in ("inputs", "shares"))
    return (inputs @ inputs.T) * (shares @ shares.T)


def weights_of(terms, duals):
    """A regressor's weights, from a coefficient for each picture and output."""
    spread = terms["shares"][:, :, None] * np.float32(duals)[:, None]
    return np.tensordot(terms["inputs"].T, spread, 1)


def folds_of(data, source):
    """An item's fold, which all its views share. Both views of a material get the same."""
    return np.random.default_rng(7).permutation(len(sources(data)[source][0])) % FOLDS


@dataclass
class Rows:
    source: str
    terms: np.ndarray
    """(items, views)."""
    targets: np.ndarray
    """(items, views), and perhaps outputs. NaN leaves a view out."""
    weight: float
    folds: np.ndarray
    less: np.ndarray | None = None
    """Other pictures, if the targets are differences from those."""


class Ridge:
    """Solved once in the dual, from which the fit without any fold or set follows cheaply."""

    def __init__(self, rows, penalty):
        rows = sorted(rows, key=lambda each: each.less is not None)
        kept = [(each, np.isfinite(np.atleast_3d(each.targets)[..., 0])) for each in rows]

        def column(values):
            return np.concatenate([np.broadcast_to(values(e), u.shape)[u] for e, u in kept])

        self._folds, self._sources = column(lambda e: e.folds[:, None]), column(lambda e: e.source)
        others = [each.less[used] for each, used in kept if each.less is not None]
        self._terms = np.concatenate([column(lambda each: each.terms), *others])
        count = len(self._folds)
        self._differences = slice(2 * count - len(self._terms), count)
        kernel = kernel_of(self._terms)
        kernel[self._differences] -= kernel[count:]
        kernel[:, self._differences] -= kernel[:, count:]
        kernel = kernel[:count, :count].astype(float)
        kernel[np.diag_indices(count)] += penalty / column(lambda each: each.weight)
        self._inverse = scipy.linalg.inv(kernel, True, False, assume_a="pos")
        targets = np.concatenate([np.atleast_3d(each.targets)[used] for each, used in kept])
        self._duals = self._inverse @ targets

    def weights(self, without=None):
        """Fitted on everything, or without a fold (a number) or a set (a name)."""
        out = np.flatnonzero(
            (self._sources if isinstance(without, str) else self._folds) == without
        )
        part = self._inverse[out]
        duals = self._duals - part.T @ np.linalg.solve(part[:, out], self._duals[out])
        return weights_of(self._terms, np.concatenate([duals, -duals[self._differences]]))

    def by_fold(self):
        return np.array([self.weights(fold) for fold in range(FOLDS)])


def held_out(terms, by_fold, folds):
    """Each item's outputs, from the weights that were fitted without its fold."""
    outputs = np.empty((*terms.shape, by_fold.shape[-1]), np.float32)
    for fold, weights in enumerate(by_fold):
        outputs[folds == fold] = predicted(terms[folds == fold], weights)
    return outputs
