import numpy as np
import pytest
from hypothesis import example, given
from hypothesis import strategies as st

import texturist as tx

shapes = st.tuples(st.integers(1, 90), st.integers(1, 90), st.sampled_from([1, 3]))


def noise(shape):
    image = np.random.default_rng(0).random(shape, np.float32)
    return image[..., 0] if shape[2] == 1 else image


@given(shapes, st.integers(1, 16), st.booleans())
@example((225, 301, 1), 4, True)
@example((1009, 1013, 1), 4, False)
@example((2048, 2048, 1), 2, False)
@example((64, 64, 1), 3, True)
def test_the_steerable_pyramid_reconstructs_at_any_size(shape, orientations, complex):
    image = noise(shape)
    pyramid = tx.steerable_pyramid(image, None, orientations, complex and orientations > 1)
    np.testing.assert_allclose(pyramid.reconstruct(), image, rtol=0, atol=1e-5)


@given(shapes)
@example((225, 301, 3))
def test_the_laplacian_pyramid_reconstructs_at_any_size(shape):
    image = noise(shape)
    np.testing.assert_allclose(tx.laplacian_pyramid(image).reconstruct(), image, rtol=0, atol=1e-5)


@pytest.mark.parametrize("angle", [0, 45, 90, 135])
def test_a_band_answers_to_stripes_at_its_angle(stripes, angle):
    pyramid = tx.steerable_pyramid(stripes(angle), complex=True)
    assert pyramid.angles[abs(pyramid.bands[1]).mean((1, 2)).argmax()] == angle


def test_edited_coefficients_can_be_handed_back(stripes):
    pyramid = tx.steerable_pyramid((stripes(0) + stripes(90)) / 2, orientations=2)
    pyramid.bands = [
        np.stack([0 * upright, level]).astype(float) for upright, level in pyramid.bands
    ]
    np.testing.assert_allclose(pyramid.reconstruct(), stripes(0) / 2 + 0.25, atol=1e-5)


@pytest.mark.parametrize("build", [tx.steerable_pyramid, tx.laplacian_pyramid])
def test_wrong_shapes_and_too_many_scales_are_refused(gravel, build):
    pyramid = build(gravel, 2)
    pyramid.bands[1] = pyramid.bands[1][..., :-3]
    with pytest.raises(tx.TexturistError, match="keep the shapes"):
        pyramid.reconstruct()
    with pytest.raises(tx.TexturistError, match="from 1 to 9"):
        build(gravel, 10)


def test_a_laplacian_band_is_the_image_less_its_blur():
    impulse = np.zeros((16, 16))
    impulse[8, 8] = 1
    pyramid = tx.laplacian_pyramid(impulse, 1)
    np.testing.assert_allclose(pyramid.lowpass[3:6, 4], np.array([1, 6, 1]) / 16 * 6 / 16)
    assert pyramid.bands[0][8, 8] == pytest.approx(1 - (38 / 128) ** 2)


@pytest.mark.parametrize(
    ("orientations", "complex"), [(4, False), (4, True), (3, True), (1, False)]
)
def test_coefficients_are_those_of_pyrtools(gravel, orientations, complex):
    pyrtools = pytest.importorskip("pyrtools")
    image = gravel[:128, :192]
    ours = tx.steerable_pyramid(image, 3, orientations, complex)
    theirs = pyrtools.pyramids.SteerablePyramidFreq(image, 3, orientations - 1, is_complex=complex)
    found = {(s, b): band for s, bands in enumerate(ours.bands) for b, band in enumerate(bands)}
    found |= {"residual_highpass": ours.highpass, "residual_lowpass": ours.lowpass}
    for key, expected in theirs.pyr_coeffs.items():
        np.testing.assert_allclose(found[key], expected, atol=1e-3 * abs(expected).max())


def test_the_periodic_component_has_the_images_inner_laplacian(wood):
    def laplacian(image, mode):
        p = np.pad(image.astype(float), ((1, 1), (1, 1), (0, 0)), mode)
        return p[2:, 1:-1] + p[:-2, 1:-1] + p[1:-1, 2:] + p[1:-1, :-2] - 4 * image

    image = wood[:75, :100]
    periodic = tx.periodic_component(image)
    np.testing.assert_allclose(laplacian(periodic, "wrap"), laplacian(image, "edge"), atol=1e-5)
    assert periodic.mean() == pytest.approx(image.mean(), abs=1e-6)
