import csv
import io
import json
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import texturist as tx
from texturist.cli.main import VERBS, expanded
from texturist.images.reading import bit_depth


def python(code, **environment):
    environment = {**os.environ, **environment}
    command = [sys.executable, "-c", code]
    return subprocess.run(command, capture_output=True, text=True, env=environment, check=True)


def test_help_and_import_load_nothing_heavy():
    code = """import runpy, sys
try: runpy.run_module("texturist", run_name="__main__")
except SystemExit: print("loaded:", {"numpy", "numba", "cv2"} & set(sys.modules))"""
    printed = python(code).stdout
    assert all(verb in printed for verb in VERBS)
    assert "loaded: set()" in printed


def test_compilation_is_announced_once_and_then_cached(tmp_path):
    code = "import numpy, texturist; texturist.periodic_component(numpy.eye(8))"
    first, second = (python(code, NUMBA_CACHE_DIR=str(tmp_path)).stderr for _ in range(2))
    assert (first.count("Compiling"), second) == (1, "")


STUDY_VERBS = [f"study {verb}" for verb in ("new", "serve", "export", "analyze", "fit", "classify")]


@pytest.mark.parametrize("verb", [*(verb for verb in VERBS if verb != "study"), *STUDY_VERBS])
def test_every_verb_has_help_and_json(run, verb):
    assert "--json" in run(f"{verb} --help").out


def test_measure_prints_the_librarys_values(run):
    expected = tx.measure("photos/gravel.png", "ps", scales=3).to_dict()
    assert json.loads(run("measure photos/gravel.png --scales 3 --json").out)["values"] == expected
    lines = dict(map(str.split, run("measure photos/gravel.png --scales 3").out.splitlines()))
    assert {name: float(v) for name, v in lines.items()} == pytest.approx(expected, rel=1e-5)


def test_measure_a_folder_with_a_bad_file(run):
    Path("photos/broken.jpg").write_text("no")
    printed, written = run("measure photos --grey"), run("measure photos --grey -o table.csv")
    assert (printed.status, written.status, written.out) == (1, 1, "")
    assert printed.out == Path("table.csv").read_text()
    broken, gravel, _ = csv.DictReader(io.StringIO(printed.out))
    assert "not an image" in broken["problem"]
    assert float(gravel["pixels.mean"]) == tx.measure("photos/gravel.png", "ps")["pixels.mean"]


def test_synthesize_writes_the_librarys_picture_and_reports_on_the_file(run):
    line = "synthesize photos/gravel.png --method ps --size 100x80 --seed 3 --quality draft"
    made = json.loads(run(f"{line} --omit pixels --omit lowpass_skew -o a.png --json").out)
    omit = ["pixels", "lowpass_skew"]
    result = tx.synthesize("photos/gravel.png", "ps", (80, 100), 3, quality="draft", omit=omit)
    np.testing.assert_allclose(tx.read("a.png"), result.image, atol=0.501 / 255)
    assert made["errors"] == result.errors_of("a.png")
    assert (made["method"], made["quality"], made["bits"]) == ("ps", "draft", 8)


def test_the_output_has_the_samples_depth_where_it_can(run):
    for name in ("a.png", "a.jpg"):
        assert (
            "remaining error"
            in run(f"synthesize photos/wood.png --method ps --quality draft -o {name}").out
        )
    assert (bit_depth("a.png"), bit_depth("a.jpg")) == (16, 8)


def test_a_folder_with_several_seeds_resumes_and_can_be_repeated_file_by_file(run):
    Image.open("photos/gravel.png").save("photos/gravel.jpg")
    Image.new("L", (8, 8)).save("photos/tiny.png")
    line = "synthesize photos --method ps --quality draft --size 64 --count 2 -o photos/made"
    first = run(line)
    assert first.status == 1
    assert "photos/tiny.png: The image is 8x8" in first.err
    with open("photos/made/synthesis.csv", newline="") as file:
        rows = {row["output"]: row for row in csv.DictReader(file)}
    assert len({row["seed"] for row in rows.values()}) == 8
    row = rows["gravel.png_2.png"]
    assert (row["method"], row["quality"], row["version"]) == ("ps", "draft", tx.__version__)
    alone = "synthesize photos/gravel.png --method ps --quality draft --size 64 -o a.png"
    assert json.loads(run(f"{alone} --seed {row['seed']} --json").out)["error"] == float(
        row["error"]
    )
    np.testing.assert_array_equal(tx.read("a.png"), tx.read("photos/made/gravel.png_2.png"))
    Path("photos/made/wood_1.png").unlink()
    assert "6 of 8 made with ps" in (again := run(line).err)
    assert "5 from an earlier run" in again


