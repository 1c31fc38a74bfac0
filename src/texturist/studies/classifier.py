"""The classifier of Kurosawa et al. (2021), fitted to your own study, and its file."""

import json
import logging
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

import numpy as np
from pydantic import Field, PositiveFloat, model_validator
from scipy.special import expit

from texturist.core.batch import Batch, run_batch
from texturist.core.errors import TexturistError, check_choice
from texturist.core.files import PathLike, open_input, replacing
from texturist.core.jobs import Job, Row
from texturist.core.progress import Progress, silent
from texturist.core.registry import split_names
from texturist.core.schema import Message
from texturist.core.tables import check_table
from texturist.images.folders import find_images
from texturist.images.validation import ImageLike
from texturist.psychometrics.classification import SelectedSvm, fit_steepness
from texturist.psychometrics.column_options import ColumnOptions, Named
from texturist.psychometrics.table import Sources
from texturist.studies.analysis.judgments import Judgments
from texturist.studies.analysis.statistics import measured, ps_summaries
from texturist.studies.analysis.texturality import (
    SUBSETS,
    check_range,
    classifiable,
    fit_judgment,
    judged_shares,
    scores_of,
)

FORMAT = 1
_MOST_BYTES = 2**25


class _Machine(Message):
    """One judgment's entry in the file."""

    scores: dict[str, float]
    statistics: list[str] = Field(min_length=1)
    mean: list[float]
    spread: list[PositiveFloat]
    vectors: list[list[float]] = Field(min_length=1)
    weights: list[float]
    intercept: float
    gamma: PositiveFloat
    steepness: PositiveFloat

    @model_validator(mode="after")
    def _check_sizes(self) -> "_Machine":
        lengths = {len(self.statistics), *map(len, [self.mean, self.spread, *self.vectors])}
        if len(lengths) > 1 or len(self.weights) != len(self.vectors):
            raise ValueError("its arrays differ in size")
        return self

    def share(self, summaries: Row) -> float:
        lists = self.mean, self.spread, self.vectors, self.weights
        mean, spread, vectors, weights = (np.array(each) for each in lists)
        columns = np.arange(len(self.statistics))
        svm = SelectedSvm(columns, mean, spread, vectors, weights, self.intercept, self.gamma)
        score = svm(np.array([[summaries[name] for name in self.statistics]]))[0]
        return float(expit(self.steepness * score))


class _File(Message):
    format: int = Field(ge=1)
    judgments: dict[str, _Machine] = Field(min_length=1)


