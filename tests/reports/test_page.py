import base64
import io
import re
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import texturist as tx


def test_the_page_holds_everything_it_shows_and_keeps_the_name_as_text(wood):
    tx.write(name := "<b>{{ 7 * 7 }}.png", wood[:64, :80])
    tx.report(name, "page.html")
    page = Path("page.html").read_text("utf-8")
    assert "&lt;b&gt;{{ 7 * 7 }}.png</h1>" in page
    sources = re.findall(r'(?:src="|href="|url\()([^")]*)', page)
    assert len(sources) == 26
    assert all(source.startswith("data:image/png;base64,") for source in sources)
    first = Image.open(io.BytesIO(base64.b64decode(sources[0].partition(",")[2])))
    np.testing.assert_allclose(np.asarray(first) / 255, wood[:64, :80], atol=1e-6)


@pytest.mark.parametrize("image", [np.zeros((70, 70)), np.eye(17, 40)], ids=["flat", "small"])
def test_awkward_images_get_a_page(image):
    tx.report(image, "page.html")
    assert not re.search(r">\s*(nan|inf)\b", Path("page.html").read_text("utf-8"))


def test_refusals(gravel):
    with pytest.raises(tx.TexturistError, match="too small"):
        tx.report(gravel[:8], "page.html")
    with pytest.raises(tx.TexturistError, match=r"\.html"):
        tx.report(gravel, "page.png")
