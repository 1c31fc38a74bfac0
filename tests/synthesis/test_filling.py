"""Inpainting, and making a photo tile."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import texturist as tx


def seam(image, axis):
    """The step across the wrap, over the mean step."""
    steps = abs(image - np.roll(image, 1, axis)).mean(1 - axis)
    return steps[0] / steps.mean()


@given(
    st.lists(
        st.tuples(st.integers(-10, 115), st.integers(-10, 295), st.integers(11, 45)),
        min_size=1,
        max_size=4,
    ),
    st.booleans(),
)
def test_only_the_holes_change_and_what_was_in_them_does_not_matter(wood, squares, tile):
    holes = np.zeros(wood.shape[:2], bool)
    for y, x, side in squares:
        holes[max(0, y) : y + side, max(0, x) : x + side] = True
    result = tx.inpaint(wood, holes, tile=tile)
    np.testing.assert_array_equal(result.image[~holes], wood[~holes])
    assert not holes[*np.moveaxis(result.sources, 2, 0)].any()
    np.testing.assert_array_equal(result.replay(wood), result.image)
    painted = np.where(holes[..., None], np.float32([1, 0, 1]), wood)
    np.testing.assert_array_equal(tx.inpaint(painted, holes, tile=tile).image, result.image)


def test_a_regular_pattern_is_restored():
    y, x = np.indices((300, 300))
    wall = (y % 22 < 3) | ((x + y // 22 % 2 * 25) % 50 < 3)
    hole = np.hypot(y - 140, x - 160) < 50
    np.testing.assert_array_equal(tx.inpaint(wall & ~hole, hole).image, wall)


def test_an_empty_mask_changes_nothing_and_bad_ones_are_refused(gravel):
    result = tx.inpaint(gravel, np.zeros(gravel.shape, np.uint8))
    np.testing.assert_array_equal(result.image, gravel)
    assert result.image is not gravel
    with pytest.raises(tx.TexturistError, match="nothing to copy from"):
        tx.inpaint(gravel, np.ones(gravel.shape, bool))
    with pytest.raises(tx.TexturistError, match="Make them equal"):
        tx.inpaint(gravel, np.ones((9, 9), bool))
    with pytest.raises(tx.TexturistError, match="no whole square"):
        tx.inpaint(gravel, np.indices(gravel.shape).sum(0) % 2 > 0)


def test_transparent_pixels_stay_and_are_not_copied(wood):
    opaque, hole = np.ones((2, *wood.shape[:2]), bool)
    opaque[:, 150:], hole[:, :120], hole[:, 160:], hole[40:] = False, False, False, False
    image = np.dstack([wood, opaque])
    filled = tx.inpaint(image, hole).image
    np.testing.assert_array_equal(filled[~hole], image[~hole])
    assert filled[hole, 3].min() == 1


def test_a_hole_at_the_edge_of_a_tile_keeps_it_a_tile():
    tile = tx.generate("perlin", (200, 200), frequency=5, octaves=3)
    hole = np.zeros(tile.shape, bool)
    hole[:25, 20:180] = True
    wrapped, plain = (seam(tx.inpaint(tile, hole, tile=t).image, 0) for t in (True, False))
    assert wrapped < 0.5 * plain


def test_a_photo_is_made_to_tile_by_changing_little(gravel):
    photo = gravel[:300, :400]
    result = tx.make_tileable(photo)
    assert min(seam(photo, 0), seam(photo, 1)) > 2
    assert max(seam(result.image, 0), seam(result.image, 1)) < 1.25
    assert (result.image != photo).mean() < 0.15
    np.testing.assert_array_equal(result.image[27:-27, 27:-27], photo[27:-27, 27:-27])
    np.testing.assert_array_equal(result.replay(photo), result.image)


def test_edges_that_meet_are_left_alone():
    tile = tx.render(tx.generate("cellular", (200, 200)), tile=True)
    np.testing.assert_array_equal(tx.make_tileable(tile).image, tile)
    np.testing.assert_array_equal(tx.make_tileable(tile[:130]).image[20:-20], tile[20:110])


def test_uneven_light_is_divided_out(gravel):
    y, x = np.indices(gravel.shape) / 512
    light = (1 - 0.9 * ((y - 0.4) ** 2 + (x - 0.3) ** 2))[..., None] ** (1, 1.2, 0.7)
    even = tx.even_lighting(gravel[..., None] * light)
    assert abs(even / even.mean((0, 1)) * gravel.mean() - gravel[..., None]).mean() < 0.02
    np.testing.assert_allclose(
        even.mean((0, 1)), (gravel[..., None] * light).mean((0, 1)), rtol=0.02
    )
