from pathlib import Path

import numpy as np
import pytest

import texturist as tx


@pytest.fixture
def halves(stripes):
    return np.hstack([stripes(0), stripes(90)])


def test_each_pixel_gets_the_nearest_centre(gravel):
    image = gravel[:300, :310]
    textons = tx.learn_textons(
        image, tx.filter_bank("spots-and-bars", scales=1, orientations=3), 12
    )
    responses = textons.bank.apply(image) / image.std()  # these kernels ignore the mean
    length = np.linalg.norm(responses, axis=0)
    responses *= np.log1p(length / 0.03) / length
    distances = [
        np.linalg.norm(responses - centre[:, None, None], axis=0) for centre in textons.centres
    ]
    assert np.mean(textons.map(image) == np.argmin(distances, 0)) > 0.999


def test_textons_tell_two_textures_apart(halves):
    textons = tx.learn_textons([halves], "gabor", count=16)
    labels = textons.map(halves)[20:-20]
    assert textons.centres.shape == (16, 80)
    assert not set(labels[:, 20:108].ravel()) & set(labels[:, 148:-20].ravel())


def test_learning_is_repeatable_on_any_thread_count(gravel):
    def centres(seed, count):
        with tx.threads(count):
            return tx.learn_textons(gravel, count=8, seed=seed).centres

    np.testing.assert_array_equal(centres(1, 1), centres(1, 3))
    assert not np.array_equal(centres(1, 1), centres(2, 1))


def test_a_dictionary_on_a_bank_of_ones_own_is_saved_whole(gravel):
    bank = tx.FilterBank(
        "mine", np.random.default_rng(0).normal(size=(3, 5, 5)), ("a", "b"), ((0,), (1, 2))
    )
    textons = tx.learn_textons(gravel, bank, 5)
    textons.save("mine.npz")
    np.testing.assert_array_equal(tx.load_textons("mine.npz").map(gravel), textons.map(gravel))
    found = tx.measure(gravel, "textons", dictionary="mine.npz").values
    np.testing.assert_array_equal(found, np.bincount(textons.map(gravel).ravel()) / gravel.size)


def test_the_default_dictionary_ignores_contrast_and_quarter_turns(gravel, brick):
    textons = tx.load_textons()
    own = textons.histogram(gravel)
    assert tx.histogram_distance(own, textons.histogram(np.rot90(gravel) / 2)) < 1e-4
    assert tx.histogram_distance(own, textons.histogram(brick)) > 0.3


def test_masked_pixels_have_no_texton(gravel):
    np.testing.assert_array_equal(tx.load_textons().map(gravel, gravel > 0.3) >= 0, gravel > 0.3)


def test_bad_dictionaries_and_bad_requests(gravel):
    tx.load_textons().save("cut.npz")
    Path("cut.npz").write_bytes(Path("cut.npz").read_bytes()[:5000])
    np.savez("pickled.npz", about=np.array({}, object))
    np.savez("later.npz", about='{"format": 99}')
    np.save("array.npy", np.eye(3))
    for name in ("cut.npz", "pickled.npz", "array.npy", tx.sample("brick")):
        with pytest.raises(tx.TexturistError, match="not a texton dictionary"):
            tx.load_textons(name)
    with pytest.raises(tx.TexturistError, match="newer"):
        tx.load_textons("later.npz")
    with pytest.raises(tx.TexturistError, match="too plain"):
        tx.learn_textons(np.zeros((64, 64)))
