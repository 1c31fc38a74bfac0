"""Data files in the layouts of PsychoPy and jsPsych, made here with simulated answers."""

import csv
import json
from pathlib import Path

import pandas as pd
import pytest

from texturist import TexturistError
from texturist.psychometrics.column_options import ColumnOptions
from texturist.psychometrics.rating_files import read_ratings
from texturist.psychometrics.similarity import pool_similarity
from texturist.psychometrics.similarity_files import read_similarity
from texturist.studies.analysis.judgments import mean_ratings

IMAGES = [f"img/tex {n}.png" for n in range(6)]
MEANS = {name: n + 1 for n, name in enumerate(IMAGES)}


def sessions(trial):
    """Each of three people's trials, in their own order. Image n gets n, n + 1 and n + 2."""
    for person in range(3):
        order = [(n + 2 * person) % 6 for n in range(6)]
        yield person, [trial(IMAGES[n], n + person) for n in order]


def psychopy(answer, loop="trials"):
    def passes(name, trials):
        for n, row in enumerate(trials):
            counters = {"thisN": n, f"{name}.thisRepN": 0, f"{name}.thisN": n}
            copies = {f"{name}.{key}": value for key, value in row.items() if "." in key}
            yield row | counters | copies | {"thisRow.t": 2.5 * n, "image.started": 2.5 * n}

    def trial(image, rating):
        return {"picFile": image, "contrast": len(image) + int(image[8]), **answer(rating)}

    Path("data").mkdir()
    for person, trials in sessions(trial):
        rows = [{"go.keys": "space", "go.rt": 1.2}, *passes("practice_loop", [trial(IMAGES[0], 9)])]
        rows += [*passes("trials", trials[:3]), *passes(loop, trials[3:]), {"bye.keys": "1"}]
        about = {"participant": f"00{person}", "session": "001", "frameRate": 59.9 + person}
        table = pd.DataFrame(rows, dtype=object).assign(**about, psychopyVersion="2024.2.4")
        table.assign(**{"": ""}).to_csv(f"data/{person}.csv", index=False, encoding="utf-8-sig")
        Path(f"data/{person}.log").write_text("0.1 EXP started\n")
    return "data"


@pytest.mark.parametrize(
    ("answer", "scale"),
    [
        (lambda r: {"rough.response": float(r), "rough.rt": 1 + r / 7}, "rough"),
        (lambda r: {"key.keys": [f"num_{r}", f"['{r}']", r][r % 3], "key.corr": 0}, "key"),
        (lambda r: {"form.itemText": "Rough, or not?", "form.response": r}, "Rough, or not?"),
        (lambda r: {"mouse.x": r / 9, "rating": r}, "rating"),
    ],
)
def test_psychopy(answer, scale):
    found = read_ratings(psychopy(answer))
    assert mean_ratings(found).to_dict() == {scale: MEANS}
    assert set(found["participant"]) == {"000", "001", "002"}
    assert "Left out 3 row(s) of practice" in found.attrs["notes"][0]


def test_two_of_psychopys_loops_are_not_averaged_unasked():
    folder = psychopy(lambda r: {"slider.response": r}, loop="training")
    with pytest.raises(TexturistError, match="--where loop=trials"):
        read_ratings(folder)
    assert len(read_ratings(folder, ColumnOptions(where={"loop": "trials"}))) == 9


def jspsych(screens, ending="csv"):
    def cell(value):
        return value if isinstance(value, str) else json.dumps(value)

    consent = {"trial_type": "html-button-response", "stimulus": "<p>Agree?</p>", "response": 0}
    cross = {"trial_type": "html-keyboard-response", "stimulus": "<b>+</b>", "response": None}
    last = {"trial_type": "survey-text", "response": {"years": "25", "remarks": 'ok; "fine"'}}
    Path("data").mkdir()
    for person, trials in sessions(screens):
        rows = [{"trial_type": "preload", "success": True}, consent]
        rows += [*(screen for trial in trials for screen in (cross, *trial)), last]
        rows = [row | {"trial_index": n, "time_elapsed": 900 * n} for n, row in enumerate(rows)]
        if ending == "json":
            Path(f"data/{person}.json").write_text(json.dumps(rows))
        else:
            table = pd.DataFrame([{key: cell(row[key]) for key in row} for row in rows])
            table.to_csv(f"data/{person}.csv", index=False, quoting=csv.QUOTE_ALL)
    return "data"


