"""The manual's code runs, its links lead somewhere, and its generated page is current."""

import re
import runpy
import shlex
from pathlib import Path

import numpy as np
import pytest

import texturist as tx
from texturist.cli.main import main

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", page.read_text("utf-8"), re.DOTALL)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_examples_run_and_the_links_hold(page, gravel, brick):
    for name, image in {"bark": gravel, "cloth": brick, "mask": gravel >= 0}.items():
        tx.write(f"photos/{name}.png", image[:96, :96])
        tx.write(f"{name}.png", image[:96, :96])
    tx.write("hole.png", np.hypot(*(np.indices((96, 96)) - 48)) < 12)
    for name in ("normal", "rough", "truth/bark", "truth/cloth", "truth/mask"):
        tx.write(f"{name}.png", np.eye(96))
    names = {}
    for code in blocks(page, "python"):
        exec(code, names)
    for line in "".join(blocks(page, "sh")).splitlines():
        if line.startswith("texturist "):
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
