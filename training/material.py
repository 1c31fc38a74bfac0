"""Fit the material attributes from one view and from two, and print their model card's tables.

Run texturality.py first.
"""

import re
from dataclasses import asdict

import numpy as np
import pandas as pd
from corpus import PACKAGE, data_folder, each, files, material_ratings, measured, measures, table
from sklearn.cluster import KMeans

import texturist as tx
from texturist.core.fitted import save_fitted
from texturist.images.validation import resized
from texturist.perception.features import stacked
from texturist.perception.material import ATTRIBUTES, novelty, paired
from texturist.psychometrics.kernel import fit_kernel
from texturist.psychometrics.regression import fit_linear
from texturist.psychometrics.scores import pearson
from texturist.psychometrics.validation import cross_validate, random_folds

UNUSED = ("direction", "ps.", "layout", "patchiness", "unevenness", "polarity")
STRONG = ("tone", "colour", "amplitude", "detail")
DARKENED = 4  # the last variation
SEEDS = (1, 2, 3)  # of the folds; the measures and settings were chosen on others


def variations(path, _generator):
    """The whole photo, a square from each end, the whole at half its size, and darkened."""
    picture = tx.read(path)
    side = len(picture)
    parts = picture, picture[:, :side], picture[:, -side:], resized(picture, 0.5), 0.5 * picture
    return [measured(part) for part in parts]


def measured_views(data, view):
    """Each measure as (variations, materials)."""
    paths = [data / "materials" / view / name for name in material_ratings(data).index]
    return measures(np.array(each(variations, paths)))


def emphasis_of(name):
    view, _, measure = name.rpartition(":")
    strong = measure.startswith(STRONG)
    return 0 if measure.startswith(UNUSED) else strong if view == "change" else 1 + strong


class Problem:
    """The features of (materials, variations) and the ratings that they should give."""

    def __init__(self, found, ratings, darkened=True):
        self.names = [name for name in found if emphasis_of(name)]
        self.count = DARKENED + darkened
        self.features, self.ratings = stacked(found, self.names)[:, : self.count], ratings
        self.whole = self.features[:, 0]

    def fit(self, rows):
        return fit_kernel(
            self.features[rows].reshape(-1, len(self.names)),
            self.targets(rows).reshape(-1, len(ATTRIBUTES)),
            penalty=0.02 * self.count,
            emphasis=np.array([emphasis_of(name) for name in self.names]),
            guides=slice(None, None, self.count),
        )

    def targets(self, rows):
        """Return the ratings for every variation, with a lower brightness for the darkened one.

        Mirrors look dark away from the highlight but are rated bright. From the ratings alone, the
        model would learn that darkening a surface hardly matters. So the darkened variation's
        brightness falls with luma at the rate that it does among the matt materials.
        """
        targets = self.ratings[rows, None].repeat(self.count, 1)
        luma = self.features[rows, :, self.names.index("tone.mean")]
        brightness = targets[..., ATTRIBUTES.index("brightness")]
        matt = targets[:, 0, ATTRIBUTES.index("shininess")] < 0
        slope = np.polyfit(luma[matt, 0], brightness[matt, 0], 1)[0]
        brightness[:, DARKENED:] += slope * (luma[:, DARKENED:] - luma[:, :1])
        return targets

    def centres(self, model, rows):
        """Return the centres of the clusters that have four or more materials."""
        scores = model.scores(self.whole[rows])
        groups = KMeans(24, n_init=3, random_state=0).fit(scores)
        return groups.cluster_centers_[np.bincount(groups.labels_) >= 4]

    def held_out(self, folds):
        """Each material's predicted ratings, and its novelty."""

        def fit(rows):
            model = self.fit(rows)
            centres = self.centres(model, rows)
            return lambda x: np.column_stack([model(x), novelty(model.scores(x), centres)])

        found = cross_validate(fit, self.whole, folds)
        return found[:, :-1], found[:, -1]


