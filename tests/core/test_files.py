import csv
from pathlib import Path

import pytest

import texturist as tx
from texturist.core.files import check_output, replacing
from texturist.core.seeds import derive_seed
from texturist.core.tables import write_table


def test_a_failed_write_leaves_the_old_file_and_nothing_else():
    Path("a.txt").write_text("old")

    def fail_half_way():
        with replacing("a.txt") as temporary:
            temporary.write_text("ne")
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        fail_half_way()
    assert [(path.name, path.read_text()) for path in Path().iterdir()] == [("a.txt", "old")]


def test_a_place_that_cannot_be_written_is_named():
    Path("file").touch()
    with pytest.raises(tx.TexturistError, match="Cannot write file/a"), replacing("file/a"):
        pass


def test_an_input_is_recognised_under_another_name():
    Path("a.png").touch()
    Path("link.png").symlink_to("a.png")
    with pytest.raises(tx.TexturistError, match="is an input"):
        check_output("link.png", ["./a.png"])


def test_text_in_a_table_stays_text():
    write_table("t.csv", [{"name": "=1+1", "value": -2}, {"name": 'a,"b"\nc', "more": "@x"}])
    with open("t.csv", newline="") as file:
        rows = list(csv.reader(file))
    assert rows == [["name", "value", "more"], ["'=1+1", "-2", ""], ['a,"b"\nc', "", "'@x"]]


def test_derived_seeds_never_change():
    assert derive_seed(0, "bark.jpg", 1) == 1120151329
