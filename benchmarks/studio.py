"""From a slider's move to the new picture on the studio's page, in Chromium."""

import shutil
import subprocess
import sys

import numpy as np
from common import header, row
from playwright.sync_api import sync_playwright

MOVE = """async ([slider, share, target]) => {
  const shown = new Promise((done) =>
    new MutationObserver(done).observe(target, { attributeFilter: ["data-shown"] }));
  const start = performance.now();
  slider.value = Number(slider.min) + share * (slider.max - slider.min);
  slider.dispatchEvent(new Event("input"));
  await shown;
  await new Promise(requestAnimationFrame);
  return performance.now() - start;
}"""
WORDS = "cracked", "woven", "marbled", "starry", "mazy", "spirals", "fibrous", "rocky", "flaky"


def main():
    command, times = [sys.executable, "-m", "texturist", "studio", "--no-browser"], {}
    with (
        subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server,
        sync_playwright() as driver,
    ):
        try:
            page = driver.chromium.launch(executable_path=shutil.which("chromium")).new_page()
            page.goto(server.stdout.readline().strip())
            page.get_by_role("tab", name="Design").click()
            sliders = {
                "a parameter": (page.locator(".tuning [type=range]").first, ".tuning .viewer"),
                "the light": (page.get_by_role("slider", name="light from"), ".tuning .viewer"),
                "a scale, to six candidates": (
                    page.get_by_role("slider", name="coarse"),
                    ".candidates",
                ),
            }
            for words in WORDS:
                page.get_by_role("searchbox", name="Words").fill(words)
                page.wait_for_timeout(2500)
                for name, (slider, target) in sliders.items():
                    for share in (0.3, 0.4, 0.5, 0.6, 0.7):
                        handles = slider.element_handle(), page.query_selector(target)
                        times.setdefault(name, []).append(
                            page.evaluate(MOVE, [handles[0], share, handles[1]])
                        )
        finally:
            server.terminate()
    header("slider", "median, ms", "95th percentile, ms")
    for name, own in times.items():
        row(name, *np.percentile(own, [50, 95]).tolist())


if __name__ == "__main__":
    main()
