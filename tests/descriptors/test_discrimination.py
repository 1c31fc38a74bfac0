import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import spatial, stats

import texturist as tx
from texturist.descriptors.discrimination import same_process
from texturist.descriptors.distances import METRICS
from texturist.descriptors.family import DESCRIPTORS

histograms = st.lists(st.integers(0, 9), min_size=6, max_size=6).filter(any)


@given(histograms, histograms)
def test_distances_are_symmetric_bounded_and_agree_with_scipy(a, b):
    found = {metric: tx.histogram_distance(a, b, metric) for metric in METRICS}
    for metric, distance in found.items():
        assert tx.histogram_distance(b, 3 * np.array(a), metric) == pytest.approx(
            distance, abs=1e-7
        )
        assert tx.histogram_distance(a, a, metric) == 0
        assert 0 <= distance <= (2 if metric == "ssd" else 1) + 1e-12
    bins = np.arange(6) / 6
    assert found["earth-mover"] == pytest.approx(stats.wasserstein_distance(bins, bins, a, b))
    if found["ssd"] > 1e-9:
        assert found["jensen-shannon"] == pytest.approx(
            spatial.distance.jensenshannon(a, b, 2) ** 2
        )


def test_hand_worked_distances():
    found = [tx.histogram_distance([1, 1, 0], [0, 1, 1], metric) for metric in METRICS]
    assert found == pytest.approx([0.5, 0.5, 0.5, 0.5**0.5, 0.5, 1 / 3, 0.5])


@pytest.mark.parametrize("other", [[1, 2], [1, -1, 1], [0, 0, 0], [1, np.nan, 1]])
def test_what_is_no_histogram_is_refused(other):
    with pytest.raises(tx.TexturistError, match="histogram"):
        tx.histogram_distance([1, 2, 3], other)


def blurred_noise(random, sigma, side=128):
    field = cv2.GaussianBlur(random.standard_normal((side + 40,) * 2, np.float32), (0, 0), sigma)
    return (0.5 + 0.35 * sigma * field[20:-20, 20:-20]).clip(0, 1)


def test_one_process_is_rejected_as_often_as_the_level_says():
    random, settings = np.random.default_rng(0), DESCRIPTORS.settings_of_each("histogram,lbp", {})
    pairs = ([blurred_noise(random, 3) for _ in range(2)] for _ in range(200))
    p_values = np.array([same_process(pair, settings)[0] for pair in pairs])
    assert 0.015 <= np.mean(p_values <= 0.05) <= 0.1
    assert stats.kstest(p_values, "uniform").pvalue > 0.01


def test_a_change_of_grain_direction_or_hue_is_found(brick, wood):
    random = np.random.default_rng(0)
    assert tx.compare(blurred_noise(random, 2), blurred_noise(random, 2.6, 200)).p_value < 0.01
    assert tx.compare(brick, brick.T).clearest[0].startswith("gabor")
    grey = wood @ np.array([0.2126, 0.7152, 0.0722])
    assert tx.compare(wood, grey).clearest[0].startswith("colour")


def test_an_image_does_not_differ_from_itself(gravel):
    for image in (gravel, np.full((64, 64), 0.3)):
        result = tx.compare(image, image)
        assert (result.p_value, result.histograms["textons"]["chi-square"]) == (1, 0)
    assert tx.compare(np.full((64, 64), 0.3), np.full((64, 64), 0.31)).p_value < 0.001


def test_small_images_are_refused(gravel):
    with pytest.raises(tx.TexturistError, match="64 pixels on each side"):
        _ = tx.compare(gravel, gravel[:50]).p_value
    with pytest.raises(tx.TexturistError, match="blocks about a fifth"):
        _ = tx.compare(gravel, gravel[:100], "ps").p_value
