import json
import pickle

import cv2
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import texturist as tx
from texturist.descriptors.appearance.glossary import meaning_of
from texturist.images.validation import resized
from texturist.perception.material import ATTRIBUTES
from texturist.perception.scales import SCALES
from texturist.perception.words import WORDS

pytestmark = pytest.mark.usefixtures("each_model")


def test_describe_gives_what_its_parts_give(wood):
    found = tx.describe(wood)
    assert found.texturality == tx.texturality(wood)
    assert found.scales == tx.rate_scales(wood)
    assert found.material == tx.rate_material(wood)
    np.testing.assert_array_equal(found.embedding, tx.embed(wood))
    assert (tuple(found.scales), tuple(found.material)) == (SCALES, ATTRIBUTES)
    assert pickle.loads(pickle.dumps(found.material)).errors == found.material.errors


@settings(max_examples=15)
@given(st.integers(32, 300), st.integers(32, 1200), st.sampled_from([0, 1e-4, 1]), st.booleans())
def test_any_picture_gets_finite_answers_in_range(rows, columns, contrast, dot):
    image = contrast * np.random.default_rng(rows).random((rows, columns, 3))
    image[rows // 2, 0] += dot * (1 - image[rows // 2, 0])
    found = tx.describe(image)
    json.dumps(found.to_dict(), allow_nan=False)
    assert 0 <= found.texturality <= 1
    assert all(1 <= value <= 9 for value in found.scales.values())
    assert np.isfinite(found.embedding).all()


@pytest.mark.parametrize("level", [0, 0.4, 1, "ramp"])
def test_a_blank_image_is_called_blank(level):
    row = np.linspace(0.2, 0.8, 200) if level == "ramp" else np.full(200, float(level))
    found = tx.describe(np.tile(row, (150, 1)))
    assert (found.texturality, found.material.unfamiliar) == (0, True)
    assert "blank" in found.sentence
    assert max(found.scales[name] for name in ("rough", "directional", "regular", "density")) < 2


def test_a_tiny_image_is_refused(gravel):
    with pytest.raises(tx.TexturistError, match="32 pixels on each side"):
        tx.describe(gravel[:31])


def test_textures_and_a_scene_are_told_apart(gravel, brick, wood, scene):
    assert min(map(tx.texturality, (gravel, brick, wood[:, 180:]))) > 0.8
    found = tx.describe(scene)
    assert found.texturality < 0.2
    assert found.material.unfamiliar
    assert "scene" in found.sentence


def test_a_synthesis_resembles_a_texture_and_not_a_scene(gravel, scene):
    assert tx.resemblance(gravel) > 0.7 > 0.5 > tx.resemblance(scene)


@pytest.mark.parametrize(
    ("scale", "model", "name", "values", "fixed"),
    [
        ("regular", "texton-random-grid", "jitter", (1, 0.5, 0), {}),
        ("random", "cellular", "jitter", (0, 0.5, 1), {}),
        ("repetitive", "texton-random-grid", "disorder", (1, 0.25, 0), {"stretch": 2.5}),
        ("directional", "perlin", "stretch", (1, 2, 5), {"frequency": 12}),
        ("oriented", "texton-addition", "stretch", (1, 3, 8), {"frequency": 30, "cover": 0.8}),
        ("coarse", "cellular", "frequency", (40, 20, 8), {}),
        ("density", "texton-addition", "cover", (0.2, 0.5, 1.2), {"frequency": 24}),
        ("granular", "wavelet-noise", "stretch", (6, 2, 1), {"frequency": 48}),
        ("rough", "perlin", "persistence", (0.2, 0.4, 0.7), {}),
        ("complexity", "folded-perlin", "folds", (0.2, 2, 8), {}),
        ("uniform", "texton-probability-map", "contrast", (8, 2, 0), {}),
    ],
)
def test_a_scale_rises_along_its_sweep(scale, model, name, values, fixed):
    heights = (tx.generate(model, (256, 256), 9, **fixed, **{name: value}) for value in values)
    low, middle, high = (tx.rate_scales(tx.render(each, tile=True))[scale] for each in heights)
    assert low < middle < high
    assert high - low > 1


@pytest.mark.parametrize("name", ["gravel", "brick", "grass"])
def test_scales_barely_move_with_turning_mirroring_size_or_contrast(each_model, name):
    image = tx.read(tx.sample(name))
    before = tx.rate_scales(image)
    for changed in (np.rot90(image), image[::-1], resized(image, 0.7), resized(image, 3.3)):
        assert tx.rate_scales(changed) == pytest.approx(before, abs=0.5)
    faint = tx.rate_scales((image + image.mean()) / 2)
    assert faint["contrast"] < before["contrast"] - 1
    for scale in ("coarse", "regular", "directional"):
        limit = 0.5 if (each_model, scale) == ("light", "coarse") else 0.25
        assert faint[scale] == pytest.approx(before[scale], abs=limit)


def test_attributes_follow_what_they_name(wood, gravel, brick):
    plain = tx.rate_material(wood)
    specks = cv2.dilate(np.float32(np.random.default_rng(0).random(wood.shape[:2]) > 0.995), None)
    assert tx.rate_material(0.4 * wood)["brightness"] < plain["brightness"] - 0.3
    assert tx.rate_material(np.maximum(wood, specks[..., None]))["sparkle"] > plain["sparkle"] + 0.2
    assert (
        tx.rate_material(brick)["striped_pattern"]
        > tx.rate_material(gravel)["striped_pattern"] + 0.5
    )
    matt, shiny = (tx.rate_material(0.5 * wood, view) for view in (0.5 * wood, 0.6 + 0.4 * wood))
    assert shiny["shininess"] > matt["shininess"] + 0.3


def test_a_rating_says_what_drove_it(wood):
    dark = tx.rate_material(0.2 * wood)
    assert dark.drivers("brightness", 1)["lightness"] < 0
    assert sum(dark.drivers("brightness", 99).values()) == pytest.approx(
        sum(dark.contributions("brightness").values())
    )
    assert any("view" in name for name in tx.rate_material(wood, wood**0.3).drivers("shininess"))
    with pytest.raises(tx.TexturistError, match="Did you mean 'shininess'"):
        dark.drivers("shinyness")


def test_a_strange_image_is_flagged_and_has_wider_errors(wood):
    checks = tx.rate_material((np.indices((256, 256)) // 32).sum(0) % 2.0)
    familiar = tx.rate_material(wood[:, 90:210])
    assert (checks.unfamiliar, familiar.unfamiliar) == (True, False)
    assert all(checks.errors[name] > familiar.errors[name] > 0 for name in ATTRIBUTES)


def test_a_scale_says_what_drove_it(gravel):
    scales = tx.rate_scales(gravel)
    assert all(0 < error < 1.5 for error in scales.errors.values())
    assert list(tx.rate_scales(0.45 + 0.1 * gravel).drivers("contrast", 1)) == ["contrast"]
    fine, coarse = (tx.rate_scales(part) for part in (gravel, gravel[:128, :128]))
    assert sum(coarse.contributions("coarse").values()) - sum(
        fine.contributions("coarse").values()
    ) == pytest.approx(coarse["coarse"] - fine["coarse"], abs=1e-3)


def test_patterns_and_materials_are_named(each_model, stripes):
    for name in "brick", "wood", "gravel", "grass":
        allowed = {name} if each_model == "dinov2" or name == "brick" else {name, "unknown"}
        assert tx.describe(tx.sample(name)).likely_material in allowed
    assert tx.describe(stripes(0, 16)).pattern == "striped"
    assert tx.describe((np.indices((256, 256)) // 32).sum(0) % 2.0).pattern == "chequered"


def test_every_measure_and_quality_has_words(wood):
    assert all(meaning_of(name.partition(".")[2]) for name in tx.measure(wood, "appearance"))
    assert set(WORDS) == {*SCALES, *ATTRIBUTES}
