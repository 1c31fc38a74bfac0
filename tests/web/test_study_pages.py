"""Each task from consent to export, in Chromium. The participants are scripts."""

import re
from pathlib import Path
from unittest.mock import Mock, patch

import numpy as np
import pandas as pd
import pytest

import texturist as tx
from texturist.images.pixels import as_rgb
from texturist.images.thumbnails import decoded
from texturist.studies.export import study_tables

READY = ".answers:not([inert])"
LAPTOP = {"width": 1366, "height": 650}
PHONE = {"has_touch": True, "is_mobile": True, "viewport": {"width": 390, "height": 720}}
GROUPING, TEXTURE = '[[task]]\nkind = "grouping"\n', '[[task]]\nkind = "texture"\n'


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


def rating_task(count, more=""):
    scales = ", ".join(f'{{ name = "s{n}", low = "little", high = "much" }}' for n in range(count))
    return f'[[task]]\nkind = "rating"\nscales = [{scales}]\n{more}'


def judge(page, key="j"):
    """Answer a trial, and wait until the server has the answer."""
    page.wait_for_selector(READY)
    with page.expect_response("**/responses"):
        page.keyboard.press(key)


def middle(element):
    box = element.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def swipe(page, x, y, right, down):
    """A finger's stroke, which the browser may take for a scroll."""
    touch = page.context.new_cdp_session(page)
    for step in range(11):
        point = {"x": x + right * step / 10, "y": y + down * step / 10}
        kind = "touchMove" if step else "touchStart"
        touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [point]})
    touch.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})


def is_uncovered(element):
    """Whether each of its corners is in the window, with nothing over it."""
    return element.evaluate("""(node) => {
        const { left, right, top, bottom } = node.getBoundingClientRect();
        return [left + 3, right - 3].every((x) => [top + 3, bottom - 3].every((y) =>
            node.contains(document.elementFromPoint(x, y))));
    }""")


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


def test_sliders_for_videos_with_a_reference_strip(begin, write_video):
    write_video("films/small.webm", "VP80"), write_video("films/large.mp4", "vp09", (720, 960))
    task = '[[task]]\nkind = "rating"\nslider = true\nreference = true\nscales = [{ name = "a" }]\n'
    page = begin(task, 0, "films", viewport=LAPTOP)
    press(page, "Start")
    for key in ("Home", "End"):
        page.wait_for_selector(READY)
        assert page.locator(".strip img").count() == 2
        page.locator("video").evaluate("v => new Promise(r => v.ontimeupdate = r)")
        assert page.get_by_role("button", name="Next").is_disabled()
        page.keyboard.press(key), press(page, "Next")
    rows = results(page, "ratings")
    assert rows["rating"].tolist() == [0, 100]
    assert dict(zip(rows["stimulus"], rows["shown_width"], strict=True)) == {
        "small": 64,
        "large": 683,
    }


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


def test_scrolling_over_a_slider_leaves_it_but_a_tap_or_a_drag_sets_it(begin):
    page = begin(rating_task(12, "slider = true\n"), 1, **PHONE)
    press(page, "Start"), page.wait_for_selector(READY)
    sliders = page.get_by_role("slider")
    page.touchscreen.tap(*middle(sliders.nth(0)))
    swipe(page, *middle(sliders.nth(1)), 190, 8)
    for place in range(2, 12):
        sliders.nth(place).press("End" if place < 11 else "Shift")
    page.evaluate("document.querySelector('.scales').scrollTop = 0")
    swipe(page, *middle(sliders.nth(4)), 12, -200)
    page.wait_for_function("document.querySelector('.scales').scrollTop > 100")
    sliders.last.scroll_into_view_if_needed()
    swipe(page, *middle(sliders.last), 0, -100)
    assert page.get_by_role("button", name="Next").is_disabled()
    sliders.last.press("Home"), page.keyboard.press("Enter")
    assert results(page, "ratings")["rating"].tolist() == [50] + [100] * 10 + [0]


