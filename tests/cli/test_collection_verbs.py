import json
from pathlib import Path

import pytest

import texturist as tx


def test_design_gives_a_descriptions_place(run):
    def place(words):
        return json.loads(run(f"design {words} --count 1 --no-refine --json").out)["place"]

    assert place("regular fine") == pytest.approx(tx.locate(words="regular, fine"))
    assert place("brown") is None


def test_design_gives_the_page_that_is_asked_for_and_keeps_the_first(run):
    assert run("design cracked --count 2 --no-refine -o first").status == 0
    assert run("design cracked --count 2 --no-refine --page 2 -o first").status == 1
    done = run("design cracked --count 2 --no-refine --page 2 --json")
    expected = tx.design(words="cracked", count=2, refine=False, page=2)
    recipes = [each["recipe"] for each in json.loads(done.out)["candidates"]]
    assert recipes == [each.to_dict() for each in expected]


def test_design_writes_a_sheet_and_recipes_that_generate_makes(run):
    done = run(
        "design cracked --like photos/wood.png --scale Coarse=6,5 --count 2 --no-refine -o d --json"
    )
    first = json.loads(done.out)["candidates"][0]
    assert (first["wanted"]["coarse"], first["recipe"]["model"]) == (
        6.5,
        tx.load_recipe("d/1.json").model,
    )
    assert tx.read("d/sheet.png").shape[1] > 3 * 320
    assert run("generate --recipe d/1.json --maps --size 96x64 -o m").status == 0
    albedo = tx.read(next(Path("m").glob("*albedo.png")))
    assert albedo.mean((0, 1)) == pytest.approx(tx.read("photos/wood.png").mean((0, 1)), abs=0.05)
    assert (
        "No recipe meets"
        in run("design 'very regular, very random' --no-refine --count 1 -o s.jpg").err
    )
    assert Path("s_1.json").exists()
    assert "woven" in run("design --list").out


def test_index_search_map_and_reduce(run, gravel):
    tx.write("photos/twin.jpg", gravel[:96, :128])
    Path("photos/bad.png").write_text("x")
    done = run("index photos -o l.db")
    assert (done.status, "bad.png" in done.err, "3 measured, 1 unreadable" in done.err) == (
        1,
        True,
        True,
    )
    assert (
        run("search l.db --like photos/wood.png -o hits.png")
        .out.splitlines()[1]
        .endswith("0.00  wood.png")
    )
    assert tx.read("hits.png").shape[1] > 4 * 128
    assert len(json.loads(run("search l.db rough --scale coarse=3 --count 2 --json").out)) == 2
    assert run("search l.db --duplicates -o twins.csv").status == 0
    assert Path("twins.csv").read_text().count("\n1,") == 2
    assert "Nothing was found" in run("search l.db --where coarse>9").err
    assert run("map l.db -o map.html").status == 0
    for name in ("wood.png", "bad.png"):
        Path("photos", name).unlink()
    assert json.loads(run("reduce photos --count 1 -o s.zip --json").out)["ratio"] == 2
    assert run("reduce s.zip --restore -o back").status == 0
    assert sorted(path.name for path in Path("back").iterdir()) == ["gravel.png", "twin.jpg"]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("design --scale regular", "NAME=NUMBER"),
        ("design wovn", "Did you mean 'woven'"),
        ("design --like photos/wood.png -o photos/wood.png", "is an input"),
        ("search none.db fine", "no file"),
        ("search photos/wood.png fine", "not a database"),
        ("index none -o l.db", "no folder"),
        ("map photos -o map.html", "three images"),
        ("reduce photos/wood.png -o s.zip", "from 2 to"),
        ("reduce photos/wood.png --restore -o out", "not a whole reduced stack"),
        ("synthesize photos/wood.png -o x.png --scheduler tcp://127.0.0.1:1", "for batches"),
    ],
)
def test_a_mistake_gets_one_line(run, line, message):
    done = run(line)
    assert (done.status, message in done.err, done.err.count("\n")) == (1, True, 1)
