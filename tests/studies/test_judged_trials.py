"""Which trials and people count, and on what range. The participants are scripted."""

import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import texturist as tx
from texturist.studies.responses import Arrival, Response, Screen
from texturist.studies.running import RunningStudy

TASKS = """
title = "Two judgments"
consent = "Yes"
[[task]]
kind = "texture"
name = "first look"
points = 5
[[task]]
kind = "resemblance"
name = "match"
points = 5
"""


@pytest.fixture
def study(gravel):
    """Two people give image n the answer n + 2, of 0 to 4. A third sees each one cut off."""
    for n in range(3):
        for folder in ("stimuli", "syntheses"):
            tx.write(f"s/{folder}/{n}.png", gravel[64 * n :, :64][:64])
    Path("s/study.toml").write_text(TASKS)
    running = RunningStudy("s")
    for token in "abc":
        screen = Screen(screen_width=1366, screen_height=650, pixel_ratio=1)
        number = running.join(token, Arrival(screen=screen))
        plan = running.store.participant(number).plan
        for place, step in enumerate(plan["steps"]):
            answer = {}
            if step["kind"] == "trial":
                n = int(plan["tasks"][step["task"]]["stimuli"][step["stimulus"]][0])
                answer = {"ratings": [0 if token == "c" else n + 2], "fits": token != "c"}
            running.record(number, Response(step=place, milliseconds=1, **answer))
    running.store.commit()
    running.store.close()
    tx.export_study("s")


@pytest.mark.parametrize("source", [{"study": "s"}, {"ratings": "s/results/ratings.csv"}])
def test_named_judgments_keep_their_range_and_lose_the_trials_that_were_cut_off(study, source):
    found = tx.analyze(**source)
    assert found.tables["judgments"].sort_index().to_dict("list") == {
        "first look": [0.5, 0.75, 1],
        "match": [0.5, 0.75, 1],
    }
    assert list(found.tables["judgment_correlations"].index) == ["first look and match"]
    assert any("Left out 6 of 18" in note for note in found.notes)


def test_the_trials_that_were_cut_off_count_on_request(study):
    found = tx.analyze(ratings="s/results/ratings.csv", columns={"ignore": "shown_whole"})
    assert found.tables["mean_ratings"]["match"].max() == pytest.approx(8 / 3)


def test_a_tables_range_is_given_and_not_guessed():
    Path("r.csv").write_text("image,texture\na,2\nb,3\nc,4\n")
    found = tx.analyze(ratings="r.csv")
    assert "judgments" not in found.tables
    assert "--judgment-range" in found.notes[-1]
    shares = tx.analyze(ratings="r.csv", judgment_range=(0, 4)).tables["judgments"]
    assert list(shares["texture"]) == [0.5, 0.75, 1]
    with pytest.raises(tx.TexturistError, match="beyond the range 1 to 3"):
        tx.analyze(ratings="r.csv", judgment_range=(1, 3))


@pytest.mark.parametrize("least", [-1, 0.3])
def test_someone_who_gives_one_answer_is_left_out_although_their_groups_agree(simulated, least):
    ratings = simulated.ratings
    ratings.loc[ratings["participant"] == "sim2", ratings.columns[2:]] = 5
    ratings.to_csv("ratings.csv", index=False)
    people = tx.analyze(**simulated.files, min_agreement=least).tables["participants"]
    assert people["similarity_agreement"]["sim2"] > 0.3
    assert set(people.index[people["excluded"]]) - {"sim11"} == {"sim2"}


@pytest.mark.parametrize("varying", [0, 1])
def test_constant_answers_are_reported_without_nan(gravel, varying):
    rows = []
    for n in range(12):
        tx.write(f"images/{n}.png", gravel[32 * n :, :64][:64])
        rows += [(who, n, 5 + varying * (n * 7 % 4), 5, 5, 1, 1) for who in "abc"]
    columns = ["participant", "image", "rough", "glossy", "fine", "texture", "resemblance"]
    table = pd.DataFrame(rows, columns=columns)
    table.melt(columns[:2], var_name="scale", value_name="rating").to_csv("r.csv", index=False)
    found = tx.analyze(ratings="r.csv", images="images")
    folder = tx.study_report(found, "report.html")
    for path in [Path("report.html"), *folder.glob("*.csv")]:
        text = re.sub(r"base64,[^\"]*", "", path.read_text("utf-8"))
        assert not re.findall(r".{0,40}\bnan\b", text, re.IGNORECASE)
    assert np.isnan(found.tables["reliability"]["alpha"]["glossy"])


def test_a_mistyped_header_or_role_is_named():
    Path("r.csv").write_text("who,image,rough\n1,a,2\n1,b,3\n")
    with pytest.raises(tx.TexturistError, match=r"column 'whoo'.*Did you mean 'who'"):
        tx.analyze(ratings="r.csv", columns={"participant": "whoo"})
    with pytest.raises(tx.TexturistError, match="Did you mean 'participant'"):
        tx.analyze(ratings="r.csv", columns={"particpant": "who"})