def test_keys_never_replace_an_answer_unasked(begin):
    page = begin(rating_task(4), 1)
    press(page, "Start"), page.wait_for_selector(READY)
    rows = page.locator(".scale")
    page.keyboard.type("1"), page.locator(".stimulus").click(), page.keyboard.type("2")
    rows.nth(3).get_by_role("button", name="4").click()
    page.keyboard.type("39")  # the 9 is one too many
    rows.nth(1).get_by_role("button", name="7").press("Enter")
    page.keyboard.type("9"), page.keyboard.press("Enter")
    assert results(page, "ratings")["rating"].tolist() == [1, 7, 3, 4]


def test_one_gesture_answers_one_screen(begin):
    page = begin(GROUPING + TEXTURE, 2)
    press(page, "Start"), page.wait_for_selector(".tile"), page.keyboard.type("nn")

    def slow_double_click(label, between):
        page.get_by_role("button", name=label).hover()
        page.mouse.down(), page.mouse.up()
        between.wait_for()
        page.mouse.down(click_count=2), page.mouse.up(click_count=2)

    slow_double_click("Done", page.locator(".board:has(.pile) .primary:enabled"))
    page.locator(".tile").first.click(), press(page, "New group"), press(page, "Done")
    page.get_by_role("button", name="Start").click(), page.wait_for_selector(READY)
    slow_double_click("Yes", page.locator(READY))
    judge(page, "f")
    assert results(page, "ratings")["rating"].tolist() == [1, 0]
    assert results(page, "groups")["merged"].tolist() == ["1", ""]


def test_each_code_in_one_tab_is_its_own_participant(make_study, start_server, open_page):
    make_study('codes = ["P3", "P4", "P5"]\n' + TEXTURE, 2)
    link = start_server("study", "serve", "study").links["participants"]
    page = open_page(link + "?code=P3")
    press(page, "I agree"), press(page, "Start"), judge(page, "j")
    page.goto(link + "?code=P4")
    press(page, "I agree"), press(page, "Start"), judge(page, "f"), judge(page, "f")
    page.reload(), page.get_by_text("Thank you").wait_for()
    page.goto(link + "?code=P5"), press(page, "I agree"), page.get_by_text("Start").wait_for()
    page.goto(link), press(page, "I am a new participant")
    page.get_by_label("code").fill("p3"), press(page, "I agree")
    press(page, "Go on where I stopped (P3)"), judge(page, "j")
    rows = results(page, "ratings")
    assert rows["participant"].tolist() == ["P3", "P3", "P4", "P4"]
    assert rows["rating"].tolist() == [1, 1, 0, 0]


def test_without_codes_a_newcomer_does_not_lock_the_last_one_out(begin):
    page = begin(TEXTURE, 2)
    link = page.server.links["participants"]
    press(page, "Start"), judge(page, "j")
    page.goto("about:blank"), page.goto(link), press(page, "I am a new participant")
    press(page, "I agree"), press(page, "Start"), judge(page, "f"), judge(page, "f")
    page.goto("about:blank"), page.goto(link), press(page, "Go on where"), judge(page, "j")
    assert results(page, "ratings")["rating"].tolist() == [1, 1, 0, 0]


def test_a_browser_that_began_with_the_first_version_of_the_page_goes_on(begin):
    page = begin(TEXTURE, 2)
    press(page, "Start"), page.wait_for_selector(READY)
    page.evaluate("""() => {
        const token = Object.keys(localStorage)[0].split(" ").pop();
        const unsent = { step: 1, milliseconds: 1, ratings: [1] };
        for (const storage of [localStorage, sessionStorage]) {
            storage.clear();
            storage[`texturist ${location.pathname}`] = JSON.stringify({ token, unsent });
        }
    }""")
    page.reload(), press(page, "Go on where"), judge(page, "f")
    assert results(page, "ratings")["rating"].tolist() == [1, 0]


