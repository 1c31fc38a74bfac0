"""Each task from consent to export, in Chromium. The participants are scripts."""

from pathlib import Path

import cv2
import numpy as np
import pandas as pd
import pytest

import texturist as tx
from texturist.images.encoding import decoded
from texturist.images.pixels import as_rgb

READY = ".answers:not([inert])"


@pytest.fixture
def begin(make_study, start_server, open_page):
    def begin_(toml, count=4, images="in", **browser):
        make_study(toml, count, images)
        server = start_server("study", "serve", "study")
        page = open_page(server.links["participants"], **browser)
        page.server = server
        assert page.inner_text("h1") + page.inner_text(".card p") == "<i>T</i><b>Agree?</b>"
        press(page, "I agree")
        return page

    return begin_


def press(page, label):
    page.get_by_role("button", name=label).click()


def results(page, table):
    page.get_by_text("Thank you").wait_for()
    tx.export_study("study")
    return pd.read_csv(f"study/results/{table}.csv", keep_default_na=False)


def on_screen(page, number=0):
    """The stimulus file that the screen shows pixel for pixel, on the study's grey."""
    page.wait_for_selector(".view.showing")
    screen, ratio = as_rgb(decoded(page.screenshot()))[..., 0], page.evaluate("devicePixelRatio")
    box = page.locator(".stimulus").nth(number).bounding_box()
    top, left = round(box["y"] * ratio), round(box["x"] * ratio)
    for path in Path("study").glob("*/*.png"):
        framed = np.pad(tx.read(path), 1, constant_values=128 / 255)
        if abs(screen[top - 1 : top + 66, left - 1 : left + 82] - framed).max() < 1e-4:
            return path
    raise AssertionError("no stimulus is on the screen unchanged")


def test_grouping_by_mouse_and_keyboard_through_a_reload(begin, open_page):
    page = begin('[[task]]\nkind = "grouping"\nbatch = 3\n', 6)
    press(page, "Start")
    loose, count = page.locator(".tray .tile"), page.get_by_role("status")
    assert count.inner_text() == "3 unplaced"
    assert page.get_by_role("button", name="Done").is_disabled()
    loose.first.dblclick()
    assert page.locator("dialog img").bounding_box()["width"] == 81
    page.keyboard.press("Escape")
    loose.first.drag_to(page.locator(".fresh"))
    loose.first.drag_to(page.locator(".group"))
    page.get_by_label("Reason for Group 1").fill(reason := '=1+1, "<img src=x>" é')
    page.reload()
    assert count.inner_text() == "1 unplaced"
    page.keyboard.press("n")
    page.keyboard.press("Enter")  # the focus has moved to Done
    page.get_by_text("6 of 6").wait_for()
    page.reload()
    assert page.get_by_label("Reason for Group 1").input_value() == reason
    for key in ("Space", "ArrowRight", "Space", "2", "n", "Enter"):
        page.keyboard.press(key)
    page.get_by_text("Merge your groups").wait_for()
    assert page.locator(".pile span").first.inner_text() == reason
    loose.nth(0).click(), loose.nth(2).click(), press(page, "New group"), press(page, "Done")
    rows = results(page, "groups")
    assert rows["group"].tolist() == [1, 1, 2, 2, 2, 3]
    assert rows["merged"].tolist() == ["1", "1", "", "", "", "1"]
    assert rows["reason"][0] == "'" + reason
    for found in (tx.analyze("study"), tx.analyze(similarity="study/results/groups.csv")):
        assert found.tables["similarity"].iloc[0].tolist() == [1, 1, 0, 0, 0, 0.5]
    owner = open_page(page.server.links["owner"])
    with owner.expect_download() as download:
        press(owner, "groups.csv")
    assert download.value.path().read_bytes() == Path("study/results/groups.csv").read_bytes()


def test_grouping_by_touch_on_a_phone(begin):
    phone = {"has_touch": True, "is_mobile": True, "viewport": {"width": 360, "height": 700}}
    page = begin('[[task]]\nkind = "grouping"\nmerge = false\nreason = false\n', **phone)
    press(page, "Start")
    loose = page.locator(".tray .tile")
    loose.nth(0).tap(), loose.nth(1).tap(), page.locator(".fresh").tap()
    loose.first.tap(), page.get_by_role("button", name="Add here").tap()
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    loose.first.tap(), page.get_by_role("button", name="New group").tap()
    page.get_by_role("button", name="Done").tap()
    assert results(page, "groups")["group"].tolist() == [1, 1, 1, 2]


