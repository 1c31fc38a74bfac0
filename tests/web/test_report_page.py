from pathlib import Path

import numpy as np
import pytest

import texturist as tx


@pytest.mark.parametrize("shape", [(1024, 100), (64, 24000)], ids=["tall", "long"])
def test_a_strip_gets_a_report_of_ordinary_height_with_visible_pictures(open_page, gravel, shape):
    tx.report(np.tile(gravel, (2, 47))[: shape[0], : shape[1]], "report.html")
    page = open_page(Path("report.html").resolve().as_uri())
    assert page.evaluate("document.body.scrollHeight") < 8500
    assert min(page.locator(".photo").evaluate_all("all => all.map(p => p.clientHeight)")) > 60
