"""What holds for every registered method."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import texturist as tx
from texturist.synthesis.family import METHODS

pytestmark = pytest.mark.parametrize("method", list(METHODS))
sides = st.integers(64, 110)


@settings(max_examples=4)
@given(shape=st.tuples(sides, sides), colour=st.booleans(), seed=st.integers(0, 2**70))
def test_any_shape_and_seed_gives_a_picture(method, gravel, wood, shape, colour, seed):
    sample, reached = (wood if colour else gravel)[:70, :81], []
    image = tx.synthesize(sample, method, shape, seed, progress=reached.append).image
    assert (image.shape, image.dtype) == ((*shape, *sample.shape[2:]), np.float32)
    assert 0 <= image.min() < image.max() <= 1
    assert abs(image.mean() - sample.mean()) < 0.4 * sample.std()
    assert reached == sorted(reached)
    assert reached[-1] == 1


def test_the_seed_alone_decides_the_picture(method, wood):
    def make(seed, count):
        with tx.threads(count):
            return tx.synthesize(wood, method, (192, 192), seed).image

    first = make(1, 1)
    np.testing.assert_array_equal(make(1, 3), first)
    assert abs(make(2, 3) - first).mean() > 0.02


def test_a_tile_has_no_seam(method, gravel):
    image = tx.synthesize(gravel[:128, :128], method, (150, 131), tile=True).image
    for axis in (0, 1):
        steps = abs(image - np.roll(image, 1, axis)).mean(1 - axis)
        assert steps[0] < 1.5 * steps.mean()


@pytest.mark.parametrize("bad", [{"seed": -1}, {"seed": 1.5}, {"shape": 64}, {"shape": (0, 9)}])
def test_bad_arguments_are_refused(method, gravel, bad):
    with pytest.raises(tx.TexturistError, match="must be"):
        tx.synthesize(gravel, method, **bad)
