"""Fit the space of images and phrases for both models. It needs PyTorch and transformers.

It learns from people's descriptions of the DTD photos, from the sets' own class names, and from
SigLIP's ranking of images for model-written phrases. It leaves out the three tenths of the photos
that language_figures.py tests on, so that the figures are those of what ships.
"""

from collections import Counter
from functools import cache

import numpy as np
import torch
from corpus import FITTED, data_folder
from image_sets import descriptions, kinds_of
from phrases import written_phrases
from ridge import arrays_of, folds_of, measures_of, pooled, unfitted
from teacher import STEPS, teacher_vectors
from torch.nn import functional

from texturist.core.fitted import save_fitted
from texturist.networks.text import text_network
from texturist.perception.language import (
    DIMENSIONS,
    MATERIAL_NAMES,
    PATTERN_NAMES,
    SHARPNESS,
    words_in,
)
from texturist.perception.models import FULL, MODELS

TESTED_FOLDS = 3
ROUNDS, BATCH, HIDDEN, TEACHER_SHARPNESS = 900, 384, 256, 90
LEAST_USES = 3
# The views of each set that keep its colours, and so fit its words.
VIEWS = dict.fromkeys(STEPS, (0,)) | {"dtd10": (0, 0, 1, 2), "materials": (0, 1, 2, 3)}
VIEWS |= {"pbr": (0, 1, 2, 5, 6, 7, 8), "rocks": (0, 1, 2), "brodatz": (0, 1, 2, 3, 4)}
SYNONYMS = {"banded": "striped"}  # DTD's classes among our names


def emphasis_of(name):
    return 3 if name.startswith("palette") else 1.5 if name.startswith("direction") else 1


@cache
def read(phrase):
    return text_network()(phrase)


class Images:
    """Every image of the teacher's sets, with its scores in several views."""

    def __init__(self, data, model, regressor):
        teacher, self.rows, scores, taught, kinds = teacher_vectors(data), {}, [], [], []
        for name, step in STEPS.items():
            own = regressor.scores(measures_of(data, name, model))[:, np.resize(VIEWS[name], 7)]
            vectors = np.zeros((len(own), teacher[name].shape[1]), np.float32)
            vectors[::step] = teacher[name]
            kept = np.arange(len(own)) % (1 if name in ("dtd10", "kth_tips") else step) == 0
            if name in ("dtd10", "non_textures", "pbr"):
                kept &= folds_of(data, name) >= TESTED_FOLDS
            self.rows[name] = np.where(kept, sum(map(len, scores)) + np.cumsum(kept) - 1, -1)
            scores.append(own[kept])
            taught.append(vectors[kept])
            # Brodatz's kinds only tune the names of materials.
            kinds += np.where(name == "brodatz", "", kinds_of(data, name))[kept].tolist()
        self.scores, vectors = torch.tensor(np.concatenate(scores)), np.concatenate(taught)
        self.kinds = np.array(kinds)
        self.taught = torch.tensor(np.flatnonzero(vectors.any(1)))
        self.teacher = torch.tensor(teacher["phrases"] @ vectors[self.taught].T)


class Space(torch.nn.Module):
    def __init__(self, inputs, words):
        super().__init__()
        self.direct = torch.nn.Linear(inputs, DIMENSIONS, bias=False)
        self.hidden = torch.nn.Linear(inputs, HIDDEN)
        self.from_hidden = torch.nn.Linear(HIDDEN, DIMENSIONS, bias=False)
        self.words = torch.nn.Parameter(0.01 * torch.randn(words, DIMENSIONS))
        self.from_text = torch.nn.Linear(384, DIMENSIONS, bias=False)

    def images(self, scores):
        scores = functional.dropout(scores, 0.25, self.training)
        hidden = functional.dropout(self.hidden(4 * scores).relu(), 0.3, self.training)
        return functional.normalize(self.direct(4 * scores) + self.from_hidden(hidden))

    def phrases(self, bags, readings):
        """Either part is left out at times, so that each also works without the other."""
        if self.training:
            bags = bags * (torch.rand(bags.shape) > 0.15)
            readings = readings * (torch.rand(len(readings), 1) > 0.15)
        words = bags @ self.words / bags.sum(1, keepdim=True).clamp(1).sqrt()
        return functional.normalize(words + self.from_text(3 * readings))


def fit(data, model):
    torch.manual_seed(0)
    mix = pooled(data, model)
    regressor = unfitted(mix, list(mix), 1, 0, emphasis_of)
    images, written = Images(data, model, regressor), written_phrases()
    said = [
        (row, line)
        for row, lines in zip(images.rows["dtd10"], descriptions(data), strict=True)
        for line in lines
        if row >= 0
    ]
    classes = sorted(set(images.kinds) - {""})
    classes = classes + [SYNONYMS[name] for name in SYNONYMS]
    members = np.array(
        [
            (images.kinds == c) | np.isin(images.kinds, [k for k, v in SYNONYMS.items() if v == c])
            for c in classes
        ]
    )
    names = [*PATTERN_NAMES, *MATERIAL_NAMES]
    uses = Counter(word for _, line in said for word in set(words_in(line)))
    words = {word for word, count in uses.items() if count >= LEAST_USES}
    words = np.array(sorted(words | set(words_in(" ".join([*written, *classes, *names])))))

    def encoded(phrases):
        bags = np.float32([np.isin(words, words_in(phrase)) for phrase in phrases])
        readings = np.float32([read(phrase) for phrase in phrases]) * (model == FULL)
        return torch.tensor(bags), torch.tensor(readings)

    by_people, by_model, by_class = (
        encoded([line for _, line in said]),
        encoded(written),
        encoded(classes),
    )
    meant, members = torch.tensor([row for row, _ in said]), torch.tensor(members).float()
    space = Space(images.scores.shape[2], len(words))
    optimiser = torch.optim.AdamW(space.parameters(), weight_decay=0.5)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 4e-3, total_steps=ROUNDS)
    count = len(images.scores)
    for _ in range(ROUNDS):
        seen = SHARPNESS * space.images(images.scores[range(count), torch.randint(7, (count,))])
        some = torch.randint(len(said), (BATCH,))
        logits = space.phrases(*(each[some] for each in by_people)) @ seen.T
        loss = functional.cross_entropy(logits, meant[some])
        some = torch.randint(len(written), (BATCH,))
        logits = space.phrases(*(each[some] for each in by_model)) @ seen[images.taught].T
        wanted = TEACHER_SHARPNESS * images.teacher[some]
        loss += functional.cross_entropy(logits, wanted.softmax(1))
        loss += 0.5 * functional.cross_entropy(logits.T, wanted.T.softmax(1))
        logits = space.phrases(*by_class) @ seen.T
        loss += 0.7 * functional.cross_entropy(logits, members / members.sum(1, keepdim=True))
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()
        schedule.step()
    space.eval()
    with torch.no_grad():
        arrays = arrays_of(regressor, 4 * space.direct.weight.T.numpy(), "image") | {"words": words}
        matrices = {
            "hidden": 4 * space.hidden.weight.T,
            "hidden_bias": space.hidden.bias,
            "from_hidden": space.from_hidden.weight.T,
            "word_vectors": space.words,
            "from_text": 3 * space.from_text.weight.T,
        }
        matrices["patterns"] = space.phrases(*encoded(PATTERN_NAMES))
    return arrays | {name: np.float16(values.detach()) for name, values in matrices.items()}


def main():
    data = data_folder(__doc__)
    for model in MODELS:
        save_fitted(FITTED / f"{model}_language.npz", fit(data, model))


if __name__ == "__main__":
    main()
