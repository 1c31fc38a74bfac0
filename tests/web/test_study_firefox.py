"""A participant's way through every kind of task, in Firefox. The participant is a script.

Playwright drives only its own build of Firefox, so this speaks WebDriver BiDi to the system's.
"""

import json
import shutil
import subprocess
import time
from contextlib import closing
from itertools import count
from pathlib import Path

import pytest
import websocket

from texturist.studies.export import study_tables

ENTER = "\ue007"
READY = ".answers:not([inert])"


class Firefox:
    """One tab, with real pointer and key events."""

    def __init__(self, socket):
        self._socket, self._numbers, self.errors = socket, count(1), []
        self._command("session.new", capabilities={})
        self._command("session.subscribe", events=["log.entryAdded"])
        self._tab = self._command("browsingContext.create", type="tab")["context"]
        viewport = {"width": 1366, "height": 650}
        self._command("browsingContext.setViewport", context=self._tab, viewport=viewport)

    def _command(self, method, **params):
        number = next(self._numbers)
        self._socket.send(json.dumps({"id": number, "method": method, "params": params}))
        while (message := json.loads(self._socket.recv())).get("id") != number:
            if message["params"].get("level") == "error":
                self.errors.append(message["params"]["text"])
        assert message["type"] == "success", message
        return message["result"]

    def _act(self, kind, actions):
        source = {"type": kind, "id": kind, "actions": actions}
        self._command("input.performActions", context=self._tab, actions=[source])

    def open(self, link):
        self._command("browsingContext.navigate", context=self._tab, url=link, wait="complete")

    def reload(self):
        self._command("browsingContext.reload", context=self._tab, wait="complete")

    def wait(self, expression):
        """The expression's value, once it is true."""
        target, script = {"context": self._tab}, f"JSON.stringify(({expression}) ?? null)"
        for _ in range(1200):
            reply = self._command(
                "script.evaluate", expression=script, target=target, awaitPromise=False
            )
            if value := json.loads(reply["result"]["value"]):
                return value
            time.sleep(0.05)
        raise AssertionError(f"never true: {expression}")

    def find(self, selector, text=""):
        """The box of the first such element that holds the text."""
        found = f"[...document.querySelectorAll({selector!r})]"
        return self.wait(
            f"{found}.find(e => e.textContent.includes({text!r}))?.getBoundingClientRect()"
        )

    def click(self, selector, text="", across=0.5, times=1):
        box = self.find(f"{selector}:not(:disabled)", text)
        x, y = box["x"] + across * box["width"], box["y"] + box["height"] / 2
        presses = [{"type": kind, "button": 0} for kind in ("pointerDown", "pointerUp")] * times
        self._act("pointer", [{"type": "pointerMove", "x": round(x), "y": round(y)}, *presses])

    def type(self, keys):
        self._act("key", [{"type": t, "value": key} for key in keys for t in ("keyDown", "keyUp")])


@pytest.fixture
def firefox():
    if not (program := shutil.which("firefox-esr") or shutil.which("firefox")):
        pytest.skip("needs Firefox on the PATH; on Debian, apt-get install firefox-esr")
    (profile := Path("profile").absolute()).mkdir()
    command = [program, "--headless", "--no-remote", "--profile", profile]
    with subprocess.Popen(
        [*command, "--remote-debugging-port=0"],
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
    ) as process:
        try:
            announcement = profile / "WebDriverBiDiServer.json"
            for _ in range(1200):
                if announcement.exists() and announcement.read_text().strip().endswith("}"):
                    break
                time.sleep(0.05)
            address = "ws://{ws_host}:{ws_port}/session".format(
                **json.loads(announcement.read_text())
            )
            socket = websocket.create_connection(
                address, timeout=60, suppress_origin=True, http_no_proxy=["*"]
            )
            with closing(socket):
                yield (browser := Firefox(socket))
        finally:
            process.terminate()
    assert browser.errors == []


def test_every_kind_of_task_from_consent_to_export(make_study, start_server, firefox):
    scales = (
        'kind = "rating"\nstimuli = 1\nscales = [{{ name = "{}" }}, {{ name = "{}" }}]\n'.format
    )
    tasks = [
        'kind = "grouping"\n',
        scales("a", "b"),
        scales("c", "d") + 'name = "sliders"\nslider = true\nreference = true\n',
        'kind = "resemblance"\nstimuli = 1\nduration = 0.1\n',
    ]
    make_study("codes = true\n" + "".join(f"[[task]]\n{task}" for task in tasks), 2)
    link = start_server("study", "serve", "study").links["participants"]
    firefox.open(link + "?code=P1")
    firefox.click("button", "I agree"), firefox.click("button", "Start")

    firefox.click(".tray .tile"), firefox.click(".fresh")
    firefox.reload()
    firefox.click(".tray .tile"), firefox.click("button", "New group")
    firefox.click("button", "Done", times=2)
    firefox.find("h1", "Merge")
    firefox.type("n"), firefox.click(".tray .tile"), firefox.click("button", "Add here")
    firefox.click("button", "Done")

    firefox.click("button", "Start"), firefox.find(READY)
    firefox.type("3"), firefox.click(".stimulus"), firefox.type("79" + ENTER)

    firefox.click("button", "Start"), firefox.find(READY)
    firefox.click(".slider"), firefox.click(".scale + .scale .slider", across=0.99)
    firefox.click("button", "Next")

    firefox.click("button", "Start"), firefox.find(".view.over")
    firefox.reload()
    firefox.find(".view.over"), firefox.type("j")
    firefox.find("p", "Thank you")
    firefox.open(link + "?code=P2")
    assert firefox.wait("document.querySelector('.field input')?.value") == "P2"

    tables = study_tables("study")
    assert [(row["group"], row["merged"]) for row in tables["groups"]] == [(1, 1), (2, 1)]
    assert [row["rating"] for row in tables["ratings"]] == [3, 7, 50, 100, 1]
    assert [row["showings"] for row in tables["ratings"]] == [1, 1, 1, 1, 2]
    assert all(row["shown_whole"] and row["shown_width"] == 81 for row in tables["ratings"])


def test_a_video_plays_without_its_metadata(make_study, start_server, firefox, write_video):
    write_video("films/a.webm", "VP80"), write_video("films/b.mp4", "vp09")
    make_study('[[task]]\nkind = "texture"\n', 0, "films")
    firefox.open(start_server("study", "serve", "study").links["participants"])
    firefox.click("button", "I agree"), firefox.click("button", "Start")
    for _ in range(2):
        firefox.wait("document.querySelector('.showing video')?.currentTime"), firefox.type("j")
    firefox.find("p", "Thank you")
    assert {row["stimulus"] for row in study_tables("study")["ratings"]} == {"a", "b"}
