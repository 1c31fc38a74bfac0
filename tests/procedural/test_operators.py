import json
from pathlib import Path

import numpy as np
import pytest

import texturist as tx


def test_folding_reflects_about_evenly_spaced_levels():
    ramp = np.linspace(0, 1, 13)[None]
    np.testing.assert_allclose(tx.fold(ramp, 0), ramp, atol=1e-6)
    np.testing.assert_allclose(tx.fold(ramp, 2)[0, ::2], [0, 0.5, 1, 0.5, 0, 0.5, 1], atol=1e-6)
    assert tx.fold(ramp, 2, rounding=1)[0, 1] == pytest.approx(0.15625)


def test_fusion_gives_each_map_its_share_without_a_step(gravel, brick):
    def stretched(height):
        return (height - height.min()) / np.ptp(height)

    np.testing.assert_allclose(tx.fuse(gravel, brick, 0, overlap=0), stretched(gravel), atol=1e-4)
    np.testing.assert_allclose(tx.fuse(gravel, brick, 1, overlap=0), stretched(brick), atol=1e-4)
    np.testing.assert_allclose(
        tx.fuse(gravel, brick, overlap=1), stretched(gravel + brick), atol=1e-4
    )
    smooth = tx.generate("perlin", octaves=1) / 2
    rough = 0.25 + 0.05 * (np.indices((512, 512)).sum(0) % 2)
    fused = tx.fuse(smooth, rough, share=0.3, overlap=0)
    detail = abs(np.diff(fused, 2))
    assert np.mean(detail > detail.max() / 2) == pytest.approx(0.3, abs=0.03)
    assert abs(fused[:, 2:] - fused[:, :-2]).max() < 0.1
    with pytest.raises(tx.TexturistError, match="Make them equal"):
        tx.fuse(gravel, brick[:9])


def test_a_stamp_is_placed_turned_and_wrapped(gravel):
    stamp = gravel[:32, :32]
    for turns in range(4):
        placed = tx.place(stamp, [(0.5, 0.25)], (64, 128), sizes=0.5, angles=90 * turns)
        np.testing.assert_allclose(placed[16:48, 16:48], np.rot90(stamp, turns), atol=1e-5)
    cornered = tx.place(stamp, [(0, 0)], (64, 128), sizes=0.5, angles=270)
    np.testing.assert_allclose(np.roll(cornered, (32, 32), (0, 1)), placed, atol=1e-5)


def test_stamps_add_or_lie_among_each_other():
    options = {"positions": [(0.5, 0.5)] * 2, "shape": (9, 9), "sizes": 0.6, "heights": [0.5, 0.25]}
    assert [tx.place(np.ones((4, 4)), blend=b, **options).max() for b in ("max", "add")] == [
        0.5,
        0.75,
    ]
    assert not tx.place(np.ones((4, 4)), []).any()


@pytest.mark.parametrize(
    "bad", [{"sizes": [1, 2, 3]}, {"sizes": 0}, {"sizes": 1e6}, {"angles": np.nan}]
)
def test_bad_placements_are_refused(bad):
    with pytest.raises(tx.TexturistError, match=r"positions|Positions|too many"):
        tx.place(np.ones((4, 4)), [(0, 0), (1, 1)], **bad)


def test_a_recipe_comes_back_whole_however_it_was_saved_since():
    recipe = tx.Recipe("islamic", {"frequency": np.int64(3)}, seed=2**70)
    recipe.save("a.json")
    edited = Path("a.json").read_text().replace('"islamic"', '" Islamic"').replace(": 3,", ": 3.0,")
    for encoding in ("utf-8-sig", "utf-16"):
        Path("b.json").write_text(edited, encoding, newline="\r\n")
        assert tx.load_recipe("b.json") == recipe
    assert set(json.loads(Path("a.json").read_text())["parameters"]) == set(
        tx.models()["islamic"].parameters
    )


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("{", "not a recipe"),
        ("[" * 50000, "not a recipe"),
        ('{"format": 3}', "newer"),
        ('{"format": 1, "model": "perln", "parameters": {}, "seed": 0}', "Did you mean 'perlin'"),
        ('{"format": 1, "model": "perlin", "parameters": {"octaves": 99}, "seed": 0}', "octaves"),
        (
            '{"format": 1, "model": "perlin", "parameters": {}, "seed": 0, "octaves": 2}',
            "Unknown entry",
        ),
    ],
    ids=range(6),
)
def test_a_bad_recipe_is_named(text, message):
    Path("a.json").write_text(text)
    with pytest.raises(tx.TexturistError, match=rf"a\.json.*{message}"):
        tx.load_recipe("a.json")
