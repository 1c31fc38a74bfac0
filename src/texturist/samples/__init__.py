"""The example photos that are installed with the package. CREDITS.md gives their sources."""

from pathlib import Path

from texturist.core.errors import check_choice

NAMES = ("brick", "grass", "gravel", "wood")


def sample(name: str) -> Path:
    """Get the path of an example photo that is installed with the package.

    Parameters
    ----------
    name : {"brick", "grass", "gravel", "wood"}
        The photo. "wood" is in colour, with 120 rows and 300 columns. The others are grey and 512 x
        512. All are in the public domain (CC0).

    Returns
    -------
    pathlib.Path
        The path of a PNG file, which any function that takes an image accepts.

    Examples
    --------
    >>> import texturist as tx
    >>> tx.read(tx.sample("brick")).shape
    (512, 512)
    """
    return Path(__file__).with_name(check_choice("sample", name, NAMES) + ".png")