@dataclass(frozen=True, eq=False)
class Classifier:
    """Predicts whether your participants would see a new image as a texture.

    Get one from `fit_classifier` or `load_classifier`, and call it on an image.

    Attributes
    ----------
    scores : dict of str to dict
        For each judgment, its ``"accuracy"`` in ten-fold cross-validation, and the accuracy of
        always giving the ``"commoner_class"``.
    statistics : dict of str to list of str
        For each judgment, the summaries of ``measure(image, "ps-summary")`` that it uses.

    Examples
    --------
    >>> import texturist as tx
    >>> gravel = tx.read(tx.sample("gravel"))
    >>> with open("answers.csv", "w") as table:
    ...     print("stimulus,texture", file=table)
    ...     for n in range(10):
    ...         patch = gravel[40 * n :, :64][:64]
    ...         tx.write(f"judged/{n}.png", patch if n % 2 else np.pad(patch[:16, :16], 24))
    ...         print(f"{n}.png,{n % 2}", file=table)
    >>> classifier = tx.fit_classifier(ratings="answers.csv", images="judged")
    >>> len(classifier.statistics["texture"])
    6
    """

    _machines: dict[str, _Machine] = field(repr=False)

    @property
    def scores(self) -> dict[str, dict[str, float]]:
        """Each judgment's accuracy on stimuli that were left out of the fit."""
        return {name: dict(machine.scores) for name, machine in self._machines.items()}

    @property
    def statistics(self) -> dict[str, list[str]]:
        """The statistics that each judgment uses, the most strongly correlated first."""
        return {name: list(machine.statistics) for name, machine in self._machines.items()}

    def __call__(self, image: ImageLike) -> dict[str, float]:
        """Predict the mean judgments of an image.

        Parameters
        ----------
        image : path, PIL.Image.Image or array
            The image, at least 64 pixels on each side. A video stands for its first frame.

        Returns
        -------
        dict of str to float
            Each judgment, from 0 to 1. Above a half, the image is in the class of "yes".
        """
        summaries = ps_summaries(image)
        for machine in self._machines.values():
            for name in machine.statistics:
                check_choice("statistic in the classifier", name, summaries)
        return {name: machine.share(summaries) for name, machine in self._machines.items()}

    def classify_files(
        self,
        images: PathLike | Iterable[PathLike],
        table: PathLike | None = None,
        *,
        progress: Progress | None = None,
    ) -> Batch:
        """Classify many image files, and collect the results in one table.

        A file that cannot be measured is reported in its row, and the others are still done.

        Parameters
        ----------
        images : path or iterable of paths
            Image or video files, or folders to search for them, including their subfolders.
        table : path, optional
            A CSV file to write the rows to. A second run skips the files that have not changed.
        progress : callable, optional
            Called with the share of the work that is done, from 0 to 1.

        Returns
        -------
        Batch
            One row for each file, with ``file``, ``problem``, and for each judgment
            ``judgment.NAME``, from 0 to 1, and ``class.NAME``, which is true above a half.

        Examples
        --------
        >>> import texturist as tx
        >>> gravel = tx.read(tx.sample("gravel"))
        >>> with open("answers.csv", "w") as table:
        ...     print("stimulus,texture", file=table)
        ...     for n in range(10):
        ...         patch = gravel[40 * n :, :64][:64]
        ...         tx.write(f"judged/{n}.png", patch if n % 2 else np.pad(patch[:16, :16], 24))
        ...         print(f"{n}.png,{n % 2}", file=table)
        >>> classifier = tx.fit_classifier(ratings="answers.csv", images="judged")
        >>> classifier.classify_files("judged").rows[1]["class.texture"]
        True
        """
        path, found = check_table(table), find_images(images, videos=True)
        jobs = [Job({"file": n}, partial(self._row, file), [file]) for n, file in found.items()]
        settings = {"job": "classify", "classifier": self._text()}
        return run_batch(jobs, path, settings, progress or silent)

    def save(self, path: PathLike) -> None:
        """Write the classifier as JSON, for `load_classifier`.

        The file holds statistics of some stimuli, but no images, names or individual answers.

        Parameters
        ----------
        path : path
            The file to write. Its name must end in ``.json``.

        Examples
        --------
        >>> import texturist as tx
        >>> gravel = tx.read(tx.sample("gravel"))
        >>> with open("answers.csv", "w") as table:
        ...     print("stimulus,texture", file=table)
        ...     for n in range(10):
        ...         patch = gravel[40 * n :, :64][:64]
        ...         tx.write(f"judged/{n}.png", patch if n % 2 else np.pad(patch[:16, :16], 24))
        ...         print(f"{n}.png,{n % 2}", file=table)
        >>> classifier = tx.fit_classifier(ratings="answers.csv", images="judged")
        >>> classifier.save("own.json")
        """
        with replacing(check_classifier_name(path)) as temporary:
            temporary.write_text(self._text() + "\n")

    def _text(self) -> str:
        return json.dumps(_File(format=FORMAT, judgments=self._machines).model_dump())

    def _row(self, image: Path, _advance: Progress) -> Row:
        row: Row = {}
        for name, share in self(image).items():
            row |= {f"judgment.{name}": share, f"class.{name}": share > 0.5}
        return row


def check_classifier_name(path: PathLike) -> PathLike:
    if Path(path).suffix.lower() != ".json":
        raise TexturistError(f"The classifier {path} is written as JSON. End its name with .json.")
    return path


