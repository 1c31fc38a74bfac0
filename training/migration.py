"""Fit the map that reads an index of release 0.1.0 as one of the light model, and print its table.

Index one folder of a few thousand varied images twice: with that release, and with
`--perceptual-model light`. Run it again whenever the light model is fitted again.
"""

import argparse
import sqlite3
from contextlib import closing

import numpy as np
from corpus import table
from scipy.spatial.distance import pdist
from sklearn.linear_model import RidgeCV
from sklearn.model_selection import KFold, cross_val_predict

from texturist.catalog.migration import ESTIMATED, FILE, RELEASED_ROW, released_numbers
from texturist.catalog.records import ROW
from texturist.core.fitted import save_fitted
from texturist.psychometrics.scores import pearson, spearman


def rows_of(path, layout):
    with closing(sqlite3.connect(path)) as database:
        found = database.execute("SELECT numbers FROM images ORDER BY name")
        return np.frombuffer(b"".join(row for (row,) in found), layout)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("released")
    parser.add_argument("light")
    given = parser.parse_args()
    numbers = released_numbers(rows_of(given.released, RELEASED_ROW)).astype(float)
    wanted, arrays, figures = rows_of(given.light, ROW), {}, []
    ridge = RidgeCV(np.logspace(-3, 2, 11), fit_intercept=False)
    for name in ESTIMATED:
        arrays[name] = ridge.fit(numbers, true := wanted[name]).coef_.T
        held = cross_val_predict(ridge, numbers, true, cv=KFold(5, shuffle=True, random_state=0))
        figures.append(
            {
                "field": name,
                "r": pearson(held - true.mean(0), true - true.mean(0)),
                "distances, Spearman": spearman(pdist(held[::4]), pdist(true[::4])),
            }
        )
    save_fitted(FILE, arrays)
    table(figures)


if __name__ == "__main__":
    main()
