"""The methods whose pixels are the sample's."""

from itertools import product

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import texturist as tx
from texturist.images.region import as_region
from texturist.synthesis.copying.cuts import cheapest_path
from texturist.synthesis.copying.seam_repair import CopyMap, RepairSettings, repair_seams
from texturist.synthesis.copying.seams import seam_costs
from texturist.synthesis.copying.source import Source
from texturist.synthesis.samples import Samples

every = pytest.mark.parametrize("method", ["patches", "quilt", "efros-leung", "markov", "iid"])


def wall(side=200, course=20, length=50):
    y, x = np.indices((side, side))
    mortar = (y % course < 3) | ((x + y // course % 2 * length // 2) % length < 3)
    return np.where(mortar, 0.9, 0.3 + 0.1 * np.random.default_rng(0).random((side, side)))


def largest_piece(result):
    """The pixels in the largest connected part that has one offset."""
    offsets = result.sources - np.dstack(np.indices(result.image.shape[:2]))
    keys = offsets[..., 0] * 10_000 + offsets[..., 1]
    values, counts = np.unique(keys, return_counts=True)
    pieces = (
        cv2.connectedComponentsWithStats(np.uint8(keys == v), None, None, None, 4)[2]
        for v in values[counts > 200]
    )
    return max(stats[1:, cv2.CC_STAT_AREA].max() for stats in pieces)


@every
@pytest.mark.parametrize("tile", [False, True])
def test_every_pixel_is_where_it_says_it_came_from(method, wood, tile):
    result = tx.synthesize(wood[:50, :70], method, (61, 83), tile=tile)
    rows, columns = np.moveaxis(result.sources, 2, 0)
    np.testing.assert_array_equal(wood[rows, columns], result.image)
    assert min(rows.min(), columns.min()) >= 0
    heights = np.random.default_rng(0).integers(0, 2**16, (50, 70, 4), np.uint16)
    np.testing.assert_array_equal(np.round(result.replay(heights) * 65535), heights[rows, columns])


@every
@given(rows=st.integers(1, 30), columns=st.integers(1, 30), tile=st.booleans())
def test_tiny_outputs_are_made(method, gravel, rows, columns, tile):
    result = tx.synthesize(gravel[:40, :40], method, (rows, columns), tile=tile)
    np.testing.assert_array_equal(gravel[*np.moveaxis(result.sources, 2, 0)], result.image)


@every
def test_nothing_outside_a_mask_is_used_or_looked_at(method, gravel, brick):
    mask = np.hypot(*(np.indices((90, 90)) - 45)) < 40
    image = gravel[:90, :90]
    result = tx.synthesize(image, method, (70, 70), mask=mask, tile=True)
    assert mask[*np.moveaxis(result.sources, 2, 0)].all()
    clear = np.dstack([*[np.where(mask, image, brick[:90, :90])] * 3, mask])
    np.testing.assert_array_equal(
        tx.synthesize(clear, method, (70, 70), tile=True).sources, result.sources
    )


def test_several_samples_are_all_used_and_replayed(gravel, wood):
    samples = [gravel[:90, :90], gravel[200:320, 200:300]]
    result = tx.synthesize(samples, shape=(300, 300))
    assert 0.4 < result.source_index.mean() < 0.8
    marks = result.replay([np.zeros((90, 90)), np.ones((120, 100, 3)) * (1, 1, 0)])
    np.testing.assert_array_equal(marks[..., 0], result.source_index)
    assert tx.synthesize([gravel[:64, :64], wood], shape=(80, 80)).image.shape == (80, 80, 3)
    with pytest.raises(tx.TexturistError, match="each of the 2"):
        result.replay(samples[0])
    with pytest.raises(tx.TexturistError, match="takes one sample"):
        tx.synthesize(samples, "random-phase")


def test_what_cannot_be_replayed_is_refused(gravel):
    with pytest.raises(tx.TexturistError, match="no source"):
        tx.synthesize(gravel, "random-phase").replay(gravel)
    with pytest.raises(tx.TexturistError, match="Make them equal"):
        tx.synthesize(gravel, "iid").replay(gravel[1:])
    with pytest.raises(tx.TexturistError, match="larger"):
        tx.synthesize(gravel[:7, :7])


@pytest.mark.parametrize(("method", "tile"), list(product(["patches", "quilt"], [False, True])))
def test_mortar_lines_run_the_whole_way(method, tile):
    made = tx.synthesize(wall(), method, (430, 410), tile=tile).image > 0.6
    # A line that jogs by a pixel or two still lies within five rows.
    running = cv2.dilate(np.uint8(made), np.ones((3, 1))).all(1)
    assert cv2.connectedComponents(np.uint8(running)[None])[0] - 1 >= 21
    assert made.mean() == pytest.approx((wall() > 0.6).mean(), rel=0.1)


def test_spots_keep_their_number_and_size():
    spots = (
        tx.generate(
            "texton-random-grid", (256, 256), 1, fill=0.45, stretch=1, variation=0, frequency=8
        )
        > 0.2
    )

    def areas(image):
        return cv2.connectedComponentsWithStats(np.uint8(image > 0.5))[2][1:, cv2.CC_STAT_AREA]

    ours, theirs = areas(tx.synthesize(spots, shape=(768, 768), tile=True).image), areas(spots)
    assert ours.sum() / 9 == pytest.approx(theirs.sum(), rel=0.15)
    assert np.mean(abs(ours / np.median(theirs) - 1) < 0.15) > 0.8


def test_the_sample_is_used_evenly_and_in_small_pieces(gravel):
    result = tx.synthesize(gravel[:256, :256], shape=(900, 900))
    assert largest_piece(result) < 256**2 / 10
    usage = np.histogram2d(*result.sources.reshape(-1, 2).T, bins=3)[0]
    assert usage.min() > 0.3 * usage.mean()


def test_mending_lowers_the_cost_of_seams_and_keeps_what_is_fixed(brick):
    samples = Samples([as_region(brick[:200, :200])])
    source, places = (
        Source(samples),
        np.tile(samples.montage.identity_indices()[60:130, 60:130], (3, 3)),
    )
    free, before = np.ones(places.shape, bool), places.copy()
    free[:40] = False
    repair_seams(source, CopyMap(places, free, False), 56, lambda done: None, RepairSettings())
    old, new = (
        seam_costs(source.packed, source.pitch, p, False, 8).sum() for p in (before, places)
    )
    assert new < 0.6 * old
    np.testing.assert_array_equal(places[:40], before[:40])


@pytest.mark.parametrize("method", ["patches", "quilt"])
def test_a_guide_is_followed(method):
    sample = tx.render(tx.generate("perlin", (200, 200), 3, frequency=4))
    guide = np.hypot(*(np.indices((240, 300)) - 120)) < 70
    made = tx.synthesize(sample, method, guide=guide).image
    assert made.shape == guide.shape
    assert made[guide].mean() > made[~guide].mean() + sample.std()


def test_the_best_patch_and_even_light_prepare_the_sample(gravel):
    photo = gravel[:200, :400].copy()
    photo[:, 200:] = 0.5
    result = tx.synthesize(photo, best_patch=True)
    assert (result.image.shape, result.sources[..., 1].max() < 200) == ((200, 200), True)
    shaded = gravel[:200, :200] * np.linspace(0.3, 1, 200)
    plain, even = (
        tx.synthesize(shaded, shape=(400, 400), even_light=e).image for e in (False, True)
    )
    assert cv2.blur(even, (41, 41)).std() < 0.5 * cv2.blur(plain, (41, 41)).std()


@given(st.integers(0, 999))
def test_the_cut_is_the_cheapest_path(seed):
    costs = np.random.default_rng(seed).random((5, 3), np.float32)
    paths = [p for p in product(range(3), repeat=5) if abs(np.diff(p)).max() <= 1]
    assert tuple(cheapest_path(costs)) == min(paths, key=lambda p: costs[range(5), p].sum())


def test_efros_leung_continues_a_pattern_exactly():
    y, x = np.indices((30, 30))
    made = tx.synthesize((y // 3 + x // 4) % 2 > 0, "efros-leung", (48, 64), window=11).image
    np.testing.assert_array_equal(made[3:], 1 - made[:-3])
    np.testing.assert_array_equal(made[:, 4:], 1 - made[:, :-4])


@given(st.text("abc ", min_size=1, max_size=40), st.integers(0, 4), st.integers(0, 9))
def test_a_chain_has_only_runs_that_its_ring_has(text, order, seed):
    made = tx.markov_chain(text, 60, order, seed)
    assert len(made) == 60
    assert all(made[at : at + order + 1] in text * 6 for at in range(60))


def test_a_chain_keeps_the_chances_of_what_follows():
    made = tx.markov_chain(["the", "cat", "the", "cat", "the", "cat", "the", "dog"], 8000, 1)
    assert made.count("cat") / made.count("dog") == pytest.approx(3, rel=0.15)
    with pytest.raises(tx.TexturistError, match="empty"):
        tx.markov_chain("", 5)


@pytest.mark.parametrize("method", ["patches", "quilt"])
@pytest.mark.parametrize("name", ["wood", "gravel", "grass"])
def test_a_tile_has_no_straight_seam_anywhere(method, name):
    sources = tx.synthesize(tx.sample(name), method, (512, 512), tile=True).sources
    for axis, step in enumerate(np.eye(2)):
        borders = (np.roll(sources, -1, axis) - sources != step).any(2)
        assert borders.mean(1 - axis).max() < 0.3


@pytest.mark.parametrize("turned", [False, True])
def test_a_long_strip_is_used_from_end_to_end(gravel, turned):
    strip = np.tile(gravel[:64], (1, 12))
    sources = tx.synthesize(strip.T if turned else strip).sources[..., int(not turned)]
    assert np.histogram(sources, 6, (0, 6144))[0].min() > sources.size / 24
