"""The blocks of the material families, against plain computations."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from texturist.procedural.blocks import layouts
from texturist.procedural.blocks.fields import coordinates, extent, line, sample
from texturist.procedural.blocks.noise import noise
from texturist.procedural.blocks.pieces import OVAL, scatter
from texturist.procedural.canvas import Canvas


def canvas_of(shape, seed=0):
    return Canvas(shape, np.random.default_rng(seed))


@pytest.mark.parametrize(("stretch", "angle"), [(1, 0), (6, 0), (6, 90), (3, 30)])
def test_noise_has_unit_deviation_and_its_direction_at_any_size(stretch, angle):
    small, large = (noise(canvas_of((n, n)), 10, 24, 0.5, stretch, angle) for n in (128, 512))
    assert large.std() == pytest.approx(1, abs=0.15)
    assert abs(large.reshape(128, 4, 128, 4).mean((1, 3)) - small).std() < 0.05
    if stretch > 1:
        down, right = np.gradient(large)
        across = np.degrees(np.angle(((right - 1j * down) ** 2).mean())) / 2
        assert abs((across - angle) % 180 - 90) < 6


LAYOUTS = {
    "flemish": lambda c, at: layouts.courses(c, 7, 3, "flemish", at),
    "random": lambda c, at: layouts.courses(c, 5, 2, "random", at, uneven=1),
    "grid": lambda c, at: layouts.grid(c, (4, 5), 0.5, at),
    "herringbone": lambda c, at: layouts.herringbone(c, 9, 3, at),
    "basket": lambda c, at: layouts.basket(c, 8, 4, at),
    "hexagons": lambda c, at: layouts.hexagons(c, 5, at),
    "stones": lambda c, at: layouts.stones(c, 6, 1.5, at),
}


@pytest.mark.parametrize("name", LAYOUTS)
@settings(max_examples=5)
@given(shape=st.tuples(st.integers(90, 200), st.integers(90, 200)), seed=st.integers(0, 99))
def test_a_layout_repeats_and_its_edges_are_where_elements_meet(name, shape, seed):
    canvas = canvas_of(shape, seed)
    (x, y), (width, height) = coordinates(canvas), extent(canvas)
    laid = LAYOUTS[name](canvas, (x, y))
    moved = LAYOUTS[name](canvas_of(shape, seed), (x - width, y + 2 * height))
    assert (moved.index == laid.index).mean() > 0.97  # but for pixels that lie on a joint
    assert 0 <= laid.index.min() < laid.index.max() < laid.count
    for axis in (0, 1):
        meeting = laid.index != np.roll(laid.index, 1, axis)
        assert laid.edge[meeting].max() * canvas.side < 1.25
        assert abs(laid.edge - np.roll(laid.edge, 1, axis)).max() * canvas.side < 1.25


@given(x=st.floats(-1, 2), y=st.floats(-1, 2), angle=st.sampled_from([0, 0.4, np.pi / 2, 2.5]))
def test_a_scattered_piece_is_its_form_wrapped_around(x, y, angle):
    canvas = canvas_of((48, 48))
    laid = scatter(canvas, OVAL, (np.array([x]), np.array([y])), 0.3, aspect=2.0, angle=angle)
    dx, dy = ((a - b + 0.5) % 1 - 0.5 for a, b in zip(coordinates(canvas), (x, y), strict=True))
    turned = (dx + 1j * dy) * np.exp(-1j * angle)
    expected = 1 - (turned.real / 0.3) ** 2 - (turned.imag / 0.15) ** 2
    np.testing.assert_allclose(laid.form, expected.clip(0), atol=0.003)


@given(width=st.floats(0.001, 0.2), centre=st.floats(0.3, 0.7))
def test_a_line_has_its_own_area_however_thin(width, centre):
    canvas = canvas_of((32, 32))
    assert line(canvas, coordinates(canvas)[0] - centre, width).mean() == pytest.approx(width, 0.01)


def test_sampling_wraps_around():
    canvas = canvas_of((16, 24))
    field, (x, y) = noise(canvas, 2), coordinates(canvas)
    moved = sample(canvas, field, x - 3.25, y + 0.5)
    np.testing.assert_allclose(moved, np.roll(field, (-8, 52), (0, 1)), atol=1e-3)
