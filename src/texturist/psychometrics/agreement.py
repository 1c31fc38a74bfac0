"""Whether people agree, and whether stimuli differ, from (participants, stimuli) tables."""

from typing import Literal, NamedTuple

import numpy as np
from scipy.stats import f as f_distribution
from scipy.stats import rankdata

from texturist.core.arrays import Array
from texturist.core.errors import check_choice
from texturist.psychometrics.scores import pearson


def krippendorff_alpha(
    ratings: Array, level: Literal["interval", "ordinal", "nominal"] = "interval"
) -> float:
    """Compute Krippendorff's alpha, the agreement between participants.

    Parameters
    ----------
    ratings : (participants, stimuli) array
        The ratings. NaN marks a missing one.
    level : {"interval", "ordinal", "nominal"}, default "interval"
        The ratings' level of measurement.

    Returns
    -------
    float
        1 for full agreement and 0 for chance. It is NaN if the ratings do not vary.

    References
    ----------
    .. [1] K. Krippendorff (2011). "Computing Krippendorff's alpha-reliability."

    Examples
    --------
    >>> round(krippendorff_alpha(np.array([[1, 2, 3, 3], [1, 2, 4, np.nan]])), 3)
    0.878
    """
    check_choice("level", level, ("interval", "ordinal", "nominal"))
    table = np.asarray(ratings, float)
    seen = table == table
    seen &= seen.sum(0) > 1  # a lone rating has nothing to agree with
    values, sizes = table[seen], seen.sum(0)
    if not values.size or values.min() == values.max():
        return np.nan
    # For each stimulus, and then for all together, the squared distances summed over all pairs.
    if level == "nominal":
        counts = np.array([(seen & (table == kind)).sum(0) for kind in np.unique(values)])
        within, overall = sizes**2 - (counts**2).sum(0), values.size**2 - (counts.sum(1) ** 2).sum()
    else:
        values = rankdata(values) if level == "ordinal" else values  # distances between mid-ranks
        centred = np.zeros(table.shape)
        centred[seen] = values - values.mean()
        squares = np.einsum("ij,ij->j", centred, centred)
        within, overall = sizes * squares - centred.sum(0) ** 2, values.size * squares.sum()
    return float(1 - (within / (sizes - 1)).sum() / (overall / (values.size - 1)))


class Anova(NamedTuple):
    f: float
    df: int
    df_error: int
    p: float
    epsilon: float
    """Greenhouse and Geisser's, which is 1 under sphericity."""
    p_corrected: float


def repeated_measures_anova(ratings: Array) -> Anova:
    """Test whether the stimuli's mean ratings differ, allowing for each participant's own mean.

    Parameters
    ----------
    ratings : (participants, stimuli) array
        The ratings. If some are NaN, this is the F test of the stimuli in a least-squares fit of
        both effects.

    Returns
    -------
    Anova
        ``f``, its degrees of freedom ``df`` and ``df_error``, ``p``, and the Greenhouse-Geisser
        ``epsilon`` with ``p_corrected``.
    """
    table = np.asarray(ratings, float)
    table = table[~np.isnan(table).all(1)][:, ~np.isnan(table).all(0)]
    seen = ~np.isnan(table)
    if min(table.shape) < 2:
        return Anova(np.nan, 0, 0, np.nan, np.nan, np.nan)
    # Eliminating the stimuli's effects leaves one small system in the participants'.
    centred, shares = np.nan_to_num(table - np.nanmean(table, 0)), seen / seen.sum(0)
    system = np.diag(seen.sum(1)) - shares @ seen.T
    levels, _, rank, _ = np.linalg.lstsq(system, centred.sum(1), rcond=1e-10)
    residuals = centred - seen * (levels[:, None] - levels @ shares)
    error = (residuals**2).sum()
    effect = np.nansum((table - np.nanmean(table, 1, keepdims=True)) ** 2) - error
    df, df_error = table.shape[1] + rank - len(table), seen.sum() - table.shape[1] - rank
    if min(df, df_error) < 1 or error < 1e-12:
        return Anova(np.nan, int(df), int(df_error), np.nan, np.nan, np.nan)
    ratio = float(effect / df / (error / df_error))
    epsilon = float(min(1, error**2 / df / ((residuals @ residuals.T) ** 2).sum()))
    p, corrected = (float(f_distribution.sf(ratio, e * df, e * df_error)) for e in (1, epsilon))
    return Anova(ratio, int(df), int(df_error), p, epsilon, corrected)


def agreement_with_others(own: Array, totals: Array, counts: Array) -> float:
    """How one person's judgments correlate with the mean of the others', given everyone's sums.

    It is 0 for someone who gives one answer to stimuli that the others tell apart.
    """
    shared = ~np.isnan(own) & (counts > 1)
    others = (totals[shared] - own[shared]) / (counts[shared] - 1)
    if len(others) > 2 and np.ptp(own[shared]) == 0 and np.ptp(others) > 1e-9:
        return 0.0
    return pearson(own[shared], others)