def error_bars(residuals, distances):
    """Each attribute's error, and the line by which errors grow with novelty."""
    errors = np.sqrt(np.mean(residuals**2, 0))
    relative = np.sqrt(np.mean((residuals / errors) ** 2, 1))
    growth = np.polyfit(distances, relative, 1)
    growth *= np.sqrt(np.mean((relative / np.polyval(growth, distances)) ** 2))
    return {"errors": errors, "growth": growth, "limit": np.percentile(distances, 96)}


def coverage(residuals, distances, folds):
    """The shares of ratings within one and two error bars, set from the other folds."""

    def fit(rows):
        bars = error_bars(residuals[rows], distances[rows])
        return lambda d: bars["errors"] * np.polyval(bars["growth"], d)[:, None]

    bars = cross_validate(fit, distances, folds)
    return [np.mean(abs(residuals) < count * bars) for count in (1, 2)]


def scores_of(name, held_out, ratings, categories):
    """Pooled r by material, on the woods among those, and with whole categories left out."""
    runs = [held_out(random_folds(np.arange(len(ratings)), seed=seed)) for seed in SEEDS]
    wood = categories == "wood"
    return {
        "model": name,
        "by material": np.mean([pearson(run, ratings) for run in runs]),
        "woods": np.mean([pearson(run[wood], ratings[wood]) for run in runs]),
        "by category": pearson(held_out(categories), ratings),
    }


def baselines(data, index, ratings, categories):
    """The paper's eleven statistics, averaged over the views as it averaged over frames."""
    paths = [
        [data / "materials" / v / name for v in ("non-specular", "specular")] for name in index
    ]
    eleven = np.array(each(lambda ps, _: [tx.measure(p, "material").values for p in ps], paths))
    wood = categories == "wood"
    for views, features in (("one view", eleven[:, 0]), ("two views", eleven.mean(1))):
        for ridge in (False, True):

            def held_out(folds, x=features, y=ratings, ridge=ridge):
                return cross_validate(lambda rows: fit_linear(x[rows], y[rows], ridge), x, folds)

            name = f"eleven, {'ridge' if ridge else 'linear'}, {views}"
            alone = held_out(random_folds(np.arange(wood.sum())), features[wood], ratings[wood])
            row = scores_of(name, held_out, ratings, categories)
            yield row | {"fitted on woods": pearson(alone, ratings[wood])}


def main():
    data = data_folder(__doc__)
    people = material_ratings(data)
    ratings = people[list(ATTRIBUTES)].to_numpy()
    names = pd.Series([re.search("[A-Za-z]+", name)[0] for name in people.index])
    categories = names.where(names.map(names.value_counts()) >= 8, "other").to_numpy(str)
    one, other = measured_views(data, "non-specular"), measured_views(data, "specular")
    rows, by_attribute = list(baselines(data, people.index, ratings, categories)), []
    for file, found in (("material", one), ("material_pair", paired(one, other))):
        problem = Problem(found, ratings, darkened=found is one)
        folds = random_folds(np.arange(len(ratings)), seed=1)
        rows.append(scores_of(file, lambda f, p=problem: p.held_out(f)[0], ratings, categories))
        predicted, distances = problem.held_out(folds)
        within = coverage(predicted - ratings, distances, folds)
        print(f"{file}: within one and two error bars: {within[0]:.0%}, {within[1]:.0%}")
        by_attribute.append([pearson(*pair) for pair in zip(predicted.T, ratings.T, strict=True)])
        model = problem.fit(folds >= 0)
        about = {"names": problem.names, "centres": problem.centres(model, folds >= 0)}
        arrays = asdict(model) | about | error_bars(predicted - ratings, distances)
        save_fitted(PACKAGE / f"perception/{file}.npz", arrays)
    table(rows)
    table(
        [
            {"attribute": n, "one": a, "two": b}
            for n, a, b in zip(ATTRIBUTES, *by_attribute, strict=True)
        ]
    )
    for source in ("non_textures", "dtd10", "brodatz"):
        flags = each(lambda path, _: tx.rate_material(path).unfamiliar, files(data / source)[::3])
        print(f"Flagged as unfamiliar in {source}: {np.mean(flags):.0%}")


if __name__ == "__main__":
    main()
