"""The container of a material's maps, and its glossy preview."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import texturist as tx
from texturist.images.colour import to_linear

UNIT = st.floats(0, 1)


def flat(colour, **settings):
    return tx.MaterialMaps(np.full((8, 8, 3), colour), np.zeros((8, 8)), depth=0, **settings)


def reflectance(light, normal, f0, roughness):
    """Cook-Torrance with GGX and Smith's height-correlated masking, times n.l, seen along z."""
    half = light + np.array([0, 0, 1])
    half /= np.linalg.norm(half, axis=-1, keepdims=True)
    nl, nv, nh, alpha = (light @ normal).clip(1e-9), normal[2], half @ normal, roughness**2
    ggx = alpha**2 / (np.pi * (nh**2 * (alpha**2 - 1) + 1) ** 2)
    masking = 2 / sum(np.sqrt(1 + alpha**2 * (1 / cosine**2 - 1)) for cosine in (nl, nv))
    return ggx * masking * (f0 + (1 - f0) * (1 - half[..., 2]) ** 5) / (4 * nv)


def towards(slant, tilt):
    slant, tilt = np.broadcast_arrays(np.radians(slant), np.radians(tilt))
    return np.stack([np.sin(slant) * np.cos(tilt), np.sin(slant) * np.sin(tilt), np.cos(slant)], -1)


@given(st.floats(0.1, 1), st.floats(0, 55), st.floats(-360, 360), st.floats(-0.3, 0.3))
def test_a_metal_slope_has_the_highlight_of_the_formula(roughness, slant, tilt, slope):
    rising = 0.5 + slope * (np.mgrid[:16, :16][0] - 8) / 16
    settings = {"roughness": roughness, "metalness": 1, "tile": False}
    maps = tx.MaterialMaps(np.full((16, 16, 3), 0.8), rising, depth=1, **settings)
    light, normal = towards(slant, tilt), np.array([0, slope, 1]) / np.hypot(slope, 1)
    wanted = np.pi * reflectance(light, normal, to_linear(0.8), roughness) / light[2]
    assert maps.lit(slant, tilt, sky=0, linear=True)[8, 8, 0] == pytest.approx(wanted, rel=0.01)


@pytest.mark.parametrize("roughness", [0.3, 0.6, 1])
def test_a_flat_metal_reflects_the_integral_of_the_sky(roughness):
    slants, tilts = np.ix_((np.arange(360) + 0.5) / 4, np.arange(0, 360, 10))
    rays, areas = towards(slants, tilts), np.sin(np.radians(slants)) * np.radians(0.25) * np.pi / 18
    radiance = (1 + rays @ towards(45, 135)) / (1 + np.cos(np.pi / 4) * 2 / 3)
    wanted = np.sum(reflectance(rays, np.array([0, 0, 1]), 1, roughness) * radiance * areas)
    found = flat(1.0, roughness=roughness, metalness=1).lit(sky=1, linear=True)
    assert found.mean() == pytest.approx(wanted, rel=0.05)


@given(st.floats(0.4, 0.85), st.floats(0, 70), UNIT)
def test_a_flat_matt_surface_shows_its_albedo(colour, slant, sky):
    assert flat(colour, roughness=1).lit(slant, sky=sky).mean() == pytest.approx(colour, abs=0.03)


def test_a_matt_relief_is_lit_much_as_the_matt_renderer_lights_it():
    height = tx.generate("perlin", (128, 128), octaves=2)
    maps = tx.MaterialMaps(np.full((128, 128, 3), 0.7), height, depth=0.1, roughness=1)
    wanted = tx.render(height, albedo=float(to_linear(0.7)), depth=0.1, linear=True) * np.sqrt(2)
    assert np.mean(abs(maps.lit(sky=0, linear=True)[..., 0] - wanted)) < 0.05 * wanted.mean()


@given(UNIT, UNIT, UNIT, UNIT, st.floats(0, 89), st.integers(3, 40))
def test_any_preview_is_in_range_and_tiles(depth, roughness, metalness, sky, slant, columns):
    values = np.random.default_rng(columns).random((24, columns, 4))

    def lit(planes):
        settings = {"depth": depth, "roughness": roughness, "metalness": metalness}
        return tx.MaterialMaps(planes[..., :3], planes[..., 3], **settings).lit(slant, sky=sky)

    picture = lit(values)
    assert 0 <= picture.min() <= picture.max() <= 1
    np.testing.assert_allclose(lit(np.roll(values, 5, 0)), np.roll(picture, 5, 0), atol=2e-3)


def test_a_copy_keeps_what_still_holds(gravel):
    maps = tx.material_maps(gravel[:32, :32]).replace(opacity=np.eye(32))
    painted = maps.replace(albedo=np.zeros((32, 32, 3)), metalness=1)
    assert painted.ao is maps.ao
    np.testing.assert_array_equal(painted.lit()[..., 3], np.eye(32))
    assert maps.replace(albedo=np.ones((32, 32, 4))).opacity.min() == 1
    assert maps.replace(opacity=None).albedo.shape == (32, 32, 3)
    assert maps.replace(depth=0).ao.min() == 1 > maps.ao.min()
    assert maps.replace(roughness=np.full((32, 32), 2.0)).roughness.max() == 1


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"roughness": np.zeros((8, 9))}, r"shape \(8, 8\)"),
        ({"albedo": np.zeros((8, 8, 3), np.uint8)}, "must be floats"),
        ({"height": np.full((8, 8), np.nan)}, "NaN"),
        ({"height": 0.5}, r"\(H, W\) array"),
        ({"metalness": 2}, "from 0 to 1"),
        ({"metallness": 1}, "Did you mean 'metalness'"),
    ],
)
def test_a_bad_map_is_refused(changes, message):
    with pytest.raises(tx.TexturistError, match=message):
        flat(0.5).replace(**changes)
