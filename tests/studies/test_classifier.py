"""The texturality classifier, the report's galleries, and the spread over frames."""

import json
import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import tifffile
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import expit

import texturist as tx
from texturist.cli.main import main
from texturist.psychometrics.classification import fit_selected_svm, fit_steepness, fit_svm

STORED = Path(__file__).with_name("classifier-1.json")


def patch(gravel, number):
    """Gravel for an even number, and for an odd one an object on a plain ground."""
    image = gravel[8 * number : 8 * number + 64, :64].copy()
    if number % 2:
        image[np.hypot(*(np.indices((64, 64)) - 32)) > 14] = 0.5
    return image


@pytest.fixture
def judged(gravel):
    """Simulated mean judgments of 20 images. The first is a texture that was judged not to be."""
    names = [f"a&{number}.png" for number in range(20)]
    for number, name in enumerate(names):
        tx.write(f"images/{name}", patch(gravel, number))
    shares = np.where(np.arange(20) % 2, 0.1, 0.8) + np.arange(20) / 200
    pd.DataFrame({"stimulus": names, "texture": [0.4, *shares[1:]]}).to_csv("r.csv", index=False)
    return {"ratings": "r.csv", "images": "images"}


def status_of(line):
    with pytest.raises(SystemExit) as stop:
        main(line.split())
    return stop.value.code


@given(st.integers(0, 99), st.integers(1, 5))
def test_the_plain_arrays_score_as_scikit_learn_does(seed, count):
    features = np.random.default_rng(seed).normal(size=(60, 5)) * [1, 10, 100, 0.1, 0]
    judgments = features[:, 1] + features[:, 2] / 20
    svm = fit_selected_svm(features[:40], judgments[:40], 0, count)
    oracle = fit_svm(features[:40, svm.columns], judgments[:40] > 0)
    np.testing.assert_allclose(svm(features), oracle(features[:, svm.columns]), atol=1e-9)


def test_the_steepness_is_that_of_the_shares_and_stays_finite():
    scores = np.linspace(-1, 1, 200)
    assert fit_steepness(scores, expit(2.5 * scores)) == pytest.approx(2.5, abs=0.01)
    assert fit_steepness(np.sign(scores), 1.0 * (scores > 0)) < 5


@pytest.mark.parametrize(("subset", "count"), [("best-six", 6), ("all", 34), ("moments", 12)])
def test_a_saved_classifier_is_the_reports_and_classifies_new_images(judged, gravel, subset, count):
    (fitted := tx.fit_classifier(**judged, subset=subset)).save("own.json")
    loaded = tx.load_classifier("own.json")
    reported = tx.analyze(**judged).tables["svm_accuracy"].loc["texture"]
    assert loaded.scores["texture"]["accuracy"] == reported[subset.replace("-", "_")] == 0.95
    assert len(loaded.statistics["texture"]) == count
    for number in range(40, 46):
        assert (found := loaded(patch(gravel, number))) == fitted(patch(gravel, number))
        assert (found["texture"] > 0.5) == (number % 2 == 0)


def test_the_command_agrees_and_reports_a_bad_file(judged, gravel, capsys):
    assert status_of("study fit --classifier --ratings r.csv --images images -o own.json") == 0
    tx.write("new/good.png", patch(gravel, 40))
    tx.write("new/tiny.png", np.eye(4))
    assert status_of("study classify own.json new -o classes.csv") == 1
    good, tiny = pd.read_csv("classes.csv").to_dict("records")
    wanted = tx.load_classifier("own.json")("new/good.png")["texture"]
    assert (good["judgment.texture"], good["class.texture"]) == (pytest.approx(wanted), True)
    assert "4x4" in tiny["problem"]
    assert status_of("study classify own.json new/good.png") == 0
    assert f"good.png: texture yes ({wanted:.2f})" in capsys.readouterr().out
    Path("own.json").write_bytes(STORED.read_bytes())  # another model's rows are not reused
    status_of("study classify own.json new -o classes.csv")
    assert pd.read_csv("classes.csv")["judgment.texture"][0] != pytest.approx(wanted)


