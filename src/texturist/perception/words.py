"""The words for scales and attributes, and sentences made of them."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple


class Words(NamedTuple):
    """Adjectives for the two ends of a quality. A sentence uses one quality per `topic`."""

    topic: str
    low: str
    high: str
    less: str
    more: str


def _more(topic: str, low: str, high: str) -> Words:
    return Words(topic, low, high, f"less {high}", f"more {high}")


# An adjective is empty where nobody would mention that the quality is absent.
WORDS = {
    "contrast": Words(
        "contrast", "low-contrast", "high-contrast", "lower in contrast", "higher in contrast"
    ),
    "repetitive": _more("order", "", "repetitive"),
    "granular": _more("elements", "", "granular"),
    "random": _more("order", "", "random"),
    "rough": Words("roughness", "smooth", "rough", "smoother", "rougher"),
    "density": Words("size", "sparse", "dense", "sparser", "denser"),
    "directional": _more("direction", "", "directional"),
    "complexity": Words("complexity", "simple", "complex", "simpler", "more complex"),
    "coarse": Words("size", "fine", "coarse", "finer", "coarser"),
    "regular": _more("order", "irregular", "regular"),
    "oriented": _more("direction", "", "streaky"),
    "uniform": _more("evenness", "uneven", "uniform"),
    "color_vibrancy": Words("colour", "", "vivid", "duller in colour", "more vivid"),
    "surface_roughness": Words("roughness", "smooth", "rough", "smoother", "rougher"),
    "pattern_complexity": Words("complexity", "simple", "complex", "simpler", "more complex"),
    "striped_pattern": _more("direction", "", "striped"),
    "checkered_pattern": _more("checks", "", "chequered"),
    "brightness": Words("lightness", "dark", "bright", "darker", "brighter"),
    "shininess": Words("gloss", "matt", "shiny", "more matt", "shinier"),
    "sparkle": _more("gloss", "", "sparkly"),
    "hardness": Words("touch", "soft", "hard", "softer", "harder"),
    "movement_effect": _more("movement", "", "changeable in the light"),
    "scale_of_pattern": Words("size", "fine", "coarse", "finer", "coarser"),
    "naturalness": Words("origin", "artificial", "natural", "more artificial", "more natural"),
    "thickness": Words("thickness", "thin", "thick", "thinner", "thicker"),
    "multicolored": _more("colour", "", "multicoloured"),
    "value": Words("value", "cheap", "valuable", "cheaper", "more valuable"),
    "warmth": Words("touch", "cold", "warm", "colder", "warmer"),
}


def salient(amounts: Mapping[str, float], least: float, count: int) -> list[str]:
    """Return the qualities with the largest absolute amounts, at most one per topic."""
    by_topic: dict[str, str] = {}
    for name in sorted(amounts, key=lambda name: -abs(amounts[name])):
        if abs(amounts[name]) >= least:
            by_topic.setdefault(WORDS[name].topic, name)
    return list(by_topic.values())[:count]


def adjectives(departures: Mapping[str, float], least: float, count: int) -> list[str]:
    """Words for the qualities that lie furthest from the middle."""
    words = {n: WORDS[n].high if by > 0 else WORDS[n].low for n, by in departures.items()}
    sayable = {name: by for name, by in departures.items() if words[name]}
    return [words[name] for name in salient(sayable, least, count)]


def listed(phrases: Sequence[str]) -> str:
    """
    >>> listed(["fine", "soft", "dark"])
    'fine, soft and dark'
    """
    return " and ".join(filter(None, (", ".join(phrases[:-1]), *phrases[-1:])))
