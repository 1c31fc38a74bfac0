"""Fit the texturality model, and print the tables of its model card.

Nobody has labelled these images as textures or not. Sets of textures against sets of scenes and
objects stand in for that, and each set is judged by models that saw none of it.
"""

from dataclasses import asdict

import cv2
import numpy as np
from corpus import (
    NAMES,
    PACKAGE,
    data_folder,
    each,
    files,
    measured,
    measures,
    picture_of,
    recipes,
    table,
)

import texturist as tx
from texturist.core.fitted import save_fitted
from texturist.images.pixels import to_grey
from texturist.perception.features import is_blank
from texturist.psychometrics.classification import (
    balanced_accuracy,
    balancing_weights,
    fit_odds,
    fit_svm,
)
from texturist.psychometrics.kernel import fit_kernel
from texturist.psychometrics.scores import calibration_error, pearson, spearman
from texturist.psychometrics.validation import cross_validate, random_folds

TEXTURES = ("brodatz", "kth_tips", "materials", "dtd10")
OTHERS = ("non_textures", "bsds500")

# At 256 pixels a side, scales 0 to 3 are 64, 32, 16 and 8 cycles an image.
PAPERS_SIX = (
    *("ps.position.energy.scale2", "ps.position.energy.scale3"),
    *("ps.scale.energy.scale1", "ps.scale.energy.scale2"),
    *("ps.position.linear.scale0", "ps.position.linear.scale1"),
)
VARIANTS = {
    "the paper's six": PAPERS_SIX,
    "12 moments": ("ps.power", "ps.skew", "ps.kurtosis"),
    "all 34": ("ps.",),
}
# Colour, exposure, resolution and orientation are left out: they identify the data set.
SHIPPED = (
    *("ps.", "layout.tone", "layout.energy", "layout.sharpness", "layout.direction"),
    *("patchiness", "unevenness", "sparseness", "edginess", "elongation", "flow", "polarity"),
    *("amplitude", "wavelength", "period", "peaks", "recurrence"),
    *("striped", "crossed", "straight", "pattern.medium", "pattern.broad"),
)


def sources(data):
    """Each source's images, and how many variations of each are fitted on."""
    return {
        "brodatz": (files(data / "brodatz"), 12),
        "kth_tips": (files(data / "kth_tips")[::2], 1),
        "materials": (files(data / "materials"), 1),
        "dtd10": (files(data / "dtd10"), 2),
        "procedural": (recipes(345), 3),
        "non_textures": (files(data / "non_textures"), 5),
        "bsds500": (files(data / "bsds500/images"), 5),
    }


def equalised(grey, generator, strips):
    """A crop at a random size, tone and JPEG quality, drawn alike for every source."""
    grey = grey.T if grey.shape[0] > grey.shape[1] else grey
    aspect = generator.choice([1, 1, 4 / 3, 3 / 2, 3] if strips else [1, 4 / 3])
    rows = int(min(len(grey), grey.shape[1] / aspect * 4 / 3) * generator.uniform(0.8, 1))
    columns = min(int(rows * aspect), grey.shape[1])
    top, left = generator.integers(np.subtract(grey.shape, (rows, columns)) + 1)
    factor = min(1, generator.uniform(128, 340) / rows)
    crop = grey[top : top + rows, left : left + columns]
    crop = cv2.resize(crop, None, fx=factor, fy=factor, interpolation=cv2.INTER_AREA).clip(0, 1)
    toned = crop ** np.exp(generator.uniform(-0.3, 0.3)) * generator.uniform(0.5, 1)
    quality = [cv2.IMWRITE_JPEG_QUALITY, int(generator.integers(70, 96))]
    saved = cv2.imencode(".jpg", np.round(255 * toned).astype(np.uint8), quality)[1]
    return cv2.imdecode(saved, cv2.IMREAD_GRAYSCALE)


def casually_taken(grey, generator, nearest):
    """The same surface from closer by, at an angle, in uneven light and partly out of focus."""
    size = np.array(grey.shape[::-1])
    corners = np.array([(0, 0), (1, 0), (1, 1), (0, 1)])
    share = generator.uniform(nearest, 1)
    seen = corners + (1 - 2 * corners) * generator.uniform(0, 0.2, (4, 2))
    seen = seen * share + generator.uniform(0, 1 - share, 2)
    warp = cv2.getPerspectiveTransform(np.float32(seen * size), np.float32(corners * size * share))
    flags = {"flags": cv2.INTER_CUBIC, "borderMode": cv2.BORDER_REFLECT}
    warped = cv2.warpPerspective(grey, warp, (size * share).astype(int), **flags)
    strengths = generator.uniform(0, 1, 3) * (0.25, 0.6, 0.15)
    light, defocus, glare = (
        cv2.resize(
            generator.normal(0, each, (3, 3)), warped.shape[::-1], None, 0, 0, cv2.INTER_CUBIC
        )
        for each in strengths
    )
    blurred = cv2.GaussianBlur(warped, (0, 0), min(warped.shape) / 120)
    lit = (warped + defocus.clip(0, 1) * (blurred - warped)) * np.exp(
        light - np.percentile(light, 80)
    )
    return (lit + glare.clip(0, 1) * (1 - lit)).clip(0, 1).astype(np.float32)


