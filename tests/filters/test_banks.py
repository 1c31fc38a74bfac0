import numpy as np
import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from scipy import signal

import texturist as tx
from texturist.filters.banks import BANKS


def convolved(image, kernel):
    return signal.fftconvolve(np.pad(image, len(kernel) // 2, "symmetric"), kernel, "valid")


@given(st.integers(1, 700), st.integers(1, 700), st.integers(0, 20), st.integers(1, 3))
@example(1, 1, 20, 1)
def test_any_bank_is_a_convolution_with_mirrored_edges(rows, columns, radius, count):
    random = np.random.default_rng(0)
    image = random.random((rows, columns))
    kernels = random.normal(size=(count, 2 * radius + 1, 2 * radius + 1)) / (2 * radius + 1)
    found = tx.FilterBank("random", kernels, tuple("abc"[:count])).apply(image)
    np.testing.assert_allclose(found, [convolved(image, k) for k in kernels], atol=1e-5)


@pytest.mark.parametrize("name", list(BANKS))
def test_a_named_bank_applies_its_kernels(name, gravel):
    bank, image = tx.filter_bank(name), gravel[:150, :200]
    each = np.array([convolved(image, kernel) for kernel in bank.kernels])
    expected = [abs(each[list(pool)]).max(0) if pool[1:] else each[pool[0]] for pool in bank.pools]
    np.testing.assert_allclose(bank.apply(image), expected, atol=2e-5)
    tx.draw(bank, "bank.png")
    assert tx.read("bank.png").std() > 0.03


def test_the_published_banks_have_their_published_sizes():
    sizes = {name: (len(b.kernels), len(b.names)) for name in BANKS if (b := tx.filter_bank(name))}
    assert (sizes["leung-malik"], sizes["mr8"], sizes["gabor"]) == ((48, 48), (38, 8), (80, 80))


@pytest.mark.parametrize(
    ("name", "start"),
    [
        ("gaussian-derivatives", "scale1"),
        ("spots-and-bars", "scale1.bar"),
        ("leung-malik", "edge.scale0"),
    ],
)
def test_an_oriented_filter_answers_to_stripes_at_its_angle(name, start, stripes):
    bank = tx.filter_bank(name, **({} if name == "leung-malik" else {"orientations": 6}))
    strengths = dict(zip(bank.names, bank.apply(stripes(30)).std((1, 2)), strict=True))
    assert (
        max((n for n in bank.names if n.startswith(start)), key=strengths.get) == f"{start}.deg30"
    )


def test_mr8_barely_changes_with_rotation(stripes):
    level, turned = (
        abs(tx.filter_bank("mr8").apply(stripes(a, 12.7)))[:6, 30:-30, 30:-30].mean((1, 2))
        for a in (0, 60)
    )
    np.testing.assert_allclose(turned, level, rtol=0.06)


def test_bad_banks_are_refused():
    with pytest.raises(tx.TexturistError, match="side odd"):
        tx.FilterBank("even", np.ones((1, 4, 4)), ("a",))
    with pytest.raises(tx.TexturistError, match="over the limit"):
        tx.filter_bank("gabor", scales=8, ratio=4)
