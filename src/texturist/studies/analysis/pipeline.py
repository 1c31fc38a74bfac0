"""Every analysis that a set of judgments allows."""

import os
from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from texturist.core.errors import TexturistError, check_integer, check_number
from texturist.core.files import PathLike
from texturist.core.progress import Progress, silent
from texturist.core.registry import split_names
from texturist.core.table_files import file_and_sheet
from texturist.psychometrics.column_options import ColumnOptions, Named
from texturist.psychometrics.names import match_names
from texturist.psychometrics.similarity import pool_similarity
from texturist.psychometrics.table import Sources, table_files
from texturist.studies.analysis.attributes import analyse_attributes, analyse_spreads
from texturist.studies.analysis.judgments import Folders, Judgments, images_of, mean_ratings
from texturist.studies.analysis.participants import participant_table, reliability_table
from texturist.studies.analysis.result import Analysis
from texturist.studies.analysis.space import SpaceSettings, analyse_space
from texturist.studies.analysis.statistics import eleven_statistics, measured, ps_summaries
from texturist.studies.analysis.texturality import analyse_texturality, check_range, judged_shares

_MOST_SCALES = 200


def analyze(
    study: PathLike | None = None,
    *,
    similarity: Sources | None = None,
    ratings: Sources | None = None,
    labels: Sources | None = None,
    images: Folders = None,
    statistics: Sources | None = None,
    test_ratings: Sources | None = None,
    columns: Named = None,
    where: Named = None,
    distances: bool = False,
    judgment_range: Sequence[float] | None = None,
    exclude: str | Sequence[str] = (),
    min_agreement: float | None = None,
    neighbours: int | None = None,
    clusters: int = 3,
    merge_below: float = 0.36,
    progress: Progress | None = None,
) -> Analysis:
    """Run every analysis that a study's responses, or your own tables, allow.

    A table is a CSV file, a workbook, or a data file of PsychoPy or jsPsych. In place of one table
    you may give a folder or a list, with a file for each participant. The result's `notes` say
    which role each column was given. Where a role is unclear, the error lists the candidates.

    Parameters
    ----------
    study : path, optional
        A study's folder.
    similarity : path or list of paths, optional
        Judgments of similarity: a matrix, a list of pairs, or the groups that people made.
    ratings : path or list of paths, optional
        Ratings, with one row per judgment, or one column per scale, stimulus or participant.
    labels : path or list of paths, optional
        Each stimulus's model or category.
    images : path or list of paths, optional
        The folder of the stimuli, or one folder for each view of them.
    statistics : path or list of paths, optional
        Your own numbers for each stimulus, to use as predictors. By default the eleven statistics
        of ``measure(image, "material")`` are measured on `images`.
    test_ratings : path or list of paths, optional
        Ratings of other stimuli, on which the regressions are tested.
    columns : dict, optional
        The header, or list of headers, for each role that you want to name, such as
        ``{"participant": "ID", "rating": ["rough", "glossy"]}``. The roles are participant,
        stimulus, scale, rating, condition, practice, milliseconds, first, second, similarity,
        distance, group, merged, label, statistic and ignore. A * in a header stands for any text.
        A role applies to every table that has the header; "labels.stimulus" applies to one.
    where : dict, optional
        Use only the rows with this value, or one of these values, in a column, such as
        ``{"condition": "fovea"}``.
    distances : bool, default False
        Whether the numbers in `similarity` grow as stimuli differ.
    judgment_range : (float, float), optional
        The lowest and the highest answer that was offered on the scales named texture and
        resemblance. A study knows its own.
    exclude : str or list of str, optional
        Participants to leave out.
    min_agreement : float, optional
        Leave out those whose correlation with the others is below this, from -1 to 1, and those
        who gave every stimulus the same answer.
    neighbours : int, optional
        The size of Isomap's neighbourhoods. By default 30, or a quarter of a smaller set.
    clusters : int, default 3
        The number of clusters that the tree of models is cut into.
    merge_below : float, default 0.36
        Models that join below this fraction of the cut's height are treated as one.
    progress : callable, optional
        Called with the share of the work that is done, from 0 to 1.

    Returns
    -------
    Analysis
        Its `tables` are DataFrames by name, its `figures` single numbers, and its `notes` say what
        was assumed or left out.

    Notes
    -----
    Similarity and the perceptual space are analysed as by Liu et al. (2015), texturality as by
    Kurosawa et al. (2021), and the regression of ratings on image statistics as by Filip et al.

    Examples
    --------
    >>> import pandas as pd
    >>> import texturist as tx
    >>> pd.DataFrame({"stimulus": list("abc"), "rough": [1, 5, 9]}).to_csv("r.csv", index=False)
    >>> found = tx.analyze(ratings="r.csv")
    >>> found.tables["mean_ratings"]["rough"].tolist()
    [1.0, 5.0, 9.0]
    >>> found.notes
    ['Read r.csv: stimulus = stimulus; rating = rough.']
    """
    settings = SpaceSettings(
        None if neighbours is None else check_integer("neighbours", neighbours, 1),
        check_integer("clusters", clusters, 1, 26),
        check_number("merge_below", merge_below, 0, 1),
    )
    ends = None if judgment_range is None else check_range(judgment_range)
    tables = {"similarity": similarity, "ratings": ratings, "labels": labels}
    tables |= {"statistics": statistics, "test_ratings": test_ratings}
    judgments = Judgments.load(study, tables, images, ColumnOptions(columns, where), distances)
    given = [sources for sources in tables.values() if sources]
    title = ", ".join(map(_title_of, [study] if study else given[:2]))
    files = [file_and_sheet(file)[0] for sources in given for file in table_files(sources)]
    analysis = Analysis(title, notes=judgments.notes, inputs=files)
    _exclude_participants(analysis, judgments, split_names(exclude), min_agreement)
    names = judgments.names
    analysis.figures |= {"stimuli": len(names), "participants": len(judgments.participants)}
    if judgments.folders:
        analysis.images = dict(zip(names, images_of(names, judgments.folders[0]), strict=True))
    means = None
    if judgments.ratings is not None:
        means = _analyse_ratings(analysis, judgments, ends, progress or silent)
    if judgments.similarity is not None:
        analyse_space(
            analysis, pool_similarity(judgments.similarity), means, judgments.labels, settings
        )
    return analysis


