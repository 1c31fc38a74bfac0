"""The studio: who may drive it, and each view in Chromium."""

import json
import shlex
import signal
import sys
import zipfile
from pathlib import Path

import httpx
import imagecodecs
import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

import texturist as tx
from texturist.cli.main import main

NASTY = "-<b>it's $(x).png"
TILED = "2 \N{MULTIPLICATION SIGN} 2"

expect.set_options(timeout=60_000)


@pytest.fixture
def server(start_server, gravel, brick, wood, monkeypatch):
    for name, image in {"gravel": gravel[:128, :160], "brick": brick, "<i>wood": wood}.items():
        tx.write(f"in/{name}.png", image)
    tx.write(NASTY, gravel[:128, :160])
    tx.index("in", "library.db")
    Path("temporary").mkdir()
    monkeypatch.setenv("TMPDIR", str(Path("temporary").resolve()))
    return start_server("studio", "--no-browser", "--library", "library.db")


@pytest.fixture
def page(server, open_page):
    page = open_page(server.links["link"], viewport={"width": 1280, "height": 800})
    open_photo(page, NASTY)
    return page


def open_photo(page, name):
    page.locator("[type=file]").set_input_files(name)
    expect(page.locator("#photo span")).to_have_text(name)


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


def assert_same_files(first, second):
    assert Path(first).read_bytes() == Path(second).read_bytes()


def await_step(page, title):
    expect(page.locator(".steps [aria-pressed=true]")).to_have_text(title)


def set_size(page, width, height):
    page.get_by_label("Width").fill(str(width))
    page.get_by_label("Height").fill(str(height))


def fill_at(page, x, y, title):
    """Paint a dab, fill it, and fetch the mask and the result."""
    page.locator(".brush").click(position={"x": x, "y": y})
    press(page, "Fill the hole")
    await_step(page, title)
    mask = downloaded(page, "↓ Mask")
    return tx.read(mask.replace(mask.name)) > 0, tx.read(downloaded(page, "↓ Image"))


def describe(page, words):
    press(page, "Design", "tab")
    page.get_by_role("searchbox", name="Words").fill(words)
    page.wait_for_selector(".viewer[data-shown$=full]")


def tune(page, name, value):
    version = int(page.get_attribute(".tuning .viewer", "data-shown").split()[0])
    page.get_by_role("slider", name=name).fill(str(value))
    page.wait_for_selector(f".viewer[data-shown='{version + 1} full']")


def recipe_on(page):
    return tx.load_recipe(downloaded(page, "↓ Recipe").replace("recipe.json"))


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
        for path in ("/api/files/x/..%2F..%2Flibrary.db", "/static/..%2Fstudy.py"):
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
        unlisted = f"../{NASTY}".encode().hex()
        assert "no longer in the index" in client.get(f"/api/library/{unlisted}/file").text
        assert client.post("/api/preview", json={"recipe": {"format": 1}}).status_code == 400


@pytest.mark.skipif(sys.platform == "win32", reason="Windows cannot send these signals")
@pytest.mark.parametrize("name", ["SIGTERM", "SIGHUP"])
def test_a_signal_leaves_no_upload_behind_though_a_job_runs(server, page, name):
    press(page, "Grow", "tab")
    page.get_by_label("Method").select_option("ps")
    with page.expect_response("**/api/jobs/*"):
        press(page, "Grow it")
    assert list(Path("temporary").rglob("photo.png"))
    server.process.send_signal(signal.Signals[name])
    assert server.process.wait(60) == 0
    assert not list(Path("temporary").glob("texturist-*"))


def test_look_gives_the_commands_files_for_a_large_photo(page, gravel, brick, wood):
    expect(page.locator(".lead")).to_have_text(tx.describe(NASTY).sentence)
    assert page.locator(".bar").count() == 29
    scene = np.hstack([np.tile(gravel, (2, 1)), np.tile(brick, (2, 2))])[:960, :1200, None].repeat(
        3, 2
    )
    scene[300:420, 400:700] = wood[:120, :300]
    tx.write("large.png", scene)
    open_photo(page, "large.png")
    for layer, name in (("Boundaries", "boundaries.png"), ("Regions", "regions_overlay.png")):
        press(page, layer)
        got = downloaded(page, "↓ Image")
        run_shown(page)
        assert_same_files(got, name)
    page.get_by_text(f"{tx.segment('large.png').max() + 1} regions").wait_for()
    press(page, "Design", "tab")
    page.get_by_label("Like my photo").first.check()
    recipe = recipe_on(page)
    run_shown(page)
    assert recipe == tx.load_recipe("designs/1.json")
    page.locator("[type=file]").set_input_files("library.db")
    assert "library.db is not an image" in page.get_by_role("alert").inner_text()


