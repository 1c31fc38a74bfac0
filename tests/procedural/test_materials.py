"""What holds for every material family."""

import json
from functools import cache
from pathlib import Path

import cv2
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import texturist as tx
from texturist.procedural.canvas import Canvas
from texturist.procedural.materials import FAMILIES
from texturist.procedural.recipe import MAKERS, recipe_from

each_family = pytest.mark.parametrize("name", list(tx.materials()))

# The words of the Describable Textures Dataset (Cimpoi et al. 2014).
DESCRIBABLE = """banded blotchy braided bubbly bumpy chequered cobwebbed cracked crosshatched
crystalline dotted fibrous flecked freckled frilly gauzy grid grooved honeycombed interlaced knitted
lacelike lined marbled matted meshed paisley perforated pitted pleated polka-dotted porous potholed
scaly smeared spiralled sprinkled stained stratified striped studded swirly veined waffled woven
wrinkled zigzagged"""


@cache
def usual_maps(name):
    return tx.Recipe(name, seed=1).maps((256, 256))


def drawn(name, shape=(40, 40), **options):
    """A family's fields at a size so small that they are quick, as one array."""
    canvas = Canvas(shape, np.random.default_rng(0))
    surface = FAMILIES.function(name)(canvas, **FAMILIES.settings(name, options))
    fields = *surface.colour, surface.height, surface.roughness, surface.metalness, surface.opacity
    assert {each.dtype for each in fields if np.ndim(each)} == {np.dtype("float32")}
    return np.stack(np.broadcast_arrays(*fields))


def reduced(plane, side):
    return cv2.resize(plane, (side, side), interpolation=cv2.INTER_AREA)


@each_family
def test_it_tiles_at_an_odd_shape(name):
    maps = tx.Recipe.random(name, 2).maps((257, 331))
    for plane in (maps.albedo.sum(2), maps.height):
        for lines in (plane, plane.T):
            steps = abs(lines - np.roll(lines, 1, 0)).mean(1)
            assert steps[0] <= 1.3 * steps[1:].max()


@each_family
def test_it_keeps_its_look_at_twice_the_size(name):
    small, large = usual_maps(name), tx.Recipe(name, seed=1).maps((512, 512))
    a, b = reduced(small.albedo, 32), reduced(large.albedo, 32)
    assert abs(a.mean((0, 1)) - b.mean((0, 1))).max() < 0.025
    assert abs(a - b).mean() < 0.025
    a, b = (reduced(each.height * each.depth, 32).ravel() for each in (small, large))
    assert np.corrcoef(a, b)[0, 1] > 0.8 or b.std() < 1e-4


@each_family
def test_every_option_has_an_effect_and_works_at_its_limits(name):
    family = tx.materials()[name]
    usual, bases = drawn(name), [{}, *(each for each in family.words.values() if each)]
    for key, option in family.parameters.items():
        values = {"bool": [not option.default], "colour": ["#000000"]}.get(option.kind)
        values = values or set(option.choices) - {option.default}
        values = values or {option.option.low, option.option.high} - {option.default}
        for value in values:
            # Some options belong to a style, which one of the family's words then chooses.
            for base in bases:
                changed = drawn(name, **base | {key: value})
                assert np.isfinite(changed).all(), (key, value)
                if not np.array_equal(changed, drawn(name, **base) if base else usual):
                    break
            else:
                pytest.fail(f"{key}={value} changes nothing")


@settings(max_examples=20)
@given(
    name=st.sampled_from(list(tx.materials())),
    shape=st.tuples(st.integers(8, 300), st.integers(8, 300)).filter(lambda s: max(s) < 3 * min(s)),
    seed=st.integers(0, 2**80),
)
def test_a_random_recipe_has_any_shape_and_is_stored_whole(name, shape, seed):
    tx.Recipe.random(name, seed).save("recipe.json")
    recipe = tx.load_recipe("recipe.json")
    assert recipe == tx.Recipe.random(name, seed)
    height = recipe.generate(shape)
    assert (height.shape, height.min(), height.max()) == (shape, 0, 1)


