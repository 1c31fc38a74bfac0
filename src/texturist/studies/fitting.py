"""From a study's ratings to a model that rates new images."""

import logging
from collections.abc import Sequence

from texturist.core.errors import TexturistError
from texturist.core.files import PathLike
from texturist.core.progress import Progress, silent
from texturist.core.registry import split_names
from texturist.images.frames import frames
from texturist.perception.features import measure_appearance
from texturist.perception.rating_model import RatingModel, fit_rating_model
from texturist.psychometrics.column_options import ColumnOptions, Named
from texturist.psychometrics.table import Sources
from texturist.studies.analysis.judgments import Judgments, mean_ratings
from texturist.studies.analysis.statistics import measured

_LEAST = 10


def fit_ratings(
    study: PathLike | None = None,
    *,
    ratings: Sources | None = None,
    images: PathLike | None = None,
    columns: Named = None,
    where: Named = None,
    exclude: str | Sequence[str] = (),
    progress: Progress | None = None,
) -> RatingModel:
    """Fit a model that predicts people's mean ratings from an image.

    A video is represented by its first frame. The role that each column was given is logged to the
    logger "texturist".

    Parameters
    ----------
    study : path, optional
        A study's folder. Give this, or both `ratings` and `images`.
    ratings : path or list of paths, optional
        A table of ratings as for `analyze`, or a folder or a list with a file for each participant.
        Ten or more stimuli must have every scale.
    images : path, optional
        The folder of the stimuli.
    columns : dict, optional
        The header, or list of headers, for each role that you want to name, such as
        ``{"participant": "ID", "rating": ["rough", "glossy"]}``. The roles are participant,
        stimulus, scale, rating, condition, practice, milliseconds and ignore.
    where : dict, optional
        Use only the rows with this value, or one of these values, in a column, such as
        ``{"condition": "fovea"}``.
    exclude : str or list of str, optional
        Participants to leave out.
    progress : callable, optional
        Called with the share of the work that is done, from 0 to 1.

    Returns
    -------
    RatingModel
        Call it on an image. Its `scores` give each scale's correlation and error on stimuli that
        were left out of the fit, which is the accuracy to expect on new images.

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
    >>> model.scores["bright"]["r"] > 0.8
    True
    """
    judgments = Judgments.load(study, {"ratings": ratings}, images, ColumnOptions(columns, where))
    for note in judgments.notes:
        logging.getLogger("texturist").info(note)
    judgments.exclude(split_names(exclude))
    if judgments.ratings is None or not judgments.folders:
        raise TexturistError("A model needs ratings and their images. Give a study, or both.")
    if len(means := mean_ratings(judgments.ratings).dropna()) < _LEAST:
        raise TexturistError(f"A model needs {_LEAST} stimuli with every scale, not {len(means)}.")
    table = measured(
        means.index,
        judgments.folders[0],
        lambda p: measure_appearance(next(frames(p))),
        progress or silent,
    )
    columns = {name: table[name].to_numpy() for name in table}
    return fit_rating_model(columns, means.to_numpy(), list(means.columns))