def test_grow_and_download_and_a_drag_changes_nothing(page):
    press(page, "Grow", "tab")
    set_size(page, 200, 150), press(page, "Grow it")
    image = downloaded(page, "↓ Image")
    uploads = []
    page.on("request", lambda request: "/api/photos" in request.url and uploads.append(request))
    page.evaluate("addEventListener('drop', () => (window.dropped = true), true)")
    page.locator(".viewer:visible").hover()
    page.mouse.down(), page.mouse.move(850, 450, steps=8), page.mouse.up()
    page.get_by_label(TILED).first.check()
    assert not page.evaluate("window.dropped")
    assert not uploads
    assert page.locator(".viewer img:visible").count() == 4
    maps = zipfile.ZipFile(downloaded(page, "↓ Material maps"))
    run_shown(page)
    assert_same_files(image, "grown.png")
    assert maps.read("grown_normal.png") == Path("material/grown_normal.png").read_bytes()
    page.get_by_label("Seed").fill("3"), press(page, "Grow it")  # another try, from the photo
    await_step(page, "More 2")
    assert len(page.locator(".command:visible code").inner_text().splitlines()) == 1


def test_results_chain_with_undo_and_outlive_a_reload(page):
    press(page, "Grow", "tab"), press(page, "Fill"), press(page, "Fill the hole")
    assert "Paint over" in page.get_by_role("alert").inner_text()
    first_hole, first = fill_at(page, 200, 200, "Fill 1")
    second_hole, second = fill_at(page, 450, 350, "Fill 2")
    assert (first != tx.read(NASTY))[first_hole].mean() > 0.9
    assert not (first_hole & second_hole).any()
    np.testing.assert_array_equal(second[~second_hole], first[~second_hole])
    press(page, "Undo"), await_step(page, "Fill 1")
    press(page, "Redo"), await_step(page, "Fill 2")
    press(page, "Tile"), press(page, "Make it tile"), await_step(page, "Tile 1")
    press(page, "Undo"), page.reload(), await_step(page, "Fill 2"), press(page, "Redo")
    assert page.inner_text("#photo span") == NASTY
    tile = downloaded(page, "↓ Image")
    np.testing.assert_array_equal(tx.read(tile)[first_hole], first[first_hole])
    press(page, "Material")
    assert page.get_by_role("button", name="↓").count() == 0  # those were the tile's
    set_size(page, 128, 128), press(page, "Make the material")
    maps = zipfile.ZipFile(downloaded(page, "↓ Material maps"))
    run_shown(page)
    assert_same_files(tile, "grown3.png")
    assert maps.read("grown3_albedo.png") == Path("material/grown3_albedo.png").read_bytes()
    open_photo(page, NASTY)
    expect(page.locator(".steps button")).to_have_count(6)  # another photo discards nothing


def test_fills_keep_a_photos_profile_and_all_its_other_pixels(page, wood):
    levels, profile = np.round(255 * wood).astype(np.uint8), imagecodecs.cms_profile("adobergb")
    Image.fromarray(levels).save("adobe.png", icc_profile=profile)
    open_photo(page, "adobe.png")
    press(page, "Grow", "tab"), press(page, "Fill")
    holes = fill_at(page, 200, 200, "Fill 1")[0] | fill_at(page, 450, 150, "Fill 2")[0]
    with Image.open("got/grown2.png") as filled:
        assert filled.info["icc_profile"] == profile
        np.testing.assert_array_equal(np.asarray(filled)[~holes], levels[~holes])
        assert (np.asarray(filled) != levels)[holes].mean() > 0.5


def test_the_studios_bit_depth_holds_for_photos_and_not_for_results(
    start_server, open_page, gravel
):
    Image.fromarray(np.round(4095 * gravel[:128, :160]).astype(np.uint16)).save("camera.png")
    page = open_page(start_server("studio", "--no-browser", "--bit-depth", "12").links["link"])
    open_photo(page, "camera.png")
    press(page, "Grow", "tab"), press(page, "Fill")
    fill_at(page, 200, 200, "Fill 1")
    assert fill_at(page, 450, 150, "Fill 2")[1].mean() == pytest.approx(
        gravel[:128, :160].mean(), abs=0.01
    )
    run_shown(page)
    assert_same_files("got/grown2.png", "grown2.png")


