"""Definitions, schedules, and making a study."""

from collections import Counter
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import texturist as tx
from texturist.studies.creation import TEMPLATES
from texturist.studies.definition import Definition, read_definition
from texturist.studies.running import RunningStudy
from texturist.studies.schedule import plan_for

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


def test_large_images_are_reduced_or_brought_to_a_size(gravel):
    tx.write("big.png", np.tile(gravel, (1, 2)))
    tx.new_study("big.png", "a")
    tx.new_study("big.png", "b", shape=(100, 60))
    assert [tx.read(f"{s}/stimuli/big.png").shape for s in "ab"] == [(256, 512), (100, 60)]