def examples(job, generator):
    """The image's equalised copy, which is only tested on, and then its variations."""
    source, item, count = job
    grey = to_grey(np.atleast_3d(picture_of(item))[..., :3].squeeze())
    nearest = 0.3 if source in ("brodatz", "procedural") else 0.9
    varied = [
        casually_taken(grey, generator, nearest) if generator.random() < 0.6 else grey.copy()
        for _ in range(count)
    ]
    return [measured(equalised(p, generator, p is not grey)) for p in (grey, *varied)]


def columns_of(starts):
    return np.array([name.startswith(starts) for name in NAMES])


def main():
    data = data_folder(__doc__)
    jobs = [(name, item, n) for name, (items, n) in sources(data).items() for item in items]
    found = each(examples, jobs)
    features = np.concatenate(found)
    image = np.repeat(np.arange(len(jobs)), [len(rows) for rows in found])
    source = np.array([job[0] for job in jobs])[image]
    label, tested = ~np.isin(source, OTHERS), np.diff(image, prepend=-1) > 0
    judged = tested & (source != "procedural")

    def fitter(method, columns):
        def fit(rows):
            rows = rows & ~tested
            weights = balancing_weights(label[rows], source[rows])
            return method(features[rows][:, columns], label[rows], weights)

        return fit

    def kernel(features, labels, weights):
        """The SVM's scores as random features, which hold none of its support vectors."""
        targets, guides = fit_svm(features, labels, weights)(features)[:, None], slice(0, None, 4)
        return fit_kernel(
            features, targets, penalty=0.05, weights=weights, guides=guides, waves=1024
        )

    def held_out(method, starts, folds):
        columns = columns_of(starts)
        return cross_validate(fitter(method, columns), features[:, columns], folds).ravel()

    def summary(name, scores):
        found, row = (scores > 0) & ~is_blank(measures(features)), {"model": name}
        for title, rows in (("all", judged), ("without dtd10", judged & (source != "dtd10"))):
            row[title] = balanced_accuracy(found[rows], label[rows], source[rows])
        return row | {
            s: np.mean((found == label)[judged & (source == s)]) for s in TEXTURES + OTHERS
        }

    rows = [summary(f"SVM, {n}", held_out(fit_svm, s, source)) for n, s in VARIANTS.items()]
    rows.append(summary(f"SVM, {columns_of(SHIPPED).sum()}", held_out(fit_svm, SHIPPED, source)))
    unseen = held_out(kernel, SHIPPED, source)
    familiar = held_out(kernel, SHIPPED, random_folds(image, 5))
    table([*rows, summary("shipped", unseen), summary("shipped, unseen images", familiar)])

    weights = balancing_weights(label[judged], source[judged])
    slope, offset = fit_odds(familiar[judged], label[judged], weights)
    estimates = 1 / (1 + np.exp(-slope * unseen[judged] - offset))
    error = calibration_error(estimates, label[judged], weights)
    print(f"\nCalibration error on unseen sources: {error:.3f}")

    model = fitter(kernel, columns_of(SHIPPED))(np.ones(len(label), bool))
    names = np.array(NAMES)[columns_of(SHIPPED)]
    about = {"names": names, "odds": (slope, offset)}
    save_fitted(PACKAGE / "perception/texturality.npz", asdict(model) | about)

    chosen = [np.flatnonzero(source[judged] == name) for name in TEXTURES + OTHERS]
    chosen = np.concatenate([rows[np.linspace(0, len(rows) - 1, 25, dtype=int)] for rows in chosen])
    paths = [jobs[number][1] for number in image[judged][chosen]]
    likeness = np.array(each(lambda path, _: tx.resemblance(path), paths))
    print(f"Resemblance against texturality on unseen sources, {len(paths)} images:", end=" ")
    ours = estimates[chosen]
    print(f"r = {pearson(likeness, ours):.2f}, rank {spearman(likeness, ours):.2f}")
    accuracy = balanced_accuracy(likeness > 0.5, label[judged][chosen], source[judged][chosen])
    print(f"Balanced accuracy of resemblance over a half: {accuracy:.3f}")


if __name__ == "__main__":
    main()
