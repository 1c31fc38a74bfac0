import numpy as np
import pytest

import texturist as tx
from texturist.images.validation import resized


def first(*arguments, **request):
    return tx.search("library.db", *arguments, **request)[0].name


@pytest.mark.parametrize(
    "options", [{}, {"ignore": "colour"}, {"ignore": "direction"}, {"attributes": "coarse,warmth"}]
)
def test_an_example_gives_the_distances_of_compare(photos, wood, options):
    hits = tx.search("library.db", wood[:, :150], **options)
    expected = [tx.compare(wood[:, :150], hit.path, **options).distance for hit in hits]
    np.testing.assert_allclose([hit.distance for hit in hits], expected, atol=1e-3)
    assert expected == sorted(expected)
    assert tx.search("library.db", wood[:, :150], count=3, **options) == hits[:3]


def test_words_alone_and_with_an_example(photos):
    example = "photos/stone/gravel1.png"
    assert first(example, words="like this, but darker") == "stone/gravel_dark.png"
    assert first(example, words="coarser") == "stone/gravel_coarse.png"
    assert first(example, words="finer") == "stone/gravel_fine.png"
    assert first(example, words="red") == "stone/gravel_red.png"
    assert first(words="vertical stripes") == "down.png"
    assert first(words="horizontal stripes") == "across.png"
    assert first(words="diagonal") == "leaning.png"
    assert first(scales=tx.rate_scales("photos/wood.png")) == "wood.png"
    assert (
        tx.search("library.db", tx.search("library.db", example)[0])[1].name == "stone/gravel2.png"
    )


def test_free_text_finds_what_it_names(each_model, photos):
    tx.index("photos", "library.db")
    assert first(words="brown wood grain") == "wood.png"
    assert first(words="brick wall").startswith("brick")
    assert first(words="loose pebbles").startswith("stone/")
    assert first(words="Red pebbles!") == "stone/gravel_red.png"
    assert first(words="gravel, very fine") == "stone/gravel_fine.png"
    assert not first(words="grey, not gravel").startswith("stone/")


def test_the_light_model_names_a_word_that_it_lacks(photos):
    with pytest.raises(tx.TexturistError, match="zqxv"):
        first(words="zqxv")


def test_filters(photos):
    hits = tx.search("library.db", where="Directional < 5, texturality>=.5")
    described = {name: tx.describe(f"photos/{name}") for name in photos}
    passing = {
        n for n, d in described.items() if d.scales["directional"] < 5 and d.texturality >= 0.5
    }
    assert {hit.name for hit in hits} == passing != set()
    assert tx.search("library.db", words="fine", where=["coarse>9"]) == []
    for where, message in (
        ("shinyness>1", "Did you mean 'shininess'"),
        ("coarse=3", "A filter is"),
        ((), "Say what"),
    ):
        with pytest.raises(tx.TexturistError, match=message):
            tx.search("library.db", where=where)


def test_duplicates_are_one_picture_and_not_one_material(photos):
    tx.write("photos/small.jpg", resized(photos["stone/gravel1.png"], 0.7))
    tx.write("photos/lighter.tif", (photos["stone/gravel1.png"] * 1.1).clip(0, 1))
    tx.write("photos/wood.jpg", photos["wood.png"])
    tx.index("photos", "library.db")
    assert [[hit.name for hit in group] for group in tx.near_duplicates("library.db")] == [
        ["lighter.tif", "small.jpg", "stone/gravel1.png"],
        ["wood.jpg", "wood.png"],
    ]


def test_a_map_clusters_like_with_like(photos):
    clusters = tx.map_library("library.db", "map.html", clusters=5, ignore="direction")
    assert clusters["brick1.png"] == clusters["brick2.png"] != clusters["stone/gravel1.png"]
    assert clusters["across.png"] == clusters["down.png"] != clusters["brick1.png"]
    assert len(tx.map_library("photos", "map.html", most=5)) == 5
