"""What both servers share: how they stop, and the types of their pages."""

import mimetypes
import signal
import subprocess
import sys
from contextlib import contextmanager

import httpx
import pytest
from fastapi.testclient import TestClient

from texturist.web.serving import new_app

PROGRAM = """
import signal
from texturist.web.serving import new_app, serve
signal.signal(signal.SIGHUP, signal.{hang_up})
signal.signal(signal.SIGINT, signal.default_int_handler)
serve(new_app(), "127.0.0.1", 0, lambda address: print(address, flush=True))
print("cleaned up")
"""
posix = pytest.mark.skipif(sys.platform == "win32", reason="Windows cannot send these signals")


@contextmanager
def running(hang_up="SIG_DFL"):
    command = [sys.executable, "-c", PROGRAM.format(hang_up=hang_up)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            script = f"{process.stdout.readline().strip()}/static/dom.js"
            yield process, lambda: httpx.get(script, trust_env=False, timeout=60).is_success
        finally:
            process.kill()


@posix
@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM", "SIGHUP"])
def test_a_signal_lets_the_caller_clean_up(name):
    with running() as (process, answers):
        assert answers()
        process.send_signal(signal.Signals[name])
        assert process.communicate(timeout=60)[0] == "cleaned up\n"
        assert process.returncode == 0


@posix
def test_a_server_under_nohup_outlives_its_terminal():
    with running(hang_up="SIG_IGN") as (process, answers):
        process.send_signal(signal.SIGHUP)
        with pytest.raises(subprocess.TimeoutExpired):
            process.wait(1)
        assert answers()


@pytest.mark.parametrize(
    ("file", "expected"),
    [
        ("dom.js", "text/javascript"),
        ("studio/studio.css", "text/css"),
        ("studio/studio.html", "text/html"),
    ],
)
def test_pages_keep_their_types_whatever_the_windows_registry_says(file, expected):
    mimetypes.add_type("text/plain", file[file.index(".") :])  # as reading the registry does
    reply = TestClient(new_app()).get(f"/static/{file}")
    assert reply.headers["content-type"].startswith(expected)
