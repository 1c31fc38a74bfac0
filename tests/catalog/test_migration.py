"""index-1.db is what release 0.1.0 made of six crops of the bundled photos, which are not there."""

import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

import texturist as tx


@pytest.fixture
def released():
    return shutil.copyfile(Path(__file__).with_name("index-1.db"), "library.db")


def test_a_released_index_is_searched_without_its_photos(released, each_model, gravel, caplog):
    before = Path(released).read_bytes()
    hits = tx.search(released, like=gravel[:256, 256:])
    assert {hit.name for hit in hits[:2]} == {"gravel1.png", "gravel2.png"}
    assert (len(hits), hits[0].model) == (6, "light")
    assert "Index again" in caplog.text
    assert tx.search(released, words="brown wood")[0].name == "wood.png"
    assert tx.search(released, words="directional, grey")[0].name.startswith("brick")
    assert len(tx.open_library(released).thumbnails(["wood.png"])[0]) > 500
    assert Path(released).read_bytes() == before


def test_its_estimates_are_near_what_is_measured_now(released, gravel):
    estimated = tx.search(released, like=gravel[:256, :256])[0]
    assert estimated.name == "gravel1.png"
    assert estimated.distance < 1.5  # as between pieces of one texture
    now = tx.rate_scales(gravel[:256, :256])
    assert {name: estimated.qualities[name] for name in now} == pytest.approx(now, abs=1.5)


def test_indexing_again_measures_and_upgrades_it(released, gravel, wood):
    tx.write("photos/gravel1.png", gravel[:256, :256])
    tx.write("photos/wood.png", wood)
    assert tx.index("photos", released).measured == 2
    assert tx.search(released, like="photos/wood.png")[0].distance < 1e-3
    with closing(sqlite3.connect(released)) as database:
        assert database.execute("PRAGMA user_version").fetchone() == (2,)