def test_report(run):
    assert run("report photos/gravel.png -o pages/a.html").status == 0
    assert "gravel.png" in Path("pages/a.html").read_text("utf-8")


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("synthesise", "synthesize"),
        ("measure", "Missing argument"),
        ("measure nothing.png", "no file nothing.png"),
        ("measure photos/gravel.png --features sp", "Choose from"),
        ("measure photos/gravel.png --scales many", "--scales"),
        ("measure photos -o photos/gravel.png", ".csv"),
        ("report photos", "is a folder"),
        ("synthesize photos/gravel.png", "--output"),
        ("synthesize photos/gravel.png -o photos/gravel.png", "is an input"),
        ("synthesize photos/gravel.png --guide photos/wood.png -o photos/wood.png", "is an input"),
        ("synthesize photos/gravel.png -o a.png --size big", "WIDTHxHEIGHT"),
        ("synthesize photos/gravel.png -o a.png --size 99999x99999", "over the limit"),
        ("synthesize photos/gravel.png -o a.png --method pss", "Did you mean 'ps'"),
        ("synthesize photos/gravel.png -o a.png --bits 0", "not 0"),
        ("synthesize photos/gravel.png -o a.xyz", "image format"),
        ("synthesize photos -o a.png", "give -o a folder"),
        ("synthesize photos -o photos", "new folder"),
    ],
)
def test_a_mistake_gets_one_line_and_changes_nothing(run, line, message):
    def files():
        return {path: path.read_bytes() for path in Path().rglob("*.*")}

    before, result = files(), run(line)
    assert (result.status > 0, result.out, result.err.count("\n")) == (True, "", 1)
    assert message in result.err
    assert files() == before


def test_the_process_ends_with_its_output_and_status_and_nothing_else():
    command = [sys.executable, "-m", "texturist", "describe", "--json"]
    done = subprocess.run([*command, tx.sample("wood")], capture_output=True, check=True)
    assert json.loads(done.stdout)
    assert b"leak" not in done.stderr
    done = subprocess.run([*command, "absent.png"], capture_output=True, check=False)
    assert (done.returncode, done.stderr.count(b"\n")) == (1, 1)


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs a device that is always full")
@pytest.mark.parametrize("features", ["histogram", "ps"])  # less and more than a buffer holds
def test_redirected_output_on_a_full_disk_gets_one_line(features):
    command = [sys.executable, "-m", "texturist", "measure", tx.sample("wood"), "--features"]
    with open("/dev/full", "w") as full:
        done = subprocess.run([*command, features], stdout=full, stderr=subprocess.PIPE, text=True)
    assert done.returncode == 1
    assert done.stderr.splitlines()[-1].startswith("texturist: Cannot write the results")
    assert "Traceback" not in done.stderr


def test_a_full_disk_under_the_compile_cache_only_costs_time(tmp_path):
    pytest.importorskip("resource")
    code = """import numpy, resource, texturist
resource.setrlimit(resource.RLIMIT_FSIZE, (2000, 2000))
print(texturist.periodic_component(numpy.eye(8)).shape)"""
    assert python(code, NUMBA_CACHE_DIR=str(tmp_path)).stdout == "(8, 8)\n"


def test_any_name_can_be_printed_under_a_windows_code_page(gravel):
    tx.write("in/木.png", gravel[:64, :64])
    command = [sys.executable, "-m", "texturist", "measure", "in", "--features", "histogram"]
    environment = os.environ | {"PYTHONIOENCODING": "cp1252"}
    assert "木.png" in subprocess.check_output(command, env=environment).decode()


def test_patterns_are_expanded_as_windows_shells_do_not():
    for name in ("b.png", "a.png", "[1] c.jpg"):
        Path(name).touch()
    words = ["measure", "*.png", "[1]*", "--words", "rough?", "*.tif"]
    assert expanded(words) == ["measure", "a.png", "b.png", "[1] c.jpg", *words[3:]]
