"""Pictures as laboratories draw them get the answers that they plainly have."""

import cv2
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import texturist as tx

pytestmark = pytest.mark.usefixtures("each_model")
Y, X = np.mgrid[:300, :300] / 300


def grating(cycles, degrees=0):
    across = X * np.sin(np.radians(degrees)) + Y * np.cos(np.radians(degrees))
    return 0.5 + 0.45 * np.sin(2 * np.pi * cycles * across)


def checkerboard(count):
    return (np.floor(count * Y) + np.floor(count * X)) % 2


def tiles(count):
    return 0.2 + 0.6 * ((count * Y % 1 > 0.08) & (count * X % 1 > 0.08))


def dots(count, jitter, radius=4, seed=0):
    places = np.mgrid[:count, :count].reshape(2, -1).T + 0.5
    places += np.random.default_rng(seed).uniform(-jitter, jitter, places.shape)
    picture = np.full(Y.shape, 230, np.uint8)
    for place in (places % count * 300 / count).astype(int).tolist():
        cv2.circle(picture, place, radius, 30, -1, cv2.LINE_AA)
    return picture


def noise(slope, seed=0):
    frequencies = np.hypot(*np.meshgrid(*[np.fft.fftfreq(300, 1 / 300)] * 2)).clip(1)
    spectrum = np.fft.fft2(np.random.default_rng(seed).normal(size=Y.shape))
    values = np.fft.ifft2(spectrum * frequencies**-slope).real
    return (0.5 + (values - values.mean()) / values.std() / 6).clip(0, 1)


def scale(name, picture):
    return tx.rate_scales(picture)[name]


@settings(max_examples=8)
@given(st.floats(0.06, 0.16), st.floats(6, 20), st.floats(0, 180))
def test_one_thing_is_no_texture(size, cycles, degrees):
    window = np.exp(-((X - 0.5) ** 2 + (Y - 0.5) ** 2) / (2 * size**2))
    assert tx.texturality(0.5 + window * (grating(cycles, degrees) - 0.5)) < 0.2
    assert tx.texturality(1.0 * (np.maximum(abs(X - 0.5), abs(Y - 0.5)) < 1.5 * size)) < 0.2


def test_fields_of_things_and_the_bundled_photos_are_textures(each_model):
    # The light model takes the wood's glare and blur for a scene's.
    names = ["gravel", "grass", "brick"] + ["wood"] * (each_model == "dinov2")
    photos = [tx.sample(name) for name in names]
    for picture in (*photos, grating(14), checkerboard(12), dots(14, 2), noise(0), noise(1)):
        assert tx.texturality(picture) > 0.7


@settings(max_examples=8)
@given(st.integers(6, 30), st.floats(0, 180))
def test_gratings_and_checkerboards_are_simple_smooth_and_ordered(count, degrees):
    for picture in grating(count, degrees), checkerboard(count):
        scales = tx.rate_scales(picture)
        assert max(scales[name] for name in ("rough", "complexity", "random", "granular")) < 4
        assert min(scales[name] for name in ("uniform", "regular", "repetitive")) > 7


def test_clouds_are_not_grains():
    assert scale("granular", noise(1)) < 3.5 < 5.5 < scale("granular", noise(0))
    assert scale("granular", noise(1)) < scale("granular", dots(30, 2, radius=2)) - 3


def test_identical_dots_repeat_wherever_they_lie():
    lattice, scattered = (tx.rate_scales(dots(14, jitter)) for jitter in (0, 3))
    assert scattered["repetitive"] > 6 > 3 > scale("repetitive", noise(1))
    assert lattice["regular"] > 7.5 > 3.5 > scattered["regular"]
    assert lattice["random"] < 2.5 < 6 < scattered["random"]


def test_a_few_tiles_are_not_fine():
    assert scale("coarse", tiles(9)) > 5.5
    assert "fine" not in tx.describe(tiles(9)).sentence


@pytest.mark.parametrize(
    ("name", "draw", "values"),
    [
        ("coarse", tiles, (25, 12, 5)),
        ("coarse", grating, (40, 16, 6)),
        ("coarse", checkerboard, (40, 16, 6)),
        ("coarse", noise, (0, 1, 2)),
        ("rough", noise, (2, 1.3, 0.5)),
        ("density", lambda count: dots(count, 2), (5, 12, 25)),
        ("random", lambda jitter: dots(14, jitter), (0, 0.2, 3)),
        ("complexity", lambda jitter: dots(14, jitter), (0, 3)),
    ],
)
def test_plain_orderings(name, draw, values):
    assert (np.diff([scale(name, draw(value)) for value in values]) > 0.5).all()


def test_grey_gravel_is_hard_and_not_warm(gravel):
    found = tx.describe(gravel)
    assert found.material["hardness"] > 0 > found.material["warmth"]
    assert "soft" not in found.sentence
    assert "warm" not in found.sentence