def fit_classifier(
    study: PathLike | None = None,
    *,
    ratings: Sources | None = None,
    images: PathLike | None = None,
    subset: str = "best-six",
    judgment_range: Sequence[float] | None = None,
    columns: Named = None,
    where: Named = None,
    exclude: str | Sequence[str] = (),
    progress: Progress | None = None,
) -> Classifier:
    """Fit a classifier to people's judgments of texturality, or of likeness to a synthesis.

    It is the support vector machine that `analyze` scores. A stimulus is in the class of "yes" if
    its mean judgment is above a half, and each class needs five stimuli. Notes on how the files
    were read are logged to the logger "texturist".

    Parameters
    ----------
    study : path, optional
        The folder of a study with a texture or resemblance task. Give this, or both `ratings` and
        `images`.
    ratings : path or list of paths, optional
        A table as for `analyze`, with a scale named texture or resemblance.
    images : path, optional
        The folder of the stimuli.
    subset : {"best-six", "all", "moments"}, default "best-six"
        Of the 34 Portilla-Simoncelli summaries, use the six that correlate most with the judgment,
        all of them, or the twelve of power, skew and kurtosis.
    judgment_range : (float, float), optional
        The lowest and the highest answer that was offered. A study knows its own.
    columns : dict, optional
        The header, or list of headers, for each role that you want to name, as for `analyze`.
    where : dict, optional
        Use only the rows with this value, or one of these values, in a column.
    exclude : str or list of str, optional
        Participants to leave out.
    progress : callable, optional
        Called with the share of the work that is done, from 0 to 1.

    Returns
    -------
    Classifier
        Call it on an image. Its `scores` give the accuracy to expect on images like the stimuli.

    Notes
    -----
    The method is that of Kurosawa et al. (2021). The machine's score is turned into a judgment from
    0 to 1 by a logistic curve through a half, whose steepness is fitted to held-out scores. That
    step is ours.

    Examples
    --------
    >>> import texturist as tx
    >>> gravel = tx.read(tx.sample("gravel"))
    >>> with open("answers.csv", "w") as table:
    ...     print("stimulus,texture", file=table)
    ...     for n in range(10):
    ...         patch = gravel[40 * n :, :64][:64]
    ...         tx.write(f"judged/{n}.png", patch if n % 2 else np.pad(patch[:16, :16], 24))
    ...         print(f"{n}.png,{n % 2}", file=table)
    >>> classifier = tx.fit_classifier(ratings="answers.csv", images="judged")
    >>> classifier(gravel[-64:, -64:])["texture"] > 0.5
    True
    """
    subset = check_choice("subset", subset, SUBSETS)
    ends = None if judgment_range is None else check_range(judgment_range)
    judgments = Judgments.load(study, {"ratings": ratings}, images, ColumnOptions(columns, where))
    judgments.exclude(split_names(exclude))
    if judgments.ratings is None or not judgments.folders:
        raise TexturistError("A classifier needs judgments and images. Give a study, or both.")
    problems: list[str] = []
    shares = judged_shares(problems, judgments.ratings, ends).dropna(how="all")
    if not (names := classifiable(problems, shares)):
        raise TexturistError(
            " ".join(problems) or "No scale is named texture or resemblance. Name one so."
        )
    for note in (*judgments.notes, *problems):
        logging.getLogger("texturist").info(note)
    statistics = measured(shares.index, judgments.folders[0], ps_summaries, progress or silent)
    machines = {}
    for name in names:
        judged = shares[name].dropna()
        svm, held = fit_judgment(statistics.loc[judged.index], judged, subset)
        machines[str(name)] = _Machine(
            scores=scores_of(held, judged.to_numpy()),
            statistics=list(statistics.columns[svm.columns]),
            mean=svm.mean.tolist(),
            spread=svm.spread.tolist(),
            vectors=svm.vectors.tolist(),
            weights=svm.weights.tolist(),
            intercept=svm.intercept,
            gamma=svm.gamma,
            steepness=fit_steepness(held, judged.to_numpy()),
        )
    return Classifier(machines)


def load_classifier(path: PathLike) -> Classifier:
    """Read a classifier that ``texturist study fit --classifier`` or `Classifier.save` wrote.

    Parameters
    ----------
    path : path
        The classifier's ``.json`` file.

    Returns
    -------
    Classifier
        The classifier. Call it on an image.

    Examples
    --------
    >>> import texturist as tx
    >>> gravel = tx.read(tx.sample("gravel"))
    >>> with open("answers.csv", "w") as table:
    ...     print("stimulus,texture", file=table)
    ...     for n in range(10):
    ...         patch = gravel[40 * n :, :64][:64]
    ...         tx.write(f"judged/{n}.png", patch if n % 2 else np.pad(patch[:16, :16], 24))
    ...         print(f"{n}.png,{n % 2}", file=table)
    >>> classifier = tx.fit_classifier(ratings="answers.csv", images="judged")
    >>> classifier.save("own.json")
    >>> tx.load_classifier("own.json").scores == classifier.scores
    True
    """
    with open_input(path) as file:
        if len(text := file.read(_MOST_BYTES + 1)) > _MOST_BYTES:
            raise TexturistError(f"{path} is over 32 MB, far too large for a classifier.")
    try:
        stored = json.loads(text)
        is_newer = stored["format"] > FORMAT and "judgments" in stored
        machines = {} if is_newer else _File.model_validate(stored).judgments
    except (ValueError, KeyError, TypeError, RecursionError) as error:
        raise TexturistError(
            f"{path} is not a classifier. Make one with 'texturist study fit --classifier'."
        ) from error
    if is_newer:
        raise TexturistError(f"{path} is from a newer texturist. Upgrade to read it.")
    return Classifier(machines)
