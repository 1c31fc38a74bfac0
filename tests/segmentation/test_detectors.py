import cv2
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import texturist as tx
from texturist.core.layers import NumpyOperations, _layer
from texturist.segmentation import learned
from texturist.segmentation.detectors import DETECTORS
from texturist.segmentation.half_discs import gradient_of, half_disc_masks
from texturist.segmentation.network import WEIGHTS

every = pytest.mark.parametrize("method", list(DETECTORS))


def near_borders(regions, reach):
    return (
        cv2.morphologyEx(np.uint8(regions), cv2.MORPH_GRADIENT, np.ones((2 * reach + 1,) * 2)) > 0
    )


@every
@settings(max_examples=5)
@given(rows=st.integers(16, 120), columns=st.integers(16, 300))
def test_any_size_gives_strengths_whatever_the_threads(method, wood, rows, columns):
    found, reached = [], []
    for count in (1, 3):
        with tx.threads(count):
            found.append(tx.find_boundaries(wood[:rows, :columns], method, progress=reached.append))
    assert (found[0].shape, found[0].dtype, reached[-1]) == ((rows, columns), np.float32, 1)
    assert 0 <= found[0].min() <= found[0].max() <= 1
    np.testing.assert_array_equal(*found)


@every
def test_a_disc_has_one_thin_line_and_a_flat_image_none(method):
    radius = np.hypot(*(np.indices((150, 150)) - 75))
    lines = tx.find_boundaries(0.25 + 0.5 * (40.5 - radius).clip(0, 1), method) > 0.5
    assert abs(radius[lines] - 40).max() < 2
    assert 0.8 < lines.sum() / (2 * np.pi * 40) < 1.7
    assert tx.find_boundaries(np.full((60, 70), 0.4), method).max() < 0.1
    with pytest.raises(tx.TexturistError, match="16 pixels on each side"):
        tx.find_boundaries(radius[:15] > 9, method)


@every
def test_what_is_transparent_has_no_boundaries_and_does_not_matter(method, gravel, brick):
    opaque = np.hypot(*(np.indices((128, 128)) - 64)) < 50
    images = [np.dstack([*[np.where(opaque, gravel[:128, :128], o)] * 3, opaque]) for o in (0, 1)]
    first, second = (tx.find_boundaries(image, method) for image in images)
    np.testing.assert_array_equal(first, second)
    assert first[~opaque].max() == 0


def test_the_default_parts_textures_and_ignores_the_edges_inside(mosaic):
    picture, regions = mosaic
    near = near_borders(regions, 6)
    shares = [
        near[tx.find_boundaries(picture, m) > 0.6].mean() for m in ("learned", "pb-lite", "canny")
    ]
    assert shares[0] > 0.9 > shares[1] > shares[2]
    assert (tx.find_boundaries(picture)[near] > 0.3).sum() > 500


def test_tiles_join_without_a_trace(mosaic, monkeypatch):
    whole = learned.probabilities_and_features(np.float32(mosaic[0]))
    monkeypatch.setattr(learned, "_TILE", 128)
    probabilities, features = learned.probabilities_and_features(np.float32(mosaic[0]))
    assert 0 < abs(probabilities - whole[0]).mean() < 0.006
    np.testing.assert_allclose(features[:-8, :-8], whole[1][:-8, :-8], atol=0.001)


@pytest.mark.parametrize(("name", "stride"), [("stem", 2), ("first4a", 1), ("skip8", 2)])
def test_our_layers_are_pytorchs(name, stride):
    torch = pytest.importorskip("torch")
    matrix, bias, side = _layer(WEIGHTS, name)
    weights = torch.tensor(matrix.reshape(side, side, -1, len(bias))).permute(3, 2, 0, 1)
    planes = np.random.default_rng(0).normal(size=(12, 20, weights.shape[1])).astype(np.float32)
    functional, ops = torch.nn.functional, NumpyOperations(WEIGHTS)
    theirs = functional.conv2d(
        torch.tensor(planes).permute(2, 0, 1)[None], weights, torch.tensor(bias), stride, side // 2
    )
    theirs = functional.interpolate(functional.max_pool2d(theirs, 3, 2, 1), None, 2, "bilinear")
    ours = ops.double(ops.pool(ops.convolve(planes, name, stride)))
    np.testing.assert_allclose(ours, theirs[0].permute(1, 2, 0), atol=1e-3)


@pytest.mark.parametrize("solid", [True, False])
def test_running_sums_give_what_a_convolution_for_each_bin_gives(solid):
    labels = np.random.default_rng(0).integers(0, 3, (70, 33)) + 3 * (np.arange(33) > 14)
    ones = [np.float64(labels == n) for n in range(6)]
    distances = []
    for masks in half_disc_masks(solid):
        g, h = (
            [cv2.filter2D(o, -1, m / m.sum(), borderType=cv2.BORDER_REFLECT) for o in ones]
            for m in masks
        )
        distances.append((np.subtract(g, h) ** 2 / (np.add(g, h) + 1e-9)).sum(0) / 2)
    found = gradient_of(labels, 6, np.ones(labels.shape, bool), solid)
    np.testing.assert_allclose(found, np.mean(distances, 0), atol=1e-5)


@pytest.mark.parametrize(
    "variant",
    [
        {"textons": 32},
        {"bank": "extended"},
        {"colour": True},
        {"edges": "canny+sobel"},
        {"masks": "non-solid"},
    ],
)
def test_each_variant_of_pb_lite_differs_but_agrees(wood, variant):
    plain, other = (
        tx.find_boundaries(wood, "pb-lite", **options).ravel() for options in ({}, variant)
    )
    assert 0.5 < np.corrcoef(plain, other)[0, 1] < 0.9999
