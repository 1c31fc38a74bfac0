"""The bundled photos. CREDITS.md, beside them, says whose they are."""

from pathlib import Path

from texturist.core.errors import check_choice

NAMES = ("brick", "grass", "gravel", "wood")


def sample(name: str) -> Path:
    """The path of a bundled CC0 photo: "brick", "grass" or "gravel" in grey, "wood" in colour.

    Examples
    --------
    >>> import texturist as tx
    >>> tx.read(tx.sample("brick")).shape
    (512, 512)
    """
    return Path(__file__).with_name(check_choice("sample", name, NAMES) + ".png")
