"""What differs on Windows, each tried here with a stand-in."""

import os
import threading
from pathlib import Path, PurePosixPath, PureWindowsPath

import numpy as np
import OpenImageIO
import pytest

import texturist as tx
from texturist.core.files import names_from_common_folder
from texturist.core.jobs import Job, run_on_threads
from texturist.core.progress import silent
from texturist.core.threads import run_each


@pytest.mark.parametrize("space", ["\u202f", "\u00a0"])
def test_a_name_with_a_special_space_is_read_without_dev_fd(space, gravel, monkeypatch):
    name, opened = f"Screenshot at 9.41.00{space}AM.png", OpenImageIO.ImageInput.open
    tx.write(name, gravel)
    monkeypatch.setattr(
        OpenImageIO.ImageInput,
        "open",
        lambda path, *more: None if path.startswith("/dev/") else opened(path, *more),
    )
    np.testing.assert_array_equal(tx.read(name), gravel)


def with_run_each(work):
    caller = threading.current_thread()
    run_each(lambda _: threading.current_thread() is caller or work(), range(2))


def with_jobs(work):
    run_on_threads([Job({"name": "a"}, lambda _: work() or {})], 1, lambda *_: None, silent)


@pytest.mark.parametrize("run", [with_run_each, with_jobs])
def test_ctrl_c_is_noticed_while_other_threads_work(run, ctrl_c_as_on_windows):
    with tx.threads(2), pytest.raises(KeyboardInterrupt):
        run(lambda: ctrl_c_as_on_windows.wait(10) and None)


def test_files_on_two_drives_get_distinct_names():
    paths = map(PureWindowsPath, [r"C:\photos\a.png", r"D:\photos\a.png", r"\\lab\share\a.png"])
    expected = ["C/photos/a.png", "D/photos/a.png", "lab/share/a.png"]
    assert names_from_common_folder(paths) == expected
    for kind, root in ((PureWindowsPath, "C:/"), (PurePosixPath, "/")):
        paths = [kind(root, "photos", "x", "a.png"), kind(root, "photos", "a.png")]
        assert names_from_common_folder(paths) == ["x/a.png", "a.png"]


def test_an_output_that_is_open_in_another_program_is_kept(gravel, monkeypatch):
    def deny(*_):
        raise PermissionError(13, "Access is denied")

    Path("a.png").write_bytes(b"earlier")
    monkeypatch.setattr(os, "replace", deny)
    with pytest.raises(tx.TexturistError, match="Close it in any other program"):
        tx.write("a.png", gravel)
    assert [path.read_bytes() for path in Path().iterdir()] == [b"earlier"]
