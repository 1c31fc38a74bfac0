"""Which recipes show each pattern word. The rules are model-labelled, from renders."""

from typing import Any

import numpy as np

from texturist.atlas.entries import Entries
from texturist.core.arrays import Array
from texturist.procedural.family import MODELS

_ROUND = {"stretch": (1, 1.25)}
_DOMES, _HOLLOW, _STAR = {"texton": "dome"}, {"texton": "crater ring"}, {"texton": "star"}

# For each pattern and model: the choices that a parameter may have, or its minimum and maximum.
RULES: dict[str, dict[str, dict[str, Any]]] = {
    "woven": {"matrix-transform": {}},
    "herringbone": {"matrix-transform": {"weave": "herringbone"}},
    "cracked": {
        "cellular": {
            "feature": "cobbles",
            "metric": "euclidean",
            "jitter": (0.8, 1),
            "stretch": (1, 2),
        },
        "fused-perlin-cellular": {"feature": "cobbles", "frequency": (2, 9), "stretch": (1, 1.5)},
    },
    "cellular": {
        "cellular": {"feature": "pits domes cobbles", "metric": "euclidean"},
        "folded-cellular": {"feature": "cobbles domes facets"},
    },
    "cobbled": {
        "cellular": {"feature": "cobbles domes", "metric": "euclidean", "stretch": (1, 1.6)},
        "texton-random-grid": _DOMES | {"fill": (1.1, 2), "stretch": (1, 1.7)},
    },
    "scaly": {"cellular": {"feature": "domes cobbles", "jitter": (0, 0.75), "stretch": (1, 2)}},
    "dotted": {
        "texton-regular": _DOMES | _ROUND | {"fill": (0, 1)},
        "texton-random-grid": _DOMES | _ROUND | {"fill": (0, 0.95)},
        "reaction-diffusion": {"balance": (0.78, 1)},
    },
    "speckled": {
        "texton-probability-map": {
            "texton": "dome cone block",
            "cover": (0, 2.2),
            "stretch": (1, 1.6),
        }
    },
    "bumpy": {
        "texton-addition": _DOMES | _ROUND,
        "fused-perlin-texton": _DOMES | _ROUND,
        "cellular": {"feature": "domes", "metric": "euclidean"} | _ROUND,
        "wavelet-noise": {"bands": (1, 1)} | _ROUND,
    },
    "bubbly": {
        "folded-cellular": {"feature": "domes"},
        "folded-texton": _DOMES,
        "texton-addition": _DOMES | _ROUND | {"sunken": (0, 0.2)},
    },
    "pitted": {
        "cellular": {"feature": "pits", "metric": "euclidean"} | _ROUND,
        "texton-addition": {"texton": "crater"} | _ROUND,
        "texton-random-grid": {"texton": "crater"} | _ROUND,
        "reaction-diffusion": {"balance": (0, 0.08)},
    },
    "ringed": {
        "texton-regular": _HOLLOW | _ROUND,
        "texton-random-grid": _HOLLOW | _ROUND,
        "texton-addition": {"texton": "ring", "cover": (0, 3)} | _ROUND,
        "folded-cellular": {"feature": "pits", "folds": (2, 9)},
    },
    "marbled": {"folded-perlin": {"octaves": (2, 3), "stretch": (1, 2.5)}, "folded-fractal": {}},
    "wood": {
        "folded-perlin": {"stretch": (3, 16)},
        "perlin": {"stretch": (4, 16)},
        "one-over-f": {"stretch": (4, 16)},
    },
    "starry": {
        "texton-regular": _STAR | _ROUND,
        "texton-random-grid": _STAR | _ROUND,
        "texton-addition": _STAR | _ROUND | {"cover": (0, 2.5)},
        "islamic": {"tiling": "4.8.8 3.12.12 4.6.12 6.6.6", "contact": (60, 90)},
    },
    "geometric": {"islamic": {}},
    "striped": {
        "fourier-synthesis": {"directions": (1, 1), "scatter": (0, 0.02), "waves": (2, 6)},
        "texton-regular": {
            "texton": "block",
            "lattice": "square",
            "stretch": (2.5, 6),
            "fill": (1.3, 2),
            "angle": (0, 0),
        },
        "wavelet-noise": {"stretch": (8, 16)},
    },
    "wavy": {
        "fourier-synthesis": {"directions": (1, 1), "scatter": (0.12, 1)},
        "wavelet-noise": {"stretch": (2, 5), "bands": (1, 1)},
        "folded-perlin": {"stretch": (2, 4), "octaves": (1, 1)},
    },
    "chequered": {
        "texton-regular": {"texton": "block pyramid", "lattice": "square", "angle": (0, 0)} | _ROUND
    },
    "brick": {
        "cellular": {
            "feature": "cobbles",
            "metric": "chebyshev",
            "stretch": (1.8, 2.4),
            "jitter": (0.15, 0.4),
        },
        "texton-regular": {
            "texton": "block",
            "lattice": "staggered",
            "stretch": (1, 1.1),
            "fill": (0.98, 1.12),
            "angle": (0, 0),
        },
    },
    "spiralled": {"excitable-media": {}},
    "mazy": {"reaction-diffusion": {"balance": (0.15, 0.55)}},
    "fibrous": {
        "texton-random-walk": {
            "texton": "dome cone pyramid block",
            "spacing": (0, 0.4),
            "length": (30, 999),
        }
    },
    "crystalline": {
        "cellular": {"feature": "facets creases", "jitter": (0.7, 1), "stretch": (1, 2)},
        "folded-texton": {"texton": "pyramid", "jitter": (0.5, 1)},
        "texton-addition": {"texton": "pyramid", "stretch": (1, 2.5)},
    },
    "wrinkled": {
        "cellular": {"feature": "creases", "metric": "euclidean", "jitter": (0.7, 1)},
        "folded-fractal": {},
    },
    "blotchy": {"surface-tension": {}},
    "flaky": {"forest-fire": {}},
    "rocky": {
        "one-over-f": {"exponent": (2, 3), "stretch": (1, 1.5)},
        "perlin": {"octaves": (4, 9), "persistence": (0.4, 1), "stretch": (1, 1.5)},
    },
    "cloudy": {
        "perlin": {"frequency": (1, 8), "persistence": (0, 0.45), "stretch": (1, 2)},
        "wavelet-noise": {"frequency": (2, 8), "stretch": (1, 2)},
    },
    "sandy": {
        "wavelet-noise": {"frequency": (35, 128)} | _ROUND,
        "one-over-f": {"frequency": (10, 64)} | _ROUND,
        "perlin": {"frequency": (24, 128)} | _ROUND,
    },
}


def shows_pattern(pattern: str, entries: Entries) -> Array:
    """Whether each entry shows the pattern."""
    found = np.zeros(len(entries.models), bool)
    for model, rule in RULES[pattern].items():
        rows, parameters = entries.models == list(MODELS).index(model), MODELS.parameters(model)
        for name, allowed in rule.items():
            values = entries.values[:, list(parameters).index(name)]
            if isinstance(allowed, str):
                rows &= np.isin(
                    values, [parameters[name].choices.index(c) for c in allowed.split()]
                )
            else:
                values = (values + 90) % 180 - 90 if name == "angle" else values
                rows &= (allowed[0] <= values) & (values <= allowed[1])
        found |= rows
    return found
