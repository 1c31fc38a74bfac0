"""Transparency never crops silently."""

import json
from pathlib import Path

import imagecodecs
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from PIL import Image

import texturist as tx
from texturist.images.transparency import fill_by_mirroring, with_alpha
from texturist.synthesis.outputs import Outputs


@pytest.fixture
def holed(gravel):
    """With a small clear square, scattered clear pixels and nearly opaque ones."""
    alpha, chance = np.ones_like(gravel), np.random.default_rng(0).random(gravel.shape)
    alpha[chance < 0.001], alpha[chance > 0.999], alpha[250:254, 250:254] = 0, 254 / 255, 0
    return with_alpha(np.where(alpha > 0, gravel, 1), alpha)


@pytest.fixture
def fence(gravel):
    rows, columns = np.indices((192, 192))
    wires = ((rows + columns) % 32 < 7) | ((rows - columns) % 32 < 7)
    return with_alpha(gravel[:192, :192], wires)


@pytest.fixture
def disc(gravel):
    inside = np.hypot(*(np.indices((256, 256)) - 127.5)) < 126
    return with_alpha(gravel[:256, :256] * inside, inside)


@given(arrays(bool, (6, 7)).filter(lambda mask: 0 < mask.sum() < mask.size), st.integers(0, 9))
def test_a_fill_takes_only_surface_pixels_and_changes_none(mask, seed):
    picture = np.random.default_rng(seed).random(mask.shape, np.float32)
    filled = fill_by_mirroring(picture, mask)
    assert (filled == picture)[mask].all()
    assert np.isin(filled, picture[mask]).all()


def test_a_few_clear_pixels_change_an_answer_only_a_little(holed, gravel, caplog):
    assert np.linalg.norm(tx.embed(holed) - tx.embed(gravel)) < 0.1
    assert tx.compare(holed, gravel).distance < 0.1
    for features in ("ps", "appearance", "material"):
        ours, plain = (tx.measure(each, features).values for each in (holed, gravel))
        assert np.linalg.norm(ours - plain) < 0.02 * np.linalg.norm(plain)
    assert tx.best_patch(holed).box == tx.best_patch(gravel).box
    assert tx.synthesize(holed).image.shape == gravel.shape
    assert "cut-out" not in caplog.text


def test_results_keep_the_images_size_and_pictures_their_alpha(holed):
    for made in (tx.periodic_component, tx.even_lighting, tx.render, lambda x: tx.rectify(x).image):
        np.testing.assert_array_equal(made(holed)[..., 3], holed[..., 3])
    np.testing.assert_array_equal(tx.material_maps(holed).albedo[..., 3], holed[..., 3])
    middle = np.s_[50:-50, 50:-50]
    np.testing.assert_array_equal(tx.make_tileable(holed).image[middle], holed[middle])
    assert tx.steerable_pyramid(holed).reconstruct().shape == (512, 512)


def test_a_shape_gives_a_rectangle_and_says_so(disc, caplog):
    tx.measure(disc, "ps")
    assert "largest rectangle is used: 180x178" in caplog.text
    made = tx.synthesize(disc, shape=(200, 300))
    assert made.image.shape == (200, 300)
    assert disc[*made.sources.T, 3].all()
    with pytest.raises(tx.TexturistError, match="even half opaque"):
        tx.measure(disc * 0.4, "ps")


def test_a_flaw_is_found_in_place_beyond_a_hole_and_the_hole_is_none(gravel):
    inspector = tx.learn_surface([gravel[:384]])
    part = with_alpha(gravel[384:], np.ones((128, 512)))
    part[60:64, 300:304] = 0
    assert inspector(part).passed
    part[64, 380:470, :3] = 1
    found = inspector(part)
    assert found.map.shape == (128, 512)
    assert 360 < found.boxes[0].x < 400


def test_a_fence_is_made_with_its_gaps(fence):
    share = fence[..., 3].mean()
    for made in (tx.synthesize(fence, shape=(256, 256), tile=True), tx.make_tileable(fence[:180])):
        alpha = made.image[..., 3]
        assert alpha.mean() == pytest.approx(share, abs=0.03)
        assert (alpha == np.roll(alpha, 32, 1))[:, 32:].mean() > 0.9
    hole = np.pad(np.ones((32, 32), bool), 80)
    assert (tx.inpaint(fence, hole).image[..., 3] == fence[..., 3])[hole].mean() > 0.95
    with pytest.raises(tx.TexturistError, match="Use patches"):
        tx.synthesize(fence, "ps")


def test_a_fence_becomes_a_material_with_gaps(fence):
    maps = tx.make_material(fence, (384, 384)).maps
    assert maps.albedo[..., 3].mean() == pytest.approx(fence[..., 3].mean(), abs=0.04)
    maps.save_gltf("out", "fence")
    assert json.loads(Path("out/fence.gltf").read_text())["materials"][0]["alphaMode"] == "MASK"


def test_a_fill_keeps_a_photos_profile_and_its_other_pixels(wood):
    values, profile = np.uint8(wood * 255), imagecodecs.cms_profile("adobergb")
    Image.fromarray(values).save("a.png", icc_profile=profile)
    hole = np.pad(np.ones((20, 20), bool), ((50, 50), (140, 140)))
    for name in ("b.png", "b.tif", "b.webp"):
        Outputs([Path("a.png")], Path(name), None).write(tx.inpaint("a.png", hole))
        with Image.open(name) as filled:
            assert filled.info["icc_profile"] == profile
            assert (np.asarray(filled) == values)[~hole].all()
