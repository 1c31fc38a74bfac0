import numpy as np
import pytest

import texturist as tx
from texturist.perception.query import parse_query
from texturist.perception.vocabulary import meanings
from texturist.perception.words import WORDS


def test_every_word_is_understood_and_so_is_every_word_that_we_write():
    assert all(any(vars(parse_query(words=phrase)).values()) for phrase in meanings())
    for words in WORDS.values():
        for phrases, kind in (
            ((words.low, words.high), "levels"),
            ((words.less, words.more), "changes"),
        ):
            for query in (parse_query(words=phrase) for phrase in phrases if phrase):
                assert getattr(query, kind) or query.patterns


def test_degrees_are_in_order():
    phrases = ["very fine", "not coarse", "small", "not very coarse", "medium coarseness"]
    phrases += ["slightly coarse", "COARSE", "very-coarse", "extremely large"]
    values = [parse_query(words=phrase).levels["coarse"].value for phrase in phrases]
    assert (np.diff(values) > 0).all()
    assert values[4] == 5


@pytest.mark.parametrize(
    ("words", "same"),
    [
        ("Low-contrast; non-directional", "low contrast and not directional"),
        ("like this, but less coarse", "finer"),
        ("much lower in contrast", "much less contrast"),
        ("a gray checkered pattern", "chequered, grey"),
    ],
)
def test_ways_of_saying_one_thing(words, same):
    assert parse_query(words=words) == parse_query(words=same)


def test_the_space_runs_as_named_with_the_reversed_columns_put_right(gravel):
    fine, coarse = (tx.locate(scales={"coarse": value}) for value in (2, 8))
    assert fine[0] > coarse[0] + 0.5
    assert tx.locate(words="regular, directional")[1] > tx.locate(words="random")[1] + 0.5
    own = tx.rate_scales(gravel)
    np.testing.assert_allclose(tx.locate(gravel), tx.locate(scales=own), atol=1e-6)
    assert tx.locate(gravel, words="coarser")[0] < tx.locate(gravel)[0]
