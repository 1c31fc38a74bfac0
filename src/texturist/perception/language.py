"""One space for images and phrases, in which an image lies near the phrases that describe it."""

import logging
import re
from functools import cache, lru_cache

import numpy as np
from scipy.special import softmax

from texturist.core.arrays import Array
from texturist.networks.text import TextNetwork, text_network
from texturist.networks.weights import MissingWeightsError
from texturist.perception.features import Measures, fitted, model_of
from texturist.perception.models import FULL
from texturist.perception.regressor import Regressor

DIMENSIONS = 96
SHARPNESS = 14  # from a cosine to log odds
_LIKELY = 0.33

PATTERN_NAMES = (
    *("plain", "striped", "chequered", "dotted", "speckled", "blotchy", "marbled", "grained"),
    *("woven", "braided", "crosshatched", "cobwebbed", "fibrous", "cracked", "cellular", "scaly"),
    *("bubbly", "bumpy", "pitted", "pebbly", "crystalline", "wrinkled", "wavy", "swirly", "tiled"),
    *("cloudy", "grainy", "layered", "flaky"),
)
MATERIAL_NAMES = (
    *("wood", "bark", "fabric", "carpet", "leather", "paper", "plastic", "foam", "metal", "glass"),
    *("ceramic", "brick", "concrete", "plaster", "asphalt", "stone", "marble", "crystal", "gravel"),
    *("sand", "soil", "grass", "leaves", "hair", "water", "snow", "food", "paint", "drawing"),
)


def image_vector(measures: Measures) -> Array:
    arrays = fitted(f"{model_of(measures)}_language")
    scores = Regressor.from_arrays(arrays, "image").scores(measures)
    hidden = np.maximum(scores @ arrays["hidden"] + arrays["hidden_bias"], 0)
    return _unit(scores @ arrays["image.weights"] + hidden @ arrays["from_hidden"])


@lru_cache(maxsize=64)
def phrase_vector(phrase: str, model: str) -> Array | None:
    """Its known words' vectors and, for the full model, the text network's. None without either."""
    network = _text_network() if model == FULL else None
    arrays = fitted(f"{model}_language")
    known = np.flatnonzero(np.isin(arrays["words"], words_in(phrase)))
    if not len(known) and network is None:
        return None
    vector = arrays["word_vectors"][known].sum(0) / np.sqrt(max(1, len(known)))
    return _unit(vector if network is None else vector + network(phrase) @ arrays["from_text"])


def words_in(phrase: str) -> list[str]:
    return re.findall(r"[a-z]+", phrase.lower())


def pattern_and_material(measures: Measures) -> tuple[str, str]:
    """The names that fit an image best."""
    arrays, vector = fitted(f"{model_of(measures)}_language"), image_vector(measures)
    pattern = PATTERN_NAMES[int(np.argmax(arrays["patterns"] @ vector))]
    return pattern, material_named(vector, arrays["materials"])


def material_named(vector: Array, names: Array) -> str:
    """The likeliest kind of material, given the vectors of their `names`; or "unknown"."""
    probabilities = softmax(SHARPNESS * names @ vector)
    return MATERIAL_NAMES[probabilities.argmax()] if probabilities.max() > _LIKELY else "unknown"


@cache
def _text_network() -> TextNetwork | None:
    try:
        return text_network()
    except MissingWeightsError as error:
        logging.getLogger("texturist").warning("Only common words are understood. %s", error)
        return None


def _unit(vectors: Array) -> Array:
    unit: Array = vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-9)
    return unit
