import csv
from collections import Counter
from pathlib import Path

import numpy as np

import texturist as tx
from texturist.workflows.procedural_set import spread_apart


def test_near_copies_are_passed_over():
    table = np.array([[0], [0.1], [5], [5.1], [10], [3]])
    assert spread_apart(table, np.array(list("aaaaab")), list("aaab")) == [0, 4, 2, 5]


def test_a_set_covers_the_models_and_each_file_follows_from_its_recipe():
    assert not tx.procedural_set("set", 25, (96, 96), seed=1).problems
    with open("set/recipes.csv", newline="") as file:
        rows = list(csv.DictReader(file))
    assert sorted(Counter(row["model"] for row in rows).values()) == [1] * 21 + [2] * 2
    for row in rows[::6]:
        recipe = tx.load_recipe(Path("set", row["output"]).with_suffix(".json"))
        assert {key: row[key] for key in recipe.parameters} == {
            k: str(v) for k, v in recipe.parameters.items()
        }
        lit = tx.render(recipe.generate((96, 96)), depth=float(row["depth"]), tile=True)
        np.testing.assert_allclose(tx.read(Path("set", row["output"])), lit, atol=0.002)
