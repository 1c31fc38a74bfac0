import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import texturist as tx

# The worked example of Haralick, Shanmugam and Dinstein (1973).
EXAMPLE = np.array([[0, 0, 1, 1], [0, 0, 1, 1], [0, 2, 2, 2], [2, 2, 3, 3]]) / 3
EIGHT_BIT = {"levels": 256, "span": "full"}


def test_the_hand_worked_example():
    matrices = tx.cooccurrence_matrices(EXAMPLE, levels=4, distances=[1])
    assert matrices[0, 1].tolist() == [[2, 2, 1, 0], [0, 2, 0, 0], [0, 0, 3, 1], [0, 0, 0, 1]]
    assert matrices[-1, 1].tolist() == [[2, 1, 0, 0], [0, 1, 0, 0], [0, 2, 2, 0], [0, 0, 1, 0]]
    found = tx.measure(EXAMPLE, "cooccurrence", levels=4, offsets=[(0, 1)])
    assert found["row0.col1.contrast"] == pytest.approx(14 / 24)
    assert found["row0.col1.angular_second_moment"] == pytest.approx(84 / 576)


def test_45_degrees_runs_up_and_to_the_right(stripes):
    found = tx.measure(stripes(45), "cooccurrence", distances=[1])
    assert found["row-1.col1.contrast"] < 0.01 * found["row-1.col-1.contrast"]


@given(st.integers(-8, 8), st.integers(-11, 11), st.integers(2, 70))
def test_any_offset_counts_the_pairs_inside_the_mask(down, right, levels):
    random = np.random.default_rng(0)
    image, mask = random.integers(0, levels, (370, 371)), random.random((370, 371)) < 0.8
    expected = np.zeros((levels, levels), int)
    y, x = np.nonzero(mask)
    paired = np.pad(mask, 11)[y + down + 11, x + right + 11]
    y, x = y[paired], x[paired]
    np.add.at(expected, (image[y, x], image[y + down, x + right]), 1)
    options = {"offsets": [(1, 0), (down, right), (0, 1)], "levels": levels, "span": "full"}
    found = tx.cooccurrence_matrices((image + 0.5) / levels, mask, **options)
    np.testing.assert_array_equal(found[down, right], expected)


def test_black_is_never_a_mask():
    assert tx.cooccurrence_matrices(np.zeros((3, 3)), offsets="0:1")[0, 1][0, 0] == 6


def test_a_narrow_16_bit_range_is_spread_over_the_levels_despite_a_hot_pixel(gravel):
    narrow = 30000 + np.round(gravel * 255).astype(np.uint16)
    narrow[100, 100] = 65535
    found, expected = (tx.measure(image, "cooccurrence").values for image in (narrow, gravel))
    np.testing.assert_allclose(found, expected, rtol=0.01)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"offsets": [(0, 9)]}, "shorter offsets"),
        ({"offsets": [1, 2]}, "pairs"),
        ({"distances": [1.5]}, "whole"),
    ],
)
def test_bad_offsets_are_refused(options, message):
    with pytest.raises(tx.TexturistError, match=message):
        tx.measure(EXAMPLE, "cooccurrence", **options)


def test_values_are_those_of_mahotas(brick):
    features = pytest.importorskip("mahotas.features")
    levels = np.round(brick * 255).astype(np.uint8)
    expected = features.haralick(levels, use_x_minus_y_variance=True, distance=2)
    found = tx.measure(levels, "cooccurrence", offsets="0:2,2:2,2:0,2:-2", **EIGHT_BIT)
    np.testing.assert_allclose(found.values.reshape(4, -1)[:, :13], expected, rtol=1e-8)


def test_values_are_those_of_scikit_image(brick):
    feature = pytest.importorskip("skimage.feature")
    levels = np.round(brick * 255).astype(np.uint8)
    matrix = feature.graycomatrix(levels, [1], [np.pi / 4])  # its angles run clockwise
    ours = tx.cooccurrence_matrices(levels, offsets=[(1, 1)], **EIGHT_BIT)[1, 1]
    np.testing.assert_array_equal(ours, matrix[..., 0, 0])
    found = tx.measure(levels, "cooccurrence", offsets=[(1, 1)], **EIGHT_BIT)
    for name in ("contrast", "dissimilarity", "homogeneity", "correlation", "variance"):
        expected = feature.graycoprops(matrix + matrix.swapaxes(0, 1), name).item()
        assert found[f"row1.col1.{name}"] == pytest.approx(expected)
