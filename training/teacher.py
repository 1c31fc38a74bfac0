"""SigLIP's vectors for images and phrases. It teaches the search by words, and does not ship.

Source: Zhai et al. (2023), "Sigmoid loss for language image pre-training"; Apache 2.0.
"""

import numpy as np
import torch
from image_sets import CACHE, sources
from phrases import written_phrases

from texturist.images.pixels import as_rgb
from texturist.images.validation import covering

MODEL = "google/siglip-base-patch16-224"
# Every so many items of each set.
STEPS = {"dtd10": 2, "materials": 1, "pbr": 1, "kth_tips": 6, "brodatz": 1, "rocks": 3}
STEPS |= {"procedural": 2, "laboratory": 9, "non_textures": 2, "bsds500": 2}


def teacher_vectors(data):
    """By set, the vectors of its items' first views; and under "phrases" those of the phrases."""
    if not (path := CACHE / "teacher.npz").exists():
        with torch.inference_mode():
            np.savez(path, **_computed(data))
    return dict(np.load(path))


def _computed(data):
    from transformers import AutoModel, PreTrainedTokenizerFast

    model = AutoModel.from_pretrained(MODEL, dtype=torch.bfloat16).eval()
    tokenizer = PreTrainedTokenizerFast.from_pretrained(MODEL)

    def in_batches(embed, inputs):
        vectors = torch.cat([embed(batch).pooler_output for batch in inputs.split(16)]).float()
        return torch.nn.functional.normalize(vectors).numpy()

    texts = [f"a photo of {phrase}" for phrase in written_phrases()]
    numbers = tokenizer(texts, padding="max_length", max_length=64, return_tensors="pt").input_ids
    found = {"phrases": in_batches(model.text_model, numbers)}
    for name, step in STEPS.items():
        items, views = sources(data)[name]
        squares = [
            as_rgb(covering(np.float32(views(items[n], np.random.default_rng(n))[0]), (224, 224)))
            for n in range(0, len(items), step)
        ]
        pixels = torch.tensor(2 * np.array(squares) - 1).permute(0, 3, 1, 2).bfloat16()
        found[name] = in_batches(model.vision_model, pixels)
    return found
