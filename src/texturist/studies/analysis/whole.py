"""Every analysis that a set of judgments allows."""

from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from texturist.core.errors import TexturistError, check_integer, check_number
from texturist.core.files import PathLike
from texturist.core.progress import Progress, silent
from texturist.core.registry import split_names
from texturist.psychometrics.names import counterparts
from texturist.psychometrics.rating_files import read_ratings
from texturist.psychometrics.similarity import pool_similarity
from texturist.studies.analysis.attributes import analyse_attributes
from texturist.studies.analysis.judgments import Folders, Judgments, images_of, mean_ratings
from texturist.studies.analysis.people import participant_table, reliability_table
from texturist.studies.analysis.result import Analysis
from texturist.studies.analysis.space import SpaceSettings, analyse_space
from texturist.studies.analysis.statistics import eleven_statistics, measured, ps_summaries
from texturist.studies.analysis.texturality import analyse_texturality, judged_shares

_MOST_SCALES = 200


def analyze(
    study: PathLike | None = None,
    *,
    similarity: PathLike | None = None,
    ratings: PathLike | None = None,
    labels: PathLike | None = None,
    images: Folders = None,
    statistics: PathLike | None = None,
    test_ratings: PathLike | None = None,
    distances: bool = False,
    exclude: str | Sequence[str] = (),
    min_agreement: float | None = None,
    neighbours: int | None = None,
    clusters: int = 3,
    merge_below: float = 0.36,
    progress: Progress | None = None,
) -> Analysis:
    """Run each of the papers' analyses that a study's responses, or these CSV files, allow.

    Parameters
    ----------
    similarity, distances
        A matrix, pairs or groups; and whether its numbers are distances.
    ratings, labels
        Long or wide; and each stimulus's model or category.
    images
        The stimuli's folder, or one folder for each view.
    statistics
        Your own numbers for each stimulus, in place of the eleven measured on the images.
    test_ratings
        Ratings of other stimuli, on which the regressions are tested.
    exclude, min_agreement
        Leave out these participants, and those who correlate less than this with the others.
    neighbours
        Isomap's; by default 30, or a quarter of a smaller set.
    clusters, merge_below
        Cut the tree of models into so many; and merge those below this share of that cut's height.
        The paper cut at 7 and at 2.5.

    Examples
    --------
    >>> import pandas as pd
    >>> import texturist as tx
    >>> pd.DataFrame({"stimulus": list("abc"), "rough": [1, 5, 9]}).to_csv("r.csv", index=False)
    >>> tx.analyze(ratings="r.csv").tables["mean_ratings"]["rough"].tolist()
    [1.0, 5.0, 9.0]
    """
    settings = SpaceSettings(
        None if neighbours is None else check_integer("neighbours", neighbours, 1),
        check_integer("clusters", clusters, 1, 26),
        check_number("merge_below", merge_below, 0, 1),
    )
    judgments = Judgments.gathered(study, similarity, ratings, labels, images, distances)
    files = [Path(f) for f in (similarity, ratings, labels, statistics, test_ratings) if f]
    title = Path(study).resolve().name if study else ", ".join(file.name for file in files[:2])
    found = Analysis(title, notes=judgments.notes, inputs=files)
    _screen(found, judgments, split_names(exclude), min_agreement)
    names = judgments.names
    found.figures |= {"stimuli": len(names), "participants": len(judgments.participants)}
    if judgments.folders:
        found.images = dict(zip(names, images_of(names, judgments.folders[0]), strict=True))
    means = None
    if judgments.ratings is not None:
        means = _analyse_ratings(found, judgments, statistics, test_ratings, progress or silent)
    if judgments.similarity is not None:
        analyse_space(
            found, pool_similarity(judgments.similarity), means, judgments.labels, settings
        )
    return found


def _screen(found: Analysis, judgments: Judgments, exclude: list[str], least: float | None) -> None:
    """The table of participants has everyone, as they stood before any was left out."""
    people = participant_table(judgments)
    if least is not None:
        agreement = people.filter(like="agreement")
        if agreement.empty:
            raise TexturistError("min_agreement needs each participant's own judgments.")
        # One who gave the same answer every time has no correlation, and fails too.
        worst = agreement.min(axis=1).fillna(-1)
        exclude = [*exclude, *people.index[worst < check_number("min_agreement", least, -1, 1)]]
    judgments.exclude([str(name) for name in exclude])
    people["excluded"] = ~people.index.isin(judgments.participants)
    if people["excluded"].any():
        found.notes.append(f"Left out: {', '.join(people.index[people['excluded']])}.")
    if len(people) > 1:
        found.add("participants", people, "participant")


def _analyse_ratings(
    found: Analysis,
    judgments: Judgments,
    statistics: PathLike | None,
    test_ratings: PathLike | None,
    progress: Progress,
) -> pd.DataFrame | None:
    """Return the mean ratings of the stimuli that have them all."""
    ratings, folders = judgments.ratings, judgments.folders
    assert ratings is not None
    if ratings["scale"].nunique() > _MOST_SCALES:
        raise TexturistError(
            f"The ratings have over {_MOST_SCALES} scales. Give a row to each stimulus, "
            "not a column."
        )
    found.add("mean_ratings", everything := mean_ratings(ratings), "stimulus")
    if ratings["participant"].nunique() > 1:
        found.add("reliability", reliability_table(ratings), "scale")
    means = everything.dropna()
    if lacking := len(everything) - len(means):
        found.notes.append(
            f"{lacking} stimuli lack a scale, and are left out where all are needed."
        )
    if len(means) < 3:
        return None
    shares = judged_shares(ratings, means)
    if not shares.empty:
        summaries = measured(means.index, folders[0], ps_summaries, progress) if folders else None
        analyse_texturality(found, shares, summaries)
    if (attributes := means.drop(columns=shares.columns)).empty:
        return means
    test = None if test_ratings is None else _second_set(test_ratings, attributes)
    names, features = [*means.index, *(() if test is None else test.index)], None
    views: list[pd.DataFrame] = []
    if statistics is not None:
        features = _own_statistics(statistics, names)
    elif folders:
        features, views = eleven_statistics(names, folders, progress)
    elif test is not None:
        raise TexturistError("A second set needs statistics. Give the images of both sets.")
    analyse_attributes(found, attributes, views, features, test)
    return attributes


def _second_set(path: PathLike, first: pd.DataFrame) -> pd.DataFrame:
    means = mean_ratings(read_ratings(path))
    means = means.rename(
        columns={c: own for c in means for own in first if c.casefold() == own.casefold()}
    )
    if missing := [name for name in first if name not in means]:
        raise TexturistError(
            f"{path} has no ratings of {missing[0]!r}. Give both sets the same scales."
        )
    places = counterparts(list(means.index), list(first.index))
    if max(places) >= 0:
        name = first.index[max(places)]
        raise TexturistError(
            f"{name!r} is in both sets, so {path} would be no test. Name them apart."
        )
    if len(means := means[first.columns].dropna()) < 3:
        raise TexturistError(f"{path} needs three or more stimuli with every scale.")
    return means


def _own_statistics(path: PathLike, names: list[str]) -> pd.DataFrame:
    table = mean_ratings(read_ratings(path)).dropna()
    places = counterparts(names, list(table.index))
    if -1 in places:
        raise TexturistError(f"{path} lacks statistics for {names[places.index(-1)]!r}. Add them.")
    if table.shape[1] > _MOST_SCALES:
        raise TexturistError(f"{path} has over {_MOST_SCALES} statistics. Choose fewer.")
    return table.iloc[places].set_axis(names)
