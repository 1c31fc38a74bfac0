"""Real servers on loopback, and real Chromium."""

import json
import shutil
import subprocess
import sys
from functools import cache
from pathlib import Path

import pytest

import texturist as tx


class Server:
    """The command, on a free port; `links` are what it printed."""

    def __init__(self, *arguments):
        self.arguments, self.port = arguments, 0
        self.start()

    def start(self):
        command = [sys.executable, "-m", "texturist", *self.arguments, "--json"]
        self.process = subprocess.Popen([*command, f"--port={self.port}"], stdout=subprocess.PIPE)
        text = b""
        for line in self.process.stdout:
            text += line
            if line.startswith(b"}"):
                break
        self.links = json.loads(text)
        self.address = "/".join(next(iter(self.links.values())).split("/")[:3])
        self.port = int(self.address.rpartition(":")[2])

    def kill(self):
        self.process.kill()
        self.process.wait()
        self.process.stdout.close()


@pytest.fixture
def start_server():
    servers = []
    yield lambda *arguments: servers.append(Server(*arguments)) or servers[-1]
    for server in servers:
        server.kill()


@pytest.fixture
def make_study(gravel, brick):
    """Writes the folder `study`, with this TOML after the title and the consent text."""

    def make(toml, count=4, images="in"):
        for n in range(count):
            tx.write(f"in/secret{n}.png", (gravel, brick)[n % 2][9 * n : 9 * n + 65, :81])
        Path("own.toml").write_text(
            f'title = "<i>T</i>"\nconsent = "<b>Agree?</b>"\n{toml}', "utf-8"
        )
        assert not tx.new_study(images, "study", "own.toml").problems

    return make


@pytest.fixture(scope="package")
def chromium():
    if not (program := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("needs Chromium on the PATH; on Debian, apt-get install chromium")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as driver:
        # A screen's real pixel ratio: Playwright's emulated one lays out in whole CSS pixels.
        yield cache(
            lambda ratio: driver.chromium.launch(
                executable_path=program, args=[f"--force-device-scale-factor={ratio}"]
            )
        )


@pytest.fixture
def open_page(chromium):
    """Opens a link in a fresh profile. A page's error, or a request elsewhere, fails."""
    contexts, faults = [], []

    def open_(link, ratio=1, **settings):
        contexts.append(chromium(ratio).new_context(no_viewport=ratio != 1 or None, **settings))
        contexts[-1].set_default_timeout(60_000)
        page, own = contexts[-1].new_page(), "/".join(link.split("/")[:3])
        page.on("pageerror", faults.append)
        page.on("console", lambda m: "Content Security" in m.text and faults.append(m.text))
        page.on("request", lambda r: own in r.url or r.url[:5] == "data:" or faults.append(r.url))
        page.goto(link)
        return page

    yield open_
    for context in contexts:
        context.close()
    assert faults == []


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if {"chromium", "firefox"} & set(item.fixturenames):
            item.add_marker("browser")
