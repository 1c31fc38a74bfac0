import csv
import io
import json
from pathlib import Path

import pytest

import texturist as tx


def test_one_image_gets_a_table_or_json(run):
    expected = tx.describe("photos/wood.png")
    shown = run("describe photos/wood.png --why shininess,warmth").out
    assert shown.startswith(expected.sentence)
    assert all(name in shown for name in (*expected.scales, *expected.material, "drove warmth"))
    found = json.loads(run("describe photos/wood.png --json").out)
    assert found == {"file": "photos/wood.png", **expected.to_dict()}


def test_a_folder_gets_sentences_csv_or_json_and_survives_a_bad_file(run):
    Path("photos/bad.png").write_text("no image")
    expected = tx.describe("photos/wood.png")
    listed = run("describe photos")
    assert (listed.status, "bad.png" in listed.err) == (1, True)
    assert f"wood.png: {expected.sentence}" in listed.out
    printed = run("describe photos --csv").out
    run("describe photos -o table.csv")
    assert Path("table.csv").read_text("utf-8") == printed
    *_, wood = csv.DictReader(io.StringIO(printed))
    assert float(wood["scales.coarse"]) == expected.scales["coarse"]
    *_, wood = json.loads(run("describe photos --json").out)
    assert wood == {"file": "wood.png", **expected.to_dict(), "problem": ""}


def test_specular_views_are_paired_by_name(run, wood):
    tx.write("shiny/wood.png", wood**0.4)
    gravel, found = json.loads(run("describe photos --specular shiny --json").out)
    assert found["material"] == pytest.approx(tx.rate_material("photos/wood.png", "shiny/wood.png"))
    assert "shiny/gravel.png" in gravel["problem"]
    assert "folder" in run("describe photos --specular shiny/wood.png").err


def test_the_map_is_drawn_and_never_over_its_image(run):
    found = json.loads(run("describe photos/gravel.png --map map.png --json").out)
    assert found["best_patch"]["width"] >= 64
    assert tx.read("map.png").shape[1] > 256
    assert "is an input" in run("describe photos/gravel.png --map photos/gravel.png").err


def test_compare_gives_the_distance_and_words(run):
    expected = tx.compare("photos/gravel.png", "photos/wood.png", ignore="colour")
    shown = run("compare photos/gravel.png photos/wood.png --ignore colour --no-test").out
    assert shown.startswith(f"Distance {expected.distance:.2f}. {expected.sentence}")
    assert "p =" not in shown


def test_resemblance_is_given_when_asked_for(run):
    found = json.loads(run("describe photos/gravel.png --resemblance --json").out)
    assert found["resemblance"] == tx.resemblance("photos/gravel.png")
