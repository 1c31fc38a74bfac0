"""The manual's code runs, its links lead somewhere, and its generated page is current."""

import re
import runpy
import shlex
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import texturist as tx
from texturist.cli.main import main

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
    similarity = np.exp(-np.linalg.norm(values[:, None] - values, axis=2) / 5)
    pd.DataFrame(similarity, names, names).to_csv("similarity.csv")


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_examples_run_and_the_links_hold(page, gravel, brick):
    for name, image in {"bark": gravel, "cloth": brick, "mask": gravel >= 0}.items():
        tx.write(f"photos/{name}.png", image[:96, :96])
        tx.write(f"{name}.png", image[:96, :96])
    tx.write("hole.png", np.hypot(*(np.indices((96, 96)) - 48)) < 12)
    for name in ("normal", "rough", "truth/bark", "truth/cloth", "truth/mask"):
        tx.write(f"{name}.png", np.eye(96))
    judgments(gravel)
    names = {}
    for code in blocks(page, "python"):
        exec(code, names)
    for line in "".join(blocks(page, "sh")).splitlines():
        if line.startswith("texturist ") and not re.search(
            r"# (until Ctrl-C|with responses)", line
        ):
            with pytest.raises(SystemExit) as stop:
                main(shlex.split(line, comments=True)[1:])
            assert stop.value.code == 0, line
    links = re.findall(r"\]\(([^)#]+)", page.read_text("utf-8"))
    assert [link for link in links if not (page.parent / link).exists()] == []


def test_the_options_page_is_current():
    expected = runpy.run_path(ROOT / "docs/generate.py")["options_page"]()
    assert (ROOT / "docs/options.md").read_text("utf-8") == expected, "run docs/generate.py"


def test_every_public_name_is_in_the_manual():
    text = "".join(page.read_text("utf-8") for page in PAGES)
    assert [name for name in tx.__all__ if getattr(tx, name) and f"tx.{name}" not in text] == []
