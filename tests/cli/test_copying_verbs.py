import json
from pathlib import Path

import numpy as np
import pytest

import texturist as tx
from texturist.images.reading import bit_depth


@pytest.fixture
def maps():
    random = np.random.default_rng(0)
    tx.write("normal.png", random.random((96, 128, 3)), bits=16)
    tx.write("height.tif", random.random((96, 128)), bits=32)
    tx.write("hole.png", np.hypot(*(np.indices((96, 128)) - 48)) < 12)


@pytest.mark.parametrize(
    ("line", "call"),
    [
        ("synthesize photos/gravel.png --size 150x70", lambda p: tx.synthesize(p, shape=(70, 150))),
        ("tile photos/gravel.png", tx.make_tileable),
        ("inpaint photos/gravel.png hole.png", lambda p: tx.inpaint(p, "hole.png")),
        ("inpaint photos/gravel.png --mask hole.png", lambda p: tx.inpaint(p, "hole.png")),
    ],
)
def test_other_maps_are_copied_alike_at_full_depth(run, maps, line, call):
    assert run(f"{line} --also normal.png height.tif -o out.png").status == 0
    expected = call("photos/gravel.png")
    np.testing.assert_array_equal(tx.read("out.png"), expected.image)
    for name, bits in (("normal.png", 16), ("height.tif", 32)):
        np.testing.assert_array_equal(tx.read(f"out_{name}"), expected.replay(name))
        assert bit_depth(f"out_{name}") == bits


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("synthesize photos/gravel.png --also normal.png photos/wood.png", "wood.png is 64x64"),
        ("synthesize photos/gravel.png --also normal.png normal.png", "Two maps"),
        ("synthesize photos/gravel.png --method random-phase --also normal.png", "no source"),
        ("synthesize photos/gravel.png --method all --block 20", "no method's own"),
        ("synthesize photos/gravel.png photos/wood.png --mask hole.png", "each of the 2"),
        ("inpaint photos/gravel.png", "Give one mask"),
        ("inpaint photos/wood.png hole.png", "Make them equal"),
    ],
)
def test_a_mistake_writes_nothing(run, maps, line, message):
    done = run(f"{line} -o out.png")
    assert (done.status, message in done.err, list(Path().glob("out*"))) == (1, True, [])


def test_no_input_is_replaced(run, maps):
    Path("out_normal.png").write_bytes(Path("normal.png").read_bytes())
    for line in (
        "tile photos/gravel.png --also normal.png out_normal.png -o out.png",
        "inpaint photos/gravel.png hole.png -o hole.png",
        "synthesize photos/gravel.png --mask hole.png -o hole.png",
        "synthesize photos/gravel.png --guide hole.png -o hole.png",
    ):
        assert "is an input" in run(line).err


def test_the_method_is_always_named_and_several_samples_make_one_image(run):
    done = run("synthesize photos/gravel.png photos/wood.png --size 300 -o out.png --json")
    assert ("with patches" in done.err, json.loads(done.out)["method"]) == (True, "patches")
    assert tx.read("out.png").shape == (300, 300, 3)
    assert "with patches" in run("synthesize photos -o made --even-light").err


def test_all_methods_make_one_sheet(run):
    assert run("synthesize photos/wood.png --method all --size 96 -o sheet.png").status == 0
    assert tx.read("sheet.png").shape[1] > 5 * 96
