import os
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import pdist

import texturist as tx

PTD = Path(os.environ.get("TEXTURIST_DATA", Path(__file__).parents[3] / "shared/data"), "ptd")


def test_the_simulated_structure_is_found(simulated):
    found = tx.analyze(**simulated.files, min_agreement=0.3)
    tables = found.tables
    assert list(tables["participants"].query("excluded").index) == ["sim11"]
    assert tables["pair_counts"].iloc[0, 1] == 11
    assert tables["reliability"]["alpha"].min() > 0.8
    assert tables["reliability"]["p_corrected"].max() < 1e-6
    models = tables["models"]
    assert models["cluster"].nunique() == 3
    assert (
        models["cluster"].to_numpy().reshape(3, 3) == models["cluster"].to_numpy()[::3, None]
    ).all()
    assert models["merged"]["m0"] == models["merged"]["m1"] != models["merged"]["m2"]
    space = tables["space"][["X", "Y", "Z"]]
    assert np.corrcoef(pdist(space), pdist(simulated.places))[0, 1] > 0.85
    assert tables["model_prediction"]["scales"]["all"] > 0.9
    assert (
        found.figures["predicted_space_against_similarity"]
        > found.figures["scales_against_similarity"]
    )
    assert tables["axis_correlations"].index.nunique() == 8


def test_leaving_someone_out_equals_never_having_had_them(simulated):
    left_out = tx.analyze(**simulated.files, exclude="SIM3")
    for name in ("groups", "ratings"):
        getattr(simulated, name).query("participant != 'sim3'").to_csv(f"{name}.csv", index=False)
    never = tx.analyze(**simulated.files)
    for name in ("similarity", "mean_ratings", "space"):
        pd.testing.assert_frame_equal(left_out.tables[name], never.tables[name])
    with pytest.raises(tx.TexturistError, match="Did you mean 'sim1'"):
        tx.analyze(**simulated.files, exclude="sim_1")


def test_files_are_matched_by_name_or_else_by_order(simulated):
    whole = tx.analyze(**simulated.files)
    whole.save("out")
    means = whole.tables["mean_ratings"]
    means.rename(index=lambda name: f"set/{name.upper()}.PNG")[::-1].to_csv("shuffled.csv")
    whole.tables["similarity"].to_csv("bare.csv", header=False, index=False)
    means.to_csv("nameless.csv", index=False)
    whole = tx.analyze(similarity="out/similarity.csv", ratings="out/mean_ratings.csv")
    for similarity, ratings in [
        ("out/similarity.csv", "shuffled.csv"),
        ("bare.csv", "out/mean_ratings.csv"),
        ("out/similarity.csv", "nameless.csv"),
        ("bare.csv", "nameless.csv"),
    ]:
        again = tx.analyze(similarity=similarity, ratings=ratings, labels="labels.csv")
        np.testing.assert_allclose(
            again.tables["axis_regressions"]["r_squared"][:2],
            whole.tables["axis_regressions"]["r_squared"][:2],
            atol=0.005,
        )
    means[1:].to_csv("short.csv", index=False)
    with pytest.raises(tx.TexturistError, match="89 stimuli and another 90"):
        tx.analyze(similarity="bare.csv", ratings="short.csv")
    with pytest.raises(tx.TexturistError, match="name their stimuli differently"):
        tx.analyze(similarity="groups.csv", ratings="nameless.csv")


def test_the_report_keeps_names_as_text_and_spares_its_inputs(simulated):
    nasty = "=<b>$\\x$"
    simulated.labels.replace("m3", nasty).to_csv("labels.csv", index=False)
    simulated.ratings.rename(columns={"z": nasty}).to_csv("ratings.csv", index=False)
    simulated.groups.sample(frac=0.3, random_state=0).to_csv("groups.csv", index=False)
    found = tx.analyze(**simulated.files)
    assert found.figures["unseen_pairs"] > 500
    folder = tx.study_report(found, "report.html")
    page = Path("report.html").read_text("utf-8")
    assert nasty not in page
    assert "=&lt;b&gt;" in page
    assert page.count("<img") >= 12
    for table in folder.glob("*.csv"):
        cells = pd.read_csv(table, header=None, dtype=str).stack().dropna()
        assert not cells.str.startswith("=").any(), table
    with pytest.raises(tx.TexturistError, match="is an input"):
        tx.study_report(tx.analyze(similarity=folder / "similarity.csv"), "report.html")


