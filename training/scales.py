"""Fit the scales of both models, and print their tables. Run network_axes.py first.

People's ratings count most. Where there are none, people's words, model-labelled laboratory
pictures, and ordered pairs from sweeps and zooms stand in. Elsewhere a scale keeps to its formula.
"""

import re
from functools import cache

import numpy as np
import pandas as pd
from corpus import FITTED as FOLDER
from corpus import data_folder, table
from image_sets import SWEEPS, descriptions, laboratory_ratings
from ridge import (
    MIX,
    Ridge,
    Rows,
    arrays_of,
    folds_of,
    held_out,
    measures_of,
    pooled,
    predicted,
    terms_of,
    unfitted,
)
from sklearn.metrics import roc_auc_score

from texturist.core.fitted import save_fitted
from texturist.perception.models import MODELS
from texturist.perception.scales import FITTED, SCALES, formula_place, on_scale, prior_of
from texturist.psychometrics.scores import spearman

USUAL = ("rocks", "rocks", "materials", "pbr")  # rated photos set the scale of each measure
PENALTY, CLUSTERS, SHARPNESS = 0.1, 128, 3.5

# A set's column, and the line that puts its ratings on the scale from 1 to 9.
RATED = {
    "coarse": {"rocks": ("grain_size", 1, 0), "materials": ("scale_of_pattern", 2, 4.2)},
    "rough": {"rocks": ("rough", 1.1, -0.3), "materials": ("surface_roughness", 2, 4.3)},
    "random": {"rocks": ("organised", -1.15, 11.9)},
    "complexity": {
        "patterns": ("complexity", 0.08, 1),
        "materials": ("pattern_complexity", 2, 4.3),
    },
    "granular": {"rocks": ("has_grain", 4.5, 2.2)},
    "directional": {"materials": ("striped_pattern", 2.2, 4)},
}
PEOPLES_WEIGHT, LABORATORY_WEIGHT, WORDS_WEIGHT = 1.0, 0.3, 0.1

# Words that speak for a scale, and words that speak against it.
WORDS = {
    "contrast": ("contrast|black and white|bold", "pale|faded|pastel|faint|dull"),
    "repetitive": ("repeat|repetit|identical", None),
    "granular": ("grain|granul|gritty|speckl|sandy|pebbl|bead", None),
    "random": ("random|irregular|chaotic|scatter|messy", r"\bregular|symmetric|\beven|equal"),
    "rough": ("rough|coarse", "smooth"),
    "density": (r"dense|tight|packed|crowded|tiny", r"sparse|large|\bbig"),
    "directional": ("parallel|stripe|vertical|horizontal", None),
    "complexity": ("complex|intricate|detailed|chaotic", "simple|plain"),
    "coarse": (r"large|\bbig|thick|wide", r"\bfine|small|tiny|\bthin\b"),
    "regular": (r"\bregular|symmetric|\beven|equal", "random|irregular|uneven"),
    "oriented": (r"\bline|streak|strand|thread|stripe", r"round|spot|\bdot|circ"),
    "uniform": (r"uniform|\beven|consistent", "uneven|patch|blotch|non.?uniform"),
}
# How firmly unrated textures hold each scale to its formula.
ANCHORS = dict.fromkeys(FITTED, 0.12) | {
    "rough": 0.006,
    "complexity": 0.012,
    "coarse": 0.04,
    "random": 0.04,
}
ANCHORED = ("dtd10", "pbr", "kth_tips", "procedural", "non_textures", "rocks", "materials")
COARSER = 0.2  # people call coarse what the formula puts in the middle
BY_ZOOM = {"coarse": 0.35, "density": -0.3}  # of seeing a quarter of the picture
BY_HALF_CONTRAST = {"rough": -0.25, "complexity": -0.2}
BY_SWEEP_STEP = 0.4


def place_of(rating):
    """The inverse of `on_scale`."""
    share = np.clip((np.asarray(rating, float) - 5) / 4, -0.975, 0.975)
    return share / (1 - share**8) ** (1 / 8)


def peoples(data, scale, source):
    column, slope, offset = RATED[scale][source]
    return slope * pd.read_csv(data / source / "ratings.csv")[column].to_numpy() + offset


def said_of(data, scale):
    """For each DTD photo, 1 if it was given only the scale's words, -1 only their opposites."""
    texts = [" ".join(lines).lower() for lines in descriptions(data)]
    has, lacks = (np.array([bool(p and re.search(p, t)) for t in texts]) for p in WORDS[scale])
    return has.astype(int) - lacks


