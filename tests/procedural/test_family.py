"""What holds for every registered model."""

import json
from pathlib import Path

import cv2
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import texturist as tx

each_model = pytest.mark.parametrize("name", list(tx.models()))
sides = st.integers(33, 420)


def shrunk(height, side):
    return cv2.resize(height, (side, side), interpolation=cv2.INTER_AREA)


def alike(a, b):
    return np.corrcoef(a.ravel(), b.ravel())[0, 1]


@each_model
@settings(max_examples=3)
@given(
    shape=st.tuples(sides, sides).filter(lambda s: max(s) < 3 * min(s)), seed=st.integers(0, 2**80)
)
def test_heights_span_zero_to_one_at_any_shape_and_seed(name, shape, seed):
    height = tx.Recipe.random(name, seed).generate(shape)
    assert (height.shape, height.dtype, height.min(), height.max()) == (shape, np.float32, 0, 1)


@each_model
@pytest.mark.parametrize(("seed", "shape"), [(1, (384, 384)), (2, (391, 533)), (3, (641, 401))])
def test_it_tiles_and_is_neither_flat_nor_aliased(name, seed, shape):
    height = tx.Recipe.random(name, seed).generate(shape)
    for lines in (height, height.T):
        bends = abs(np.roll(lines, 1, 0) - 2 * lines + np.roll(lines, -1, 0)).mean(1)
        assert max(bends[0], bends[-1]) <= 1.3 * bends[1:-1].max()
        assert alike(lines[1:], lines[:-1]) > 0.6
    assert height.std() > 0.06


@each_model
def test_the_seed_alone_decides_the_picture(name):
    with tx.threads(1):
        first = tx.generate(name, (600, 600), seed=4)
    with tx.threads(3):
        np.testing.assert_array_equal(tx.generate(name, (600, 600), seed=4), first)
    assert abs(tx.generate(name, (600, 600), seed=5) - first).mean() > 0.02


@each_model
def test_a_recipe_is_one_pattern_at_any_size(name):
    recipe = tx.Recipe.random(name, 6)
    assert alike(shrunk(recipe.generate((1536, 1536)), 512), recipe.generate((512, 512))) > 0.98


@each_model
def test_every_parameter_has_an_effect_and_works_at_its_limits(name):
    # A direction shows only in something longer than wide, and with some order to it.
    base = {"stretch": 1.5, "disorder": 0.3}
    parameters = tx.models()[name].parameters
    base = {key: value for key, value in base.items() if key in parameters}
    usual = tx.generate(name, (384, 384), **base)
    for key, parameter in parameters.items():
        low, high = parameter.option.low, parameter.option.high
        values = parameter.choices or (low, high, type(parameter.default)((2 * low + high) / 3))
        changes = []
        for value in values:
            height = tx.generate(name, (384, 384), **base | {key: value})
            assert (height.min(), height.max()) == (0, 1), (key, value)
            changes.append(abs(height - usual).mean() > 0.003)
        assert sum(changes) >= (len(values) - 1 if parameter.choices else 1), key


@each_model
def test_bad_parameters_are_refused_by_name(name):
    for key in tx.models()[name].parameters:
        for value in (-1, float("nan"), "many", None):
            with pytest.raises(tx.TexturistError, match=key):
                tx.generate(name, **{key: value})
        with pytest.raises(tx.TexturistError, match=f"Did you mean '{key}'"):
            tx.generate(name, **{key + "s": 1})


@each_model
def test_a_stored_recipe_still_gives_its_picture(name):
    """recipes-1.json holds a recipe of format 1 for each model, and 25 heights that it gave."""
    stored = json.loads(Path(__file__).with_name("recipes-1.json").read_text())[name]
    Path("recipe.json").write_text(json.dumps(stored["recipe"]))
    found = tx.load_recipe("recipe.json").generate()[17::101, 29::97]
    np.testing.assert_allclose(found.ravel(), stored["heights"], atol=0.01)


def test_a_surface_that_comes_out_flat_is_refused():
    with pytest.raises(tx.TexturistError, match="is flat"):
        tx.generate("texton-regular", (16, 16), frequency=16, lattice="square")


def test_an_oblong_image_holds_more_of_the_pattern_not_a_stretched_one():
    height = tx.generate("perlin", (400, 1200), frequency=16)
    assert np.diff(height, axis=0).std() == pytest.approx(np.diff(height, axis=1).std(), rel=0.1)


def test_wavelet_noise_keeps_to_its_band_better_than_perlins():
    def share_below_the_band(height):
        power, cycles = (
            abs(np.fft.fft2(height - height.mean())) ** 2,
            abs(np.fft.fftfreq(512) * 512),
        )
        return power[np.maximum.outer(cycles, cycles) < 12].sum() / power.sum()

    wavelet = share_below_the_band(tx.generate("wavelet-noise", frequency=32, bands=1))
    assert (
        wavelet < 0.02 < 0.05 < share_below_the_band(tx.generate("perlin", frequency=32, octaves=1))
    )


def test_one_over_f_has_its_exponent():
    amplitude = abs(np.fft.rfft2(tx.generate("one-over-f", exponent=1.5, frequency=1)))
    assert amplitude[0, 20] / amplitude[80, 0] == pytest.approx(4**1.5, rel=0.01)


@pytest.mark.parametrize(("feature", "sign"), [("pits", 0), ("facets", -1)])
def test_cellular_is_the_distance_to_the_nearest_points(feature, sign):
    points = np.indices((5, 5)).transpose(1, 2, 0) + np.random.default_rng(2).random((5, 5, 2))
    pixels = (np.indices((400, 400)).reshape(2, -1, 1) + 0.5) / 80
    apart = abs(pixels - points.reshape(-1, 2).T[:, None])
    distances = np.sort(np.hypot(*np.minimum(apart, 5 - apart)), 1)
    expected = distances[:, 1] - distances[:, 0] if sign else distances[:, 0]
    found = tx.generate("cellular", (400, 400), seed=2, frequency=5, feature=feature)
    np.testing.assert_allclose(
        found.ravel(), (expected - expected.min()) / np.ptp(expected), atol=1e-4
    )
