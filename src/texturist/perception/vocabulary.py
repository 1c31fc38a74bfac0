"""Every word that a description may use. Design and search share them."""

from functools import cache
from typing import NamedTuple

from texturist.perception.words import WORDS


class Pattern(NamedTuple):
    synonyms: str
    typical_scales: dict[str, float]
    """Scale values that such a pattern tends to have. They were chosen, not fitted."""


PATTERNS = {
    "woven": Pattern(
        "weave, fabric, cloth, textile, knitted, interlaced, braided, wicker, canvas, burlap",
        {"regular": 8, "repetitive": 8, "density": 6.5, "random": 2.5},
    ),
    "herringbone": Pattern("zigzag, chevron", {"regular": 8, "repetitive": 7.5, "oriented": 5}),
    "cracked": Pattern(
        "cracks, crackled, crazed, fractured, broken, fissured",
        {"random": 7, "oriented": 5.5, "granular": 3, "coarse": 5, "directional": 2},
    ),
    "cellular": Pattern(
        "cells, voronoi, honeycomb, honeycombed, foam, foamy",
        {"granular": 5, "repetitive": 5, "uniform": 7.5, "coarse": 5.5, "directional": 2.5},
    ),
    "cobbled": Pattern(
        "cobbles, cobblestone, paved, pebbly, pebbled, pebbles, stones",
        {"granular": 5.5, "coarse": 6, "uniform": 7, "directional": 2.5},
    ),
    "scaly": Pattern(
        "scales, scaled, reptile, leathery, leather",
        {"granular": 6, "repetitive": 5.5, "coarse": 4.5, "uniform": 7.5},
    ),
    "dotted": Pattern(
        "dots, spotted, spots, spotty, polka dots, polka dotted, studded, beaded",
        {"granular": 7, "repetitive": 7, "oriented": 3, "coarse": 5},
    ),
    "speckled": Pattern(
        "flecked, freckled, sprinkled, spattered, clustered",
        {"granular": 6.5, "random": 7.5, "coarse": 3, "oriented": 3},
    ),
    "bumpy": Pattern(
        "bumps, lumpy, knobbly, hammered", {"granular": 5.5, "rough": 6.5, "coarse": 6}
    ),
    "bubbly": Pattern("bubbles, blistered", {"granular": 5.5, "coarse": 6, "directional": 2}),
    "pitted": Pattern(
        "pits, porous, cratered, craters, dimpled, holes, perforated",
        {"granular": 6, "coarse": 5, "oriented": 3.5},
    ),
    "ringed": Pattern(
        "rings, circles, circular", {"repetitive": 6, "coarse": 5.5, "directional": 2}
    ),
    "marbled": Pattern(
        "marble, veined, veins, marbly",
        {"oriented": 6.5, "random": 7.5, "granular": 2.5, "coarse": 5.5},
    ),
    "wood": Pattern(
        "wooden, woody, wood grain, grained, timber",
        {"directional": 7, "oriented": 7.5, "regular": 3, "coarse": 4.5},
    ),
    "starry": Pattern("stars, star, starred", {"repetitive": 7, "coarse": 6.5}),
    "geometric": Pattern(
        "islamic, ornamental, lattice, latticed, lacy, mosaic",
        {"regular": 8.3, "repetitive": 8, "coarse": 6},
    ),
    "striped": Pattern(
        "stripes, stripy, banded, lined, lines, ribbed, grooved, corrugated, ridged, pleated",
        {"directional": 8.5, "oriented": 8.5, "repetitive": 7, "coarse": 5},
    ),
    "wavy": Pattern(
        "waves, rippled, ripples, dunes", {"oriented": 7.5, "directional": 6, "coarse": 6}
    ),
    "chequered": Pattern(
        "checkered, checked, checks, squares, grid, tiled, tiles, waffled, gridded",
        {"regular": 8.3, "repetitive": 8.3, "coarse": 6},
    ),
    "brick": Pattern("bricks, brickwork, masonry", {"regular": 8, "coarse": 6, "directional": 6}),
    "spiralled": Pattern(
        "spiral, spirals, swirly, swirled, swirls, swirling, coiled",
        {"oriented": 7, "coarse": 6.5, "directional": 2},
    ),
    "mazy": Pattern(
        "maze, labyrinth, labyrinthine, coral, brain, wormy",
        {"oriented": 6, "coarse": 5.5, "uniform": 8, "directional": 2},
    ),
    "fibrous": Pattern(
        "fibres, fibers, tangled, stringy, hairy, straw, matted, crosshatched, "
        "cobwebbed, scratched",
        {"oriented": 6.5, "random": 7, "coarse": 4.5, "granular": 2.5},
    ),
    "crystalline": Pattern(
        "crystal, crystals, faceted, angular, jagged, spiky",
        {"oriented": 5.5, "coarse": 7, "complexity": 6},
    ),
    "wrinkled": Pattern(
        "wrinkly, crumpled, creased, crinkled", {"oriented": 5.5, "random": 7.5, "coarse": 6}
    ),
    "blotchy": Pattern(
        "blotches, mottled, splotchy, blobby, blobs, camouflage, stained",
        {"random": 7.5, "coarse": 6.5, "oriented": 4},
    ),
    "flaky": Pattern(
        "peeling, eroded, corroded, weathered, stucco, crusty",
        {"random": 8, "rough": 7, "coarse": 4.5},
    ),
    "rocky": Pattern("rock, stone, stony, craggy, rugged", {"random": 8, "rough": 7, "coarse": 6}),
    "cloudy": Pattern("clouds, smoky, billowy", {"random": 7.5, "coarse": 7.5, "contrast": 3}),
    "sandy": Pattern(
        "sand, gritty, noisy, noise, concrete, asphalt",
        {"random": 7.5, "coarse": 1.8, "directional": 2, "uniform": 8},
    ),
}

