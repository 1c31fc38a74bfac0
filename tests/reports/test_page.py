import base64
import io
import re
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

import texturist as tx
from texturist.reports.drawing import lines_shrunk_to
from texturist.reports.labels import shortened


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


def test_the_page_has_the_commands_numbers_for_a_large_photo(gravel, brick, wood):
    grey = np.hstack([np.tile(gravel, (2, 1)), np.tile(brick, (2, 1))])[:800, :1000]
    photo = grey[..., None] * [1, 0.9, 0.7]
    for number in range(5):
        photo[150 * number :][:110, 30 * number :][:, :280] = np.roll(wood[:110, :280], number, 2)
    tx.write("large.png", photo)
    tx.report("large.png", "page.html")
    page = Path("page.html").read_text("utf-8")
    for name, value in tx.measure("large.png", grey=True).select("pixels").to_dict().items():
        assert f"<dt>{name[7:]}</dt><dd>{value:.3g}</dd>" in page
    for name, value in tx.measure("large.png", "tamura,material").to_dict().items():
        assert f"<td>{name.partition('.')[2].replace('_', ' ')}</td><td>{value:.2f}</td>" in page
    assert f"<b>{tx.segment('large.png').max() + 1} regions," in page
    shown = re.search(r'base64,([^"]*)" alt="Map of boundaries', page)[1]
    lines = lines_shrunk_to(tx.find_boundaries("large.png"), 720**2)
    np.testing.assert_allclose(
        np.asarray(Image.open(io.BytesIO(base64.b64decode(shown)))) / 255, 1 - lines, atol=0.003
    )


@given(
    st.lists(st.text("ab_", max_size=5), min_size=2, max_size=4, unique=True), st.integers(0, 40)
)
def test_shortened_names_can_be_told_apart(parts, before):
    labels = shortened([f"{'x' * before}{part}.{'y' * 30}" for part in parts])
    assert len(set(labels)) == len(parts)
    assert max(map(len, labels)) <= 22


def test_a_cut_out_gets_the_commands_numbers_and_one_note(gravel, caplog):
    disc = np.hypot(*np.mgrid[-80:80, -80:80]) < 80
    tx.report(image := np.dstack([*[gravel[:160, :160] * disc] * 3, disc]), "page.html")
    assert caplog.text.count("largest rectangle") == 1
    page = Path("page.html").read_text("utf-8")
    assert f"<dd>{tx.measure(image, grey=True)['pixels.variance']:.3g}</dd>" in page
    assert f"<td>{tx.measure(image, 'tamura')['tamura.contrast']:.2f}</td>" in page
    assert tx.describe(image).sentence in page
    shown = re.search(r'base64,([^"]*)" alt="The image, with its transparent parts"', page)[1]
    pixels = np.asarray(Image.open(io.BytesIO(base64.b64decode(shown))))[..., 0] / 255
    np.testing.assert_allclose(pixels[disc], image[disc, 0], atol=0.01)
    assert 0.6 < pixels[~disc].min() < pixels[~disc].max() < 0.9


def test_refusals(gravel):
    with pytest.raises(tx.TexturistError, match=r"is 512x8 pixels, and a report needs 16"):
        tx.report(gravel[:8], "page.html")
    with pytest.raises(tx.TexturistError, match=r"\.html"):
        tx.report(gravel, "page.png")
