"""A file whose name a job derives replaces only what the same job made."""

import hashlib
import json
import os
import shutil
from pathlib import Path

import pytest

import texturist as tx

# The line, with IN for a folder that holds x.png, and one file that it derives.
JOBS = [
    ("material IN/x.png --size 128 -o out", "x_normal.png"),
    ("render IN/x.png --maps -o out", "x_ao.png"),
    ("synthesize IN -o out", "x_1.png"),
    ("boundaries IN -o out", "x.png"),
    ("stimuli IN --metamers 0 -o out", "x_noise.png"),
    ("inspect IN --good good -o out", "x_flaws.png"),
    ("design --like IN/x.png --no-refine --count 1 -o out", "1.json"),
]
OTHERS = [
    ("synthesize IN -o out", "synthesis.csv"),
    ("segment IN/x.png -o out/a.png", "a_overlay.png"),
    ("tile IN/x.png --also IN/x.png -o out/a.png", "a_x.png"),
    ("generate perlin --size 32 --maps -o out", "perlin.json"),
    ("generate --stimuli --count 1 --size 32 -o out", "001_forest-fire.png"),
]


@pytest.fixture(autouse=True)
def _lots(gravel, brick):
    tx.write("a/x.png", gravel[:128, :128])
    tx.write("b/x.png", brick[:128, :128])
    tx.write("good/x.png", gravel[256:])


def files():
    return {path: path.read_bytes() for path in Path("out").rglob("*") if path.is_file()}


@pytest.mark.parametrize(("line", "name"), JOBS + OTHERS)
def test_the_users_own_file_is_kept_unless_asked(run, line, name):
    (own := Path("out", name)).parent.mkdir(parents=True)
    own.write_text("mine")
    done = run(line := line.replace("IN", "a"))
    assert (done.status, files()) == (1, {own: b"mine"})
    assert "--overwrite" in done.err
    assert run(f"{line} --overwrite").status in (0, 3)
    assert own.read_bytes() != b"mine"
    assert run(line).status in (0, 3)
    own.write_text("edited")
    assert "has been changed" in run(line).err
    assert own.read_text() == "edited"


@pytest.mark.parametrize(("line", "name"), JOBS)
def test_another_folders_result_is_kept(run, line, name):
    assert run(line.replace("IN", "a")).status in (0, 3)
    before = files()
    assert "made by another job" in run(line.replace("IN", "b")).err
    assert files() == before


def test_another_request_keeps_the_first_ones_designs(run):
    assert run("design cracked --no-refine --count 1 -o out").status == 0
    before = files()
    assert run("design woven --no-refine --count 1 -o out").status == 1
    assert files() == before


def test_a_job_is_still_the_same_after_its_folders_move(run):
    assert run("render a/x.png --maps -o out").status == 0
    for name in ("a", "out"):
        shutil.copytree(name, f"moved/{name}", copy_function=shutil.copy)
    assert run("render moved/a/x.png --maps --depth 0.1 -o moved/out").status == 0


def test_a_twin_in_another_folder_gets_its_own_row(gravel):
    for lot, level in (("c", 0.2), ("d", 0.8)):
        tx.write(f"{lot}/x.bmp", gravel[:32, :32] * 0 + level)
        os.utime(f"{lot}/x.bmp", (1, 1))
        (row,) = tx.measure_files(lot, "t.csv", "histogram").rows
        assert row["histogram.mean"] == pytest.approx(level, abs=0.01)


def test_results_in_a_subfolder_are_not_the_next_verbs_inputs(run):
    assert run("synthesize a -o a/made").status == 0
    assert run("synthesize b -o all/b").status == 0
    done = run("measure a --features histogram --json")
    assert [row["file"] for row in json.loads(done.out)] == ["x.png"]
    assert "Left out 1 earlier result(s)" in done.err
    for folder in ("a/made", "all"):
        assert len(tx.measure_files(folder, None, "histogram").rows) == 1


def test_linked_folders_are_followed_once():
    Path("a/linked").symlink_to("../b")
    Path("a/loop").symlink_to("..")
    Path("b/back").symlink_to("../a")
    rows = tx.measure_files("a", None, "histogram").rows
    assert [row["file"] for row in rows] == ["linked/x.png", "x.png"]


def test_a_batch_from_the_first_release_goes_on():
    (row,) = tx.synthesize_files("a", "out").rows
    shutil.rmtree("out/.texturist")
    names = list(row)[: list(row).index("version")]
    labels = {name: row[name] for name in names} | {"version": "0.1.0"}
    settings = dict.fromkeys(("tile", "best_patch", "even_light"), False)
    stamps = [(s.st_size, s.st_mtime_ns) for s in map(os.stat, ("a/x.png", "out/x_1.png"))]
    state = ["0.1.0", labels, {"shape": None, "bits": None, **settings}, stamps]
    digest = hashlib.sha256(json.dumps(state, sort_keys=True).encode()).hexdigest()[:24]
    entry = {"name": "x_1.png", "state": digest, "output": "x_1.png", "row": row | labels}
    Path("out/.synthesis.csv.journal").write_text(f'{{"format": 1}}\n{json.dumps(entry)}\n')
    assert tx.synthesize_files("a", "out").rows == [row]
