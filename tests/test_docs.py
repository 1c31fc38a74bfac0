"""The manual's code runs, its links lead somewhere, and it covers every public name."""

import re
import shlex
from importlib.util import find_spec
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import texturist as tx
from texturist.cli.main import main
from texturist.studies.responses import Arrival, Response, Screen
from texturist.studies.running import RunningStudy

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", page.read_text("utf-8"), re.DOTALL)


def judgments(gravel):
    """Made-up judgments of twelve images."""
    values = np.random.default_rng(0).uniform(1, 9, (12, 3))
    names = [f"{number:02}.png" for number in range(12)]
    for number, name in enumerate(names):
        tx.write(f"rated/{name}", gravel[30 * number :, :64][:64])
    pd.DataFrame(values, names, ["rough", "coarse", "regular"]).to_csv("ratings.csv")
    pd.DataFrame({"texture": [0, 1] * 6}, names).to_csv("answers.csv")
    similarity = np.exp(-np.linalg.norm(values[:, None] - values, axis=2) / 5)
    pd.DataFrame(similarity, names, names).to_csv("similarity.csv")


def take_part(folder):
    """Two scripted participants, who give random ratings."""
    study, generator = RunningStudy(folder), np.random.default_rng(0)
    for token in "ab":
        number = study.join(
            token, Arrival(screen=Screen(screen_width=1, screen_height=1, pixel_ratio=1))
        )
        state = study.state(number)
        for place, step in enumerate(state["steps"]):
            task, ratings = state["tasks"][step["task"]], None
            if step["kind"] == "trial":
                ratings = generator.integers(
                    *task["range"], len(task["scales"]), endpoint=True
                ).tolist()
            study.record(number, Response(step=place, milliseconds=1, ratings=ratings))
    study.store.commit()
    study.store.close()


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_examples_run_and_the_links_hold(page, gravel, brick):
    tx.write("mask.png", np.ones((96, 96)))
    for name, image in {"bark": gravel, "cloth": brick}.items():
        tx.write(f"photos/{name}.png", image[:96, :96])
        tx.write(f"{name}.png", image[:96, :96])
    tx.write("hole.png", np.hypot(*(np.indices((96, 96)) - 48)) < 12)
    for name in ("normal", "rough", "truth/bark", "truth/cloth"):
        tx.write(f"{name}.png", np.eye(96))
    judgments(gravel)
    for number in range(12):
        tx.write(f"good/{number}.png", gravel[number // 4 * 128 :, number % 4 * 128 :][:128, :128])
    tx.write("part.png", np.maximum(gravel[384:, :128], np.eye(128)))
    names = {}
    for code in blocks(page, "python"):
        if "import torch" not in code or find_spec("torch"):
            exec(code, names)
    for line in "".join(blocks(page, "sh")).splitlines():
        words = shlex.split(line, comments=True)
        if words[1:3] == ["study", "serve"]:  # tests/web runs the servers themselves
            take_part(words[3])
        elif words[:1] == ["texturist"] and words[1] != "studio":
            with pytest.raises(SystemExit) as stop:
                main(words[1:])
            assert stop.value.code == (3 if "# status 3" in line else 0), line
    links = re.findall(r"\]\(([^)#]+)", page.read_text("utf-8"))
    assert [link for link in links if not (page.parent / link).exists()] == []


def test_every_public_name_is_in_one_group_of_the_reference():
    listed = re.findall(r"^   (\w+)$", (ROOT / "docs/api.md").read_text("utf-8"), re.MULTILINE)
    assert sorted(listed) == tx.__all__


def test_every_public_function_is_explained_outside_the_reference():
    text = "".join(page.read_text("utf-8") for page in PAGES)
    assert [name for name in tx.__all__ if name.islower() and f"tx.{name}" not in text] == []


def test_the_notice_names_every_fitted_model():
    package, notice = ROOT / "src/texturist", (ROOT / "NOTICE").read_text("utf-8")
    models = [path.relative_to(package).as_posix() for path in package.rglob("*.npz")]
    assert models
    assert [name for name in models if name not in notice] == []
