import numpy as np
import pytest

import texturist as tx


def amplitudes(image):
    return abs(np.fft.fft2(image - image.mean()))


def test_random_phase_keeps_the_periodic_components_spectrum(gravel):
    sample = 0.4 + 0.2 * gravel[:90, :121] + np.linspace(-0.1, 0.1, 121)
    made = tx.synthesize(sample, "random-phase").image
    np.testing.assert_allclose(
        amplitudes(made), amplitudes(tx.periodic_component(sample)), atol=2e-3
    )
    assert amplitudes(made)[0].sum() < 0.7 * amplitudes(sample)[0].sum()  # no cross


@pytest.mark.parametrize("shape", [(400, 500), (70, 400)])
def test_random_phase_keeps_the_colours_covariance_at_any_size(wood, shape):
    sample = 0.25 + 0.5 * tx.even_lighting(wood)
    made = tx.synthesize(sample, "random-phase", shape).image
    np.testing.assert_allclose(*(np.cov(x.reshape(-1, 3).T) for x in (made, sample)), rtol=0.25)


def test_heeger_bergen_matches_the_histograms_of_pixels_and_bands(brick):
    sample = tx.periodic_component(brick[:128, :128]).clip(0, 1)
    made = tx.synthesize(sample, "heeger-bergen", (160, 144), iterations=10).image
    levels = np.linspace(1, 99, 20)
    np.testing.assert_allclose(
        np.percentile(made, levels), np.percentile(sample, levels), atol=0.005
    )
    ours, theirs = (tx.steerable_pyramid(x, 3).bands[1].std((1, 2)) for x in (made, sample))
    np.testing.assert_allclose(ours, theirs, rtol=0.25)


def test_de_bonet_runs_from_a_copy_to_a_shuffle(gravel):
    sample = gravel[:128, :128]

    def likeness(threshold):
        made = tx.synthesize(sample, "de-bonet", threshold=threshold).image
        spectra = [np.fft.fft2(x - x.mean()) / x.std() for x in (made, sample)]
        return np.fft.ifft2(spectra[0] * spectra[1].conj()).real.max() / sample.size

    assert likeness(0) > 0.95 > 0.5 > likeness(2)


@pytest.mark.parametrize("method", ["random-phase", "heeger-bergen", "de-bonet"])
@pytest.mark.parametrize("shape", [(1, 1), (3, 40), (33, 9)])
def test_flat_samples_and_tiny_outputs_are_fine(method, shape):
    made = tx.synthesize(np.ones((20, 31, 3)) * (0.2, 0.5, 0.7), method, shape).image
    np.testing.assert_allclose(made, np.broadcast_to((0.2, 0.5, 0.7), (*shape, 3)), atol=1e-4)
