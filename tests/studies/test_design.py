"""Definitions, schedules, and making a study."""

import json
import os
import shutil
from collections import Counter
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import ExifTags, Image

import texturist as tx
from texturist.studies.creation import TEMPLATES
from texturist.studies.definition import Definition, read_definition
from texturist.studies.running import RunningStudy
from texturist.studies.schedule import plan_for
from texturist.studies.stimuli import max_laptop_shape

NAMES = [f"s{number}" for number in range(12)]


def definition(seed=0, **task):
    return Definition.model_validate({"title": "", "consent": "c", "seed": seed, "task": [task]})


def shown(plan):
    trials = [s for s in plan["steps"] if s["kind"] == "trial" and not s.get("practice")]
    return [(plan["tasks"][0]["stimuli"][s["stimulus"]], s.get("left")) for s in trials]


@pytest.mark.parametrize("name", TEMPLATES)
def test_every_template_gives_a_plan(name):
    plan = plan_for(read_definition(TEMPLATES[name]), NAMES, 1)
    assert all(sorted(task["stimuli"]) == sorted(NAMES) for task in plan["tasks"])


@given(st.integers(0, 99), st.integers(1, 99))
def test_an_order_is_a_participants_own_and_sides_are_balanced(seed, number):
    study = definition(seed, kind="resemblance", repeats=4, practice=3, break_every=10)
    plan = plan_for(study, NAMES, number)
    assert plan == plan_for(study, NAMES, number) != plan_for(study, NAMES, number + 1)
    assert Counter(shown(plan)) == {(name, side): 2 for name in NAMES for side in (True, False)}
    assert Counter(step["kind"] for step in plan["steps"]) == {"intro": 1, "trial": 51, "break": 5}


def test_shares_cover_the_set_evenly_and_batches_are_even():
    study = definition(kind="texture", stimuli=4)
    seen = Counter(name for n in range(1, 7) for name, _ in shown(plan_for(study, NAMES, n)))
    assert seen == dict.fromkeys(NAMES, 2)
    steps = plan_for(definition(kind="grouping", batch=5), NAMES, 1)["steps"]
    assert [step.get("count") for step in steps] == [None, 4, 8, 12, 12]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("repeats = 4", "repeat = 4", "task 1 has no setting 'repeat'. Did you mean 'repeats'"),
        ("repeats = 4", "repeats = 0", "task 1 repeats: Input should be greater"),
        ("grey = 128", "gray = 128", "display has no setting 'gray'. Did you mean 'grey'"),
        ('"resemblance"', '"texture"', "two tasks or scales are called 'texture'"),
        ("format = 1", "format = 2", "newer texturist"),
        ("seed = 0", "seed = ", "not TOML.*line 4"),
        ("seed = 0", "seed = " + "[" * 5000, "not TOML"),
    ],
    ids=range(7),
)
def test_a_mistake_in_the_definition_is_named(old, new, message):
    Path("s.toml").write_text(TEMPLATES["texturality"].read_text().replace(old, new))
    with pytest.raises(tx.TexturistError, match=message):
        read_definition("s.toml")


def test_a_new_study_keeps_pixels_makes_syntheses_and_keeps_edits(gravel):
    tx.write("in/a.tif", gravel[:64, :80], bits=16)
    tx.write("in/dot.png", gravel[:2, :2])
    batch = tx.new_study("in", "study", "texturality")
    assert [bool(row["problem"]) for row in batch.rows] == [False, True]
    np.testing.assert_array_equal(tx.read("study/stimuli/a.png"), gravel[:64, :80])
    assert tx.read("study/syntheses/a.png").shape == (64, 80)
    edited = Path("study/study.toml").read_text().replace("seed = 0", "seed = 5")
    Path("study/study.toml").write_text(edited)
    assert tx.new_study("in", "study", "texturality").resumed == 1
    assert Path("study/study.toml").read_text() == edited
    with pytest.raises(tx.TexturistError, match="another template"):
        tx.new_study("in", "study", "scales")
    RunningStudy("study").store.close()
    with pytest.raises(tx.TexturistError, match="has been served"):
        tx.new_study("in", "study")


