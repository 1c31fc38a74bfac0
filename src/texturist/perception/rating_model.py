"""A model fitted to your own ratings, on the measures that the built-in models use."""

import json
import zipfile
import zlib
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path

import numpy as np

from texturist.core.arrays import Array
from texturist.core.errors import TexturistError
from texturist.core.files import PathLike, check_input, replacing
from texturist.core.fitted import save_fitted
from texturist.images.region import as_rectangle
from texturist.images.validation import ImageLike
from texturist.perception.features import Measures, measures_of, model_of, stacked
from texturist.psychometrics.kernel import KernelModel, fit_kernel
from texturist.psychometrics.scores import column_correlations
from texturist.psychometrics.validation import cross_validate, random_folds

FORMAT = 2
_MOST_BYTES = 2**26
_WAVES = 2048


@dataclass(frozen=True, eq=False)
class RatingModel:
    """A model that predicts your participants' mean ratings for new images.

    Get one from `fit_ratings` or `load_rating_model`, and call it on an image.

    Attributes
    ----------
    scores : dict of str to dict
        For each scale, the Pearson correlation ``"r"`` and the root mean square ``"error"`` in
        ten-fold cross-validation. ``"r"`` is None if it is undefined.
    measures : tuple of str
        The names of the measures of appearance that the model takes.
    kernel : KernelModel
        The fitted kernel regression.

    Examples
    --------
    >>> import texturist as tx
    >>> gravel = tx.read(tx.sample("gravel"))[:64, :64]
    >>> with open("ratings.csv", "w") as table:
    ...     print("stimulus,bright", file=table)
    ...     for level in range(1, 11):
    ...         tx.write(f"rated/{level}.png", gravel * level / 10)
    ...         print(f"{level}.png,{level}", file=table)
    >>> model = tx.fit_ratings(ratings="ratings.csv", images="rated")
    >>> list(model.scores)
    ['bright']
    """

    scores: dict[str, dict[str, float | None]]
    measures: tuple[str, ...] = field(repr=False)
    kernel: KernelModel = field(repr=False)

    @property
    def model(self) -> str:
        """The perceptual model whose measures it reads: "dinov2" or "light"."""
        return model_of(dict.fromkeys(self.measures))

    def __call__(self, image: ImageLike) -> dict[str, float]:
        """Predict the mean ratings of an image.

        Parameters
        ----------
        image : path, PIL.Image.Image or array
            The image, at least 32 pixels on each side.

        Returns
        -------
        dict of str to float
            The rating on each scale, in the units that the model was fitted on.
        """
        return self.of_measures(measures_of(as_rectangle(image), self.model))

    def of_measures(self, measures: Measures) -> dict[str, float]:
        """Predict the mean ratings from measures that were already computed.

        Parameters
        ----------
        measures : dict of str to float
            A value for each name in the model's ``measures``.

        Returns
        -------
        dict of str to float
            The rating on each scale, in the units that the model was fitted on.

        Examples
        --------
        >>> import texturist as tx
        >>> gravel = tx.read(tx.sample("gravel"))[:64, :64]
        >>> with open("ratings.csv", "w") as table:
        ...     print("stimulus,bright", file=table)
        ...     for level in range(1, 11):
        ...         tx.write(f"rated/{level}.png", gravel * level / 10)
        ...         print(f"{level}.png,{level}", file=table)
        >>> model = tx.fit_ratings(ratings="ratings.csv", images="rated")
        >>> list(model.of_measures(dict.fromkeys(model.measures, 0.0)))
        ['bright']
        """
        values = self.kernel(stacked(measures, self.measures)).tolist()
        return dict(zip(self.scores, values, strict=True))

    def save(self, path: PathLike) -> None:
        """Write the model to a file that `load_rating_model` reads.

        The file holds plain arrays. It includes neither the images nor their ratings.

        Parameters
        ----------
        path : path
            The file to write. Its name must end in ``.npz``.

        Examples
        --------
        >>> import texturist as tx
        >>> gravel = tx.read(tx.sample("gravel"))[:64, :64]
        >>> with open("ratings.csv", "w") as table:
        ...     print("stimulus,bright", file=table)
        ...     for level in range(1, 11):
        ...         tx.write(f"rated/{level}.png", gravel * level / 10)
        ...         print(f"{level}.png,{level}", file=table)
        >>> model = tx.fit_ratings(ratings="ratings.csv", images="rated")
        >>> model.save("model.npz")
        """
        about = {
            "format": FORMAT,
            "model": self.model,
            "scores": self.scores,
            "measures": self.measures,
        }
        with replacing(check_model_name(path)) as temporary:
            save_fitted(temporary, {"about": json.dumps(about), **asdict(self.kernel)})