def _title_of(sources: Sources) -> str:
    """The name of a file or a folder; for a list of files, that of the first one's folder."""
    paths = [sources] if isinstance(sources, str | os.PathLike) else sources
    first = Path(paths[0]).resolve()
    return (first.parent if len(paths) > 1 else first).name


def _exclude_participants(
    analysis: Analysis, judgments: Judgments, exclude: list[str], least: float | None
) -> None:
    """Exclude participants, after tabulating the agreement of everyone, including them."""
    people = participant_table(judgments)
    if least is not None:
        agreement = people.filter(like="agreement")
        if agreement.empty:
            raise TexturistError("min_agreement needs each participant's own judgments.")
        worst = agreement.min(axis=1).fillna(-1)  # an undefined correlation counts as none
        fails = (worst < check_number("min_agreement", least, -1, 1)) | people["one_answer"]
        exclude = [*exclude, *people.index[fails]]
    judgments.exclude([str(name) for name in exclude])
    people["excluded"] = ~people.index.isin(judgments.participants)
    if people["excluded"].any():
        analysis.notes.append(f"Left out: {', '.join(people.index[people['excluded']])}.")
    if len(people) > 1:
        analysis.add("participants", people, "participant")


def _analyse_ratings(
    analysis: Analysis,
    judgments: Judgments,
    ends: tuple[float, float] | None,
    progress: Progress,
) -> pd.DataFrame | None:
    """Return the mean ratings of the stimuli that have them all."""
    ratings, folders = judgments.ratings, judgments.folders
    assert ratings is not None
    if ratings["scale"].nunique() > _MOST_SCALES:
        raise TexturistError(
            f"The ratings have over {_MOST_SCALES} scales. If the columns are stimuli or people, "
            'say so, as in --column "stimulus=tex*".'
        )
    analysis.add("mean_ratings", everything := mean_ratings(ratings), "stimulus")
    if ratings["participant"].nunique() > 1:
        analysis.add("reliability", reliability_table(ratings), "scale")
    means = everything.dropna()
    if lacking := len(everything) - len(means):
        analysis.notes.append(
            f"{lacking} stimuli lack a scale, and are left out where all are needed."
        )
    if len(means) < 3:
        return None
    shares = judged_shares(analysis.notes, ratings, ends).loc[means.index]
    if not shares.empty:
        summaries = measured(means.index, folders[0], ps_summaries, progress) if folders else None
        analyse_texturality(analysis, shares, summaries)
    if (attributes := means.drop(columns=shares.columns)).empty:
        return means
    second = judgments.test_ratings
    test = None if second is None else _second_set(mean_ratings(second), attributes)
    names, features = [*means.index, *(() if test is None else test.index)], None
    views: list[pd.DataFrame] = []
    spreads = None
    if judgments.statistics is not None:
        features = _own_statistics(mean_ratings(judgments.statistics).dropna(), names)
    elif folders:
        features, views, spreads = eleven_statistics(names, folders, progress)
    elif test is not None:
        raise TexturistError("A second set needs statistics. Give the images of both sets.")
    analyse_attributes(analysis, attributes, views, features, test)
    if features is not None and spreads is not None:
        analyse_spreads(analysis, attributes, features, spreads, test)
    return attributes


def _second_set(means: pd.DataFrame, first: pd.DataFrame) -> pd.DataFrame:
    means = means.rename(
        columns={c: own for c in means for own in first if c.casefold() == own.casefold()}
    )
    if missing := [name for name in first if name not in means]:
        raise TexturistError(
            f"The second set has no ratings of {missing[0]!r}. Give both sets the same scales."
        )
    places = match_names(list(means.index), list(first.index))
    if max(places) >= 0:
        name = first.index[max(places)]
        raise TexturistError(
            f"{name!r} is in both sets, so the second would be no test. Use other stimuli."
        )
    if len(means := means[first.columns].dropna()) < 3:
        raise TexturistError("The second set needs three or more stimuli with every scale.")
    return means


def _own_statistics(table: pd.DataFrame, names: list[str]) -> pd.DataFrame:
    places = match_names(names, list(table.index))
    if -1 in places:
        raise TexturistError(f"Statistics are missing for {names[places.index(-1)]!r}. Add them.")
    if table.shape[1] > _MOST_SCALES:
        raise TexturistError(
            f"There are over {_MOST_SCALES} statistics. Choose fewer with --column "
            "statistic=HEADER,..., where * stands for any text."
        )
    return table.iloc[places].set_axis(names)
