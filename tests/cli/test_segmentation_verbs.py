import json
from pathlib import Path

import numpy as np
import pytest

import texturist as tx


@pytest.fixture
def steps():
    """Two pictures with a step, and people's lines on it in three ways of naming them."""
    columns = np.indices((200, 300))[1]
    for name in "abc":
        tx.write(f"steps/{name}.png", 0.2 + 0.6 * (columns > 100))
    for name in ("a", "b_1", "b_2", "c/first", "c/second"):
        tx.write(f"truth/{name}.png", columns == 100)


def test_boundaries_of_one_image_a_folder_and_their_stages(run):
    assert "with learned" in run("boundaries photos/gravel.png -o b.png").err
    np.testing.assert_allclose(
        tx.read("b.png"), tx.find_boundaries("photos/gravel.png"), atol=0.002
    )
    assert run("boundaries photos --method canny --sigma 1 -o maps").status == 0
    expected = tx.find_boundaries("photos/wood.png", "canny", sigma=1)
    np.testing.assert_allclose(tx.read("maps/wood.png"), expected, atol=0.002)
    assert (
        run("boundaries photos/wood.png --steps --colour --bank extended -o steps.png").status == 0
    )
    assert tx.read("steps.png").shape[0] > 5 * 64


def test_a_method_or_given_maps_are_scored(run, steps):
    found = json.loads(run("boundaries steps --method canny --truth truth -o plot.png --json").out)
    assert (found["images"], found["ods"] > 0.99, Path("plot.png").exists()) == (3, True, True)
    assert (found["tolerance"], found["thinning"], found["suppression"]) == (
        0.0075,
        True,
        "detector",
    )
    assert found["ods"] == tx.score_boundaries_files("steps", "truth", "canny").ods
    run("boundaries steps --method canny -o maps")
    assert (
        json.loads(run("boundaries maps --maps --truth truth --json").out)["suppression"] == "none"
    )
    assert f"ODS {found['ods']:.4f}" in run("boundaries maps --maps --truth truth").out
    Path("truth/a.png").unlink()
    done = run("boundaries maps --maps --truth truth")
    assert (done.status, done.out, "no a.mat" in done.err) == (1, "", True)


def test_segment_writes_labels_an_overlay_and_each_region(run, gravel, brick):
    tx.write("two.png", np.hstack([gravel[:160, :200], brick[:160, :120]]))
    found = json.loads(run("segment two.png --regions 2 --describe --cut-out -o l.png --json").out)
    labels = np.round(tx.read("l.png") * 65535)
    np.testing.assert_array_equal(labels, tx.segment("two.png", 2))
    assert found["outputs"] == ["l.png", "l_overlay.png", "l_0.png", "l_1.png"]
    assert found["regions"][1]["sentence"] == tx.describe("l_1.png").sentence
    assert run("synthesize l_1.png -o more.png").status == 0


def test_rectify_says_what_it_found(run):
    found = json.loads(run(f"rectify {tx.sample('brick')} --fov 50 -o flat.png --json").out)
    expected = tx.rectify(tx.sample("brick"), field_of_view=50)
    assert (found["slant"], tx.read("flat.png").shape) == (expected.slant, expected.image.shape)
    assert "left as it is" in run(f"rectify {tx.sample('gravel')}").out


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("boundaries photos/wood.png", "Give -o"),
        ("boundaries photos/wood.png -o photos/wood.png", "is an input"),
        ("boundaries photos -o photos", "new folder"),
        ("boundaries photos/wood.png --method canny --steps -o a.png", "pb-lite"),
        ("boundaries photos --maps -o a", "--truth"),
        ("boundaries steps --truth truth -o truth/a.png", "is an input"),
        ("segment photos/wood.png -o a.jpg", "exactly"),
        ("segment photos/wood.png -o photos/wood.png", "is an input"),
        ("rectify photos/gravel.png -o photos/gravel.png", "is an input"),
    ],
)
def test_a_mistake_gets_one_line(run, steps, line, message):
    done = run(line)
    assert (done.status, message in done.err, done.err.count("\n")) == (1, True, 1)


def test_the_library_draws_what_the_command_draws(run):
    run("segment photos/wood.png --regions 2 -o l.png")
    tx.draw_regions("photos/wood.png", tx.segment("photos/wood.png", 2), "ours.png")
    np.testing.assert_array_equal(tx.read("ours.png"), tx.read("l_overlay.png"))
    with pytest.raises(tx.TexturistError, match="image's size"):
        tx.draw_regions("photos/wood.png", np.zeros((9, 9), int), "ours.png")
    with pytest.raises(tx.TexturistError, match="is an input"):
        tx.draw_steps("photos/wood.png", "photos/wood.png")