def check_model_name(path: PathLike) -> PathLike:
    if Path(path).suffix != ".npz":
        raise TexturistError(
            f"The model {path} is written as NumPy arrays. End its name with .npz."
        )
    return path


def fit_rating_model(
    measures: Mapping[str, Array], ratings: Array, scales: Sequence[str]
) -> RatingModel:
    """Fit ratings of shape (stimuli, scales), and score the fit by ten-fold cross-validation."""
    features, spread = stacked(measures, measures), np.where(np.ptp(ratings, 0), ratings.std(0), 1)

    # The network's components keep their relative sizes, and together count as much as the rest.
    sizes = features.std(0) * [name.startswith("network.") for name in measures]
    emphasis = np.where(sizes, sizes * np.sqrt(np.sum(sizes == 0) / (sizes @ sizes or 1)), 1)

    def fit(rows: Array | slice) -> KernelModel:
        guides = slice(None, None, 1 + len(features) // 1500)
        unit = fit_kernel(
            features[rows], ratings[rows] / spread, emphasis=emphasis, waves=_WAVES, guides=guides
        )
        return replace(unit, weights=unit.weights * spread, intercept=unit.intercept * spread)

    held = cross_validate(fit, features, random_folds(np.arange(len(features))))
    agreement = column_correlations(held, ratings).diagonal()
    errors = np.sqrt(((held - ratings) ** 2).mean(0))
    scores: dict[str, dict[str, float | None]] = {
        scale: {"r": None if np.isnan(r) else float(r), "error": float(error)}
        for scale, r, error in zip(scales, agreement, errors, strict=True)
    }
    return RatingModel(scores, tuple(measures), fit(slice(None)))


def load_rating_model(path: PathLike) -> RatingModel:
    """Read a model that ``texturist study fit`` or `RatingModel.save` wrote.

    Parameters
    ----------
    path : path
        The model's ``.npz`` file.

    Returns
    -------
    RatingModel
        The model. Call it on an image, or give it to `describe`.

    Examples
    --------
    >>> import texturist as tx
    >>> gravel = tx.read(tx.sample("gravel"))[:64, :64]
    >>> with open("ratings.csv", "w") as table:
    ...     print("stimulus,bright", file=table)
    ...     for level in range(1, 11):
    ...         tx.write(f"rated/{level}.png", gravel * level / 10)
    ...         print(f"{level}.png,{level}", file=table)
    >>> model = tx.fit_ratings(ratings="ratings.csv", images="rated")
    >>> model.save("model.npz")
    >>> list(tx.load_rating_model("model.npz")(tx.sample("grass")))
    ['bright']
    """
    check_input(path)
    try:
        with zipfile.ZipFile(path) as archive:
            if sum(entry.file_size for entry in archive.infolist()) > _MOST_BYTES:
                raise TexturistError(f"{path} holds over 64 MB, far too much for a model.")
        with np.load(path) as arrays:
            about = json.loads(str(arrays["about"]))
            if about["format"] > FORMAT:
                raise TexturistError(f"{path} is from a newer texturist. Upgrade to read it.")
            model = RatingModel(
                about["scores"], tuple(about["measures"]), KernelModel.from_arrays(arrays)
            )
        model.of_measures(dict.fromkeys(model.measures, 0.0))
    except TexturistError:
        raise
    except (
        OSError,
        ValueError,
        KeyError,
        TypeError,
        IndexError,
        zipfile.BadZipFile,
        zlib.error,
    ) as error:
        raise TexturistError(
            f"{path} is not a model. Make one with 'texturist study fit'."
        ) from error
    return model
