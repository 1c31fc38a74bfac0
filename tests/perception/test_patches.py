import numpy as np

import texturist as tx


def test_the_map_and_the_best_patch_find_the_ground(scene):
    chances = tx.texturality_map(scene)
    assert (chances.shape, chances.dtype) == (scene.shape, np.float32)
    assert chances[330:, 300:].mean() > 0.8 > 0.3 > chances[:150, 300:].mean()
    patch = tx.best_patch(scene)
    assert patch.box[0].start >= 230
    assert patch.texturality > 0.8
    np.testing.assert_array_equal(patch.image, scene[patch.box])


def test_a_whole_texture_is_its_own_best_patch(gravel):
    np.testing.assert_array_equal(tx.best_patch(gravel[:300]).image, gravel[:300])


def test_transparent_pixels_are_never_texture(gravel):
    opaque = np.zeros((300, 400), bool)
    opaque[20:280, 150:] = True
    image = np.dstack([*[gravel[:300, :400]] * 3, opaque])
    assert opaque[tx.best_patch(image).box].all()
    chances = tx.texturality_map(image)
    assert chances[~opaque].max() == 0
    assert np.median(chances[opaque]) > 0.8
