"""Predicted ratings that can say how sure they are, and why."""

from collections import Counter
from collections.abc import Mapping

import numpy as np

from texturist.core.arrays import Array
from texturist.core.errors import check_choice, check_integer
from texturist.descriptors.appearance.glossary import meaning_of
from texturist.perception.features import Measures, model_of
from texturist.perception.regressor import Regressor

_STEPS, _NUDGE = 6, 0.05  # along the way from average measures to the image's
_VIEWS = {"": "", "specular": ", in the specular view", "change": ", from one view to the other"}


class Ratings(dict[str, float]):
    """What `ScaleRatings` and `MaterialRatings` share."""

    errors: dict[str, float]
    model: str

    def __init__(self, measures: Measures) -> None:
        self._measures, self.model = measures, model_of(measures)
        super().__init__({name: float(value) for name, value in self._predict(measures).items()})

    def _regressor(self) -> Regressor:
        raise NotImplementedError

    def _predict(self, measures: Measures) -> Mapping[str, Array]:
        raise NotImplementedError

    def contributions(self, attribute: str) -> dict[str, float]:
        """Compute how much each image statistic adds to one rating.

        This explains the model's prediction, not why people rated as they did. The method is
        integrated gradients (Sundararajan et al. 2017).

        Parameters
        ----------
        attribute : str
            The name of one of these ratings, such as ``"shininess"`` or ``"coarse"``.

        Returns
        -------
        dict of str to float
            Each statistic's contribution. Their sum is the rating, minus the rating of an image
            with average statistics. All that the vision network sees counts as one, ``network``.

        Examples
        --------
        >>> import texturist as tx
        >>> "tone.mean" in tx.rate_material(tx.sample("wood")).contributions("brightness")
        True
        """
        check_choice("rating", attribute, self)
        regressor = self._regressor()
        names, start = regressor.names.tolist(), regressor.mean.astype(float)
        way = np.array([self._measures[name] for name in names]) - start
        owners = [name.partition(".")[0] if "network." in name else name for name in names]
        parts = list(dict.fromkeys(owners))
        nudges = _NUDGE * way * (np.array(owners) == np.array([*parts, ""])[:, None])

        def rating(values: Array) -> Array:
            return self._predict(dict(zip(names, values.T, strict=True)))[attribute]

        steps = (np.arange(_STEPS) + 0.5) / _STEPS
        nudged = np.mean([rating(start + step * way + nudges) for step in steps], 0)
        shares = (nudged[:-1] - nudged[-1]) / _NUDGE
        # What these few steps miss is shared out, so that the sum is exact.
        missed = self[attribute] - rating(start) - shares.sum()
        shares += missed * abs(shares) / (abs(shares).sum() or 1)
        return dict(zip(parts, shares.tolist(), strict=True))

    def drivers(self, attribute: str, count: int = 5) -> dict[str, float]:
        """List, in plain words, the image properties that affect one rating most.

        It sums the `contributions` of statistics that measure the same property.

        Parameters
        ----------
        attribute : str
            The name of one of these ratings, such as ``"shininess"`` or ``"coarse"``.
        count : int, default 5
            How many properties to list.

        Returns
        -------
        dict of str to float
            Each property's contribution to the rating, the largest in magnitude first.

        Examples
        --------
        >>> import texturist as tx
        >>> len(tx.rate_material(tx.sample("wood")).drivers("shininess", count=3))
        3
        """
        totals: Counter[str] = Counter()
        for name, share in self.contributions(attribute).items():
            view, _, measure = name.rpartition(":")
            totals.update({meaning_of(measure) + _VIEWS[view]: share})
        ranked = sorted(totals.items(), key=lambda item: -abs(item[1]))
        return dict(ranked[: check_integer("count", count, 1)])
