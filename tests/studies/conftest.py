"""Simulated participants of known structure. No test here uses a person's judgments."""

from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest


@pytest.fixture
def simulated():
    """Three families of three models, in three dimensions; models 0 and 1 are twins.

    Participants group by place, with noise, and rate six scales that follow the three axes. The
    last of them answers at random.
    """
    generator = np.random.default_rng(0)
    families = np.array([[-6, -2, 0], [6, -2, 0], [0, 4, 0]]).repeat(3, 0)
    centres = families + np.tile([[0, 0, -2.2], [0, 0, 0], [0, 0, 2.2]], (3, 1))
    centres[1] = centres[0]
    models = np.arange(90) // 10
    places = centres[models] + generator.normal(0, 0.4, (90, 3))
    names = [f"s{number:02}" for number in range(90)]
    groups, ratings = [], []
    for person in range(12):
        seen = places + generator.normal(0, 0.5 if person < 11 else 100, places.shape)
        seeds = seen[generator.choice(90, generator.integers(3, 9), replace=False)]
        piles = np.linalg.norm(seen[:, None] - seeds, axis=2).argmin(1)
        groups += [(f"sim{person}", *pair) for pair in zip(names, piles, strict=True)]
        scores = 5 + 2 * np.hstack([seen, -seen]) / np.tile(seen.std(0), 2)
        ratings += [(f"sim{person}", name, *row) for name, row in zip(names, scores, strict=True)]
    scales = ["x", "y", "z", "not x", "not y", "not z"]
    frames = {
        "groups": pd.DataFrame(groups, columns=["participant", "stimulus", "group"]),
        "ratings": pd.DataFrame(ratings, columns=["participant", "stimulus", *scales]),
        "labels": pd.DataFrame({"stimulus": names, "model": [f"m{model}" for model in models]}),
    }
    for name, frame in frames.items():
        frame.to_csv(f"{name}.csv", index=False)
    files = {"similarity": "groups.csv", "ratings": "ratings.csv", "labels": "labels.csv"}
    return SimpleNamespace(files=files, places=places, **frames)
