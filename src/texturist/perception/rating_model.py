"""A model of your own ratings, on the same measures as ours."""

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
from texturist.images.validation import ImageLike
from texturist.perception.features import Measures, look_at, stacked
from texturist.psychometrics.kernel import KernelModel, fit_kernel
from texturist.psychometrics.scores import column_correlations
from texturist.psychometrics.validation import cross_validate, random_folds

FORMAT = 1
_MOST_BYTES = 2**26
_WAVES = 2048


@dataclass(frozen=True, eq=False)
class RatingModel:
    """Call it on an image for its predicted mean ratings, in the units that it was fitted on."""

    scores: dict[str, dict[str, float | None]]
    """For each scale, `r` and the root mean square `error` on stimuli left out of the fit."""
    measures: tuple[str, ...] = field(repr=False)
    kernel: KernelModel = field(repr=False)

    def __call__(self, image: ImageLike) -> dict[str, float]:
        return self.of_measures(look_at(image))

    def of_measures(self, measures: Measures) -> dict[str, float]:
        values = self.kernel(stacked(measures, self.measures)).tolist()
        return dict(zip(self.scores, values, strict=True))

    def save(self, path: PathLike) -> None:
        """As plain arrays. Neither the images nor their ratings are in the file."""
        about = {"format": FORMAT, "scores": self.scores, "measures": self.measures}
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
    """Fit (stimuli, scales), and score the same fit in ten folds."""
    features, spread = stacked(measures, measures), np.where(np.ptp(ratings, 0), ratings.std(0), 1)

    def fit(rows: Array | slice) -> KernelModel:
        guides = slice(None, None, 1 + len(features) // 1500)
        unit = fit_kernel(features[rows], ratings[rows] / spread, waves=_WAVES, guides=guides)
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
    """Read a model that `texturist study fit` or `RatingModel.save` wrote."""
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