def test_a_file_of_version_1_gives_what_it_gave(gravel):
    found = [tx.load_classifier(STORED)(patch(gravel, number))["texture"] for number in (40, 41)]
    assert found == pytest.approx([0.863, 0.149], abs=0.002)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"format": 2}, "newer texturist"),
        ({"judgments": {}}, "not a classifier"),
        ({"weights": [1.0]}, "not a classifier"),
        ({"mean": [0.0]}, "not a classifier"),
        ({"vectors": []}, "not a classifier"),
        ({"gamma": float("nan")}, "not a classifier"),
        ({"statistics": list("abcdef")}, "statistic in the classifier"),
    ],
)
def test_a_damaged_or_newer_file_is_refused(gravel, change, message):
    stored = json.loads(STORED.read_text())
    (stored if change.keys() <= stored.keys() else stored["judgments"]["texture"]).update(change)
    Path("bad.json").write_text(json.dumps(stored))
    with pytest.raises(tx.TexturistError, match=message):
        tx.load_classifier("bad.json")(gravel[:64, :64])


def test_judgments_that_cannot_be_classified_are_explained(judged):
    table = pd.read_csv("r.csv")
    for changed, message in [
        (table.rename(columns={"texture": "rough"}), "No scale is named texture"),
        (table[:8], "5 stimuli on each side"),
        (table.assign(texture=1 + 6 * table["texture"]), "--judgment-range"),
    ]:
        changed.to_csv("r.csv", index=False)
        with pytest.raises(tx.TexturistError, match=message):
            tx.fit_classifier(**judged)
    assert tx.fit_classifier(**judged, judgment_range=(1, 7)).scores["texture"]["accuracy"] == 0.95


def test_the_gallery_runs_along_the_judgment_and_frames_the_miss(judged):
    tx.study_report(tx.analyze(**judged), "report.html")
    along, no, yes = (
        re.findall(r'<div( class="marked")?><img [^>]* title="a&amp;(\d+).png">([\d.]+)', gallery)
        for gallery in Path("report.html").read_text("utf-8").split('<div class="gallery">')[1:]
    )
    assert [int(number) for _, number, _ in along] == [*range(1, 20, 2), *range(0, 20, 2)]
    assert [(number, label) for marked, number, label in along if marked] == [("0", "0.40")]
    assert [{int(number) % 2 for _, number, _ in side} for side in (no, yes)] == [{1}, {0}]


def test_flicker_is_predicted_by_the_spread_and_not_by_the_means(gravel):
    generator = np.random.default_rng(0)
    Path("films").mkdir()
    flicker = generator.uniform(0, 0.1, 30)
    for number, amount in enumerate(flicker):
        still = 0.3 * gravel[:32, :32] + generator.uniform(0.2, 0.5)
        film = np.stack([still + amount * step for step in (-1, 1)])
        tifffile.imwrite(f"films/{number}.tif", (255 * film).astype(np.uint8), metadata=None)
    pd.DataFrame({"stimulus": range(30), "flicker": flicker}).to_csv("r.csv", index=False)
    found = tx.analyze(ratings="r.csv", images="films")
    each = [tx.measure(frame, "material").values for frame in tx.frames("films/0.tif")]
    spreads = found.tables["statistic_spreads"]
    np.testing.assert_allclose(spreads.iloc[0], np.std(each, 0), atol=1e-4)
    assert found.tables["attribute_by_spread"]["mean"]["flicker"] > 0.9
    gains = found.tables["adding_spreads"]["ridge_cross_validated"]
    assert gains["none"] == found.figures["ridge_cross_validated"] < gains["mean"] - 0.1
    tx.study_report(found, "report.html")
    assert "Adding the spread over frames" in Path("report.html").read_text("utf-8")

    for number, view in np.ndindex(30, 2):  # two folders of stills are the same two frames
        tx.write(f"view{view}/{number}.png", list(tx.frames(f"films/{number}.tif"))[view])
    in_views = tx.analyze(ratings="r.csv", images=["view0", "view1"]).tables["statistic_spreads"]
    np.testing.assert_allclose(in_views, spreads, atol=1e-4)
    assert "statistic_spreads" not in tx.analyze(ratings="r.csv", images="view0").tables
