"""The studio's commands and storage, without a browser."""

import shlex
import sys
import threading
from pathlib import Path

import numpy as np
import pytest
from fastapi import HTTPException
from hypothesis import given
from hypothesis import strategies as st

import texturist as tx
from texturist.web.studio.commands import command
from texturist.web.studio.previews import write_preview
from texturist.web.studio.workspace import MOST_AT_ONCE, Step, Workspace


@given(st.text(min_size=1))
def test_a_posix_shell_gets_any_text_back(words):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(sys, "platform", "linux")
        line = command("design", words=words)
    assert shlex.split(line) == ["texturist", "design", "--words", words]


@pytest.mark.parametrize(
    ("word", "expected"),
    [
        (r"C:\photos\木.png", r"C:\photos\木.png"),
        (r"C:\My photos\it's.png", '''"C:\\My photos\\it's.png"'''),
        ("fine,dark", '"fine,dark"'),
        ("shininess>0.5", '"shininess>0.5"'),
        ("a&b $(c) `d.png", '"a&b `$(c) ``d.png"'),
        ('say "x" \u201cy\u201d', '"say ""x"" `\u201cy`\u201d"'),
    ],
)
def test_commands_are_quoted_for_windows_there(word, expected):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(sys, "platform", "win32")
        line = command("search", word, count=3)
    assert line == f"texturist search {expected} --count 3"


def test_a_white_cut_out_can_be_seen_in_its_preview():
    picture = np.ones((96, 96, 4), np.float32)
    picture[:, 48:, 3] = 0
    write_preview(Path(), picture)
    shown = tx.read("preview.jpg")
    assert shown[:, :40].min() > 0.95 > shown[:, 56:].max()


def test_a_job_waits_for_its_turn_and_can_be_cancelled_meanwhile():
    running, release, begun = threading.Semaphore(0), threading.Event(), []
    with Workspace() as workspace:
        for _ in range(MOST_AT_ONCE):
            workspace.start("slow", lambda *_: running.release() or {"woken": release.wait(60)})
            assert running.acquire(timeout=60)
        dropped, awaited = (
            workspace.job(workspace.start(kind, lambda *_, k=kind: begun.append(k) or {})["job"])
            for kind in ("dropped", "awaited")
        )
        dropped.cancelled = True
        assert not begun
        assert workspace.awaited_jobs().keys() == {"slow", "awaited"}
        release.set()
        dropped.thread.join(), awaited.thread.join()
    assert begun == ["awaited"]


def test_only_a_full_disk_budget_drops_results_and_never_the_photo_in_use():
    with Workspace(most_bytes=4000) as workspace:
        steps = []
        for _ in range(45):
            source = workspace.step(steps[-1].key) if steps else None
            with workspace.new_folder() as folder:
                (folder / "image").write_bytes(bytes(100))
                steps.append(Step(folder / "image", "image", {}, source))
                workspace.add(steps[-1])
        assert workspace.steps() == steps[:1] + steps[6:]
        assert not steps[1].path.exists()
        with pytest.raises(HTTPException):
            workspace.step(steps[1].key)
