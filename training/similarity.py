"""Axes along which people judge rocks alike or different, and the tests of a distance."""

from functools import cache

import numpy as np
import pandas as pd
import torch
from corpus import files
from ridge import kernel_of, weights_of

from texturist.psychometrics.scores import spearman

AXES, PENALTY = 16, 2e-5


@cache
def rock_judgments(data):
    """Single judgments, with each rock as its row; and each less its participant's mean."""
    rows = {
        int(name[:3]): n for n, name in enumerate(pd.read_csv(data / "rocks/ratings.csv")["file"])
    }
    judged = pd.read_csv(data / "rocks/similarity.csv")
    judged[["first", "second"]] = judged[["first", "second"]].map(rows.get)
    by_person = judged.groupby("participant")["similarity"]
    judged["own"] = (judged["similarity"] - by_person.transform("mean")) / by_person.transform(
        "std"
    )
    return judged[judged["first"] != judged["second"]].dropna()


def fit_axes(data, terms, used, penalty=PENALTY):
    """A regressor's weights for the axes, fitted on pairs of the `used` rocks."""
    judged, count = rock_judgments(data), len(terms)
    totals, counts = np.zeros((2, count, count), np.float32)
    np.add.at(totals, (judged["first"], judged["second"]), judged["own"])
    np.add.at(counts, (judged["first"], judged["second"]), 1)
    totals, counts = (torch.tensor((each + each.T)[used][:, used]) for each in (totals, counts))
    # The kernel's leading eigenvectors stand in for the regressor's many terms.
    flat = terms[used].ravel()
    sizes, turn = (each[..., -600:] for each in np.linalg.eigh(kernel_of(flat).astype(float)))
    places = torch.tensor(np.float32(turn * np.sqrt(sizes)).reshape(*terms[used].shape, -1))
    torch.manual_seed(0)
    weights = (0.3 * torch.randn(places.shape[2], AXES)).requires_grad_()
    middle = torch.tensor(1.5, requires_grad=True)
    optimiser = torch.optim.LBFGS([weights, middle], max_iter=120, line_search_fn="strong_wolfe")

    def loss():
        optimiser.zero_grad()
        points = places @ weights
        mean = points.mean(1)
        squares = (mean**2).sum(1)
        distances = (squares[:, None] + squares - 2 * mean @ mean.T).clamp(0).add(0.05).sqrt()
        predicted = middle - 2 * torch.log1p(distances)
        misfit = (counts * predicted**2 - 2 * totals * predicted).sum() / counts.sum()
        value = misfit + penalty * (weights**2).sum() + 0.3 * points.var(1).sum(1).mean()
        value.backward()
        return value

    optimiser.step(loss)
    return weights_of(flat, turn / np.sqrt(sizes) @ weights.detach().numpy())


def rock_score(data, vectors_by_fold, folds):
    """Spearman's with single judgments of two rocks that are both in the fold that was left out."""
    judged, ours, theirs = rock_judgments(data), [], []
    first, second = judged["first"].to_numpy(int), judged["second"].to_numpy(int)
    for fold, vectors in enumerate(vectors_by_fold):
        pairs = (folds[first] == fold) & (folds[second] == fold)
        ours.append(np.linalg.norm(vectors[first[pairs]] - vectors[second[pairs]], axis=1))
        theirs.append(judged["similarity"][pairs])
    return -spearman(np.concatenate(ours), np.concatenate(theirs))


@cache
def triads(data):
    """The rows of a, b and c; how often people saw a and b differ more; and the morph."""
    rows = {path.stem: n for n, path in enumerate(files(data / "morphs"))}
    trials = pd.read_csv(data / "morphs/trials.csv")
    shares = trials.groupby(["morph", "a", "b", "c"], as_index=False)["ab_differ_more"].mean()
    steps = [
        [rows[f"{m:02}_{s:02}"] for m, s in zip(shares["morph"], shares[x], strict=True)]
        for x in "abc"
    ]
    return np.array(steps), shares["ab_differ_more"].to_numpy(), shares["morph"].to_numpy()


def triad_ratios(data, vectors):
    a, b, c = vectors[triads(data)[0]]
    return np.linalg.norm(a - b, axis=1) / np.linalg.norm(b - c, axis=1)


def morph_score(data, vectors):
    return spearman(triad_ratios(data, vectors), triads(data)[1])