class Scales:
    def __init__(self, data, model):
        self.data, self.model = data, model
        mix = pooled(data, model, (*MIX, "patterns"))
        self.regressor = unfitted(
            mix,
            [n for n in mix if not n.startswith(("direction", "pal"))],
            CLUSTERS,
            SHARPNESS,
            usual=pooled(data, model, USUAL),
        )
        self.terms = cache(
            lambda source: terms_of(self.regressor, measures_of(data, source, model))
        )

    def formula(self, scale, source):
        return formula_place(scale, measures_of(self.data, source, self.model)).T

    def prior(self, scale, source):
        return prior_of(scale, self.formula(scale, source))

    def towards(self, scale, source, places, weight):
        """Rows that draw an item's first views towards these places."""
        views = np.s_[:, : places.shape[1]]
        targets, folds = places - self.prior(scale, source)[views], folds_of(self.data, source)
        return Rows(source, self.terms(source)[views], targets, weight, folds)

    def apart(self, scale, source, first, second, steps, weight):
        """Rows that put one view of an item so many steps above another."""
        terms, prior = self.terms(source), self.prior(scale, source)
        targets = np.reshape(steps, (-1, 1)) - (prior[:, [second]] - prior[:, [first]])
        return Rows(
            source,
            terms[:, [second]],
            targets,
            weight,
            folds_of(self.data, source),
            terms[:, [first]],
        )

    def rows(self, scale):
        for source in RATED.get(scale, ()):
            views = 3 if source != "patterns" else 2
            places = place_of(peoples(self.data, scale, source))[:, None].repeat(views, 1)
            yield self.towards(
                scale, source, places, PEOPLES_WEIGHT * (0.2 if scale == "granular" else 1)
            )
        plain = laboratory_ratings()[scale]
        yield self.towards(scale, "laboratory", place_of(plain)[:, None], LABORATORY_WEIGHT)
        for source in (name for name in ANCHORED if name not in RATED.get(scale, ())):
            places = self.formula(scale, source)[:, :1].clip(-1.2, 1.2) + COARSER * (
                scale == "coarse"
            )
            weight = ANCHORS[scale] * (3 if source == "procedural" else 1)
            yield self.towards(scale, source, places, weight)
        said, usual = said_of(self.data, scale), self.formula(scale, "dtd10")[:, 0].clip(-1, 1)
        places = np.where(said, 0.5 * usual + 0.5 * said, np.nan)
        yield self.towards(scale, "dtd10", places[:, None], WORDS_WEIGHT)
        if scale in BY_ZOOM:
            for source in ("pbr", "procedural"):
                yield self.apart(scale, source, 0, 1, BY_ZOOM[scale], 0.08)
        fainter = BY_HALF_CONTRAST.get(scale, 0)
        for view, step, weight in (
            (1, fainter, 0.1 if fainter else 5),
            (2, 0, 5),
            (3, 0, 0.2),
            (4, 0, 0.2),
        ):
            yield self.apart(scale, "changes", 0, view, step, weight)
        own = np.where([sweep[0] == scale for sweep in SWEEPS], BY_SWEEP_STEP, np.nan).repeat(4)
        for view in (1, 2):
            yield self.apart(scale, "sweeps", view - 1, view, own, 0.2)

    def rated(self, scale, source, weights):
        """(items, views) on the scale. `weights` are one fit's, or each fold's."""
        if scale not in FITTED:
            return on_scale(self.formula(scale, source))
        terms, folds = self.terms(source), folds_of(self.data, source)
        outputs = (
            predicted(terms, weights) if weights.ndim == 3 else held_out(terms, weights, folds)
        )
        return on_scale(self.prior(scale, source) + outputs[..., 0])


def figures(scales, scale, ridge):
    """The scale's rows of the two tables, and its error."""
    data, by_fold = scales.data, ridge and ridge.by_fold()
    rated, squares = [], []
    for source in RATED.get(scale, ()):
        theirs, ours = peoples(data, scale, source), scales.rated(scale, source, by_fold)[:, 0]
        unseen = scales.rated(scale, source, ridge and ridge.weights(source))[:, 0]
        row = {
            "model": scales.model,
            "scale": scale,
            "set": source,
            "rating": RATED[scale][source][0],
        }
        rated.append(
            row | {"held out": spearman(ours, theirs), "set left out": spearman(unseen, theirs)}
        )
        squares.append(np.mean((ours - theirs) ** 2))
    said, ours = said_of(data, scale), scales.rated(scale, "dtd10", by_fold)[:, 0]
    judged = (said != 0) | (WORDS[scale][1] is None)
    plain = laboratory_ratings().get(scale, np.nan)
    gaps = abs(scales.rated(scale, "laboratory", by_fold)[:, 0] - np.clip(plain, 1, 9))
    moves = abs((changed := scales.rated(scale, "changes", by_fold))[:, 1:] - changed[:, :1]).mean(
        0
    )
    pieces = scales.rated(scale, "brodatz", by_fold)[:, 5:]
    error = np.sqrt(np.mean(squares) if squares else pieces.var(1, ddof=1).mean())
    other = {
        "model": scales.model,
        "scale": scale,
        "words": roc_auc_score(said[judged] > 0, ours[judged]),
    }
    other["laboratory"] = np.nanmean(gaps) if scale in FITTED else ""
    other |= dict(zip(("half contrast", "smaller", "turned", "grey"), moves.tolist(), strict=True))
    return rated, other | {"error": float(error)}


def main():
    data, rated, others = data_folder(__doc__), [], []
    for model in MODELS:
        scales, weights, errors = Scales(data, model), {}, []
        for scale in SCALES:
            ridge = Ridge(list(scales.rows(scale)), PENALTY) if scale in FITTED else None
            weights[scale] = ridge and ridge.weights()
            rows, other = figures(scales, scale, ridge)
            rated, others, errors = rated + rows, [*others, other], [*errors, other["error"]]
        arrays = arrays_of(scales.regressor, np.dstack([weights[n] for n in FITTED]), "scales")
        save_fitted(FOLDER / f"{model}_scales.npz", arrays | {"errors": errors})
    table(rated)
    table(others)


if __name__ == "__main__":
    main()
