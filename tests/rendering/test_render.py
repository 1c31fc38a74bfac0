import numpy as np
import pytest
from PIL import Image

import texturist as tx


@pytest.fixture(scope="module")
def hills():
    return tx.generate("perlin", (200, 260), octaves=3)


def bowl(side=256, radius=100, half_angle=60):
    """A spherical hollow, its depth in sides, and each pixel's distance from its centre."""
    sphere = radius / np.sin(np.radians(half_angle))
    distance = np.hypot(*(np.indices((side, side)) - (side - 1) / 2))
    z = -np.sqrt(sphere**2 - np.minimum(distance, radius) ** 2)
    return (z - z.min()) / np.ptp(z), np.ptp(z) / side, distance


@pytest.mark.parametrize(("tilt", "slope"), [(0, -0.5), (180, 0.5), (90, 0)])
def test_a_plane_follows_lamberts_law(tilt, slope):
    ramp = np.tile(np.arange(64) / 64, (64, 1))
    lit = tx.render(ramp, 30, tilt, albedo=0.5, depth=0.5, linear=True)
    expected = 0.5 * (np.cos(np.pi / 6) + slope * np.sin(np.pi / 6)) / np.hypot(1, 0.5)
    np.testing.assert_allclose(lit, expected, rtol=0.01)


def test_a_block_casts_its_shadow_away_from_the_light():
    block = np.zeros((100, 100))
    block[30:50, 30:50] = 1
    lit = tx.render(block, 60, 90, depth=0.1, mode="direct", linear=True)[:, 40]
    assert np.flatnonzero(lit < 0.15)[-1] == pytest.approx(49 + 10 * np.tan(np.pi / 3), abs=1.5)
    assert lit[:27] == pytest.approx(0.3)


def test_inter_reflections_match_the_exact_solution_in_a_spherical_bowl():
    """Every point of a sphere sees every other alike, so the reflected light is uniform."""
    height, depth, distance = bowl()
    options = {"slant": 40, "albedo": 0.8, "depth": depth, "linear": True}
    reflected = tx.render(height, **options) - tx.render(height, mode="direct", **options)
    seen = (1 - np.cos(np.pi / 3)) / 2
    expected = 0.8 * np.cos(np.radians(40)) * (1 - seen) * 0.8 * seen / (1 - 0.8 * seen)
    assert reflected[distance < 90].mean() == pytest.approx(expected, rel=0.1)
    occlusion = 1 - tx.material_maps(height, depth=depth).ao
    np.testing.assert_allclose(occlusion[distance < 30], seen, atol=0.04)


@pytest.mark.parametrize("mode", ["full", "direct"])
def test_a_tile_renders_as_a_tile_on_any_thread_count(hills, mode):
    with tx.threads(1):
        lit = tx.render(hills, depth=0.1, mode=mode)
    with tx.threads(3):
        np.testing.assert_array_equal(tx.render(hills, depth=0.1, mode=mode), lit)
    moved = tx.render(np.roll(hills, (77, 101), (0, 1)), depth=0.1, mode=mode)
    assert abs(moved - np.roll(lit, (77, 101), (0, 1))).mean() < 1e-4


def test_a_map_that_does_not_tile_gets_no_cliff_at_its_edge(hills):
    part = (slice(20, 120), slice(30, 130))
    whole, cut = tx.render(hills, depth=0.05), tx.render(hills[part], depth=0.1)
    wrapped = tx.render(hills[part], depth=0.1, tile=True)
    assert abs(cut - whole[part]).max() < 0.1 < 0.3 < abs(wrapped - whole[part]).max()


def test_the_picture_does_not_depend_on_the_resolution():
    small, large = (tx.render(tx.generate("perlin", (n, n), octaves=3)) for n in (400, 1200))
    assert abs(large.reshape(400, 3, 400, 3).mean((1, 3)) - small).mean() < 0.01


@pytest.mark.parametrize("bad", [{"slant": 90}, {"albedo": 2}, {"depth": -1}, {"mode": "fast"}])
def test_bad_settings_are_refused_by_name(hills, bad):
    with pytest.raises(tx.TexturistError, match=next(iter(bad))):
        tx.render(hills, **bad)


def test_normals_are_unit_vectors_with_green_up_or_down():
    height, depth, _ = bowl()
    opengl, directx = (
        2 * tx.material_maps(height, depth=depth, normals=n).normal - 1
        for n in ("OpenGL", "directx")
    )
    np.testing.assert_allclose(np.linalg.norm(opengl, axis=2), 1, atol=1e-5)
    np.testing.assert_allclose(directx, opengl * [1, -1, 1], atol=1e-6)
    # Below and to the left of the centre, a bowl faces up and to the right.
    np.testing.assert_allclose(opengl[178, 98, :2], np.array([29.5, 50.5]) / 115.47, atol=0.002)


def test_the_maps_tile_and_are_saved_as_plain_data(hills):
    maps = tx.material_maps(hills, depth=0.1, ramp="#f00, 0000ff")
    moved = tx.material_maps(np.roll(hills, 50, 1), depth=0.1, ramp=["ff0000", "#00F"])
    for path in maps.save("set", "hills"):
        kind = path.stem.removeprefix("hills_")
        np.testing.assert_allclose(
            np.roll(getattr(maps, kind), 50, 1), getattr(moved, kind), atol=1e-3
        )
        tolerance = 1e-5 if kind in ("height", "normal") else 0.002
        np.testing.assert_allclose(tx.read(path), getattr(maps, kind), atol=tolerance)
        assert not {"gamma", "srgb", "icc_profile"} & set(Image.open(path).info)
    np.testing.assert_allclose(maps.albedo[hills == 0][0], [1, 0, 0], atol=1e-6)
    assert maps.roughness[hills < 0.3].mean() > 0.7 > maps.roughness[hills > 0.7].mean()
    with pytest.raises(tx.TexturistError, match="Did you mean 'stone'"):
        tx.material_maps(hills, ramp="stones")
