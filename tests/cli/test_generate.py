import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

import texturist as tx


def test_the_list_has_every_model_and_a_models_parameters(run):
    assert list(json.loads(run("generate --list --json").out)) == [*tx.materials(), *tx.models()]
    assert "--contact" in run("generate islamic --list").out


def test_a_picture_its_recipe_and_the_picture_again(run):
    line = "generate cellular --feature cobbles --frequency 5 --seed 3 --size 120x80"
    assert run(f"{line} -o a.png --save-recipe a.json").status == 0
    expected = tx.generate("cellular", (80, 120), 3, feature="cobbles", frequency=5)
    np.testing.assert_allclose(tx.read("a.png"), expected, atol=1e-5)
    run("generate --recipe a.json --size 120x80 --render -o b.png")
    run("render a.png -o c.png")
    np.testing.assert_allclose(tx.read("b.png"), tx.render(expected), atol=0.002)
    assert abs(tx.read("c.png") - tx.read("b.png")).mean() < 0.001
    changed = json.loads(run("generate --recipe a.json --jitter 0.5 -o d.png --json").out)["recipe"]
    assert (
        changed["seed"],
        changed["parameters"]["jitter"],
        changed["parameters"]["frequency"],
    ) == (3, 0.5, 5)
    assert (
        "is an input" in run("generate --recipe a.json --seed 9 -o d.png --save-recipe a.json").err
    )


def test_maps_from_a_model_and_from_a_file(run):
    assert run("generate perlin --random --seed 2 --size 64 --maps --ramp moss -o moss").status == 0
    assert tx.load_recipe("moss/perlin.json") == replace(tx.Recipe.random("perlin", 2), ramp="moss")
    assert len(list(Path("moss").glob("perlin_*.png"))) == 5
    made = json.loads(run("render photos/gravel.png --maps --normals directx -o stones --json").out)
    expected = tx.material_maps("photos/gravel.png", normals="directx")
    np.testing.assert_allclose(tx.read("stones/gravel_normal.png"), expected.normal, atol=1e-5)
    assert made["depth"] == expected.depth


def test_a_family_is_lit_and_its_recipe_takes_more_layers(run):
    line = "generate planks --no-nails --base-colour walnut --layer paint:0.6:red --slant 60"
    assert run(f"{line} --size 96x64 -o a.png --save-recipe a.json").status == 0
    options = {"nails": False, "base_colour": "walnut"}
    expected = tx.Recipe("planks", options, slant=60, layers=["paint:0.6:red"])
    assert tx.load_recipe("a.json") == expected
    np.testing.assert_allclose(tx.read("a.png"), expected.render((64, 96)), atol=0.003)
    assert run("generate --recipe a.json --layer dirt --size 64 --maps -o boards").status == 0
    layers = tx.load_recipe("boards/planks.json").layers
    assert [each["name"] for each in layers] == ["paint", "dirt"]


def test_a_family_with_holes_gets_opacity_and_a_sheet(run):
    assert run("generate perforated --size 64 --maps -o grille").status == 0
    assert tx.read("grille/perforated_opacity.png").min() == 0
    assert tx.read("grille/perforated_metalness.png").max() == 1
    tx.draw([tx.Recipe("wire-mesh")], "sheet.png")
    assert tx.read("sheet.png")[12:268, 12:268].std() > 0.05


def test_a_sheet_and_a_stimulus_set(run):
    assert len(json.loads(run("generate perlin --sheet -o sheet.png --json").out)["recipes"]) == 12
    assert tx.read("sheet.png").shape[1] > 1000
    assert "2 of 2 rendered" in run("generate --stimuli --count 2 --size 32 -o set").err


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("generate perlin", "with -o"),
        ("generate -o a.png", "either a NAME or --recipe"),
        ("generate worley -o a.png", "Choose from"),
        ("generate perlin --folds 3 -o a.png", "Unknown option of perlin"),
        ("generate perlin --octaves 99 -o a.png", "from 1 to 10"),
        ("generate bricks --base-colour loud -o a.png", "or one of red, orange"),
        ("generate bricks --layer mos -o a.png", "Did you mean 'moss'"),
        ("generate bricks --layer moss:2 -o a.png", "from 0 to 1"),
        ("generate bricks --ramp clay -o a.png", "base_colour"),
        ("generate bricks --size 9000 -o a.png", "over the limit"),
        ("generate perlin --sky 0.5 -o a.png", "no sky"),
        ("material photos/gravel.png --layer mos -o a", "Did you mean 'moss'"),
        ("generate perlin --maps -o a.png", "give -o a folder"),
        ("generate perlin --sheet --octaves 2 -o a.png", "their own recipes"),
        ("render photos/gravel.png -o photos/gravel.png", "is an input"),
        ("render photos/gravel.png --slant 120 -o a.png", "slant"),
    ],
)
def test_a_mistake_gets_one_line(run, line, message):
    result = run(line)
    assert (result.status, result.err.count("\n"), Path("a.png").exists()) == (1, 1, False)
    assert message in result.err
