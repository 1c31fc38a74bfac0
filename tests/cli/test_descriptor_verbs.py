import csv
import json

import numpy as np
import pytest

import texturist as tx


def test_measure_takes_several_features_their_options_and_a_mask(run):
    tx.write("mask.png", np.tri(96, 128))
    line = "measure photos/gravel.png --features cooccurrence,lbp --offsets -1:2,0:1 --radii 2"
    found = json.loads(run(f"{line} --mask mask.png --json").out)["values"]
    options = {"offsets": [(-1, 2), (0, 1)], "radii": [2], "mask": np.tri(96, 128)}
    assert found == tx.measure("photos/gravel.png", "cooccurrence,lbp", **options).to_dict()


def test_a_folder_is_a_row_a_file_or_one_row_of_frames(run):
    def table(line):
        assert run(f"{line} --features material -o photos/table.csv").status == 0
        with open("photos/table.csv", newline="") as file:
            return [float(row["material.mean"]) for row in csv.DictReader(file)]

    each = table("measure photos")
    assert len(each) == 2
    assert table("measure photos --frames") == pytest.approx([np.mean(each)])
    tx.write("photos/wood.png", np.zeros((20, 20)))
    assert table("measure photos --frames") == pytest.approx([each[0] / 2])


def test_compare(run):
    assert "No difference" in run("compare photos/gravel.png photos/gravel.png").out
    assert "The textures differ" in run("compare photos/gravel.png photos/wood.png").out
    found = json.loads(run("compare photos/gravel.png photos/wood.png --json").out)
    assert found["p_value"] == tx.compare("photos/gravel.png", "photos/wood.png").p_value


def test_dense_writes_arrays_or_a_picture(run):
    for name in ("maps.npz", "maps.png"):
        assert run(f"dense photos/gravel.png --features lbp --window 9 -o {name}").status == 0
    with np.load("maps.npz") as stored:
        expected = tx.feature_maps("photos/gravel.png", "lbp", 9).values
        np.testing.assert_array_equal(stored["values"], expected)
    assert tx.read("maps.png").shape[1] > 1000


def test_textons_are_learnt_then_used(run):
    assert run("textons photos --bank leung-malik --count 6 -o mine.npz").status == 0
    assert run("textons photos/gravel.png --dictionary mine.npz -o map.png").status == 0
    assert 1 < len(np.unique(tx.read("map.png").reshape(-1, 3), axis=0)) <= 6
    printed = run("measure photos/gravel.png --features textons --dictionary mine.npz").out
    assert len(printed.splitlines()) == 6


def test_filters(run):
    found = json.loads(run("filters gabor --scales 1 --orientations 2 -o bank.png --json").out)
    assert len(found["responses"]) == 4
    assert "Did you mean 'mr8'" in run("filters MR8 -o bank.png").err