def test_the_owner_follows_moves_frees_and_analyses(make_study, start_server, open_page):
    make_study("codes = true\n" + TEXTURE, 3)
    links = start_server("study", "serve", "study").links
    owner = open_page(links["owner"])
    owner.on("dialog", lambda dialog: dialog.accept())
    assert owner.inner_text("h1") == "<i>T</i>"
    press(owner, "Analyse"), owner.get_by_text("no responses yet").wait_for()
    first, second, third = (open_page(links["participants"] + "?code=P1") for _ in range(3))
    press(first, "I agree"), press(first, "Start"), judge(first, "j")
    press(second, "I agree"), second.get_by_text("That code is in use").wait_for()
    owner.get_by_text("2 of 4").wait_for()
    press(owner, "Move to another browser"), owner.get_by_text("Waiting").wait_for()
    press(second, "I agree"), judge(second, "j"), judge(second, "f")
    owner.get_by_text("4 of 4").wait_for()
    press(owner, "Free the code"), owner.get_by_text("P1 (freed 1)").wait_for()
    press(third, "I agree"), press(third, "Start"), judge(third, "f")
    rows = [(row["participant"], row["rating"]) for row in study_tables("study")["ratings"]]
    assert rows == [("P1 (freed 1)", 1), ("P1 (freed 1)", 1), ("P1 (freed 1)", 0), ("P1", 0)]
    with owner.expect_download() as report:
        press(owner, "Analyse")
    assert "Mean ratings" in report.value.path().read_text("utf-8")
    with owner.expect_download() as backup:
        press(owner, "Back up")
    backup.value.save_as("restored/responses.db")
    assert study_tables("restored") == study_tables("study")


def test_a_second_tab_takes_over_the_work_and_the_first_steps_aside(begin):
    first = begin(GROUPING + "merge = false\n", 3)
    press(first, "Start"), first.wait_for_selector(".tile"), first.keyboard.press("n")
    second = first.context.new_page()
    second.goto(first.url), press(second, "Go on where")
    assert second.get_by_role("status").inner_text() == "2 unplaced"
    second.keyboard.press("1")
    press(first, "Go on here"), second.get_by_text("open in another tab").wait_for()
    assert first.get_by_role("status").inner_text() == "1 unplaced"
    first.keyboard.press("n"), press(first, "Done")
    assert results(first, "groups")["group"].tolist() == [1, 1, 2]


def test_a_tab_that_fell_out_of_date_is_told_and_merges_the_saved_groups(begin):
    stale = begin(GROUPING, 3)
    press(stale, "Start"), stale.wait_for_selector(".tile")
    stale.evaluate("window.onstorage = null")  # as when the browser has frozen the tab
    other = stale.context.new_page()
    other.goto(stale.url), press(other, "Go on where"), other.wait_for_selector(".tile")
    other.keyboard.type("n1n"), press(other, "Done"), other.wait_for_selector(".pile")
    other.close()
    stale.keyboard.type("nnn"), press(stale, "Done"), stale.get_by_text("not saved").wait_for()
    press(stale, "Go on from"), stale.wait_for_selector(".pile")
    assert stale.locator(".pile").count() == 2
    press(stale, "Done")
    assert results(stale, "groups")["group"].tolist() == [1, 1, 2]


