"""Each descriptor's accuracy on KTH-TIPS: a linear SVM on half of it, scored on the other half.

Figures are means over ten random halves, each with half of every material. Within a training
half, cross-validation picks the SVM's C and, in the last row, which descriptors to combine.
"""

from itertools import combinations

import numpy as np
from common import arguments, header, row
from sklearn.model_selection import StratifiedKFold, StratifiedShuffleSplit
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

import texturist as tx
from texturist.descriptors.family import DESCRIPTORS


def gram_matrix(table, train):
    """The linear kernel of a descriptor's standardised values, scaled so that all weigh alike."""
    scaled = StandardScaler().fit(table[train]).transform(table)
    return scaled @ scaled.T / table.shape[1]


def accuracy(gram, labels, train, test, cost):
    svm = SVC(C=cost, kernel="precomputed").fit(gram[np.ix_(train, train)], labels[train])
    return svm.score(gram[np.ix_(test, train)], labels[test])


def choose_and_score(grams, choices, labels, train, test):
    """The test accuracy of the choice of descriptors and C that cross-validates best."""
    folds = list(StratifiedKFold(5, shuffle=True, random_state=0).split(train, labels[train]))
    best = (0,)
    for names in choices:
        gram = sum(grams[name] for name in names)
        for cost in (1, 10, 100):
            score = np.mean([accuracy(gram, labels, train[a], train[b], cost) for a, b in folds])
            best = max(best, (score, len(names), names, cost))
    _, _, names, cost = best
    return accuracy(sum(grams[name] for name in names), labels, train, test, cost), names


def main():
    paths = sorted((arguments(__doc__).data / "kth_tips").glob("*/*.png"))
    labels = np.array([path.parent.name for path in paths])
    tables = {name: tx.TextureFeatures(name).fit_transform(paths) for name in DESCRIPTORS}
    # Signed square roots, as is usual for histograms and energies, keep a few large values from
    # deciding everything.
    tables = {name: np.sign(table) * np.sqrt(abs(table)) for name, table in tables.items()}
    everything = [tuple(DESCRIPTORS)]
    choices = {name: [(name,)] for name in DESCRIPTORS} | {"all": everything}
    choices["best three, or all"] = [*combinations(DESCRIPTORS, 3), *everything]
    results = {name: [] for name in choices}
    for train, test in StratifiedShuffleSplit(10, test_size=0.5, random_state=0).split(
        labels, labels
    ):
        grams = {name: gram_matrix(table, train) for name, table in tables.items()}
        for name, options in choices.items():
            results[name].append(choose_and_score(grams, options, labels, train, test))
    header("descriptor", "values", "accuracy, %", "SD over halves")
    for name, found in results.items():
        scores = 100 * np.array([score for score, _ in found])
        row(
            name,
            tables[name].shape[1] if name in tables else "",
            scores.mean(),
            round(scores.std(), 1),
        )
    print("\nChosen:", *("+".join(names) for _, names in found), sep="\n  ")


if __name__ == "__main__":
    main()
