"""The studio: who may drive it, and each view in Chromium."""

import json
import shlex
import zipfile
from pathlib import Path

import httpx
import numpy as np
import pytest

import texturist as tx
from texturist.cli.main import main

NASTY = "-<b>it's $(x).png"


@pytest.fixture
def server(start_server, gravel, brick, wood):
    for name, image in {"gravel": gravel[:128, :160], "brick": brick, "<i>wood": wood}.items():
        tx.write(f"in/{name}.png", image)
    tx.write(NASTY, gravel[:128, :160])
    tx.index("in", "library.db")
    return start_server("studio", "--no-browser", "--library", "library.db")


@pytest.fixture
def page(server, open_page):
    page = open_page(server.links["link"], viewport={"width": 1280, "height": 800})
    page.locator("[type=file]").set_input_files(NASTY)
    page.get_by_text("texturality").wait_for()
    return page


def press(page, name, role="button"):
    page.get_by_role(role, name=name, exact=True).click()


def downloaded(page, name):
    with page.expect_download() as download:
        press(page, name)
    download.value.save_as(path := Path("got", download.value.suggested_filename))
    return path


def run_shown(page, number=0):
    """Run the commands that the page shows."""
    for line in page.locator(".command:visible code").nth(number).inner_text().splitlines():
        with pytest.raises(SystemExit) as stop:
            main(shlex.split(line)[1:])
        assert stop.value.code == 0, line


def test_only_its_own_page_can_drive_it(server):
    own = {"Authorization": f"Bearer {server.links['link'].partition('#')[2]}"}
    with httpx.Client(base_url=server.address, trust_env=False) as client:
        assert server.address.startswith("http://127.0.0.1:")
        assert client.get("/api/about", headers=own).status_code == 200
        assert (
            client.get("/api/about").status_code
            == client.post("/api/samples/wood").status_code
            == 401
        )
        assert client.get("/api/about", headers=own | {"Host": "example.org"}).status_code == 400
        asked = client.options(
            "/api/about",
            headers={"Origin": "http://example.org", "Access-Control-Request-Method": "GET"},
        )
        assert "access-control-allow-origin" not in asked.headers
        client.headers.update(own)
        for path in ("/api/jobs/x/..%2F..%2Flibrary.db", "/static/..%2Fstudy.py"):
            assert client.get(path).status_code == 404
        assert (
            client.post("/api/grow", json={"photo": "in/brick.png", "job": "tile"}).status_code
            == 404
        )
        refused = client.post("/api/photos?name=../../up.png", content=b"not an image")
        assert refused.json()["detail"].startswith("../../up.png is not an image")
        assert (
            client.post("/api/photos?name=a.png", content=iter([bytes(2**20)] * 101)).status_code
            == 413
        )
        assert client.post("/api/preview", json={"recipe": {"format": 1}}).status_code == 400


def test_look(page):
    assert page.inner_text("#photo span") == NASTY
    assert page.inner_text(".lead") == tx.describe(NASTY).sentence
    assert page.locator(".bar").count() == 29
    press(page, "Regions")
    page.get_by_text("1 region").wait_for()
    run_shown(page)
    page.locator("[type=file]").set_input_files("library.db")
    assert "library.db is not an image" in page.get_by_role("alert").inner_text()


def test_grow_cancel_fill_and_download(page):
    press(page, "Grow", "tab")
    page.get_by_label("Method").select_option("ps")
    press(page, "Grow it")
    press(page, "Look", "tab"), press(page, "Grow", "tab")  # the page is alive meanwhile
    press(page, "Cancel")
    page.get_by_label("Method").select_option("patches")
    assert page.get_by_role("button", name="Result").is_disabled()
    (
        page.get_by_label("Width").fill("200"),
        page.get_by_label("Height").fill("150"),
        press(page, "Grow it"),
    )
    image = downloaded(page, "↓ Image")
    page.get_by_label("2 × 2").first.check()  # noqa: RUF001
    assert page.locator(".viewer img:visible").count() == 4
    maps = zipfile.ZipFile(downloaded(page, "↓ Material maps"))
    run_shown(page)
    assert image.read_bytes() == Path("grown.png").read_bytes()
    assert maps.read("grown_normal.png") == Path("material/grown_normal.png").read_bytes()

    press(page, "Fill"), press(page, "Fill the hole")
    assert "Paint over" in page.get_by_role("alert").inner_text()
    page.locator(".brush").click(position={"x": 100, "y": 100})
    page.keyboard.press("Shift+ArrowRight"), press(page, "Fill the hole")
    mask = tx.read(downloaded(page, "↓ Mask").replace("mask.png")) > 0
    filled = tx.read(downloaded(page, "↓ Image"))
    assert 100 < mask.sum() < 400
    assert (filled != tx.read(NASTY))[mask].mean() > 0.9
    run_shown(page)
    np.testing.assert_array_equal(filled, tx.read("grown.png"))


def test_design_by_keyboard_then_tune_and_download(page):
    page.get_by_role("tab", name="Look").focus()
    for key in ("ArrowRight", "ArrowRight", "Tab", "Tab"):
        page.keyboard.press(key)
    page.keyboard.type("wovn")
    page.get_by_text("Did you mean 'woven'").wait_for()
    page.get_by_role("searchbox", name="Words").fill("woven, blue")
    page.get_by_role("slider", name="coarse").press("End")
    page.get_by_text("coarse=9").wait_for()
    page.locator(".candidates button").nth(1).press("Enter")
    page.get_by_role("slider", name="frequency").fill("20")
    page.get_by_role("slider", name="light from").fill("30")
    page.get_by_text("--tilt 30").wait_for(), page.wait_for_selector(".viewer[data-shown$=full]")
    recipe = tx.load_recipe(downloaded(page, "↓ Recipe").replace("recipe.json"))
    assert (recipe.model, recipe.parameters["frequency"]) == ("matrix-transform", 20)
    maps = zipfile.ZipFile(downloaded(page, "↓ Material maps"))
    run_shown(page, 0), run_shown(page, 1)
    assert json.loads(Path("designs/2.json").read_text())["seed"] == recipe.seed
    name = "matrix-transform_albedo.png"
    assert maps.read(name) == Path("material", name).read_bytes()
    press(page, "Refine")
    page.locator(".command:visible").first.filter(has_not_text="--no-refine").wait_for()


def test_library_and_a_narrow_window(page):
    press(page, "Library", "tab")
    names = page.locator(".hits span")
    assert names.all_inner_texts() == ["<i>wood.png", "brick.png", "gravel.png"]
    page.get_by_label("Like my photo").last.check()
    page.get_by_text("0.00").wait_for()
    assert names.first.inner_text() == "gravel.png"
    page.get_by_title("brick.png").click()
    page.locator(".hits button:first-child", has_text="brick").wait_for()
    run_shown(page)
    page.set_viewport_size({"width": 340, "height": 700})
    (
        press(page, "Design", "tab"),
        press(page, "starry, gold"),
        page.wait_for_selector(".viewer[data-shown]"),
    )
    for name in ("Look", "Grow", "Design", "Library"):
        press(page, name, "tab")
        assert page.evaluate("document.documentElement.scrollWidth") == 340, name
