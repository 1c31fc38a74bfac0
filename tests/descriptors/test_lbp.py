import numpy as np
import pytest

import texturist as tx
from texturist.descriptors.lbp import lbp_codes


@pytest.mark.parametrize(
    ("rows", "code"),
    [
        ([[0, 0, 0], [0, 5, 0], [0, 0, 0]], "ones0"),
        ([[9, 9, 9], [0, 5, 0], [0, 0, 0]], "ones3"),
        ([[0, 9, 0], [0, 5, 0], [0, 9, 0]], "mixed"),
        ([[5, 5, 5], [5, 5, 5], [5, 5, 5]], "ones8"),
    ],
)
def test_hand_worked_patterns(rows, code):
    assert tx.measure(np.array(rows) / 9, "lbp", radii=[1])[f"radius1.{code}"] == 1


@pytest.mark.parametrize("level", [0.1, 1 / 3, 0.7, 1.0])
def test_a_flat_float_region_has_one_code(level):
    rounding = np.random.default_rng(0).uniform(-1e-7, 0, (40, 40))
    found = tx.measure(level + rounding, "lbp")
    assert [found[f"radius{r}.ones{8 * r}"] for r in (1, 2, 3)] == [1, 1, 1]


def test_turning_mirroring_and_contrast_change_nothing(gravel):
    expected = tx.measure(gravel, "lbp").values
    for image in (np.rot90(gravel), gravel[::-1], gravel / 2 + 0.2):
        np.testing.assert_allclose(tx.measure(image, "lbp").values, expected, atol=2e-4)


@pytest.mark.parametrize(("radius", "points"), [(1, 8), (2, 16), (3, 24), (5, 24)])
def test_codes_are_those_of_scikit_image(gravel, radius, points):
    feature = pytest.importorskip("skimage.feature")
    expected = feature.local_binary_pattern(
        np.round(gravel * 255).astype(np.uint8), points, radius, "uniform"
    )
    # They differ only where a neighbour ties with the centre, and rounding decides for them.
    assert np.mean(lbp_codes(gravel, radius) != expected[radius:-radius, radius:-radius]) < 1e-3
