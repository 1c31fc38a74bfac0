"""Judgments from a study or from files, with every stimulus under one name."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import TypeAlias

import pandas as pd

from texturist.core.errors import TexturistError, check_choice
from texturist.core.files import PathLike
from texturist.images.folders import find_images
from texturist.psychometrics.column_options import ColumnOptions
from texturist.psychometrics.label_files import read_labels
from texturist.psychometrics.names import match_names
from texturist.psychometrics.rating_files import STUDY_RECORDS, read_ratings
from texturist.psychometrics.similarity import check_count, stimuli_in
from texturist.psychometrics.similarity_files import read_similarity
from texturist.psychometrics.table import Sources
from texturist.studies.export import study_tables

Folders: TypeAlias = PathLike | Sequence[PathLike] | None


@dataclass(eq=False)
class Judgments:
    """Rows like those of `read_ratings` and `read_similarity`."""

    ratings: pd.DataFrame | None = None
    similarity: pd.DataFrame | None = None
    labels: "pd.Series[str] | None" = None
    statistics: pd.DataFrame | None = None
    test_ratings: pd.DataFrame | None = None
    folders: list[Path] = field(default_factory=list)
    """The folders of images, one for each view."""
    notes: list[str] = field(default_factory=list)

    @classmethod
    def load(
        cls,
        study: PathLike | None,
        tables: Mapping[str, Sources | None],
        images: Folders,
        options: ColumnOptions,
        distances: bool = False,
    ) -> "Judgments":
        """Load a study's judgments. Any `tables`, keyed by this class's fields, replace its own."""
        found = cls() if study is None else _of_study(Path(study))
        readers = {
            "similarity": partial(read_similarity, distances=distances),
            "labels": read_labels,
        }
        for kind, sources in tables.items():
            if sources:
                table = readers.get(kind, partial(read_ratings, kind=kind))(
                    sources, options=options
                )  # type: ignore[operator]
                found.notes += table.attrs.pop("notes")
                setattr(found, kind, table)
        if problem := options.unused():
            raise TexturistError(problem)
        found.ratings = found._without_clipped_trials(found.ratings)
        found.test_ratings = found._without_clipped_trials(found.test_ratings)
        if images:
            several = [images] if isinstance(images, str | os.PathLike) else images
            found.folders = list(map(Path, several))
        if found.ratings is None and found.similarity is None:
            raise TexturistError(
                f"{study} has no responses yet."
                if study
                else "Give a study, or files of judgments."
            )
        found._unify_names()
        check_count(len(found.names))
        if found.labels is not None:
            found._label(found.labels)
        return found

    @property
    def names(self) -> list[str]:
        compared = [] if self.similarity is None else stimuli_in(self.similarity)
        rated = [] if self.ratings is None else self.ratings["stimulus"].unique()
        return list(dict.fromkeys([*compared, *rated]))

    @property
    def participants(self) -> list[str]:
        frames = [frame for frame in (self.similarity, self.ratings) if frame is not None]
        return list(dict.fromkeys(p for f in frames for p in f["participant"].unique() if p))

    def exclude(self, participants: Sequence[str]) -> None:
        spelt = {name.casefold(): name for name in self.participants}
        out = [
            check_choice("participant", spelt.get(n.casefold(), n), spelt.values())
            for n in participants
        ]
        if out and set(out) == set(spelt.values()):
            raise TexturistError("That leaves out every participant. Keep at least one.")
        for name in ("ratings", "similarity"):
            if out and (frame := getattr(self, name)) is not None:
                kept = frame[~frame["participant"].isin(out)]
                setattr(self, name, kept if len(kept) else None)

    def _without_clipped_trials(self, ratings: pd.DataFrame | None) -> pd.DataFrame | None:
        """Leave out a study's trials in which the window cut the stimulus off."""
        if ratings is None or "shown_whole" not in ratings:
            return ratings
        is_cut = ratings["shown_whole"] == 0
        remedy = "To count them, analyse the exported ratings.csv with --column ignore=shown_whole."
        if is_cut.all():
            raise TexturistError(f"The window cut the stimulus off in every trial. {remedy}")
        if is_cut.any():
            self.notes.append(
                f"Left out {is_cut.sum()} of {len(ratings)} rating(s), by "
                f"{ratings['participant'][is_cut].nunique()} participant(s), because the window "
                f"cut the stimulus off. {remedy}"
            )
        return ratings[~is_cut].copy()

    def _unify_names(self) -> None:
        """Rename the rated stimuli as in the similarity table, or the reverse if it has none."""
        if self.ratings is None or self.similarity is None:
            return
        compared, rated = stimuli_in(self.similarity), list(self.ratings["stimulus"].unique())
        is_matrix = isinstance(self.similarity.get("first", pd.Series()).dtype, pd.CategoricalDtype)
        unnamed = not (self.similarity.attrs["named"] and self.ratings.attrs["named"])
        renamed = self._matched(rated, compared, unnamed, is_matrix, "rated")
        if self.ratings.attrs["named"] and not self.similarity.attrs["named"]:
            back = {theirs: ours for ours, theirs in renamed.items()}
            for side in ("first", "second"):
                self.similarity[side] = self.similarity[side].cat.rename_categories(back)
        else:
            self.ratings["stimulus"] = self.ratings["stimulus"].map(lambda n: renamed.get(n, n))

    def _label(self, labels: "pd.Series[str]") -> None:
        frames = [frame for frame in (self.similarity, self.ratings) if frame is not None]
        unnamed = not (labels.attrs["named"] and any(frame.attrs["named"] for frame in frames))
        ordered = all("group" not in frame for frame in frames)
        found = self._matched(self.names, list(labels.index), unnamed, ordered, "judged")
        if missing := [name for name in self.names if name not in found]:
            raise TexturistError(f"There is no label for {missing[0]!r}. Label every stimulus.")
        self.labels = pd.Series({name: labels[key] for name, key in found.items()})

    def _matched(
        self, names: list[str], others: list[str], unnamed: bool, ordered: bool, what: str
    ) -> dict[str, str]:
        """Match stimuli by name, or by order if one of the tables has no names."""
        places = list(range(len(names))) if names == others else [-1]
        if not unnamed or all(name.isdecimal() for name in (*names, *others)):
            places = match_names(names, others)
        if unnamed and len(names) != len(others):
            raise TexturistError(
                f"One table has {len(names)} stimuli and another {len(others)}. Without names, "
                "they must be as many, and in one order."
            )
        if unnamed and ordered and -1 in places:
            places = list(range(len(names)))
            self.notes.append("A table has no names, so its stimuli were matched by their order.")
        found = {name: others[p] for name, p in zip(names, places, strict=False) if p >= 0}
        if not found:
            raise TexturistError(
                f"The tables name their stimuli differently: {names[0]!r} is {what}, but another "
                f"has names like {others[0]!r}. Use the same names in each."
            )
        return found


