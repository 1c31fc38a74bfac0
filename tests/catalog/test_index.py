import os
import shutil
import sqlite3
import subprocess
import sys
import time
from contextlib import closing
from dataclasses import astuple
from pathlib import Path

import numpy as np
import pytest

import texturist as tx
from texturist.catalog.records import model_id


def stored(query, path="library.db"):
    with closing(sqlite3.connect(path, isolation_level=None)) as database:
        return database.execute(query).fetchall()


def test_only_new_and_changed_files_are_measured(photos, gravel):
    assert astuple(tx.index("photos", "library.db")) == (0, 12, 0, [])
    tx.write("photos/wood.png", gravel[:64, :64])
    tx.write("photos/new.png", gravel[:64, 64:128])
    Path("photos/down.png").unlink()
    Path("photos/brick1.png").rename("photos/stone/renamed.png")
    Path("photos/across.png").write_bytes(b"no longer an image")
    os.utime("photos/brick2.png")
    done = tx.index("photos", "library.db")
    assert astuple(done)[:3] == (2, 9, 2)
    assert ["across.png" in problem for problem in done.problems] == [True]
    tx.index("photos", "fresh.db")
    query = "SELECT name, numbers, jpeg FROM images JOIN thumbnails USING (digest) ORDER BY name"
    assert stored(query) == stored(query, "fresh.db")
    assert stored("SELECT count(*) FROM thumbnails") == [(11,)]


def test_the_folder_may_move_with_or_without_the_index(photos):
    Path("there").mkdir()
    for name in ("photos", "library.db"):
        shutil.move(name, "there")
    assert tx.search("there/library.db", words="fine")[0].path.is_file()
    shutil.copytree("there/photos", "copy", copy_function=shutil.copyfile)  # with new dates
    shutil.rmtree("there/photos")
    assert len(tx.open_library("there/library.db").thumbnails(["wood.png"])[0]) > 500
    assert tx.index("copy", "there/library.db").measured == 0
    assert tx.search("there/library.db", words="fine")[0].path.is_relative_to(
        Path("copy").resolve()
    )


def test_a_slip_empties_no_index_and_harms_no_other_file(photos):
    with pytest.raises(tx.TexturistError, match="is the index of"):
        tx.index("photos/stone", "library.db")
    assert len(tx.open_library("library.db")) == 12
    stored("CREATE TABLE mine (x)", "other.db")
    for name, message in (("other.db", "is not an index"), ("photos/wood.png", "not a database")):
        before = Path(name).read_bytes()
        with pytest.raises(tx.TexturistError, match=message):
            tx.index("photos", name)
        assert Path(name).read_bytes() == before
    stored("PRAGMA user_version = 3")
    with pytest.raises(tx.TexturistError, match="newer texturist"):
        tx.search("library.db", words="fine")


def test_two_models_are_never_mixed(photos, networks, caplog):
    shutil.copyfile("library.db", "light.db")
    with tx.perceptual_model("dinov2"):
        best = tx.search("library.db", like="photos/wood.png")[0]
        assert (best.name, best.model, round(best.distance, 3)) == ("wood.png", "light", 0)
        assert tx.index("photos", "library.db").measured == 12
    best = tx.search("library.db", like="photos/wood.png")[0]
    assert (best.name, best.model, round(best.distance, 3)) == ("wood.png", "dinov2", 0)
    stored(f"UPDATE images SET model = '{model_id('light')}' WHERE id % 4 = 0")
    assert len(tx.search("library.db", words="fine")) == 9
    assert "3 images" in caplog.text


def test_rows_of_an_unknown_model_are_measured_again(photos):
    stored("UPDATE images SET model = 'a later one'")
    with pytest.raises(tx.TexturistError, match="another version"):
        tx.search("library.db", words="fine")
    assert tx.index("photos", "library.db").measured == 12


def test_a_killed_run_goes_on(gravel):
    for number in range(300):
        tx.write(f"many/{number}.png", gravel[number : number + 64, :64])
    command = [sys.executable, "-m", "texturist", "index", "many", "-o", "library.db"]
    with subprocess.Popen(command) as process:
        count = 0
        while not count and process.poll() is None:
            time.sleep(0.02)
            if Path("library.db").exists() and stored("SELECT * FROM sqlite_master"):
                count = stored("SELECT count(*) FROM images")[0][0]
        process.kill()
    done = tx.index("many", "library.db")
    assert 0 < count <= done.unchanged < 300 == done.unchanged + done.measured
    np.testing.assert_allclose(
        tx.open_library("library.db").rows["embedding"][0], tx.embed("many/0.png"), atol=1e-5
    )


@pytest.mark.skipif(sys.platform != "linux", reason="other systems have no such names")
def test_a_name_need_not_be_text(photos):
    shutil.copy("photos/wood.png", os.fsdecode(b"photos/caf\xe9.png"))
    assert tx.index("photos", "library.db").unchanged == 13
    assert all(hit.path.is_file() for hit in tx.near_duplicates("library.db")[0])


def test_a_wrong_folder_after_a_move_empties_no_index(photos, gravel):
    Path("photos").rename("moved")
    for name in photos:  # other pictures under the same names
        tx.write(f"other/{name}", gravel[:64, :64])
    with pytest.raises(tx.TexturistError, match="has 0 of its 12 images"):
        tx.index("other", "library.db")
    assert tx.index("moved", "library.db").unchanged == 12
    with tx.file_options(overwrite=True):
        assert tx.index("other", "library.db").removed == 0
