import os
from pathlib import Path

import numpy as np
import pytest
import scipy.io
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import linear_sum_assignment
from scipy.spatial.distance import cdist

import texturist as tx
from texturist.segmentation.matching import TOLERANCE, count_matches
from texturist.segmentation.thinning import thin
from texturist.segmentation.truth import read_truth

CHECK = (
    Path(os.environ.get("TEXTURIST_DATA", Path(__file__).parents[3] / "shared/data"))
    / "bsds500/scorer_check"
)


def line(column, rows=slice(None)):
    lines = np.zeros((300, 400), bool)
    lines[rows, column] = True
    return lines


@pytest.mark.skipif(not CHECK.is_dir(), reason="needs BSDS500's own check; set TEXTURIST_DATA")
def test_the_benchmarks_own_check_is_passed():
    score = tx.score_boundaries(*(sorted((CHECK / n).iterdir()) for n in ("png", "groundTruth")), 5)
    expected = np.loadtxt(CHECK / "expected/eval_bdry.txt")[[3, 6, 7]]
    np.testing.assert_allclose([score.ods, score.ois, score.ap], expected, atol=0.001)
    curve = np.loadtxt(CHECK / "expected/eval_bdry_thr.txt")
    np.testing.assert_allclose([score.recall, score.precision], curve[:, 1:3].T, atol=0.008)


@given(st.integers(0, 999))
def test_the_matching_is_a_largest_one(seed):
    random = np.random.default_rng(seed)
    found, truth = np.zeros((2, 400, 400), bool)
    found[:40:2, :40:2], truth[:40, :40] = (
        random.random((20, 20)) < 0.3,
        random.random((40, 40)) < 0.08,
    )
    near = cdist(np.argwhere(found), np.argwhere(truth)) <= TOLERANCE * np.hypot(400, 400)
    most = near[linear_sum_assignment(near, maximize=True)].sum()
    counts = count_matches(np.float32(found), [truth], np.float32([0.5]))
    assert counts.tolist() == [[most, truth.sum(), most, found.sum()]]


@given(st.integers(0, 999))
def test_thinning_is_scikit_images(seed):
    morphology = pytest.importorskip("skimage.morphology")
    blobs = np.pad(np.random.default_rng(seed).random((30, 30)) < 0.7, 1)
    lines = np.uint8(blobs).ravel()
    thin(lines, 32, np.flatnonzero(lines))
    np.testing.assert_array_equal(lines.reshape(32, 32), morphology.thin(blobs))


def test_a_hand_worked_case():
    found = 0.9 * line(101) + 0.4 * line(104) + 0.6 * line(300, slice(150))
    score = tx.score_boundaries([found], [[line(100), line(99), line(200)]], 3)
    np.testing.assert_allclose(score.recall, 2 / 3)
    np.testing.assert_allclose(score.precision, [300 / 750, 300 / 450, 1])
    assert score.ods == score.ois == pytest.approx(0.8)


def test_each_image_has_its_own_threshold_in_ois():
    found = [0.3 * line(100), 0.9 * line(100) + 0.6 * line(200)]
    score = tx.score_boundaries(found, [line(100)] * 2)
    assert (score.ois, score.ods) == (1, pytest.approx(0.8))
    assert tx.score_boundaries([0 * found[0]], [line(100)]).ods == 0


def test_truth_is_read_alike_from_mat_and_from_png_either_way_round():
    people = np.empty((1, 2), object)
    people[0] = [{"Boundaries": np.uint8(line(n))} for n in (100, 200)]
    scipy.io.savemat("a.mat", {"groundTruth": people})
    np.testing.assert_array_equal(read_truth(Path("a.mat")), [line(100), line(200)])
    for picture in (
        line(100),
        ~line(100),
        np.uint8(line(100)),
        np.dstack([0 * line(1)] * 3 + [line(100)]) > 0,
    ):
        tx.write("a.png", picture)
        np.testing.assert_array_equal(read_truth(Path("a.png")), [line(100)])


def test_what_is_no_truth_is_refused(gravel):
    Path("a.mat").write_text("not MATLAB's")
    for found, truth, message in (
        ([line(1)], ["a.mat"], "not BSDS"),
        ([gravel], [gravel], "regions or a photo"),
        ([gravel], [line(1)], "Make them equal"),
        ([~line(1)], [line(1)], "mostly white"),
        ([gravel], [], "a truth for each"),
        (line(1), line(1), "a list of maps"),
    ):
        with pytest.raises(tx.TexturistError, match=message):
            tx.score_boundaries(found, truth)


def test_a_folder_is_detected_and_scored_in_one_call_each():
    for name, column in {"a": 80, "b": 150}.items():
        tx.write(f"photos/{name}.png", line(column).cumsum(1) > 0)
        tx.write(f"truth/{name}.png", line(column))
    batch = tx.find_boundaries_files("photos", "maps", "canny", sigma=1)
    assert [(row["output"], row["sigma"]) for row in batch.rows] == [("a.png", 1), ("b.png", 1)]
    run = tx.score_boundaries_files("photos", "truth", "canny", thresholds=9, sigma=1)
    given = tx.score_boundaries_files("maps", "truth", None, thresholds=9)
    np.testing.assert_array_equal(run.counts, given.counts)
    assert (run.ods > 0.99, run.suppression, given.suppression) == (True, "detector", "none")
    tx.write("photos/c.png", line(9))
    with pytest.raises(tx.TexturistError, match=r"1 of 3 images .* no c\.mat"):
        tx.score_boundaries_files("photos", "truth", "sobel")
    with pytest.raises(tx.TexturistError, match="Give the method"):
        tx.score_boundaries_files("maps", "truth", None, sigma=1)
