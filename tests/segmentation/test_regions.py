import numpy as np
import pytest
from scipy import ndimage

import texturist as tx


def agreement(labels, regions):
    return (
        sum(np.bincount(regions[labels == n]).max() for n in range(labels.max() + 1)) / labels.size
    )


@pytest.mark.parametrize("working_size", [640, 300])
def test_textures_of_equal_mean_are_parted(mosaic, working_size):
    picture, regions = mosaic
    labels = tx.segment(picture, 3, working_size=working_size)
    assert (labels.shape, labels.max()) == (regions.shape, 2)
    assert agreement(labels, regions) > 0.95
    assert (np.diff(np.bincount(labels.ravel())) <= 0).all()


def test_the_default_level_finds_the_textures_and_leaves_one_whole(mosaic, gravel):
    assert tx.segment(mosaic[0]).max() == 2
    assert tx.segment(gravel).max() == tx.segment(np.ones((40, 40))).max() == 0


def test_cuts_are_nested_connected_and_lie_on_the_contours(mosaic):
    tree = tx.region_tree(mosaic[0])
    assert (np.diff(tree.levels) >= 0).all()
    finer = tree.cut(regions=40)
    assert [ndimage.label(finer == n)[1] for n in range(41)] == [1] * 40 + [0]
    for level in tree.levels[[-20, -5, -2]]:
        labels = tree.cut(level=level)
        assert agreement(finer, labels) == 1
        framed = np.pad(labels, (0, 1), "edge")
        apart = (labels != framed[1:, :-1]) | (labels != framed[:-1, 1:])
        np.testing.assert_array_equal(tree.contours() > np.float32(level), apart)


@pytest.mark.parametrize("working_size", [640, 100])
def test_transparent_pixels_are_in_no_region(gravel, working_size):
    opaque = np.ones((200, 200), bool)
    opaque[:, 120:140] = False
    tree = tx.region_tree(np.dstack([*[gravel[:200, :200]] * 3, opaque]), working_size)
    np.testing.assert_array_equal(tree.cut(2), np.where(opaque, np.arange(200) > 130, -1))
    np.testing.assert_array_equal(tree.cut(1), opaque - 1)


def test_a_region_can_be_described_and_be_a_sample(mosaic):
    picture, labels = mosaic[0], tx.segment(mosaic[0], 3)
    bricks, gravel = (labels == labels[160, x] for x in (380, 200))
    scales = [tx.describe(picture, mask=mask).scales["directional"] for mask in (bricks, gravel)]
    assert scales[0] > scales[1] + 2
    assert gravel[*np.moveaxis(tx.synthesize(picture, mask=gravel).sources, 2, 0)].all()


@pytest.mark.parametrize(
    "keywords", [{"regions": 0}, {"regions": 10**6}, {"level": 2}, {"regions": 2, "level": 0.5}]
)
def test_an_impossible_cut_is_refused(wood, keywords):
    with pytest.raises(tx.TexturistError, match=r"must be|not both"):
        tx.segment(wood, **keywords)
