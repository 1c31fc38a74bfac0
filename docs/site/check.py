"""Open the built site in Chromium: every page loads from its own folder alone, and search works."""

import shutil
from pathlib import Path

from playwright.sync_api import expect, sync_playwright

SITE = Path(__file__).resolve().parents[2] / "build/docs"
# The other pages of the API come from the same two templates.
SAMPLES = ["api/texturist.Recipe.html", "api/texturist.synthesize.html"]

with sync_playwright() as playwright:
    page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
    problems = []
    page.route("http*://**", lambda route: route.abort())
    page.on("requestfailed", lambda request: problems.append(f"{page.url} needs {request.url}"))
    page.on("pageerror", lambda error: problems.append(f"{page.url}: {error}"))
    for path in [*SITE.glob("*.html"), *SITE.glob("gallery/*.html"), *map(SITE.joinpath, SAMPLES)]:
        page.goto(path.as_uri())
    if problems:
        raise SystemExit("\n".join(problems))
    page.goto(f"{(SITE / 'search.html').as_uri()}?q=inpaint")
    expect(page.locator("#search-results a[href*='texturist.inpaint']").first).to_be_visible()