@pytest.fixture
def gratings(stripes):
    """Forty images in two views, whose simulated ratings follow their level and their contrast."""
    generator = np.random.default_rng(0)
    level, contrast = generator.uniform(0.3, 0.7, 40), generator.uniform(0.1, 0.6, 40)
    for n in range(40):
        for view in ("near", "far"):
            pattern = stripes(generator.uniform(0, 180), side=64) - 0.5
            tx.write(f"{view}/{n:02}.png", level[n] + contrast[n] * pattern)
    values = {
        "bright": 100 * level,
        "strong": 100 * contrast,
        "whim": generator.uniform(0, 100, 40),
    }
    frame = pd.DataFrame(values, pd.Index([f"{n:02}.png" for n in range(40)], name="file"))
    frame[:30].to_csv("first.csv")
    frame[30:].to_csv("second.csv")
    return frame


def test_statistics_predict_what_they_can_on_a_second_set(gratings):
    found = tx.analyze(ratings="first.csv", test_ratings="second.csv", images=["near", "far"])
    scores = found.tables["regression"]
    assert scores.loc[["bright", "strong"], "ridge_second_set"].min() > 0.95
    assert scores["linear_cross_validated"]["whim"] < 0.35 < scores["linear_fitted"]["whim"]
    assert found.tables["attribute_by_statistic"].loc["bright"].idxmax() == "mean"
    assert len(found.tables["leave_one_statistic_out"]) == 12
    assert "separate views, ridge" in found.tables["views"].index
    tx.study_report(found, "report.html")
    assert "Second set: similarity by predicted ratings" in Path("report.html").read_text("utf-8")
    with pytest.raises(tx.TexturistError, match="in both sets"):
        tx.analyze(ratings="first.csv", test_ratings="first.csv", images="near")
    Path("near/07.png").unlink()
    with pytest.raises(tx.TexturistError, match=r"no image for the stimulus '07.png'"):
        tx.analyze(ratings="first.csv", images="near")


def test_leaving_out_the_one_statistic_that_matters_shows(gratings):
    gratings.assign(other=np.arange(40) % 7)[["bright", "other"]].to_csv("statistics.csv")
    gratings[["bright"]].to_csv("one.csv")
    table = tx.analyze(ratings="one.csv", statistics="statistics.csv").tables[
        "leave_one_statistic_out"
    ]
    assert table["fitted"]["bright"] < 0.4 < 0.99 < table["fitted"]["other"]


def test_a_fitted_model_rates_new_images(gratings):
    tx.fit_ratings(ratings="first.csv", images="near").save("own.npz")
    model = tx.load_rating_model("own.npz")
    assert model.scores["whim"]["r"] < 0.4 < 0.85 < model.scores["bright"]["r"]
    found = [
        tx.describe(f"far/{name}", model="own.npz").own["bright"] for name in gratings.index[30:]
    ]
    assert np.corrcoef(found, gratings["bright"][30:])[0, 1] > 0.85
    assert tx.describe_files("far/30.png", model="own.npz").rows[0]["own.bright"] == found[0]
    Path("cut.npz").write_bytes(Path("own.npz").read_bytes()[:999])
    with pytest.raises(tx.TexturistError, match="is not a model"):
        tx.load_rating_model("cut.npz")


def test_the_two_judgments_of_texturality(gravel):
    generator, rows = np.random.default_rng(0), []
    for n in range(30):
        image = gravel[8 * n : 8 * n + 64, :64].copy()
        if n % 2:  # an object on a plain ground
            image[np.hypot(*(np.indices((64, 64)) - 32)) > 14] = 0.5
        tx.write(f"images/{n}.png", image)
        for person, task in np.ndindex(8, 2):
            answer = generator.random() < (0.15 if n % 2 else 0.9)
            rows.append((person, n, ("texture", "resemblance")[task], "yes" if answer else "no"))
    pd.DataFrame(rows, columns=["observer", "image", "task", "response"]).to_csv(
        "r.csv", index=False
    )
    found = tx.analyze(ratings="r.csv", images="images")
    agreement = found.tables["judgment_correlations"].iloc[0]
    assert agreement["r"] > 0.85
    assert agreement["at_ceiling"] == (found.tables["judgments"].max(axis=1) == 1).sum() > 0
    assert found.tables["svm_accuracy"]["best_six"].min() > 0.9
    assert len(found.tables["ranked_statistics"]) == 34
    tx.study_report(found, "report.html")


@pytest.mark.skipif(not PTD.exists(), reason="needs the data of Liu et al.; set TEXTURIST_DATA")
def test_peoples_groupings_give_the_papers_three_axes():
    tables = tx.analyze(similarity=PTD / "similarity.csv", ratings=PTD / "ratings.csv").tables
    assert tables["residual_variance"]["isomap"][:4].round(1).tolist() == [0.5, 0.2, 0.1, 0.1]
    x, y, _ = (row for _, row in tables["axis_correlations"].iloc[:3, 1:].iterrows())
    assert set(x.nlargest(2).index) == {"density", "coarse"}
    assert y[["repetitive", "directional", "regular", "oriented"]].min() > 0.6 > -0.7 > y["random"]
