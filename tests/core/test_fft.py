import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from texturist.core import fft

shapes = st.tuples(st.integers(1, 3), st.integers(1, 40), st.integers(1, 40))


@given(shapes)
def test_real_transforms_agree_with_numpy_in_place(shape):
    planes = np.random.default_rng(0).random(shape, np.float32)
    spectra = fft.half_spectra(shape)
    work = fft.real_planes(spectra, shape[-1])
    work[:] = planes
    fft.forward_real(work, spectra)
    np.testing.assert_allclose(spectra, np.fft.rfft2(planes, norm="forward"), atol=1e-6)
    fft.inverse_real(spectra, work)
    np.testing.assert_allclose(work, planes, atol=1e-5)


@given(shapes)
def test_complex_transforms_agree_with_numpy(shape):
    planes = np.random.default_rng(0).random((*shape, 2), np.float32).view(np.complex64)[..., 0]
    work = fft.planes(shape, np.complex64)
    work[:] = planes
    fft.forward(work)
    np.testing.assert_allclose(work, np.fft.fft2(planes, norm="forward"), atol=1e-6)
    fft.inverse(work)
    np.testing.assert_allclose(work, planes, atol=1e-5)
