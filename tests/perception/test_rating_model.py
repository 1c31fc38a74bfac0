from pathlib import Path

import pytest

import texturist as tx


def test_a_released_model_gives_the_ratings_that_it_gave(each_model, gravel):
    model = tx.load_rating_model(Path(__file__).with_name("rating-model-1.npz"))
    assert model.model == "light"
    for level, released in ((0.25, 2.601), (0.85, 8.522)):
        image = gravel[:64, :64] * level
        assert model(image)["bright"] == pytest.approx(released, abs=0.01)
        assert tx.describe(image, model=model).own == model(image)


def test_a_model_keeps_the_measures_that_it_was_fitted_on(full_model, gravel):
    lines = ["stimulus,bright"]
    for level in range(1, 11):
        tx.write(f"rated/{level}.png", gravel[level : level + 64, :64] * level / 10)
        lines.append(f"{level}.png,{level}")
    Path("ratings.csv").write_text("\n".join(lines), "utf-8")
    tx.fit_ratings(ratings="ratings.csv", images="rated").save("own.npz")
    model, images = tx.load_rating_model("own.npz"), [gravel[:64, :64] * n for n in (0.25, 0.85)]
    ratings = [model(image)["bright"] for image in images]
    assert model.model == "dinov2"
    assert ratings[0] < 4 < 6 < ratings[1]
    with tx.perceptual_model("light"):
        assert tx.describe(images[0], model=model).own["bright"] == ratings[0]
