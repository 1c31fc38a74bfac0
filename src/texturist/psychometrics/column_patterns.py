"""Telling the columns that an experimenter set from those that hold people's answers.

Headers can say anything, so this looks at the values. A trial counter rises, a block number is
constant over a run of rows, and a condition is balanced across the stimuli.
"""

import re
from collections.abc import Callable, Sequence

import numpy as np
import pandas as pd
from scipy.stats import chi2

from texturist.core.arrays import Array
from texturist.psychometrics.names import folded, headers_for
from texturist.psychometrics.table import SOURCE, Table, listed, option

_LEAST_ROWS = 8  # in fewer, answers fall into a pattern by chance
_MOST_RATING = 100
_MOST_GROUPS = 4
_SPREAD = re.compile(r"(.*[\W_])?(sd|std|stdev|se|sem|ci\d*|count)([\W_].*)?|n([\W_].*)?|.*_n")


def codes_of(*columns: Array) -> Array:
    """Number the distinct rows of these columns from 0."""
    codes = np.zeros(len(columns[0]), np.int64)
    for column in columns:
        own, distinct = pd.factorize(column, use_na_sentinel=False)
        codes = pd.factorize(codes * len(distinct) + own)[0]
    return codes


def count_of(*columns: Array) -> int:
    """The number of distinct rows in these columns."""
    return int(codes_of(*columns).max(initial=-1)) + 1


def varies_within(column: Array, *groups: Array) -> bool:
    return count_of(column, *groups) > count_of(*groups)


def is_balanced(column: Array, stimuli: Array) -> bool:
    """Whether a column's values are spread over the stimuli more evenly than chance allows."""
    levels, items = codes_of(column), codes_of(stimuli)
    freedom = levels.max() * items.max()
    cells = codes_of(levels, items)
    # Pearson's statistic for independence, summed over the rows so that empty cells cost nothing.
    shares = np.bincount(cells)[cells] / np.bincount(levels)[levels] / np.bincount(items)[items]
    statistic = len(cells) * (shares.sum() - 1)
    return bool(statistic < freedom / 2 and chi2.cdf(statistic, freedom) < 1e-4)


def non_rating_columns(table: Table, headers: Sequence[str], stimuli: Array) -> dict[str, str]:
    """Return the numeric columns that do not look like ratings, each with the reason."""
    people, columns = table.people(), {h: table.parse(h)[0] for h in headers}
    reasons = {h: _pattern(h, values, stimuli, people) for h, values in columns.items()}
    answers = {h: values[~np.isnan(values)] for h, values in columns.items() if not reasons[h]}
    are_trials = len(stimuli) - count_of(stimuli) >= _LEAST_ROWS
    varying = [h for h in answers if np.ptp(answers[h])]
    fixed = [h for h in varying if are_trials and not varies_within(columns[h], stimuli)]
    if len(fixed) < len(varying):
        reasons |= dict.fromkeys(fixed, "is fixed for each stimulus")
    for reason, is_outlier in _OUTLIER_TESTS.items():
        rest = {h: own for h, own in answers.items() if not reasons[h]}
        if usual := [own for own in rest.values() if np.ptp(own)]:
            typical = _most_typical(usual)
            reasons |= {
                h: reason for h, own in rest.items() if is_outlier(own, typical, are_trials)
            }
    return {header: reason for header, reason in reasons.items() if reason}


def _most_typical(columns: list[Array]) -> Array:
    """Pick the column whose range is like most others'. Ties go to the nearest to seven points."""
    spans = np.log([np.ptp(own) for own in columns])
    fractional = np.array(list(map(_has_fractions, columns)))
    alike = (abs(spans[:, None] - spans) <= np.log(4)) & (fractional[:, None] == fractional)
    return columns[int(np.lexsort((abs(spans - np.log(6)), fractional, -alike.sum(1)))[0])]


def _has_fractions(values: Array) -> bool:
    return bool(np.mean(values % 0.5 > 0) > 0.5)


# Tests of a column against a typical one. People answer all scales of one trial in much the same
# way, whereas a table of means may hold both ratings and shares.
_OUTLIER_TESTS: dict[str, Callable[[Array, Array, bool], object]] = {
    "never changes": lambda own, typical, _: (
        not np.ptp(own) and not typical.min() - 2 <= own[0] <= typical.max() + 2
    ),
    "is far larger than the others": lambda own, typical, _: (
        abs(own).max() > _MOST_RATING >= abs(typical).max()
    ),
    "has fractions, unlike the others": lambda own, typical, _: (
        len(own) >= _LEAST_ROWS and _has_fractions(own) and not (typical % 1).any()
    ),
    "has another range than the others": lambda own, typical, are_trials: (
        are_trials and np.ptp(own) and not 1 / 4 <= np.ptp(own) / np.ptp(typical) <= 4
    ),
    "has a few values far apart": lambda own, typical, _: (
        len(own) >= 3 * _LEAST_ROWS
        and 1 < count_of(own) <= min(_MOST_GROUPS, np.ptp(own) / 2, count_of(typical) - 1)
    ),
}