def test_jobs_can_be_cancelled_after_a_reload_and_never_fill_the_studio(page):
    press(page, "Grow", "tab")
    page.get_by_label("Method").select_option("ps")
    for _ in range(5):
        with page.expect_response("**/api/grow"):
            press(page, "Grow it")
        page.reload()
        press(page, "Cancel")
    page.get_by_label("Method").select_option("patches")
    set_size(page, 64, 64)
    with page.expect_response("**/api/grow"):
        press(page, "Grow it")
    await_step(page, "More 1")
    assert page.locator(".steps button").count() == 2


def test_grow_waits_for_a_photo_that_is_on_its_way(page):
    press(page, "Grow", "tab"), set_size(page, 64, 64)
    delayed = []
    page.route("**/api/photos*", lambda route: delayed.append(route))
    page.locator("[type=file]").set_input_files("in/brick.png")
    page.get_by_text("Opening…").wait_for(), press(page, "Grow it")
    delayed[0].continue_()
    await_step(page, "More 1")
    assert "synthesize brick.png" in page.locator(".command:visible code").inner_text()


def test_a_bad_size_is_named_and_stops_only_the_jobs_that_use_it(page):
    press(page, "Grow", "tab"), set_size(page, 9000, ""), press(page, "Grow it")
    expect(page.get_by_role("alert")).to_contain_text(
        "width must be a whole number from 16 to 4096"
    )
    press(page, "Tile"), press(page, "Make it tile"), await_step(page, "Tile 1")
    press(page, "Fill")
    page.locator(".brush").evaluate("""brush => {
      for (let n = 0; n < 600; n++) brush.dispatchEvent(new KeyboardEvent("keydown", { key: " " }));
    }""")
    press(page, "Fill the hole"), await_step(page, "Fill 1")


def test_a_strip_can_be_seen_and_filled(page, gravel):
    tx.write("strip.png", np.tile(gravel[:64], (1, 137)))
    open_photo(page, "strip.png")
    press(page, "Grow", "tab"), press(page, "Fill")
    page.wait_for_function("document.querySelector('.brush').clientWidth > 9000")
    assert page.evaluate("document.documentElement.scrollWidth") == 1280
    hole, filled = fill_at(page, 300, 7, "Fill 1")
    assert filled.shape == (64, 70144)
    assert 10 < hole.sum() < 100


def test_design_by_keyboard_then_tune_and_download(page):
    page.get_by_role("tab", name="Look").focus()
    for key in ("ArrowRight", "ArrowRight", "Tab", "Tab"):
        page.keyboard.press(key)
    page.keyboard.type("wovn")
    page.get_by_text("Did you mean 'woven'").wait_for()
    page.get_by_role("searchbox", name="Words").fill("woven")
    page.get_by_role("slider", name="coarse").press("End")
    page.get_by_text("coarse=9").wait_for()
    page.locator(".candidates button").nth(1).press("Enter")
    page.wait_for_selector(".viewer[data-shown$=full]")
    tune(page, "frequency", 20), tune(page, "light from", 30)
    recipe = recipe_on(page)
    assert (recipe.model, recipe.parameters["frequency"], recipe.tilt) == (
        "matrix-transform",
        20,
        30,
    )
    page.get_by_role("combobox", name="size").select_option("512")
    maps = zipfile.ZipFile(downloaded(page, "↓ Material maps"))
    maps.extractall("unpacked")
    page.get_by_text("--size 512").wait_for()
    run_shown(page, 0), run_shown(page, 1)
    assert json.loads(Path("designs/2.json").read_text())["seed"] == recipe.seed
    albedo = "matrix-transform_albedo.png"
    assert_same_files(Path("unpacked", albedo), Path("material", albedo))
    assert np.ptp(tx.read(Path("material", albedo)).mean((0, 1))) < 0.01  # grey, as on the screen
    preview = tx.read("unpacked/matrix-transform_preview.jpg")[:512, :512]
    assert abs(tx.read("lit.png") - recipe.render()[..., 0]).max() < 0.003
    assert abs(preview - recipe.maps().lit(tilt=30)[..., 0]).mean() < 0.01
    assert abs(preview - recipe.maps().lit(tilt=135)[..., 0]).mean() > 0.03


