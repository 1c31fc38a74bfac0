from pathlib import Path

import texturist as tx


def test_the_map_draws_zooms_finds_and_keeps_names_as_text(open_page, gravel, brick):
    nasty = "<img src=x onerror=alert(1)><\\script>'\".png"
    for number in range(24):
        tx.write(
            f"in/{number}.png" if number else f"in/{nasty}",
            (gravel, brick)[number % 2][number * 9 :][:99, :99],
        )
    tx.map_library("in", "map.html", clusters=2)
    page = open_page(Path("map.html").resolve().as_uri())

    def shown():
        page.evaluate(
            "new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))"
        )
        return int(page.wait_for_selector("#map[data-shown]").get_attribute("data-shown"))

    before = page.locator("#map").screenshot()
    assert shown() > 2
    page.locator("#map").press("+")
    assert shown()
    assert page.locator("#map").screenshot() != before
    page.locator(".cluster button").first.click()
    assert 0 < shown() <= 12
    page.get_by_role("button", name="All").click()
    page.get_by_label("Find").fill("ONERROR")
    assert shown() == 1
    assert page.locator("img").count() == 2
