import numpy as np
import pytest

import texturist as tx

pytestmark = pytest.mark.usefixtures("each_model")


def test_the_distance_is_that_of_the_embeddings(gravel, wood):
    for keywords in ({}, {"ignore": "color,direction"}, {"attributes": ["coarse", "shininess"]}):
        gap = np.linalg.norm(tx.embed(gravel, **keywords) - tx.embed(wood, **keywords))
        assert tx.compare(gravel, wood, **keywords).distance == pytest.approx(gap)
    same = tx.compare(wood, wood)
    assert (same.distance, same.sentence) == (0, "No quality differs clearly.")


def test_pieces_of_one_texture_are_nearest(gravel, brick):
    grass = tx.read(tx.sample("grass"))
    corners = [(y, x) for y in (0, 256) for x in (0, 256)]
    vectors = np.array(
        [tx.embed(p[y : y + 256, x : x + 256]) for p in (gravel, brick, grass) for y, x in corners]
    )
    nearest = np.linalg.norm(vectors[:, None] - vectors, axis=2).argsort(1)[:, :4]
    assert (nearest // 4 == np.arange(12)[:, None] // 4).all()


def test_direction_can_be_ignored(brick):
    turned = tx.compare(brick, np.rot90(brick))
    assert turned.distance > 1
    assert "turned by about 90°" in turned.sentence
    ignored = tx.compare(brick, np.rot90(brick), ignore="direction")
    assert ignored.distance < 0.25
    assert "turned" not in ignored.sentence


def test_colour_can_be_ignored(wood):
    luma = (wood @ [0.2126, 0.7152, 0.0722])[..., None]
    blue = luma - 0.5 * (wood - luma)
    tinted = tx.compare(wood, blue)
    assert tinted.distance > 0.8
    assert "bluer" in tinted.sentence
    assert tx.compare(wood, blue, ignore=["colour"]).distance < 0.05


def test_chosen_attributes_alone_count(gravel):
    found = tx.compare(gravel, gravel[:200, :200], attributes="coarse")
    ((a, b),) = found.differences.values()
    assert found.distance == pytest.approx((b - a) / 3, abs=1e-5)
    assert found.sentence.endswith("coarser.")
    assert "darker" in tx.compare(gravel, 0.4 * gravel).sentence


def test_the_test_is_of_the_images_as_they_were_given(gravel):
    changing = gravel.copy()
    found = tx.compare(gravel, changing)
    changing[:] = 0
    assert found.p_value == 1


@pytest.mark.parametrize(
    ("keywords", "message"),
    [
        ({"attributes": "corse"}, "'coarse'"),
        ({"attributes": []}, "empty"),
        ({"ignore": "hue"}, "colour"),
    ],
)
def test_unknown_names_are_refused(gravel, keywords, message):
    with pytest.raises(tx.TexturistError, match=message):
        tx.embed(gravel, **keywords)
