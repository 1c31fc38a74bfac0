"""The twelve scales, each defined as a formula of the measures of appearance.

A formula only orders textures along its scale. The module `scales` maps its value to 1 to 9.

Source: the scales are Rao and Lohse's, as used by Liu et al. (2015). The formulas are ours.
"""

from collections.abc import Callable
from typing import Any

import numpy as np

from texturist.perception.features import Measures, detail_of


def contrast(m: Measures) -> Any:
    """How far light and dark lie apart: the root of the standard deviation of luma."""
    return 10 ** (m["tone.contrast"] / 2)


def repetitive(m: Measures) -> Any:
    """How closely the same element repeats, whether or not it is evenly spaced."""
    step = np.maximum(m["period.broad.best"], m["period.fine.best"])
    return (
        0.5 * step
        + 0.4 * m["period.broad.trough"]
        + 0.8 * m["recurrence"]
        - 0.1 * m["unevenness.overall"]
    )


def granular(m: Measures) -> Any:
    """Made of small, distinct grains that are round, of one size and clearly visible."""
    lines = 3 * m["elongation.overall"] + 0.8 * m["crossed.overall"]
    sizes = 0.4 * np.maximum(m["wavelength.of_detail"] - 2.7, 0) + 0.4 * m["wavelength.spread"]
    gaps = 0.5 * np.maximum(m["sparseness.overall"] - 0.5, 0)
    return np.exp(1.5 * np.minimum(detail_of(m) + 1.5, 0) - lines - sizes - gaps)


def random(m: Measures) -> Any:
    """Without order: no period, no recurring element and no straight lines."""
    order = 0.9 * regular(m) + 0.7 * m["recurrence"] + 0.5 * m["crossed.overall"]
    return 1.5 * np.minimum(detail_of(m) + 2.2, 0) - order


def rough(m: Measures) -> Any:
    """Uneven to the eye: strong small-scale detail all over, which does not run in smooth lines."""
    smooth = (
        0.45 * m["sparseness.overall"]
        + 0.8 * m["flow.overall"]
        + 0.8 * m["straight.overall"]
        + 0.4 * m["layout.tone"]
    )
    return 1.5 * detail_of(m) + 0.4 * m["tone.relative_contrast"] + 0.1 * m["tone.skew"] - smooth


def density(m: Measures) -> Any:
    """How many visible elements there are per unit area: small ones, with no gaps between them."""
    gaps = m["patchiness.overall"] + 0.5 * m["sparseness.overall"]
    size = 0.5 * (m["wavelength.mean"] + m["wavelength.of_detail"])
    faintness = 1.5 * np.maximum(-1.5 - detail_of(m), 0) + 8 * np.maximum(-2.3 - detail_of(m), 0)
    return -size - 0.7 * gaps - faintness


def directional(m: Measures) -> Any:
    """One direction dominates the whole image.

    Light from one side gives any relief a broad bias of direction, which people discount. So the
    measure rests on the sharper second harmonic, and the first only tells stripes from a grid.
    """
    parts = {"overall": 0.55, "cycles8": 0.1, "cycles16": 0.2, "cycles32": 0.15}
    return np.sqrt(
        sum(w * m[f"crossed.{k}"] * (0.15 + 0.85 * m[f"striped.{k}"]) for k, w in parts.items())
    )


def complexity(m: Measures) -> Any:
    """How much there is to describe: visible, varied structure, in many directions and hues."""
    visible = (
        0.8 * m["tone.relative_contrast"] + 0.2 * m["ps.power.scale2"] + 0.2 * m["ps.power.scale0"]
    )
    varied = 1.5 * m["ps.position.energy.scale0"] + 0.6 * np.minimum(m["sparseness.overall"], 1)
    plain = 2 * m["straight.cycles32"] + 0.4 * m["period.broad.far"] + 0.3 * m["layout.tone"]
    return visible + varied + 0.2 * m["colour.spread.unshaded"] - plain


def coarse(m: Measures) -> Any:
    """How large the elements are, relative to the shorter side: their mean log wavelength."""
    return 0.6 * m["wavelength.of_detail"] + 0.4 * m["wavelength.mean"]


def regular(m: Measures) -> Any:
    """Evenly spaced over a long way: the image matches itself when shifted far."""
    far = 0.5 * (m["period.broad.far"] + np.maximum(m["period.broad.far"], m["period.fine.far"]))
    return np.sqrt(
        0.7 * np.maximum(far, 0) + 0.3 * np.maximum(m["peaks.broad"], m["peaks.fine"]) + 0.03
    )


def oriented(m: Measures) -> Any:
    """Made of elongated structure, whichever way each part of it runs."""
    return m["elongation.overall"]


def uniform(m: Measures) -> Any:
    """The same all over: large parts agree in tone, strength of detail and direction."""
    # Differences below these floors are invisible, and mostly caused by the image's border.
    energy, direction = (np.logaddexp(m[f"layout.{name}"], -3) for name in ("energy", "direction"))
    return -(np.logaddexp(2 * m["layout.tone"], -2.5) + 1.3 * energy + 1.3 * direction)


FORMULAS: dict[str, Callable[[Measures], Any]] = {
    formula.__name__: formula
    for formula in (
        *(contrast, repetitive, granular, random, rough, density),
        *(directional, complexity, coarse, regular, oriented, uniform),
    )
}