def _pattern(header: str, values: Array, stimuli: Array, people: Array) -> str:
    """Say why a column's values do not look like answers, or return "" if they do."""
    steps, repeats = np.diff(values), count_of(stimuli) < len(stimuli)
    if _SPREAD.fullmatch(folded(header)):
        return "is headed as a spread or a count"
    if count_of(values) < 2:
        return ""
    if len(values) > 3 and np.mean(steps == 1) > (0.8 if len(values) >= _LEAST_ROWS else 0.99):
        return "counts the rows"
    if repeats and len(values) >= 2 * _LEAST_ROWS and np.mean(steps > 0) > 0.85:
        return "keeps rising"
    if repeats and is_balanced(values, stimuli):
        return "meets every stimulus equally often"
    is_sorted = (steps >= 0).all() and (steps == 0).any()
    if repeats and not people[0] and is_sorted and count_of(values, stimuli) == len(values):
        return "tells a stimulus's rows apart, as a participant's number would"
    of_people = len(values) >= 3 * count_of(people) > 3 and not varies_within(values, people)
    if of_people or _is_in_runs(values, people):
        return "stays the same over whole runs of rows"
    return ""


def _is_in_runs(column: Array, people: Array) -> bool:
    """Whether each value fills one run of rows, as a block's or a participant's number does.

    A table that is sorted by a rating has runs too. Where the participants are known, the runs can
    only be blocks, and those are about equally long.
    """
    codes = codes_of(column, people)
    runs = np.bincount(codes)
    shortest = 0.8 * runs.max() if people[0] else 0
    is_sorted = (np.diff(codes) >= 0).all() and varies_within(column, people)
    return bool(len(codes) >= _LEAST_ROWS and is_sorted and runs.min() > max(1, shortest))


def take_numbered_participant(table: Table, stimuli: Array) -> None:
    """Take a column headed only "ID" as the participant, if it is crossed with the stimuli."""

    def is_crossed(header: str) -> bool:
        own = table.frame[header].to_numpy()
        return varies_within(own, stimuli) and varies_within(stimuli, own)

    table.take("participant", is_crossed, "identifier")


def check_conditions(
    table: Table, stimuli: Array, scales: Array | None = None, guess: bool = True
) -> None:
    """Refuse to average over a column that may be a condition, a scale or the participant.

    Ratings, which come with their `scales`, can keep a known condition apart; similarities cannot.
    Without `guess`, only a known condition is refused.
    """
    can_split = scales is not None
    known = [] if can_split else table.roles.get("condition", [])
    scales = np.zeros(len(stimuli)) if scales is None else scales
    people, part, items = table.people(), table.layout.part, codes_of(stimuli, scales)
    # Numbered blocks and sessions are repeats, but those with names are conditions.
    suspects = table.free + list(filter(table.is_text, headers_for("stage", table.unassigned)))
    suspects += [SOURCE] * (SOURCE in table.unassigned and not table.layout.program)
    found = [
        header
        for header in known + suspects * guess
        if varies_within(table.frame[header].to_numpy(), scales if header == part else items)
        and (header in (*known, part) or _is_factor(table, header, stimuli, people))
    ]
    if not found:
        return
    header = found[0]
    values = list(filter(None, table.frame[header].unique()))
    remedies = [f"keep one with {option(header, values[0], flag='--where')}"]
    if can_split:
        remedies.append(f"keep them apart with {option('condition', header)}")
    if "participant" not in table.roles and header != part:
        remedies.append(f"if they are people, say {option('participant', header)}")
    ignored = [*table.roles.get("ignore", ()), *found]
    raise table.unclear(
        f"the column {header!r} divides the judgments into {listed(values[:6])}"
        f"{' and more' * (len(values) > 6)}, which would be averaged together. "
        f"You can {'; '.join(remedies)}; or average them with {option('ignore', *ignored)}."
    )


def _is_factor(table: Table, header: str, stimuli: Array, people: Array) -> bool:
    column = table.frame[header].to_numpy(object)
    levels = count_of(column)
    if headers_for("condition", [header]) or headers_for("group", [header]):
        return True
    if header == SOURCE:
        return varies_within(column, people, stimuli)
    if count_of(people) > 1 and not varies_within(column, people):
        # It describes the participants. Only a few large groups of them make a condition.
        return levels <= min(_MOST_GROUPS, count_of(people) / 2)
    if levels > max(_MOST_GROUPS, len(column) / 2) or np.mean(column == "") > 0.5:
        return False  # timestamps or comments
    if levels <= _MOST_GROUPS and len(column) >= 3 * _LEAST_ROWS:
        return True
    return table.is_text(header) or is_balanced(column, stimuli) or _is_in_runs(column, people)
