"""The one error type, and the checks that raise it with a remedy."""

from collections.abc import Iterable
from difflib import get_close_matches
from numbers import Integral, Real


class TexturistError(ValueError):
    """A bad argument or file, which the user can correct.

    The message is one line that gives the cause and then the remedy. As in NumPy and
    scikit-learn, ``except ValueError`` catches it too.

    Examples
    --------
    >>> import texturist as tx
    >>> try:
    ...     tx.read("missing.png")
    ... except tx.TexturistError as error:
    ...     print(error)
    There is no file missing.png. Check its name and folder.
    """


def suggestion(name: object, choices: Iterable[str]) -> str:
    """A sentence that names the nearest choice, or nothing if none is near."""
    nearest = get_close_matches(str(name).lower(), choices, n=1)
    return f" Did you mean {nearest[0]!r}?" if nearest else ""


def check_choice(kind: str, name: object, choices: Iterable[str]) -> str:
    """Return `name` if it is one of `choices`; otherwise refuse it, naming the nearest."""
    choices = list(choices)
    if isinstance(name, str) and name in choices:
        return name
    hint = suggestion(name, choices)
    remedy = f"Choose from: {', '.join(choices)}." if choices else "It takes none."
    raise TexturistError(f"Unknown {kind}: {name!r}.{hint} {remedy}")


def check_integer(name: str, value: object, low: int, high: int | None = None) -> int:
    """Return `value` as an int if it is a whole number from `low` to `high`."""
    if isinstance(value, Integral) and not isinstance(value, bool):
        number = int(value)
        if number >= low and (high is None or number <= high):
            return number
    allowed = f"of {low} or more" if high is None else f"from {low} to {high}"
    raise TexturistError(f"{name} must be a whole number {allowed}, not {value!r}.")


def check_number(name: str, value: object, low: float, high: float) -> float:
    """Return `value` as a float if it is a number from `low` to `high`."""
    if (
        isinstance(value, Real)
        and not isinstance(value, bool)
        and not value < low
        and value <= high
    ):
        return float(value)
    raise TexturistError(f"{name} must be from {low} to {high}, not {value!r}.")
