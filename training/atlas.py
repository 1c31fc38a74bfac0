"""Build the atlas, and the networks that match a photo to it: half an hour on two cores."""

import warnings

import numpy as np
from augmentation import SIDE, simulate_photo
from corpus import NAMES, each, measured, measures, table
from sklearn.neural_network import MLPClassifier, MLPRegressor

import texturist as tx
from texturist.atlas.entries import FEATURE_STEP, SCALE_STEP, values_of
from texturist.atlas.patterns import RULES
from texturist.atlas.photo_features import FILE, render_features, transposed, transposition_signs
from texturist.core.fitted import save_fitted
from texturist.core.seeds import derive_seed
from texturist.perception.features import stacked
from texturist.perception.scales import SCALES, formula_scales
from texturist.psychometrics.kernel import Scaling

USUAL, WIDE = 400, 140  # recipes of each model: from its good ranges, and from wider ones
FOR_A_RULE = 16
WIDER = {"frequency": (0.5, 2), "stretch": (1, 2.5)}
DARKEST = 0.57  # a darker render has more relief than its pixels can show
SHAPE = (
    *(
        "amplitude",
        "elongation.s",
        "edginess.s",
        "sparseness.s",
        "flow.s",
        "patchiness.s",
        "period",
    ),
    *(
        "peaks",
        "recurrence",
        "wavelength",
        "straight.c",
        "crossed.c",
        "peakedness.s",
        "threefold.o",
    ),
)


def recipe_of(model, number):
    seed = derive_seed(0, "atlas", model, number)
    parameters, known = tx.models()[model].sample(seed), tx.models()[model].parameters
    *draws, stretching = np.random.default_rng(seed).random(len(WIDER) + 1)
    for (name, (down, up)), draw in zip(WIDER.items(), draws, strict=True):
        if number >= USUAL and name in known and (name == "frequency" or stretching < 0.5):
            option = known[name].option
            low, high = (
                max(option.low, option.good[0] * down),
                min(option.high, option.good[1] * up),
            )
            value = low * (high / low) ** draw
            parameters[name] = round(value) if known[name].kind == "int" else float(f"{value:.3g}")
    return tx.Recipe(model, parameters, seed)


def for_patterns():
    """Yield recipes that fit each pattern word's rules, as some, such as bricks, are rare."""
    for pattern, rules in RULES.items():
        for model, rule in rules.items():
            for number in range(FOR_A_RULE if rule else 0):
                seed = derive_seed(0, "atlas", pattern, model, number)
                recipe, generator = tx.Recipe.random(model, seed), np.random.default_rng(seed)
                known = tx.models()[model].parameters
                own = {name: within(known[name], rule[name], generator) for name in rule}
                yield tx.Recipe(model, recipe.parameters | own, seed)


def within(parameter, allowed, generator):
    if isinstance(allowed, str):
        return str(generator.choice(allowed.split()))
    least, most = parameter.option.good or (parameter.option.low, parameter.option.high)
    most = min(parameter.option.high, most * WIDER.get(parameter.name, (1, 1))[1])
    overlaps = allowed[0] < most and least < allowed[1]
    value = generator.uniform(*(np.clip(allowed, least, most) if overlaps else allowed))
    return round(value) if parameter.kind == "int" else float(f"{value:.3g}")


def measure_augmented(recipe, generator):
    height = recipe.generate((SIDE, SIDE))
    return [measured(simulate_photo(height, generator)) for _ in range(2)]


def scaling(prefix, names, values):
    own = Scaling.of(columns := stacked(measures(values), names))
    arrays = {"names": np.array(names), "mean": own.mean, "spread": own.spread}
    return {prefix + key: value for key, value in arrays.items()}, own(columns)


def networks(plain, augmented, features, models):
    """Fit on each recipe's plain render and two simulated photos, half of them transposed."""
    values = np.concatenate([plain, *augmented.swapaxes(0, 1)])
    features, models = np.tile(features, (3, 1)), np.tile(models, 3)
    turned = np.random.default_rng(0).random(len(values)) < 0.5
    values[turned] *= transposition_signs(list(NAMES))
    features[turned] = transposed(features[turned])
    names = [
        name
        for name in NAMES
        if not name.startswith("colour.") and measures(plain)[name].std() > 1e-6
    ]
    arrays, scores = scaling("photo.", names, values)
    settings = {"max_iter": 50, "batch_size": 256, "random_state": 0}
    for name, network, targets in (
        ("look", MLPRegressor(hidden_layer_sizes=[320], alpha=0.02, **settings), features),
        ("model", MLPClassifier(hidden_layer_sizes=[192], alpha=0.1, **settings), models),
    ):
        with warnings.catch_warnings(action="ignore"):  # it stops early on purpose
            network.fit(scores.astype(np.float32), targets)
        for layer in (0, 1):
            arrays[f"{name}.weights{layer}"] = network.coefs_[layer]
            arrays[f"{name}.biases{layer}"] = network.intercepts_[layer]
    return arrays


def build(recipes, plain, augmented):
    kept = measures(plain)["tone.mean"] > DARKEST
    recipes, plain, augmented = np.array(recipes)[kept], plain[kept], augmented[kept]
    arrays, scores = scaling("shape.", [name for name in NAMES if name.startswith(SHAPE)], plain)
    arrays["shape.axes"] = np.linalg.svd(scores, full_matrices=False)[2][:20].T
    features = render_features(measures(plain), arrays)
    models = np.array([list(tx.models()).index(recipe.model) for recipe in recipes], np.uint8)
    values = [values_of(recipe.model, recipe.parameters) for recipe in recipes]
    width, formulas = max(map(len, values)), stacked(formula_scales(measures(plain)), SCALES)
    arrays |= {
        "models": models,
        "values": [row + [0.0] * (width - len(row)) for row in values],
        "seeds": np.array([recipe.seed for recipe in recipes], np.uint32),
        "scales": np.rint(formulas / SCALE_STEP).astype(np.int16),
        "looks": np.rint(features / FEATURE_STEP).astype(np.int16),
    }
    save_fitted(FILE, arrays | networks(plain, augmented, features, models))
    table([{"recipes": len(recipes), "MB": FILE.stat().st_size / 1e6}])


if __name__ == "__main__":
    drawn = [recipe_of(model, number) for model in tx.models() for number in range(USUAL + WIDE)]
    drawn += for_patterns()
    rendered = np.array(each(lambda recipe, _: measured(recipe.render()), drawn))
    build(drawn, rendered, np.array(each(measure_augmented, drawn)))