def screen(kind, response, **others):
    return {"trial_type": kind, "response": response, "rt": 812, **others}


SCREENS = {
    "image": lambda i, r: [screen("image-slider-response", r, stimulus=i, slider_start=50)],
    "video": lambda i, r: [screen("video-button-response", r, stimulus=[i])],
    "html": lambda i, r: [screen("html-button-response", r, stimulus=f'<img src="{i}">\nRough?')],
    "survey": lambda i, r: [screen("survey-likert", {"response": r}, picture=i)],
    "survey after": lambda i, r: [
        screen("image-keyboard-response", " ", stimulus=i),
        screen("survey-likert", {"response": r}, question_order=[0]),
    ],
    "version 6": lambda i, r: [
        {"trial_type": "image-keyboard-response", "stimulus": i, "key_press": 48 + r}
    ],
}


@pytest.mark.parametrize("ending", ["csv", "json"])
@pytest.mark.parametrize("screens", SCREENS)
def test_jspsych(screens, ending):
    found = read_ratings(jspsych(SCREENS[screens], ending))
    assert mean_ratings(found).to_dict() == {"response": MEANS}
    assert set(found["participant"]) == {"0", "1", "2"}


def test_a_surveys_questions_are_scales():
    folder = jspsych(lambda i, r: [screen("survey-likert", {"rough": r, "gloss": ""}, stimulus=i)])
    assert mean_ratings(read_ratings(folder)).to_dict() == {"rough": MEANS}


def test_answers_that_are_letters_are_refused_although_a_survey_has_numbers():
    folder = jspsych(lambda i, r: [screen("image-keyboard-response", "fj"[r % 2], stimulus=i)])
    with pytest.raises(TexturistError, match="answers are words, such as f, j"):
        read_ratings(folder)


def test_two_questions_about_one_image_are_not_averaged():
    def screens(image, rating):
        asked = {"Rough?": rating, "Glossy?": 0}.items()
        return [
            screen("html-slider-response", r, stimulus=f"<img src='{image}'>{q}") for q, r in asked
        ]

    folder = jspsych(screens)
    with pytest.raises(TexturistError, match="stimulus_text"):
        read_ratings(folder)
    found = read_ratings(folder, ColumnOptions({"scale": "stimulus_text"}))
    assert mean_ratings(found)["Rough?"].to_dict() == MEANS


def test_pairs_of_images_need_their_direction():
    def screens(image, rating):
        both = f"<img src='ref.png'><img src='{image}'>"
        return [screen("html-slider-response", rating, stimulus=both)]

    folder = jspsych(screens)
    with pytest.raises(TexturistError, match="--column distance=response"):
        read_similarity(folder)
    pooled = pool_similarity(
        read_similarity(folder, options=ColumnOptions({"similarity": "response"}))
    )
    assert pooled.values[0, 1:] * 7 == pytest.approx([1, 2, 3, 4, 5, 6])


@pytest.mark.parametrize(
    "text",
    [
        'subject,stimulus,response\ns,oak,"{""rough"":2}"\ns,ash,"{""rough"":7}"\n',
        'Stimulus,Response,Time elapsed\noak,"{""rough"":2}",4022\nash,"{""rough"":7}",5012\n',
    ],
)
def test_a_table_that_was_tidied_afterwards(text):
    Path("t.csv").write_text(text)
    assert mean_ratings(read_ratings("t.csv")).to_dict() == {"rough": {"oak": 2, "ash": 7}}
