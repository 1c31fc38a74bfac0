"""The analyses on people's data, their time on simulated data, and their parts beside peers."""

import sys
import tempfile
from pathlib import Path

import krippendorff
import numpy as np
import pandas as pd
from common import arguments, header, median_seconds, row, run_process
from scipy.spatial.distance import cdist
from sklearn.manifold import Isomap
from sklearn.model_selection import LeaveOneOut, cross_val_predict
from sklearn.svm import SVC
from statsmodels.stats.anova import AnovaRM

import texturist as tx
from texturist.psychometrics.agreement import krippendorff_alpha, repeated_measures_anova
from texturist.psychometrics.classification import leave_one_out_classes
from texturist.psychometrics.manifolds import isomap


def simulate(folder, count, people=20):
    """Simulated participants, who sort and rate 23 models' stimuli by their hidden places."""
    generator = np.random.default_rng(count)
    models = np.arange(count) % 23
    places = generator.normal(0, 2, (23, 3))[models] + generator.normal(0, 0.5, (count, 3))
    mixing, groups, ratings = generator.normal(size=(3, 12)), [], []
    for person in range(people):
        seen = places + generator.normal(0, 0.5, places.shape)
        own = {"participant": f"sim{person}", "stimulus": np.arange(count)}
        piles = cdist(seen, seen[generator.choice(count, generator.integers(5, 30))]).argmin(1)
        groups.append(pd.DataFrame(own | {"group": piles}))
        scores = (5 + seen @ mixing / 2).round().clip(1, 9)
        ratings.append(pd.DataFrame(own | {f"scale{n}": s for n, s in enumerate(scores.T)}))
    labels = [pd.DataFrame({"stimulus": np.arange(count), "model": [f"m{m}" for m in models]})]
    for name, parts in {"similarity": groups, "ratings": ratings, "labels": labels}.items():
        pd.concat(parts).to_csv(folder / f"{name}.csv", index=False)
    return [f"--{name}={folder / name}.csv" for name in ("similarity", "ratings", "labels")]


def parts(similarity):
    generator = np.random.default_rng(0)
    ratings = generator.integers(1, 10, (58, 450)).astype(float)
    long = pd.DataFrame(ratings[:30, :30]).stack().rename_axis(["p", "s"]).reset_index(name="y")
    classes = np.arange(450) % 23
    features = generator.normal(size=(23, 12))[classes] + generator.normal(size=(450, 12))
    header("part", "peer", "ours, ms", "peer, ms", "ratio")
    for name, peer, *jobs in [
        (
            "Isomap, 450",
            "scikit-learn",
            lambda: isomap(1 - similarity),
            lambda: Isomap(n_neighbors=30, n_components=3, metric="precomputed").fit(
                1 - similarity
            ),
        ),
        (
            "Alpha, 58 by 450",
            "krippendorff",
            lambda: krippendorff_alpha(ratings),
            lambda: krippendorff.alpha(ratings),
        ),
        (
            "ANOVA, 30 by 30",
            "statsmodels",
            lambda: repeated_measures_anova(ratings[:30, :30]),
            lambda: AnovaRM(long, "y", "p", ["s"]).fit(),
        ),
        (
            "Leave-one-out SVM, 450",
            "scikit-learn",
            lambda: leave_one_out_classes(features, classes),
            lambda: cross_val_predict(SVC(), features, classes, cv=LeaveOneOut()),
        ),
    ]:
        ours, theirs = median_seconds(*jobs, repeats=1 if "SVM" in name else 7)
        row(name, peer, 1000 * ours, 1000 * theirs, theirs / ours)


def main():
    data = arguments(__doc__).data
    files = {name: data / f"ptd/{name}.csv" for name in ("similarity", "ratings")}
    found = tx.analyze(**files)
    print(found.figures, found.tables["axis_correlations"][:3].round(2).to_string(), sep="\n")
    print(found.tables["axis_regressions"].round(2).to_string())
    with tempfile.TemporaryDirectory() as scratch:
        folder, rated = Path(scratch), pd.read_csv(data / "materials/ratings.csv")
        woods = rated[rated["file"].str.contains("wood")]
        woods[::2].to_csv(first := folder / "first.csv", index=False)
        woods[1::2].to_csv(second := folder / "second.csv", index=False)
        views = [data / "materials" / view for view in ("non-specular", "specular")]
        found = tx.analyze(ratings=first, test_ratings=second, images=views)
        print(found.figures)
        for name in ("regression", "leave_one_statistic_out", "views", "adding_spreads"):
            print(found.tables[name].round(2).to_string())
        header("report", "s", "MB")
        command = [sys.executable, "-m", "texturist", "study", "analyze", "-o", folder / "r.html"]
        row("Liu et al.", *run_process(*command, *(f"--{n}={p}" for n, p in files.items())))
        for count in (200, 2000):
            row(f"{count} simulated", *run_process(*command, *simulate(folder, count)))
    parts(np.loadtxt(files["similarity"], delimiter=","))


if __name__ == "__main__":
    main()
