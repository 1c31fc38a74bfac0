"""The named numbers that a descriptor returns."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, SupportsFloat

import numpy as np
from numpy.typing import DTypeLike

from texturist.core.arrays import Array
from texturist.core.errors import TexturistError, suggestion

if TYPE_CHECKING:
    import pandas


@dataclass(frozen=True, eq=False)
class Measurement:
    """The named values that `measure` returns.

    Index it by a name to get one value, or pass it to `numpy.asarray` to get them all. A name has
    parts that are joined by dots, and the first part is its group. If there is only one group, it
    may be left off the name.

    Attributes
    ----------
    names : tuple of str
        The name of each value, such as "tamura.contrast".
    values : (n,) float64 array
        The values, in the order of `names`.

    Examples
    --------
    >>> import texturist as tx
    >>> m = tx.measure(tx.sample("gravel"), "ps")
    >>> len(m), round(m["pixels.mean"], 3)
    (710, 0.496)
    >>> m.select("magnitude_std.scale0").names[0]
    'magnitude_std.scale0.deg90'
    >>> m.to_dict()["pixels.mean"] == m["pixels.mean"], m.to_series().shape
    (True, (710,))
    """

    names: tuple[str, ...]
    values: Array

    def __len__(self) -> int:
        return len(self.names)

    def __contains__(self, name: object) -> bool:
        return name in self._positions

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> Array:
        return np.array(self.values, dtype, copy=copy)

    def __iter__(self) -> Iterator[str]:
        return iter(self.names)

    def __getitem__(self, name: str) -> float:
        if name not in self._positions:
            raise self._unknown(name)
        return float(self.values[self._positions[name]])

    def __repr__(self) -> str:
        return f"<Measurement of {len(self)} values: {', '.join(self.groups)}>"

    @property
    def groups(self) -> tuple[str, ...]:
        """The distinct first parts of the names, as a tuple in their order."""
        return tuple(dict.fromkeys(name.partition(".")[0] for name in self.names))

    def select(self, start: str) -> "Measurement":
        """Select the values whose names start with the given parts.

        Parameters
        ----------
        start : str
            A group, or the first parts of some names, such as "lbp.radius1".

        Returns
        -------
        Measurement
            The selected values, with their full names.
        """
        chosen = [i for i, name in enumerate(self.names) if f"{name}.".startswith(f"{start}.")]
        if not chosen:
            raise self._unknown(start)
        return Measurement(tuple(self.names[i] for i in chosen), self.values[np.array(chosen)])

    def to_dict(self) -> dict[str, float]:
        """Convert to a dictionary.

        Returns
        -------
        dict
            Each value as a float, by its full name.
        """
        return dict(zip(self.names, self.values.tolist(), strict=True))

    def to_series(self) -> "pandas.Series[float]":
        """Convert to a pandas Series.

        Returns
        -------
        pandas.Series
            A copy of the values, indexed by their full names.
        """
        import pandas

        return pandas.Series(self.values, self.names, copy=True)

    @cached_property
    def _positions(self) -> dict[str, int]:
        """The index of each name. If there is only one group, names without it are included too."""
        whole = {name: position for position, name in enumerate(self.names)}
        if len(self.groups) > 1:
            return whole
        return {name.partition(".")[2]: position for name, position in whole.items()} | whole

    def _unknown(self, name: str) -> TexturistError:
        if name in self.groups:
            return TexturistError(f"{name!r} is a group of values. Use .select({name!r}).")
        hint = suggestion(name, (*self.groups, *self.names))
        return TexturistError(f"No value is named {name!r}.{hint} See .names for all of them.")


def named(group: str, values: Mapping[str, SupportsFloat]) -> Measurement:
    """A measurement of one group."""
    names = tuple(f"{group}.{name}" for name in values)
    return Measurement(names, np.array(list(values.values()), np.float64))
