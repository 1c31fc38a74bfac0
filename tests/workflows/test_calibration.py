"""Photometers' tables of one simulated display."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import texturist as tx
from texturist.workflows.stimuli.display import display_for

LEVELS = np.arange(0, 256, 15)
GUNS = {"R": 0.2, "G": 0.7, "B": 0.1}


def light(levels, share=1):
    return 0.4 + 110 * share * (levels / 255) ** 2.4


def rows(*parts):
    return pd.concat(map(pd.DataFrame, parts))


GREY, SHORT, OFF = light(LEVELS), np.arange(0, 256, 16), 0 * LEVELS
BY_GUN = {gun: light(LEVELS, share) for gun, share in GUNS.items()}
GUN_ROWS = [{"gun": gun, "level": LEVELS, "lum": own} for gun, own in BY_GUN.items()]
TABLES = {
    "short of white": {"level": SHORT, "luminance": light(SHORT)},
    "PsychoPy's levels": {"level": LEVELS / 127.5 - 1, "luminance": GREY},
    "ten bits": {"DAC": LEVELS * 1023 / 255, "cd/m²": GREY},
    "guns and grey": {"level": LEVELS, **BY_GUN, "grey": GREY},
    "guns alone": {"level": LEVELS, **BY_GUN},
    "guns' luminances": {"level": LEVELS, **{f"lum_{gun}": own for gun, own in BY_GUN.items()}},
    "rows of guns": rows(*GUN_ROWS),
    "rows of guns and grey": rows(*GUN_ROWS, {"gun": "white", "level": LEVELS, "lum": GREY}),
    "xyY": {"level": LEVELS, "x": 0.31, "y": 0.33, "Y": GREY},
    "XYZ": {"step": range(18), "gray": LEVELS, "X": 0.9 * GREY, "Y": GREY, "Z": 1.1 * GREY},
    "repeats": {"pixel value": LEVELS, "lum 1": 0.98 * GREY, "lum 2": 1.02 * GREY},
    "mean and spread": {"level": LEVELS, "mean luminance": GREY, "luminance sd": 0.1},
    "colour patches": rows(
        {"R": LEVELS, "G": OFF, "B": OFF, "Lv": BY_GUN["R"]},
        {"R": LEVELS, "G": LEVELS, "B": LEVELS, "Lv": GREY},
    ),
}


@pytest.mark.parametrize("name", ["t.csv", "t.xlsx"])
@pytest.mark.parametrize("table", TABLES)
def test_every_form_gives_the_displays_curve(table, name):
    frame = pd.DataFrame(TABLES[table])
    (frame.to_csv if name == "t.csv" else frame.to_excel)(name, index=False)
    display = display_for(name, 8)
    np.testing.assert_allclose(display.levels * display.white, light(np.arange(256)), rtol=0.02)


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ({"level": LEVELS, "left": GREY, "right": GREY / 2}, "among: level, left, right"),
        (rows({"level": LEVELS, "lum": GREY}, {"level": LEVELS, "lum": GREY / 2}), "differ"),
        ({"level": LEVELS[1:], "lum": GREY[1:]}, "15 to 255"),
    ],
)
def test_an_unclear_table_is_refused(table, message):
    pd.DataFrame(table).to_csv("t.csv", index=False)
    with pytest.raises(tx.TexturistError, match=message):
        display_for("t.csv", 8)


def test_a_photos_readings_are_found_by_its_folder_and_never_guessed():
    Path("r.csv").write_text("sample,file,px/mm\nA,lot\\good\\1.png,10\nB,lot\\new\\1.png,15\n")
    assert tx.read_shots("r.csv")("lot/new/1.png").pixels_per_mm == 15
    for text, message in {
        "file,px/mm\n1.png,10\n1.png,15\n": "two different rows",
        "file,grey card,mm per pixel\n1.png,118,0.1\n": "'mm per pixel' would not be used",
    }.items():
        Path("r.csv").write_text(text)
        with pytest.raises(tx.TexturistError, match=message):
            tx.read_shots("r.csv")
