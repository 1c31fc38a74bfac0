import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import texturist as tx
from texturist.descriptors.dense.maps import DENSE

offsets = st.lists(
    st.tuples(st.integers(-4, 4), st.integers(-4, 4)), min_size=1, max_size=3, unique=True
)


@given(offsets, st.sampled_from([5, 9, 15]), st.integers(1, 20), st.booleans())
def test_a_cooccurrence_map_holds_each_windows_features(gravel, offsets, window, step, masked):
    image, options = gravel[:50, :61], {"offsets": offsets, "levels": 16, "span": "full"}
    mask = np.arange(image.size).reshape(image.shape) % 23 > 0 if masked else image >= 0
    maps = tx.feature_maps(image, "cooccurrence", window, step, mask=mask, **options)
    padded = [np.pad(plane, window // 2, "symmetric") for plane in (image, mask)]
    for i, j in [(0, 1), (1, 2), (maps.values.shape[1] - 1, maps.values.shape[2] - 1)]:
        if mask[i * step, j * step] and not (masked and window == 5):
            cut, inside = (p[i * step :, j * step :][:window, :window] for p in padded)
            alone = tx.measure(cut, "cooccurrence", mask=inside, **options)
            for name, value in zip(maps.names[:-1], maps.values[:, i, j], strict=False):
                each = [alone[f"row{r}.col{c}.{name.partition('.')[2]}"] for r, c in offsets]
                assert value == pytest.approx(np.mean(each), rel=1e-5, abs=1e-6), name


def test_an_lbp_map_holds_each_windows_histogram(gravel):
    maps = tx.feature_maps(gravel, "lbp", window=21, step=2, radii=[2])
    alone = tx.measure(gravel[88:113, 48:73], "lbp", radii=[2])
    assert maps.names == alone.names
    np.testing.assert_allclose(maps.values[:, 50, 30], alone.values, atol=1e-6)


def test_a_gabor_map_holds_each_windows_mean_magnitude(gravel):
    maps = tx.feature_maps(gravel, "gabor", window=9, scales=2, orientations=3)
    parts = tx.filter_bank("gabor", scales=2, orientations=3).apply(gravel)
    parts -= (
        gravel.mean()
        * tx.filter_bank("gabor", scales=2, orientations=3).kernels.sum((1, 2))[:, None, None]
    )
    expected = np.hypot(parts[::2], parts[1::2])[:, 296:305, 196:205].mean((1, 2))
    np.testing.assert_allclose(maps.values[:, 300, 200], expected, rtol=2e-3)


@pytest.mark.parametrize("name", list(DENSE))
def test_only_masked_pixels_are_missing_and_they_affect_nothing(name, gravel, brick):
    image, mask = gravel[:70, :90], np.tri(70, 90, dtype=bool)
    maps = tx.feature_maps(image, name, mask=mask)
    np.testing.assert_array_equal(np.isfinite(maps.values).all(0), mask)
    other = tx.feature_maps(np.where(mask, image, brick[:70, :90]), name, mask=mask)
    np.testing.assert_array_equal(other.values, maps.values)


def test_maps_are_saved_as_plain_arrays(gravel):
    maps = tx.feature_maps(gravel[:40, :50], "lbp,cooccurrence", 7, 3)
    maps.save("maps.npz")
    with np.load("maps.npz") as stored:
        assert (tuple(stored["names"]), stored["window"], stored["step"]) == (maps.names, 7, 3)
        np.testing.assert_array_equal(stored["values"][11], maps["cooccurrence.contrast"])


@pytest.mark.parametrize(
    ("options", "message"),
    [({"window": 8}, "odd"), ({"distances": [15]}, "does not fit"), ({"features": "ps"}, "Choose")],
)
def test_bad_requests(gravel, options, message):
    with pytest.raises(tx.TexturistError, match=message):
        tx.feature_maps(gravel, **options)
