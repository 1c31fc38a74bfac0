"""What holds for every registered descriptor."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import texturist as tx
from texturist.descriptors.family import DESCRIPTORS

pytestmark = pytest.mark.parametrize("name", list(DESCRIPTORS))


@settings(max_examples=8)
@given(rows=st.integers(64, 120), columns=st.integers(64, 120), colour=st.booleans())
def test_values_are_finite_and_named_at_any_size(name, gravel, wood, rows, columns, colour):
    image = wood if colour else gravel
    found = tx.measure(image[:rows, :columns], name)
    assert np.isfinite(found.values).all()
    assert found.names == tx.measure(image[:64, :64], name).names
    assert len(set(found.names)) == len(found.values)


@pytest.mark.parametrize("level", [0, 0.3, 1])
def test_a_flat_image_gives_finite_values(name, level):
    assert np.isfinite(tx.measure(np.full((64, 70), level, float), name).values).all()


def test_every_form_and_thread_count_gives_the_same_values(name, gravel):
    levels = np.round(gravel * 255).astype(np.uint8)
    with tx.threads(1):
        expected = tx.measure(tx.sample("gravel"), name).values
    for form in (levels, levels.astype(np.uint16) * 257, levels / 255, np.dstack([levels] * 3)):
        with tx.threads(3):
            np.testing.assert_array_equal(tx.measure(form, name).values, expected)


def test_textures_differ_more_than_parts_of_one(name, gravel, brick):
    first, second = tx.measure(gravel[:256], name).values, tx.measure(gravel[256:], name).values
    other = tx.measure(brick[:256], name).values
    assert np.linalg.norm(first - second) < np.linalg.norm(first - other)


def test_nothing_depends_on_the_pixels_outside_a_mask(name, gravel, brick):
    image, other = gravel[:200, :220], brick[:200, :220]
    mask = np.hypot(*(np.indices(image.shape) - 100)) < 90
    expected = tx.measure(image, name, mask=mask).values
    clear = np.dstack([*[np.where(mask, image, other)] * 3, mask])
    np.testing.assert_array_equal(
        tx.measure(np.where(mask, image, other), name, mask=mask).values, expected
    )
    np.testing.assert_array_equal(tx.measure(clear, name).values, expected)
    assert not np.allclose(tx.measure(image, name).values, expected)


def test_a_rectangular_mask_is_a_crop(name, wood):
    mask = np.zeros(wood.shape[:2], np.uint8)
    mask[10:100, 31:200] = 1
    expected = tx.measure(wood[10:100, 31:200], name).values
    np.testing.assert_array_equal(tx.measure(wood, name, mask=mask).values, expected)


@pytest.mark.parametrize("shape", [(1, 1), (2, 90), (9, 9), (17, 300), (47, 47)])
def test_a_tiny_image_or_thin_region_is_measured_or_clearly_refused(name, gravel, shape):
    outcomes = []
    for image, mask in ((gravel[: shape[0], : shape[1]], None), (gravel[:99, :99], np.eye(99))):
        try:
            outcomes.append(np.isfinite(tx.measure(image, name, mask=mask).values).all())
        except tx.TexturistError as error:
            outcomes.append(any(word in str(error) for word in ("larger", "thin", "shorter")))
    assert all(outcomes)


def test_unknown_names_are_refused_with_the_nearest(name, gravel):
    with pytest.raises(tx.TexturistError, match=f"Did you mean '{name}'"):
        tx.measure(gravel, name.upper())
    with pytest.raises(tx.TexturistError, match="Unknown option"):
        tx.measure(gravel, name, nonsense=1)
    for option, parameter in DESCRIPTORS.parameters(name).items():
        if parameter.kind != "file":
            with pytest.raises(tx.TexturistError, match=option):
                tx.measure(gravel, name, **{option: -1})
    found = tx.measure(gravel[:64, :64], name)
    with pytest.raises(tx.TexturistError, match="Did you mean"):
        found[found.names[0] + "x"]