def test_tuning_outlives_everything_and_is_what_refine_starts_from(page):
    describe(page, "woven, fine, blue")
    tune(page, "frequency", 10), tune(page, "light from", 30)
    tuned = recipe_on(page)
    measured = tx.rate_scales(tuned.render(ramp=None, tilt=135))["coarse"]
    readout = page.get_by_role("slider", name="coarse")
    assert float(readout.input_value()) == pytest.approx(measured, abs=0.051)
    cards = page.locator(".candidates button")
    cards.nth(1).click()
    assert recipe_on(page) != tuned
    cards.first.click()
    page.get_by_role("searchbox", name="Words").press("End"), page.keyboard.type(" ")
    page.wait_for_timeout(600)  # longer than the page waits for more typing
    assert recipe_on(page) == tuned
    page.reload()
    assert page.get_by_role("searchbox", name="Words").input_value() == "woven, fine, blue "
    assert recipe_on(page) == tuned

    press(page, "Refine"), expect(page.get_by_role("button", name="Refine")).to_be_enabled()
    refined = recipe_on(page)
    assert refined != tuned
    assert (refined.parameters["frequency"], refined.seed, refined.tilt) == (10, tuned.seed, 30)
    press(page, "Undo")
    assert recipe_on(page) == tuned

    pictures = "all => all.map(image => image.src)"
    before = page.locator(".candidates img").evaluate_all(pictures)
    press(page, "Others"), page.get_by_text("--page 2").wait_for()
    assert not set(before) & set(page.locator(".candidates img").evaluate_all(pictures))
    page.locator(".kept button").first.click()
    assert recipe_on(page) == tuned


def test_a_saved_recipe_can_be_opened(page):
    recipe = tx.Recipe("cellular", {"feature": "cobbles"}, 3, depth=0.03, ramp="clay", tilt=20)
    recipe.save("saved.json")
    page.locator("[type=file]").set_input_files("saved.json")
    page.wait_for_selector(".viewer[data-shown$=full]")
    assert page.get_by_role("slider", name="light from").input_value() == "20"
    assert recipe_on(page) == recipe
    Path("other.json").write_text("{}")
    page.locator("[type=file]").set_input_files("other.json")
    expect(page.get_by_role("alert")).to_contain_text("other.json is not a recipe")


def test_a_hit_stays_the_same_file_after_index_runs_again(page, gravel):
    press(page, "Library", "tab")
    names = page.locator(".hits span")
    expect(names).to_have_text(["<i>wood.png", "brick.png", "gravel.png"])
    page.get_by_label("Like my photo").last.check()
    expect(names.first).to_have_text("gravel.png")
    tx.write("in/0 first.png", gravel[200:400, :200])
    tx.index("in", "library.db")
    page.get_by_title("brick.png").click()
    expect(names).to_have_count(4)
    assert names.first.inner_text() == "brick.png"
    run_shown(page)
    Path("in/gravel.png").unlink()
    tx.index("in", "library.db")
    page.get_by_title("gravel.png").click()
    page.get_by_text("no longer in the index").wait_for()


def test_a_hit_leads_to_its_file_and_its_name_is_whole(server, open_page, wood):
    name = "a_long_name_that_differs_from_the_others_only_at_its_end_0042.png"
    tx.write(f"in/{name}", wood)
    tx.index("in", "library.db")
    page = open_page(server.links["link"], permissions=["clipboard-read", "clipboard-write"])
    press(page, "Library", "tab")
    assert page.get_by_text(name).evaluate("name => name.scrollWidth <= name.clientWidth")
    press(page, f"Enlarge {name}")
    page.get_by_text(f"{wood.shape[1]} \N{MULTIPLICATION SIGN} {len(wood)} pixels").wait_for()
    press(page, "Copy path"), page.get_by_text("Copied").wait_for()
    assert page.evaluate("navigator.clipboard.readText()") == str(Path("in", name).resolve())
    assert_same_files(downloaded(page, "↓ File"), Path("in", name))
    press(page, f"Enlarge {name}"), press(page, "Open as my photo")
    expect(page.locator("#photo span")).to_have_text(name)


def test_a_narrow_window(page):
    page.set_viewport_size({"width": 340, "height": 700})
    describe(page, "starry, gold")
    for name in ("Look", "Grow", "Design", "Library"):
        press(page, name, "tab")
        assert page.evaluate("document.documentElement.scrollWidth") == 340, name