@pytest.mark.parametrize("outline", ["disc", "fence"])
def test_a_synthesis_has_its_stimulus_size_and_transparency(gravel, outline):
    rows, columns = np.indices((112, 112))
    alpha = {
        "disc": np.hypot(rows - 56, columns - 56) < 54,
        "fence": (rows % 12 < 8) | (columns % 12 < 8),
    }[outline]
    tx.write("in/a.png", np.dstack([gravel[:112, :112], alpha]))
    assert not tx.new_study("in", "study", "texturality").problems
    made = tx.read("study/syntheses/a.png")
    np.testing.assert_array_equal(made[..., 3], alpha)
    assert made[alpha, 0].std() == pytest.approx(gravel[:112, :112][alpha].std(), rel=0.2)


def test_large_images_are_reduced_or_brought_to_a_size(gravel):
    tx.write("big.png", np.tile(gravel, (1, 2)))
    tx.new_study("big.png", "a")
    tx.new_study("big.png", "b", shape=(100, 60))
    assert [tx.read(f"{s}/stimuli/big.png").shape for s in "ab"] == [(256, 512), (100, 60)]


def test_an_image_is_reduced_only_if_its_task_would_not_fit_a_laptop(gravel):
    tx.write("in/tall.png", np.tile(gravel, (2, 1))[:640, :320])
    tx.write("in/wide.png", np.tile(gravel, (1, 2))[:400, :700])
    for template, heights in {"scales": [512, 400], "grouping": [640, 400]}.items():
        assert [row["height"] for row in tx.new_study("in", template, template).rows] == heights
    height, width = max_laptop_shape(read_definition(TEMPLATES["texturality"]))
    assert min(height, width) >= 512
    assert 2.25 * width <= 1280


def test_a_study_drops_what_it_made_from_images_that_are_gone(gravel, caplog):
    for name in ("kept", "gone", "retouched", "broken"):
        tx.write(f"in/{name}.png", gravel[:64, :64])
    tx.new_study("in", "study", "texturality")
    tx.write("study/stimuli/retouched.png", gravel[:70, :70])
    shutil.copy("study/stimuli/gone.png", "study/stimuli/by hand.png")
    Path("in/gone.png").unlink(), Path("in/retouched.png").unlink()
    Path("in/broken.png").write_text("not an image")
    tx.new_study("in", "study")
    assert {p.stem for p in Path("study/stimuli").glob("*.png")} == {"kept", "retouched", "by hand"}
    assert {p.stem for p in Path("study/syntheses").glob("*.png")} == {"kept", "retouched"}
    assert pd.read_csv("study/stimuli.csv")["stimulus"].tolist() == ["broken", "kept"]
    assert "by hand.png is not from these images" in caplog.text


def test_a_study_from_before_files_had_records_is_brought_up_to_date(gravel):
    for name in ("in/kept", "study/stimuli/kept", "study/stimuli/gone", "study/stimuli/edited"):
        tx.write(f"{name}.png", gravel[:64, :64])
    rows = "".join(f"{name},/home/in/{name}.png,False,\n" for name in ("kept", "gone", "edited"))
    Path("study/stimuli.csv").write_text(f"stimulus,source,resized,problem\n{rows}")
    entry = {"name": "gone", "state": "", "output": "stimuli/gone.png", "row": {"source": "/home"}}
    Path("study/.stimuli.csv.journal").write_text(json.dumps(entry))
    os.utime("study/stimuli/edited.png", (2**32, 2**32))
    assert not tx.new_study("in", "study").problems
    assert {p.stem for p in Path("study/stimuli").glob("*.png")} == {"kept", "edited"}
    assert not any("/home" in path.read_text() for path in Path("study").glob("*stimuli.csv*"))
    tx.write("in/edited.png", gravel[:32, :32])
    with pytest.raises(tx.TexturistError, match="would be replaced"):
        tx.new_study("in", "study")


def test_no_file_of_a_study_says_where_its_images_are_kept(gravel):
    exif = Image.Exif()
    exif[ExifTags.Base.Artist] = "PRIVATE"
    tx.write("PRIVATE/bark/dot.png", gravel[:2, :2])  # too small to synthesise
    Image.fromarray(np.uint8(255 * gravel[:64, :64])).save("PRIVATE/bark/a.jpg", exif=exif)
    Path("PRIVATE/broken.png").write_text("not an image")
    batch = tx.new_study(Path("PRIVATE").absolute(), Path("study").absolute(), "texturality")
    assert len(batch.problems) == 2
    sources = pd.read_csv("study/stimuli.csv")["source"].tolist()
    assert sources == ["bark/a.jpg", "bark/dot.png", "broken.png"]
    for path in filter(Path.is_file, Path("study").rglob("*")):
        assert b"PRIVATE" not in path.read_bytes(), path
        assert Path.cwd().name.encode() not in path.read_bytes(), path
