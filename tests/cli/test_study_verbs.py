import json
from pathlib import Path

import pytest

from texturist.studies.responses import Arrival, Response, Screen
from texturist.studies.running import RunningStudy


def test_from_images_to_tables_and_a_report(run):
    assert run("study new photos -o s --template sliders").status == 0
    assert "no responses" in run("study export s").err
    study = RunningStudy("s")
    for token in "ab":  # two scripted participants
        screen = Screen(screen_width=1, screen_height=1, pixel_ratio=1)
        number = study.join(token, Arrival(screen=screen))
        for step, ratings in enumerate([None, [10] * 10, [90] * 10]):
            study.record(number, Response(step=step, milliseconds=1, ratings=ratings))
    study.store.commit()
    assert json.loads(run("study export s --json").out)["outputs"] == [
        str(Path("s/results", name)) for name in ("participants.csv", "ratings.csv")
    ]
    assert json.loads(run("study analyze s -o r.html --json").out)["figures"]["participants"] == 2
    assert Path("r_tables/reliability.csv").exists()
    assert "needs 10 stimuli" in run("study fit s -o m.npz").err
    study.store.close()


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("study", "--help"),
        ("study new photos -o s --template groping", "Did you mean 'grouping'"),
        ("study new photos -o photos", "holds inputs"),
        ("study serve photos", "study new"),
        ("study analyze -o r.html", "Give a study, or files"),
        ("study analyze --ratings none.csv -o r.pdf", ".html"),
        ("study analyze --ratings photos/wood.png -o r.html", "not UTF-8"),
        ("describe photos/wood.png --model photos/wood.png", "not a model"),
    ],
)
def test_a_mistake_gets_one_line(run, line, message):
    done = run(line)
    assert done.status
    assert message in done.err
    assert done.err.count("\n") == 1