def mean_ratings(ratings: pd.DataFrame) -> pd.DataFrame:
    """(stimuli, scales). Each participant counts once, however many repeats they made."""
    own = ratings.groupby(["stimulus", "scale", "participant"], sort=False)["rating"].mean()
    means = own.groupby(level=["stimulus", "scale"], sort=False).mean().unstack()
    return means.reindex(index=ratings["stimulus"].unique(), columns=ratings["scale"].unique())


def images_of(names: Sequence[str], folder: Path) -> list[Path]:
    files = find_images(folder, videos=True)
    places = match_names(names, list(files))
    if -1 in places:
        raise TexturistError(
            f"{folder} has no image for the stimulus {names[places.index(-1)]!r}. Name each "
            "stimulus as its file, or number the files as the rows."
        )
    paths = list(files.values())
    return [paths[place] for place in places]


def _of_study(study: Path) -> Judgments:
    tables, found = study_tables(study), Judgments(folders=[study / "stimuli"])
    if rows := [row for row in tables["ratings"] if not row["practice"]]:
        columns = ["participant", "stimulus", "scale", "rating", "milliseconds", *STUDY_RECORDS]
        numbers = dict.fromkeys(("rating", "shown_whole"), float)
        found.ratings = pd.DataFrame(rows, columns=columns).astype(numbers)
        found.ratings.attrs["named"] = True
    if rows := tables["groups"]:
        found.similarity = pd.DataFrame(
            rows, columns=["participant", "stimulus", "group", "merged"]
        )
        found.similarity.attrs["named"] = True
    if count := sum(not row["finished"] for row in tables["participants"]):
        found.notes.append(f"{count} participant(s) have not finished; their answers so far count.")
    return found
