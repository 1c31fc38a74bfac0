from pathlib import Path

import cv2
import numpy as np
import pandas as pd
import pytest

import texturist as tx
from texturist.images.colour import to_linear
from texturist.workflows.stimuli.display import display_for

LEVELS = np.arange(0, 256, 15)
TABLE = "level;cd/m2\n" + "".join(
    f"{v};{0.5 + 120 * (v / 255) ** 2.6:.4f}\n".replace(".", ",") for v in LEVELS
)
CURVES = {
    "srgb": to_linear,
    "linear": lambda v: v,
    "1.8": lambda v: v**1.8,
    "screen.csv": lambda v: (0.5 + 120 * v**2.6) / 120.5,
}


@pytest.fixture
def images(gravel, brick, wood):
    for name, image in {
        "a": gravel[:64, :80] / 3,
        "b": brick[:96, :96],
        "c": wood[:64, :64],
    }.items():
        tx.write(f"in/{name}.png", image)
    Path("screen.csv").write_text(TABLE)


@pytest.mark.parametrize(
    ("transfer", "colour"), [*((name, False) for name in CURVES), ("srgb", True)]
)
def test_every_file_has_one_mean_and_contrast_on_the_display(images, transfer, colour):
    made = tx.make_stimuli(
        "in", "out", transfer=transfer, colour=colour, metamers=1, quality="draft"
    )
    table = pd.read_csv("out/stimuli.csv")
    assert (made.problems, len(table)) == ([], 9)
    lights = [CURVES[transfer](tx.read(f"out/{name}").astype(float)) for name in table["file"]]
    assert {light.ndim for light in lights} == {2, 2 + colour}
    lights = [light @ [0.2126, 0.7152, 0.0722] if light.ndim == 3 else light for light in lights]
    for column, values in {
        "mean": [x.mean() for x in lights],
        "contrast": [x.std() / x.mean() for x in lights],
    }.items():
        assert max(values) / min(values) < 1.01
        np.testing.assert_allclose(table[column], values, rtol=0.002)
    assert table["clipped"].max() < 0.005
    worst = table.groupby("kind")[["spectrum_error", "ps_error"]].median()
    assert worst["spectrum_error"]["noise"] < 0.05
    assert (
        worst["ps_error"]["original"] < worst["ps_error"]["metamer1"] < worst["ps_error"]["noise"]
    )


def test_a_flat_image_is_named_and_the_set_feeds_a_study(images):
    tx.write("in/flat.png", np.full((64, 64), 0.5))
    made = tx.make_stimuli("in", "out", metamers=1, quality="draft")
    assert ["flat.png: The image is flat" in problem for problem in made.problems] == [True]
    assert tx.make_stimuli("in", "out", metamers=1, quality="draft").resumed == 9
    assert len(tx.new_study("out", "rating", "scales").rows) == 9
    assert len(tx.new_study("out", "pairs", "texturality").rows) == 3
    for folder, kind in (("stimuli", "original"), ("syntheses", "metamer1")):
        np.testing.assert_array_equal(
            tx.read(f"pairs/{folder}/a_original.png"), tx.read(f"out/a_{kind}.png")
        )


def test_a_contrast_that_cannot_be_shown_is_refused(images):
    made = tx.make_stimuli("in/a.png", "out", metamers=0, mean=0.9, contrast=0.9)
    assert "Ask for less" in made.problems[0]
    assert not list(Path("out").glob("*.png"))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("0,1\n128,9\n200,50\n", "0 to 200"),
        ("0,1\n128,90\n255,50\n", "rise"),
        ("1\n2\n3\n", "two columns"),
    ],
)
def test_a_bad_table_is_named(text, message):
    Path("t.csv").write_text(text)
    with pytest.raises(tx.TexturistError, match=message):
        display_for("t.csv", 8)


def test_a_table_may_be_linear_repeated_or_the_other_way_round():
    Path("t.csv").write_text("Luminance,Level\n100,1\n49,0.5\n51,0.5\n0,0\n")
    np.testing.assert_allclose(display_for("t.csv", 8).levels, np.linspace(0, 1, 256), atol=1e-9)


def test_an_image_of_two_tones_reaches_any_contrast(gravel):
    tx.write("spots.png", gravel[:64, :64] > 0.5)
    for contrast in (0.05, 0.057, 0.064):
        original, _ = tx.make_stimuli("spots.png", "set", metamers=0, contrast=contrast).rows
        assert original["contrast"] == pytest.approx(contrast, rel=0.002)


def octaves(path):
    """Amplitudes from 1 to 2 cycles a side upwards."""
    light = to_linear(tx.read(path).astype(float))
    power = abs(np.fft.fft2(light - light.mean())) ** 2
    radius = np.hypot(*np.meshgrid(*(np.fft.fftfreq(n, 1 / n) for n in light.shape)))
    return np.sqrt([power[(radius >= 2**k) & (radius < 2 ** (k + 1))].sum() for k in range(6)])


def test_a_slope_of_light_confounds_no_control(gravel):
    tx.write("a.png", gravel[:128, :128] * np.linspace(0.55, 1, 128))
    assert tx.make_stimuli("a.png", "set", metamers=1, quality="draft").problems == []
    for kind in ("metamer1", "noise"):
        ratios = octaves(f"set/a_{kind}.png") / octaves("set/a_original.png")
        np.testing.assert_allclose(ratios, 1, atol=0.1)
        bar = abs(np.diff(tx.read(f"set/a_{kind}.png").mean(0))).max()
        assert bar < 2 * abs(np.diff(tx.read("set/a_original.png").mean(0))).max()


def test_a_control_that_misses_the_spectrum_is_a_problem(stripes):
    tx.write("b.png", cv2.GaussianBlur(np.float32(stripes(30, 40) > 0.7), (0, 0), 4))
    made = tx.make_stimuli("b.png", "other", metamers=0, contrast=0.9)
    assert "off the original's amplitude" in made.problems[0]
    assert not Path("other/b_noise.png").exists()


def test_rounding_of_faint_colours_is_not_called_the_originals_error(wood):
    tx.write("a.png", wood[:96, :96])
    made = tx.make_stimuli("a.png", "set", metamers=1, colour=True, contrast=0.04)
    original, metamer, noise = (row["ps_error"] for row in made.rows)
    assert original < 0.001
    assert metamer < noise / 2


def test_an_aperture_is_kept_and_equated_inside(gravel):
    disc = np.clip((46 - np.hypot(*(np.indices((96, 96)) - 47.5))) / 4, 0, 1)
    tx.write("a.png", np.dstack([gravel[:96, :96] * (disc > 0), disc]))
    made = tx.make_stimuli("a.png", "set", metamers=1, contrast=0.2, quality="draft")
    assert made.problems == []
    for row in made.rows:
        picture = tx.read(f"set/{row['file']}")
        np.testing.assert_allclose(picture[..., 3], disc, atol=0.002)
        light = to_linear(picture[..., 0][picture[..., 3] >= 0.5])
        assert light.std() / light.mean() == pytest.approx(0.2, rel=0.01)