@pytest.mark.parametrize("ratio", [1, 1.25, 2])
def test_ratings_belong_to_the_stimulus_that_was_shown_pixel_for_pixel(begin, ratio):
    scales = 'scales = [{ name = "a", question = "<u>A</u>" }, { name = "b" }]\n'
    task = '[[task]]\nkind = "rating"\npractice = 1\nbreak_every = 2\n' + scales
    page = begin(task, 3, ratio=ratio)
    assert page.evaluate("devicePixelRatio") == ratio
    for before in ("Start", "Start", None, "Go on"):
        before and press(page, before)
        page.wait_for_selector(READY)
        assert page.inner_text("#q0") == "<u>A</u>"
        number = int(on_screen(page).stem[-1])
        page.keyboard.press(str(number + 1))
        assert page.get_by_role("button", name="Next").is_disabled()
        page.locator(".scale").last.get_by_role("button", name="9").click()
        page.keyboard.press("Enter")
    rows = results(page, "ratings")
    assert rows["practice"].tolist() == [True] * 2 + [False] * 6
    assert rows["shown_whole"].all()
    assert rows["milliseconds"].min() > 0
    means = tx.analyze("study").tables["mean_ratings"].sort_index()
    assert means.to_dict("list") == {"a": [1, 2, 3], "b": [9, 9, 9]}


def test_sliders_for_videos_with_a_reference_strip(begin, gravel):
    Path("films").mkdir()
    for n in range(2):
        film = cv2.VideoWriter(f"films/{n}.webm", cv2.VideoWriter.fourcc(*"VP80"), 10, (64, 48))
        for shift in range(20):
            film.write(np.dstack([(255 * gravel[shift : shift + 48, :64]).astype(np.uint8)] * 3))
        film.release()
    task = '[[task]]\nkind = "rating"\nslider = true\nreference = true\nscales = [{ name = "a" }]\n'
    page = begin(task, 0, "films")
    press(page, "Start")
    for key in ("Home", "End"):
        page.wait_for_selector(READY)
        assert page.locator(".strip img").count() == 2
        page.locator("video").evaluate("v => new Promise(r => v.ontimeupdate = r)")
        assert page.get_by_role("button", name="Next").is_disabled()
        page.keyboard.press(key), press(page, "Next")
    assert results(page, "ratings")["rating"].tolist() == [0, 100]


def test_texture_and_resemblance_with_a_duration_and_a_server_that_dies(begin):
    tasks = '[[task]]\nkind = "texture"\nduration = 0.2\n[[task]]\nkind = "resemblance"\n'
    page = begin(tasks + "points = 5\nrepeats = 2\n", 2)
    press(page, "Start")
    page.wait_for_selector(".view.over")
    assert page.locator(".stimulus").is_hidden()
    page.server.kill()
    page.keyboard.press("j")
    page.get_by_text("not answering").wait_for()
    page.server.start()
    page.reload()
    page.wait_for_selector(READY), page.wait_for_selector(".view.over"), press(page, "No")
    press(page, "Start")
    for _ in range(4):
        page.wait_for_selector(READY)
        left, right = on_screen(page, 0), on_screen(page, 1)
        assert left.name == right.name
        page.keyboard.press("4" if left.parent.name == "stimuli" else "0")
    rows = results(page, "ratings")
    assert rows["rating"][:2].tolist() == [1, 0]
    assert (rows["shown_milliseconds"][:2].astype(float) > 150).all()
    assert sorted(zip(rows["original"][2:], rows["rating"][2:], strict=True)) == 2 * [
        ("left", 4)
    ] + 2 * [("right", 0)]


def test_degrees_codes_and_a_shared_browser(make_study, start_server, open_page):
    make_study('codes = ["A", "B"]\n[display]\ndegrees = 5\n[[task]]\nkind = "texture"\n', 2)
    link = start_server("study", "serve", "study").links["participants"]
    page = open_page(link + "?code=Z")
    press(page, "I agree")
    page.get_by_label("Width").fill("428")  # 50 pixels to the centimetre
    page.get_by_label("Distance").fill("57.3"), press(page, "Go on")
    page.get_by_text("not one of").wait_for()
    page.get_by_label("code").fill("a"), press(page, "I agree"), press(page, "Start")
    page.wait_for_selector(READY)
    assert page.locator(".stimulus").bounding_box()["width"] == 250
    page.keyboard.press("j"), page.wait_for_selector(READY)
    again = page.context.new_page()
    page.close(), again.goto(link), press(again, "Go on where")
    again.wait_for_selector(READY), again.keyboard.press("f")
    people = results(again, "participants")
    assert people[["participant", "finished"]].to_numpy().tolist() == [["A", True]]
    assert people["pixels_per_degree"][0] == pytest.approx(50, 0.01)
    other = again.context.new_page()
    other.goto(link), press(other, "new participant")
    assert other.get_by_label("code").input_value() == ""
