"""Descriptors as a step of a scikit-learn pipeline."""

from collections.abc import Iterable, Sequence
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils.validation import check_is_fitted

from texturist.core.arrays import Array
from texturist.core.errors import TexturistError
from texturist.core.threads import run_each, threads
from texturist.descriptors.family import measure
from texturist.images.validation import ImageLike


class TextureFeatures(TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """Turns images into rows of measurements. Nothing is learnt but the columns' names.

    It takes a list of paths, Pillow images or arrays of any sizes, or one stacked array. The
    arguments are those of `measure`, and each is a parameter that a search may vary.

    Examples
    --------
    >>> import texturist as tx
    >>> step = tx.TextureFeatures("lbp,tamura", radii=[1, 2])
    >>> step.fit_transform([tx.sample("brick"), tx.sample("wood")]).shape
    (2, 34)
    """

    def __init__(self, features: str | Sequence[str] = "lbp", **options: Any) -> None:
        self.features = features
        self._options = options

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        return {"features": self.features, **self._options}

    def set_params(self, **parameters: Any) -> Self:
        self.features = parameters.pop("features", self.features)
        self._options = self._options | parameters
        return self

    def fit(self, images: Iterable[ImageLike], y: object = None) -> Self:
        self.names_ = measure(_listed(images)[0], self.features, **self._options).names
        return self

    def transform(self, images: Iterable[ImageLike]) -> Array:
        check_is_fitted(self)
        sources = _listed(images)
        rows = np.empty((len(sources), len(self.names_)))

        def work(index: int) -> None:
            with threads(1):
                found = measure(sources[index], self.features, **self._options)
            if found.names != self.names_:
                raise TexturistError(
                    f"Image {index} gives other columns than the fit did. Fit again after a "
                    "change of options, and set grey=True to mix grey and colour images."
                )
            rows[index] = found.values

        run_each(work, range(len(sources)))
        return rows

    def get_feature_names_out(self, input_features: object = None) -> Array:
        check_is_fitted(self)
        return np.array(self.names_, object)


def _listed(images: Any) -> list[ImageLike]:
    if hasattr(images, "columns") and len(images.columns) == 1:  # a table's column of paths
        images = images.iloc[:, 0]
    if isinstance(images, str) or not isinstance(images, Iterable) or not (found := list(images)):
        raise TexturistError("Give a list of images, or a stack of them, with at least one.")
    return found