def test_the_seed_alone_decides_the_maps():
    recipe = tx.Recipe("flagstones", seed=4, layers="moss")
    with tx.threads(1):
        first = recipe.maps((530, 530))
    with tx.threads(3):
        np.testing.assert_array_equal(recipe.maps((530, 530)).albedo, first.albedo)
    assert (
        abs(
            usual_maps("flagstones").albedo - tx.Recipe("flagstones").maps((256, 256)).albedo
        ).mean()
        > 0.02
    )


def test_colour_relief_and_gloss_have_their_own_causes():
    marble, bricks = usual_maps("marble"), usual_maps("bricks")
    assert marble.depth < 1e-3 < 0.03 < marble.albedo.std()
    assert marble.roughness.mean() < 0.2
    redness = bricks.albedo[..., 0] - bricks.albedo[..., 2]
    joints = bricks.height < np.quantile(bricks.height, 0.1)
    assert redness[joints].mean() < 0.5 * redness[~joints].mean()
    assert usual_maps("metal").metalness.mean() > 0.9 > 0.3 > usual_maps("rust").metalness.mean()
    holed = {name for name in tx.materials() if usual_maps(name).opacity is not None}
    assert holed == {"burlap", "lace", "cobweb", "perforated", "wire-mesh"}


def test_the_words_are_distinct_and_give_valid_recipes():
    words = [(w, f.name, o) for f in tx.materials().values() for w, o in f.words.items()]
    for _, name, options in words:
        tx.Recipe(name, options)
    plain = [word for word, _, _ in words]
    assert sorted(word for word in plain if plain.count(word) > 1) == []
    assert set(DESCRIBABLE.split()) <= set(plain)


def test_an_option_has_one_type_everywhere_and_a_family_has_a_base_colour():
    kinds = {}
    for name in MAKERS:
        for key, parameter in MAKERS.parameters(name).items():
            assert kinds.setdefault(key, parameter.kind) == parameter.kind, (name, key)
    assert all("base_colour" in family.parameters for family in tx.materials().values())
    assert not tx.materials().keys() & tx.models().keys()


@pytest.mark.parametrize(
    ("given", "stored"), [(" Red", "#87513f"), ("teal", "#008080"), ("A0b", "#aa00bb")]
)
def test_a_colour_is_a_swatch_a_css_name_or_digits(given, stored):
    assert tx.Recipe("bricks", {"base_colour": given}).parameters["base_colour"] == stored


def test_a_recipe_can_override_a_familys_depth_roughness_and_direction():
    maps = tx.Recipe("wood", seed=1, transposed=True, depth=0.1, roughness=0.3).maps((256, 256))
    np.testing.assert_array_equal(maps.height, usual_maps("wood").height.T)
    assert (maps.depth, maps.roughness.mean()) == (0.1, pytest.approx(0.3, abs=0.01))


def test_only_what_needs_format_2_is_written_in_it():
    assert tx.Recipe("perlin", slant=30).to_dict()["format"] == 1
    assert tx.Recipe("perlin", layers="moss").to_dict()["format"] == 2
    stored = json.loads(json.dumps(tx.Recipe("sand", sky=0.0).to_dict()))
    assert (stored["format"], stored["sky"]) == (2, 0)


STORED = json.loads(Path(__file__).with_name("recipes-2.json").read_text())


def fingerprint(maps):
    """Three patches' mean colours, heights and roughnesses, in levels of 255."""
    planes = *np.moveaxis(maps.albedo[..., :3], 2, 0), maps.height, maps.roughness
    return [
        round(255 * float(each[i : i + 24, j : j + 24].mean()))
        for each in planes
        for i, j in ((0, 0), (90, 100), (200, 220))
    ]


def test_a_stored_recipe_keeps_its_picture():
    assert {*tx.materials()} == {each["recipe"]["model"] for each in STORED}
    for each in STORED:
        recipe = recipe_from(json.dumps(each["recipe"]))
        is_usual = recipe == tx.Recipe(recipe.model, seed=1)
        maps = usual_maps(recipe.model) if is_usual else recipe.maps((256, 256))
        np.testing.assert_allclose(fingerprint(maps), each["levels"], atol=2, err_msg=str(recipe))