COLOURS = {
    **{"black": "#1e1e1e", "grey": "#808080", "white": "#ececec", "silver": "#b8bcc2"},
    **{"red": "#9e3a2e", "orange": "#d9772b", "yellow": "#dcc14a", "green": "#4f7d3a"},
    **{"blue": "#38609f", "purple": "#6d4590", "pink": "#dd94a8", "turquoise": "#3a9c9c"},
    **{"brown": "#74502f", "beige": "#cdb995", "gold": "#bd9638", "rusty": "#96482a"},
}
DIRECTIONS = ("horizontal", "vertical", "diagonal")

_COLOUR_SYNONYMS = {
    "gray": "grey",
    "golden": "gold",
    "tan": "beige",
    "cream": "beige",
    "teal": "turquoise",
    "violet": "purple",
}

# More words for the high and the low end of a quality, and for a change either way.
_SYNONYMS = {
    "contrast": (
        "contrast, contrasty, bold, deep",
        "faint, subtle, flat, shallow",
        "bolder, deeper",
        "fainter, flatter",
    ),
    "repetitive": ("repeating, repeated, repetition", "", "", ""),
    "granular": ("grainy, granularity", "", "grainier", ""),
    "random": ("chaotic, messy, disordered, randomness", "", "messier", ""),
    "rough": ("roughness", "", "", ""),
    "density": ("density, crowded, packed, tight", "scattered, loose", "tighter", "looser"),
    "directional": ("aligned, parallel, directionality", "isotropic", "", ""),
    "complexity": ("complexity, intricate, busy, detailed", "plain", "busier", "plainer"),
    "coarse": (
        "large, big, chunky, coarseness",
        "small, tiny, delicate",
        "larger, bigger",
        "smaller",
    ),
    "regular": ("ordered, orderly, periodic, neat, regularity", "", "neater", ""),
    "oriented": ("oriented, elongated, streaked, brushed", "", "streakier", ""),
    "uniform": ("even, homogeneous, uniformity", "patchy", "", "patchier"),
    "color_vibrancy": ("colourful, colorful, saturated, vibrant", "dull, muted", "", "duller"),
    "brightness": ("light, pale", "", "lighter, paler", ""),
    "shininess": ("glossy, polished, metallic, wet", "matte, dry", "glossier", ""),
    "multicolored": ("multicolored", "", "", ""),
}


class Meaning(NamedTuple):
    kind: str
    """level, change, pattern, colour or direction."""
    name: str
    sign: int = 1


@cache
def meanings() -> dict[str, Meaning]:
    """Map each phrase, in lower case and without hyphens, to its meaning.

    If a phrase has several meanings, that of a pattern or a scale is used.
    """
    found: dict[str, Meaning] = {}

    def add(phrases: str, meaning: Meaning) -> None:
        for phrase in filter(None, phrases.replace("-", " ").split(", ")):
            found.setdefault(phrase, meaning)

    for name, pattern in PATTERNS.items():
        add(f"{name}, {pattern.synonyms}", Meaning("pattern", name))
    for name, words in WORDS.items():
        own = words.high, words.low, words.more, words.less
        for place, phrases in enumerate(zip(own, _SYNONYMS.get(name, [""] * 4), strict=True)):
            meaning = Meaning(("level", "change")[place // 2], name, 1 - 2 * (place % 2))
            # The parser handles "more" and "less" itself.
            plain = [p for p in phrases if not p.startswith(("more ", "less "))]
            add(", ".join(plain), meaning)
    for word in (*COLOURS, *_COLOUR_SYNONYMS):
        add(word, Meaning("colour", _COLOUR_SYNONYMS.get(word, word)))
    for word in DIRECTIONS:
        add(f"{word}, {word}ly", Meaning("direction", word))
    return found
