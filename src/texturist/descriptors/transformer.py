"""Descriptors as a step of a scikit-learn pipeline."""

from collections.abc import Iterable, Sequence
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from texturist.core.arrays import Array
from texturist.core.errors import TexturistError, check_choice
from texturist.core.threads import run_each, threads
from texturist.descriptors.family import DESCRIPTORS, measure
from texturist.images.validation import ImageLike, each_image, is_collection


class TextureFeatures(TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """A scikit-learn transformer that turns images into rows of texture measurements.

    It can be a step of a ``Pipeline``, and a search such as ``GridSearchCV`` can vary `features`
    and every option. Fitting learns only the names of the columns.

    Parameters
    ----------
    features : str or list of str, default "lbp"
        The descriptors to compute, as for `measure`.
    **options : dict
        Any other keywords of `measure`, such as ``radii=[1, 2]``.

    Attributes
    ----------
    names_ : tuple of str
        The name of each output column. It is set by `fit`.

    Examples
    --------
    >>> import texturist as tx
    >>> images = [tx.sample("brick"), tx.sample("wood")]
    >>> step = tx.TextureFeatures("lbp,tamura", radii=[1, 2])
    >>> step.fit_transform(images).shape
    (2, 34)
    >>> step.set_params(radii=[1]).get_params()
    {'features': 'lbp,tamura', 'radii': [1]}
    >>> step.fit(images).transform(images).shape
    (2, 16)
    >>> step.get_feature_names_out()[0]
    'lbp.radius1.ones0'
    """

    def __init__(self, features: str | Sequence[str] = "lbp", **options: Any) -> None:
        self.features = features
        self.__dict__.update(options)

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        """Get `features` and the options that have been set.

        Parameters
        ----------
        deep : bool, default True
            Ignored, because no parameter is itself an estimator.

        Returns
        -------
        dict
            The value of each parameter, by name.
        """
        return {k: v for k, v in vars(self).items() if not (k.startswith("_") or k.endswith("_"))}

    def set_params(self, **params: Any) -> Self:
        """Set parameters, which take effect at the next `fit`.

        Parameters
        ----------
        **params : dict
            New values for `features` or for any descriptor's options. Other names are refused.

        Returns
        -------
        TextureFeatures
            This transformer.
        """
        options = (option for name in DESCRIPTORS for option in DESCRIPTORS.parameters(name))
        known = dict.fromkeys(["features", "mask", "frames", *options])
        for name in params:
            check_choice("parameter of TextureFeatures", name, known)
        self.__dict__.update(params)
        return self

    def fit(self, X: Iterable[ImageLike], y: object = None) -> Self:  # noqa: N803
        """Check the parameters, and measure the first image to learn the names of the columns.

        Parameters
        ----------
        X : iterable of images
            Paths, Pillow images or arrays of any sizes. It may also be a stacked (N, H, W) or (N,
            H, W, C) array, or a table with one column of paths.
        y : None
            Ignored.

        Returns
        -------
        TextureFeatures
            This transformer.
        """
        params = self.get_params()
        self.names_ = measure(_samples(X)[0], **params).names
        self._fitted_params = params
        return self

    def transform(self, X: Iterable[ImageLike]) -> Array:  # noqa: N803
        """Measure each image.

        Parameters
        ----------
        X : iterable of images
            The images, as for `fit`.

        Returns
        -------
        (n_images, n_features) float64 array
            One row of measurements for each image.
        """
        check_is_fitted(self)
        return self._measure(_samples(X))

    def fit_transform(self, X: Iterable[ImageLike], y: object = None) -> Array:  # noqa: N803
        """Fit to the images, and measure each of them.

        Parameters
        ----------
        X : iterable of images
            The images, as for `fit`.
        y : None
            Ignored.

        Returns
        -------
        (n_images, n_features) float64 array
            One row of measurements for each image.
        """
        images = _samples(X)  # a generator can be read only once
        return self.fit(images)._measure(images)

    def get_feature_names_out(self, input_features: object = None) -> Array:
        """Get the names of the output columns.

        Parameters
        ----------
        input_features : None
            Ignored.

        Returns
        -------
        (n_features,) array of str objects
            The names, as in `Measurement.names`.
        """
        check_is_fitted(self)
        return np.array(self.names_, object)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.one_d_array = tags.input_tags.string = True  # paths, or images of any size
        tags.input_tags.three_d_array = True  # a stack of grey images
        tags.input_tags.two_d_array = False
        return tags

    def _measure(self, images: list[ImageLike]) -> Array:
        rows = np.empty((len(images), len(self.names_)))

        def work(index: int) -> None:
            with threads(1):
                found = measure(images[index], **self._fitted_params)
            if found.names != self.names_:
                raise TexturistError(
                    f"Image {index} gives other columns than the image that was fitted. "
                    "Set grey=True to mix grey and colour images."
                )
            rows[index] = found.values

        run_each(work, range(len(images)))
        return rows


def _samples(images: Iterable[ImageLike]) -> list[ImageLike]:
    """One image for each row of the result. A folder is one sample, as it is for `measure`."""
    if not is_collection(images):
        raise TexturistError("Give a list of images, or a stack of them, even for one image.")
    return each_image(images, expand_folders=False)
