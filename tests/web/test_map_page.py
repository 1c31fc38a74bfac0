import re
import shutil
from pathlib import Path

import pytest
from playwright.sync_api import expect

import texturist as tx

NASTY = "<img src=x onerror=alert(1)><\\script>'\" #1 100%é.png"


@pytest.fixture
def page(open_page, gravel, brick):
    for number in range(24):
        name = f"{number}.png" if number else NASTY
        tx.write(f"made/my 木/{name}", (gravel, brick)[number % 2][number * 9 :][:199, :199])
    tx.map_library("made/my 木", "made/pages/map.html", clusters=2)
    shutil.move("made", "moved")
    return open_page(
        Path("moved/pages/map.html").resolve().as_uri(),
        permissions=["clipboard-read", "clipboard-write"],
    )


def shown(page):
    page.evaluate("new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))")
    return int(page.wait_for_selector("#map[data-shown]").get_attribute("data-shown"))


def test_choosing_a_cluster_or_a_name_goes_there(page):
    canvas = page.locator("#map")
    assert shown(page) > 2
    before = canvas.screenshot()
    canvas.press("+")
    assert shown(page)
    assert canvas.screenshot() != before
    page.locator(".cluster button").first.click()
    assert 0 < shown(page) <= 12
    for name in ("17.png", "16.png", "ONERROR"):  # from both clusters
        page.get_by_label("Find").fill(name)
        assert shown(page) == 1
        canvas.hover()  # over its middle
        assert name.lower() in page.inner_text("#tip")
    assert page.locator("img").count() == 2
    page.get_by_label("Find").fill("no such name")
    assert (shown(page), page.inner_text("#found")) == (0, "No name has that in it.")
    page.locator(".cluster button").last.click()
    assert shown(page) > 0


def test_a_thumbnail_leads_to_its_file(page):
    assert str(Path.cwd()) not in Path("moved/pages/map.html").read_text("utf-8")
    page.get_by_label("Find").fill("onerror")
    assert shown(page) == 1
    page.locator("#map").click()
    expect(page.locator("#file img")).to_be_visible()
    assert page.locator("#file img").evaluate("image => image.naturalWidth") == 199
    page.get_by_role("button", name="Copy path").click()
    page.get_by_role("button", name="Copied").wait_for()
    assert page.evaluate("navigator.clipboard.readText()") == str(
        Path("moved/my 木", NASTY).resolve()
    )
    with page.expect_popup() as opened:
        page.get_by_role("link", name="Open the file").click()
    expect(opened.value).to_have_title(re.compile("199.199"))
    page.get_by_role("button", name="Close").click()
    shutil.rmtree("moved/my 木")
    page.get_by_label("Find").fill("17.png")
    assert shown(page) == 1
    page.locator("#map").press("Enter")
    page.get_by_text("This is the thumbnail.").wait_for()
