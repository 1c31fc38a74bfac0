"""Flaws here are synthetic."""

from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import texturist as tx
from texturist.images.colour import ciede2000, from_linear, to_linear
from texturist.images.validation import resized


def cloth(seed, side=128, **parameters):
    height = tx.generate("cellular", (side, side), seed, **{"frequency": side // 8, **parameters})
    return tx.render(height, mode="direct", ramp="#30405a,#90a8c8", depth=3 / side)


@pytest.fixture(scope="module")
def inspector():
    return tx.learn_surface([cloth(seed) for seed in range(39)], 0.1)


def test_good_samples_fail_at_about_the_stated_rate(inspector):
    assert (inspector.samples, inspector.extrapolated) == (39, False)
    assert 0 < np.mean([not inspector(cloth(seed)).passed for seed in range(100, 200)]) < 0.22


@pytest.mark.parametrize(
    ("place", "change"),
    [
        (np.s_[330, 240:310], lambda part: part + 0.3),
        (np.s_[300:324, 260:284], lambda part: part * 0.6),
        (np.s_[300:330, 260:290], lambda part: part[..., ::-1]),
        (np.s_[290:340, 250:300], lambda part: part.mean((0, 1))),
    ],
    ids=["scratch", "stain", "tint", "bald"],
)
def test_a_flaw_is_boxed_where_it_is(inspector, place, change):
    image = np.tile(cloth(500), (4, 3, 1))[:450, :381].copy()
    image[place] = change(image[place])
    found = inspector(image.clip(0, 1))
    x, y, width, height, score = found.boxes[0]
    assert (found.passed, score, found.map.shape) == (False, found.score, (450, 381))
    assert 200 < x < 275 < x + width < 340
    assert 250 < y < 340 and y + height > 300  # noqa: PT018
    assert found.map[place].max() > 1 > np.median(found.map)


def test_another_surface_fails_though_it_is_even(inspector, gravel):
    assert not any(
        inspector(image).passed for image in (np.full((128, 128), 0.5), gravel[:128, :128])
    )


def test_one_odd_good_sample_does_not_hide_a_plainer_flaw():
    def scratched(seed, step):
        image = cloth(seed)
        image[60, 25:100] += step
        return image.clip(0, 1)

    inspector = tx.learn_surface([*map(cloth, range(7)), scratched(7, 0.15)])
    assert [inspector(scratched(20, step)).passed for step in (0, 0.5)] == [True, False]


def test_good_samples_may_be_a_stack_or_a_generator_but_not_none():
    stack = np.array([cloth(seed) for seed in range(5)])
    assert tx.learn_surface(stack).samples == tx.learn_surface(iter(stack)).samples == 5
    with pytest.raises(tx.TexturistError, match="no images"):
        tx.learn_surface([])


def test_few_samples_are_owned_up_to(gravel):
    assert tx.learn_surface([gravel], 0.001).extrapolated
    with pytest.raises(tx.TexturistError, match="needs 4 good images"):
        tx.learn_surface([gravel[:128, :128]])


@given(st.tuples(*[st.floats(0, 100), st.floats(-99, 99), st.floats(-99, 99)] * 2))
def test_ciede2000_equals_scikit_images(values):
    reference = pytest.importorskip("skimage.color", reason="run 'make peers'")
    first, second = np.reshape(values, (2, 3))
    assert ciede2000(first, second) == pytest.approx(
        reference.deltaE_ciede2000(first, second), abs=1e-6
    )


def test_match_tells_colour_from_texture_and_says_which_way():
    standard = tx.Standard([cloth(seed, 256) for seed in range(8)])
    assert standard(cloth(20, 256)).sentence == "Its colour matches. Its texture matches."
    tinted = standard(cloth(20, 256) * np.float32([1, 1, 0.85]))
    assert (tinted.texture.passed, tinted.passed, "yellower" in tinted.sentence) == (
        True,
        False,
        True,
    )
    coarser = standard(cloth(20, 256, frequency=22))
    assert (
        coarser.texture.passed,
        "coarser" in coarser.sentence or "sparser" in coarser.sentence,
    ) == (False, True)


def test_a_cut_outs_colour_is_the_mean_of_its_whole_surface():
    standard = tx.Standard([cloth(seed) for seed in range(4)])
    rows, columns = np.indices((192, 192)) - 95.5
    disc, rim = np.hypot(rows, columns) < 96, np.maximum(abs(rows), abs(columns)) > 72
    whole = np.atleast_3d(cloth(9, 192)) * np.ones(3)
    behind, stained = (np.where(part[..., None], 0.3 * whole, whole) for part in (~disc, rim))
    assert standard(np.dstack([behind, disc])).colour.passed
    assert standard(np.dstack([stained, disc])).sentence.startswith("It is darker")


def test_exposure_and_scale_are_not_mistaken_for_the_material():
    for seed in range(8):
        tx.write(f"approved/{seed}.png", cloth(seed, 384))
    gains = np.float32([0.7, 0.6, 0.45])
    tx.write("new/0.png", resized(from_linear(to_linear(cloth(20, 384)) * gains)[:300, :330], 1.5))
    card = (255 * from_linear(0.18 * gains)).tolist()
    naive = tx.Standard("approved")("new/0.png")
    assert (naive.colour.passed, naive.texture.passed) == (False, False)
    standard = tx.Standard("approved", tx.Shot(117.7, 10))
    found = standard("new/0.png", tx.Shot(card, 15))
    assert found.passed
    rows = "".join(f"approved/{n}.png,117.7,117.7,117.7,10\n" for n in range(8))
    Path("r.csv").write_text(f"File,R,G,B,px/mm\n{rows}new/0.png,{str(card)[1:-1]},15\n")
    shot_of = tx.read_shots("r.csv")
    assert tx.Standard("approved", shot_of)("new/0.png", shot_of("new/0.png")) == found
    with pytest.raises(tx.TexturistError, match="alike, or for none"):
        standard("new/0.png")
