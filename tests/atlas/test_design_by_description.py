import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import texturist as tx
from texturist.atlas.objective import Objective
from texturist.atlas.tuned import assess_recipe, refine_recipe
from texturist.perception.query import parse_query
from texturist.perception.scales import SCALES


def error(wanted, candidate, refined=False):
    reached = tx.rate_scales(tx.render(candidate.generate()))
    gaps = [abs(reached[name] - value) for name, value in candidate.reached.items()]
    assert (max(gaps) if refined else np.mean(gaps)) < 0.25  # unrefined, they are estimates
    return np.mean([abs(reached[name] - value) for name, value in wanted.items()])


def test_fresh_recipes_are_met_by_their_scales_and_known_by_their_pictures():
    errors, own = [], []
    for model in list(tx.models())[::2]:
        picture = tx.Recipe.random(model, 77).render()
        wanted = tx.rate_scales(picture)
        errors.append(error(wanted, tx.design(wanted, refine=False)[0]))
        own.append(tx.design(like=picture, refine=False)[0].model == model)
    assert np.mean(errors) < 0.4
    assert np.mean(own) > 0.8


def test_refining_helps_and_is_the_same_on_any_number_of_threads():
    wanted = {"coarse": 5.5, "directional": 6, "regular": 4}
    request = {"scales": wanted, "models": "cellular", "count": 2}
    refined = tx.design(**request)
    stored = tx.design(**request, refine=False)
    assert error(wanted, refined[0], refined=True) < error(wanted, stored[0])
    with tx.threads(1):
        assert tx.design(**request) == refined


@given(
    st.dictionaries(st.sampled_from(SCALES), st.floats(1, 9), min_size=1, max_size=3),
    st.integers(0, 9),
)
def test_candidates_differ_and_own_up_to_what_they_miss(scales, seed):
    found = tx.design(scales, refine=False, seed=seed)
    assert len({(each.model, each.seed) for each in found}) == 6
    for each in found:
        assert each.wanted == scales
        far = {name for name, value in scales.items() if abs(each.reached[name] - value) > 1.001}
        assert far <= {text.split()[0] for text in each.missed} <= scales.keys()


@pytest.mark.parametrize("words", ["woven, blue", "cracked", "regular, fine"])
def test_each_page_has_other_candidates_that_still_meet_the_request(words):
    found = [each for page in (1, 2, 3) for each in tx.design(words=words, page=page, refine=False)]
    assert len({(each.model, each.seed) for each in found}) == 18
    assert not any(each.missed for each in found)


def test_refining_a_tuned_recipe_starts_from_it_and_keeps_what_was_set_by_hand():
    own = {"frequency": 4, "stretch": 1.2345, "feature": "domes"}
    tuned = tx.Recipe("cellular", own, 5, depth=0.05, ramp="clay", tilt=30)
    objective = Objective.from_query(parse_query({"coarse": 5}, None), None)
    before = assess_recipe(tuned, objective).reached
    assert before == pytest.approx(tx.rate_scales(tuned.render(ramp=None, tilt=135)), abs=1e-3)
    better = refine_recipe(tuned, objective, fixed=["stretch"])
    assert (
        abs(assess_recipe(better, objective).reached["coarse"] - 5)
        < abs(before["coarse"] - 5) - 0.5
    )
    assert (better.parameters["stretch"], better.parameters["feature"]) == (1.2345, "domes")
    assert (better.seed, better.depth, better.ramp, better.tilt) == (5, 0.05, "clay", 30)
    assert refine_recipe(tuned, objective, fixed=list(tuned.parameters)) == tuned


def test_a_recipe_keeps_its_light():
    tx.Recipe("perlin", slant=70, tilt=0).save("lit.json")
    expected = tx.Recipe("perlin").render((64, 64), slant=70, tilt=0)
    np.testing.assert_array_equal(tx.load_recipe("lit.json").render((64, 64)), expected)


def test_the_impossible_gets_the_nearest_and_says_so():
    best = tx.design(words="very regular and very random, soft", refine=False)[0]
    assert any(text.startswith(("regular is", "random is")) for text in best.missed)
    assert "no setting for hardness" in best.missed[-1]


def test_words_set_pattern_direction_colour_gloss_and_depth():
    best = tx.design(words="vertical stripes, shiny red, very low contrast", count=1)[0]
    height, lit = best.generate((128, 128)), best.render((128, 128))
    assert np.diff(height, axis=1).std() > 4 * np.diff(height, axis=0).std()
    assert lit[..., 0].mean() > 2 * lit[..., 2].mean()
    assert best.roughness < 0.4
    assert best.reached["contrast"] < 2.5
    assert all(
        each.model != "matrix-transform"
        for each in tx.design(words="regular, fine, not woven", refine=False)
    )


def test_an_example_gives_its_colours_and_can_be_changed(wood, gravel):
    best = tx.design(like=wood, refine=False)[0]
    albedo = best.maps((128, 128)).albedo
    np.testing.assert_allclose(albedo.mean((0, 1)), wood[:, 90:210].mean((0, 1)), atol=0.03)
    darker = tx.design(like=wood, words="darker", refine=False)[0]
    assert darker.maps((128, 128)).albedo.mean() < 0.85 * albedo.mean()
    own = tx.rate_scales(gravel)["coarse"]
    for words, step in (("like this, but coarser", 2), ("a bit finer", -1.2)):
        changed = tx.design(like=gravel, words=words, refine=False)[0]
        assert changed.reached["coarse"] == pytest.approx(own + step, abs=0.4)


@pytest.mark.parametrize(
    ("request_", "message"),
    [
        ({}, "Say how"),
        ({"words": "like this"}, "Say how"),
        ({"words": "very reguler"}, "Did you mean 'regular'"),
        ({"words": "fine, very"}, "needs a word after"),
        ({"words": "fine and coarse"}, "contradicts"),
        ({"words": "fine " * 999}, "up to 1000"),
        ({"scales": {"course": 3}}, "Did you mean 'coarse'"),
        ({"scales": {"coarse": 10}}, "from 1 to 9"),
        ({"scales": {"coarse": float("nan")}}, "from 1 to 9"),
        ({"scales": "woven"}, "must be a dict"),
        ({"words": "fine", "models": "perln"}, "Did you mean 'perlin'"),
        ({"words": "fine", "page": 0}, "from 1 to 100"),
        ({"words": "fine", "models": "perlin", "count": 24, "page": 99}, "no more recipes"),
        ({"like": np.zeros((8, 8))}, "needs 32 pixels on each side"),
    ],
)
def test_a_bad_request_is_named(request_, message):
    with pytest.raises(tx.TexturistError, match=message):
        tx.design(**request_)