@pytest.mark.parametrize(
    ("template", "width", "height"),
    [("texturality", 1280, 650), ("scales", 1024, 700), ("sliders", 1366, 650)],
)
def test_a_template_fits_a_laptop_with_nothing_covered(
    template, width, height, start_server, open_page, gravel
):
    tx.write("in/large.png", np.tile(gravel, (2, 2))[:760, :800])
    with patch("texturist.studies.stimuli.synthesize") as synthesize:  # slow, at this size
        synthesize.side_effect = lambda picture, *_, **__: Mock(image=picture)
        tx.new_study("in", "study", template)
    toml = Path("study/study.toml")
    toml.write_text(re.sub(r"(repeats|practice) = \d", r"\1 = 1", toml.read_text()))
    link = start_server("study", "serve", "study").links["participants"]
    page = open_page(link, viewport={"width": width, "height": height})
    press(page, "I agree")
    for _ in range({"texturality": 4, "scales": 2, "sliders": 1}[template]):
        press(page, "Start"), page.wait_for_selector(READY)
        for control in page.locator(".control").all():
            control.evaluate("node => node.scrollIntoView({ block: 'nearest' })")
            assert all(map(is_uncovered, [control, *page.locator(".stimulus").all()]))
        for slider in page.get_by_role("slider").all():
            slider.press("End")
        page.keyboard.type("1" * 12)
        judge(page, "j" if template == "texturality" else "Enter")
    assert results(page, "ratings")["shown_whole"].all()


def test_no_trial_starts_or_goes_on_until_its_stimuli_fit(begin):
    display = "[display]\ndegrees = 10\npixels_per_degree = 40\n"
    page = begin(display + '[[task]]\nkind = "resemblance"\n', 1, viewport=PHONE["viewport"])
    notice = page.get_by_text("too small")
    press(page, "Start"), notice.wait_for()
    for key in ("Escape", "Escape", "f"):
        page.keyboard.press(key), notice.wait_for()
    assert page.locator(".view.waiting").count() == 1
    page.set_viewport_size(LAPTOP), page.wait_for_selector(READY)
    page.set_viewport_size({"width": 1366, "height": 300}), notice.wait_for()
    page.keyboard.press("f")
    page.set_viewport_size(LAPTOP), notice.wait_for(state="hidden")
    judge(page, "j")
    rows = results(page, "ratings")
    assert rows[["rating", "shown_whole", "showings"]].to_numpy().tolist() == [[1, True, 1]]


def test_an_edited_display_spares_whoever_began_and_a_replay_is_recorded(begin, open_page):
    page = begin(
        "[display]\ndegrees = 2\npixels_per_degree = 50\n" + TEXTURE + "duration = 0.05\n", 2
    )
    press(page, "Start"), judge(page), page.wait_for_selector(READY)
    page.server.kill()
    toml = Path("study/study.toml")
    toml.write_text(toml.read_text().replace("degrees = 2", "degrees = 4\ngrey = 0"))
    page.server.start(), page.reload(), judge(page)
    assert page.evaluate("getComputedStyle(document.body).backgroundColor") == "rgb(128, 128, 128)"
    later = open_page(page.url)
    press(later, "I agree"), press(later, "Start"), judge(later)
    rows = results(page, "ratings")
    assert rows["shown_width"].tolist() == [100, 100, 200]
    assert rows["showings"].tolist() == [1, 2, 1]
    people = results(page, "participants")
    assert people[["degrees", "grey"]].to_numpy().tolist() == [[2, 128], [4, 0]]


def test_a_bank_card_stands_upright_on_a_phone(begin):
    page = begin("[display]\ndegrees = 1\n" + TEXTURE, 1, **PHONE)
    page.get_by_label("Height").fill("513")  # 60 pixels to the centimetre
    shape = page.locator(".bank-card")
    assert shape.bounding_box()["height"] == 513
    assert page.evaluate("document.documentElement.scrollWidth") == 390
    swipe(page, *middle(page.get_by_label("Height")), 0, -100)
    page.get_by_label("Distance").fill("57.3"), page.keyboard.press("Enter")
    page.get_by_text("Start").wait_for()
    (person,) = study_tables("study")["participants"]
    assert person["pixels_per_degree"] == pytest.approx(60, 0.01)


def test_a_mistyped_link_gets_a_page(begin):
    page = begin(TEXTURE, 1)
    for link in (page.url[:-2] + "/", page.url + "x", page.server.address):
        assert page.goto(link).status == 404
        assert page.inner_text("h1") == "There is no study at this link"
    page.goto(page.server.links["owner"][:-1])
    page.get_by_text("This needs the owner's link").wait_for()
