"""Shortening names so that they can still be told apart."""

from collections.abc import Sequence
from itertools import groupby


def shortened(names: Sequence[object], most: int = 22) -> list[str]:
    """Shorten each name to `most` characters, keeping the parts that differ from the others.

    Examples
    --------
    >>> shortened(["oak_floor_sample_017_colour.png", "oak_floor_sample_018_colour.png"], 12)
    ['…le_017_col…', '…le_018_col…']
    """
    texts = [str(name) for name in names]
    return [text if len(text) <= most else _cut(text, set(texts) - {text}, most) for text in texts]


def _cut(text: str, others: set[str], most: int) -> str:
    forks = {_first_difference(text, other) for other in others} or {0}
    nearest = sorted(range(len(text)), key=lambda at: min(abs(at - fork) for fork in forks))
    for count in range(most, 0, -1):
        kept = set(nearest[:count])
        runs = groupby(range(len(text)), kept.__contains__)
        label = "".join("".join(text[at] for at in run) if keep else "…" for keep, run in runs)
        if len(label) <= most:
            break
    return label


def _first_difference(text: str, other: str) -> int:
    return next((at for at, own in enumerate(text) if own != other[at : at + 1]), len(text))
