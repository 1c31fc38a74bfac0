"""From a study's ratings to a model that rates new images."""

from collections.abc import Sequence

from texturist.core.errors import TexturistError
from texturist.core.files import PathLike
from texturist.core.progress import Progress, silent
from texturist.core.registry import split_names
from texturist.images.frames import frames
from texturist.perception.custom import RatingModel, fit_rating_model
from texturist.perception.looking import look_at
from texturist.studies.analysis.judgments import Judgments, mean_ratings
from texturist.studies.analysis.statistics import measured

_LEAST = 10


def fit_ratings(
    study: PathLike | None = None,
    *,
    ratings: PathLike | None = None,
    images: PathLike | None = None,
    exclude: str | Sequence[str] = (),
    progress: Progress | None = None,
) -> RatingModel:
    """Fit the mean ratings of a study, or of a CSV file with its folder of `images`.

    A video is represented by its first frame. Trust a scale no further than its `scores` say.
    """
    judgments = Judgments.gathered(study, None, ratings, None, images)
    judgments.exclude(split_names(exclude))
    if judgments.ratings is None or not judgments.folders:
        raise TexturistError("A model needs ratings and their images. Give a study, or both.")
    if len(means := mean_ratings(judgments.ratings).dropna()) < _LEAST:
        raise TexturistError(f"A model needs {_LEAST} stimuli with every scale, not {len(means)}.")
    table = measured(
        means.index, judgments.folders[0], lambda p: look_at(next(frames(p))), progress or silent
    )
    columns = {name: table[name].to_numpy() for name in table}
    return fit_rating_model(columns, means.to_numpy(), list(means.columns))
