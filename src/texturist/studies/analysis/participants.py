"""How well the participants agree, and who disagrees with the rest."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from texturist.core.arrays import Array
from texturist.psychometrics.agreement import (
    agreement_with_others,
    krippendorff_alpha,
    repeated_measures_anova,
)
from texturist.psychometrics.similarity import own_similarity, stimuli_in
from texturist.studies.analysis.judgments import Judgments


def participant_table(judgments: Judgments) -> pd.DataFrame:
    """Correlate each participant's similarities and ratings with the mean of the others'."""
    table = pd.DataFrame(index=judgments.participants)
    if (pairs := judgments.similarity) is not None and pairs["participant"].nunique() > 1:
        table["similarity_agreement"] = pd.Series(_similarity_agreement(pairs))
    if (ratings := judgments.ratings) is not None and ratings["participant"].nunique() > 1:
        each = {}
        for scale, own in _by_scale(ratings):
            totals, counts = own.sum().to_numpy(), own.count().to_numpy()
            found = [agreement_with_others(row, totals, counts) for row in own.to_numpy()]
            each[scale] = pd.Series(found, own.index)
        table["rating_agreement"] = pd.DataFrame(each).mean(axis=1)
        table["ratings"] = ratings.groupby("participant").size()
        if "milliseconds" in ratings:
            table["median_milliseconds"] = ratings.groupby("participant")["milliseconds"].median()
    table["one_answer"] = table.index.isin(_constant_responders(judgments))
    return table


def _constant_responders(judgments: Judgments) -> list[str]:
    """List the participants who gave every stimulus, or every pair, the same answer."""
    tasks = []
    if (ratings := judgments.ratings) is not None:
        tasks.append(ratings.groupby(["participant", "scale"])["rating"])
    if (pairs := judgments.similarity) is not None:
        tasks.append(pairs.groupby(["participant"])["group" if "group" in pairs else "similarity"])
    found = []
    for answers in tasks:
        most = answers.agg(["nunique", "size"]).groupby(level="participant").max()
        found += list(most.index[(most["nunique"] == 1) & (most["size"] > 1)])
    return found


def reliability_table(ratings: pd.DataFrame) -> pd.DataFrame:
    """For each scale, Krippendorff's alpha and the ANOVA of its stimuli."""
    rows = {
        scale: {
            "participants": len(own),
            "alpha": krippendorff_alpha(own.to_numpy()),
            "sd_between_people": own.std().mean(),
            **repeated_measures_anova(own.to_numpy())._asdict(),
        }
        for scale, own in _by_scale(ratings)
    }
    return pd.DataFrame.from_dict(rows, "index")


def _by_scale(ratings: pd.DataFrame) -> Iterator[tuple[object, pd.DataFrame]]:
    """(participants, stimuli) for each scale, with repeats averaged."""
    for scale, rows in ratings.groupby("scale", sort=False):
        yield scale, rows.pivot_table("rating", "participant", "stimulus")


def _similarity_agreement(pairs: pd.DataFrame) -> dict[object, float]:
    names = stimuli_in(pairs)
    upper = np.triu(np.ones((len(names),) * 2, bool), 1)

    def everyone() -> Iterator[tuple[object, Array]]:  # made twice, rather than all kept
        return (
            (who, own_similarity(rows, names)[upper]) for who, rows in pairs.groupby("participant")
        )

    totals, counts = np.zeros((2, upper.sum()))
    for _, own in everyone():
        totals += np.nan_to_num(own)
        counts += ~np.isnan(own)
    return {who: agreement_with_others(own, totals, counts) for who, own in everyone()}
