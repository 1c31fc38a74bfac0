"""The smaller descriptors, each against its formula or against what it is meant to tell."""

import cv2
import numpy as np
import pytest
from scipy import ndimage, stats

import texturist as tx


@pytest.fixture
def noise():
    return np.random.default_rng(0).normal(0.5, 0.08, (256, 256))


def test_histogram_of_a_hand_worked_image():
    image = np.array([[0, 0, 0, 0], [0, 0, 0, 0], [127, 127, 127, 127], [128, 128, 255, 255]], "u1")
    found = tx.measure(image, "histogram", bins=4)
    assert found.select("histogram.bin").values.tolist() == [0.5, 0.25, 0.125, 0.125]
    values = image.ravel() / 255
    expected = [values.mean(), values.std(), stats.skew(values), stats.kurtosis(values) + 3, 1.75]
    assert found.values[4:] == pytest.approx(expected)


def test_covariance_is_over_the_pairs_in_the_mask(gravel):
    mask = gravel > 0.3
    centred = np.where(mask, gravel - gravel[mask].mean(), np.nan)
    found = tx.measure(gravel, "covariance", mask=mask)
    assert found["row0.col0"] == pytest.approx(gravel[mask].var(), rel=1e-4)
    assert found["row2.col-1"] == pytest.approx(
        np.nanmean(centred[:-2, 1:] * centred[2:, :-1]), 1e-4
    )


def test_wavelet_subbands_of_white_noise_share_its_variance(noise):
    found = tx.measure(noise, "wavelet", scales=2)
    for scale, band in [(0, "horizontal"), (0, "diagonal"), (1, "vertical")]:
        assert found[f"scale{scale}.{band}.std"] == pytest.approx(0.04 / 2**scale, rel=0.03)
        assert found[f"scale{scale}.{band}.kurtosis"] == pytest.approx(3, abs=0.15)


def test_wavelets_ignore_a_ramp_and_are_named_for_their_edges(stripes):
    ramp = np.add.outer(np.linspace(0, 0.5, 64), np.linspace(0, 0.5, 64))
    assert abs(tx.measure(ramp, "wavelet").values).max() < 1e-6
    found = tx.measure(stripes(0), "wavelet")
    assert found["scale1.horizontal.std"] > 0.1 > 1e-6 > found["scale1.vertical.std"]


@pytest.mark.parametrize("angle", [0, 45, 135])
def test_gabor_finds_a_gratings_wavelength_angle_and_amplitude(stripes, angle):
    found = tx.measure(stripes(angle, 8, 512), "gabor")
    assert found.names[found.values.argmax()] == f"gabor.scale2.deg{angle}.mean"
    assert found.values.max() == pytest.approx(0.4 / 2, rel=0.03)


@pytest.mark.parametrize(("scale", "angle"), [(0, 45), (2, 90), (4, 135)])
def test_gabor_values_are_those_of_scikit_image(gravel, scale, angle):
    filters = pytest.importorskip("skimage.filters")
    image = gravel[:200, :230].astype(float)
    kernel = filters.gabor_kernel(1 / (4 * 2 ** (scale / 2)), np.radians(90 - angle), n_stds=6)
    parts = [
        cv2.filter2D(image - image.mean(), -1, k, borderType=cv2.BORDER_REFLECT)
        for k in (kernel.real, kernel.imag)
    ]
    magnitude, found = np.hypot(*parts), tx.measure(image, "gabor")
    name, stride = f"scale{scale}.deg{angle}", 2 << scale // 2
    assert found[f"{name}.mean"] == pytest.approx(magnitude[::stride, ::stride].mean(), rel=1e-3)
    assert found[f"{name}.std"] == pytest.approx(magnitude[::stride, ::stride].std(), rel=1e-3)
    assert found[f"{name}.mean"] == pytest.approx(magnitude.mean(), rel=0.02)


def test_tamura_coarseness_rises_with_the_size_of_the_grains(noise):
    grains = [ndimage.gaussian_filter(noise, sigma) > 0.5 for sigma in (0.5, 1.5, 3, 6)]
    values = [tx.measure(image, "tamura")["coarseness"] for image in grains]
    assert np.diff(values).min() > 1


def test_tamura_contrast_and_roughness():
    found = tx.measure(np.indices((64, 64)).sum(0) % 2 == 0, "tamura")
    assert found["contrast"] == pytest.approx(127.5)
    assert found["roughness"] == found["coarseness"] + found["contrast"]


@pytest.mark.parametrize("angle", [0, 30, 90, 135])
def test_tamura_tells_lines_from_noise(stripes, noise, angle):
    lines, plain = tx.measure(stripes(angle), "tamura"), tx.measure(noise, "tamura")
    for name in ("directionality", "line_likeness"):
        assert lines[name] > 0.95
        assert abs(plain[name]) < 0.15


def test_tamura_finds_rings_line_like_but_not_directional():
    rings = 0.5 + 0.4 * np.sin(np.hypot(*np.indices((128, 128)) - 64))
    found = tx.measure(rings, "tamura")
    assert found["line_likeness"] > 0.9 > 0.2 > found["directionality"]


def test_tamura_regularity_falls_when_the_quarters_differ(stripes, noise):
    patchy = stripes(0, 8, 256)
    patchy[:128, :128] = noise[:128, :128]
    assert tx.measure(stripes(0, 8, 256), "tamura")["regularity"] > 0.97
    assert tx.measure(patchy, "tamura")["regularity"] < 0.75


def test_material_moments_are_those_of_scikit_images_lab(wood):
    color = pytest.importorskip("skimage.color")
    image = np.tile(wood, (3, 1, 1))[:256, :256]
    light, a, b = color.rgb2lab(image.astype(float)).reshape(-1, 3).T
    shape = stats.skew(light), stats.kurtosis(light) + 3
    expected = [
        *np.percentile(light, [1, 99]),
        light.mean(),
        light.var(),
        *shape,
        np.hypot(a, b).mean(),
    ]
    found = tx.measure(image, "material")
    assert len(found) == 11
    assert [*found.values[:6], found["chroma"]] == pytest.approx(expected, rel=2e-3)


@pytest.mark.parametrize(
    ("cycles", "band"), [(4, "low"), (5, "middle"), (49, "middle"), (50, "high")]
)
@pytest.mark.parametrize("side", [256, 1024])
def test_material_bands_count_cycles_per_image(cycles, band, side):
    wave = 0.5 + 0.02 * np.cos(2 * np.pi * cycles * (np.arange(side) + 0.5) / side)
    found = tx.measure(np.tile(wave, (side, 1)), "material")
    assert found[f"{band}_frequency"] == pytest.approx(found["variance"] ** 0.5, rel=0.01)
    assert found["chroma"] == 0


def test_material_directionality_ignores_the_border(stripes, noise):
    assert tx.measure(stripes(30, 9, 256), "material")["directionality"] > 0.9
    shaded = noise / 4 + np.linspace(0, 0.7, 256)
    assert tx.measure(shaded, "material")["directionality"] < 0.1


def test_the_ps_summary_averages_the_statistics(brick):
    summary, whole = tx.measure(brick, "ps-summary"), tx.measure(brick, "ps")
    power = (tx.steerable_pyramid(brick, 4).bands[2] ** 2).mean() / 16**2
    assert len(summary) == 34
    assert summary["power.scale2"] == pytest.approx(np.log10(power), abs=1e-4)
    assert summary["kurtosis.scale1"] == whole["lowpass_kurtosis.scale1"]
    energy = whole.select("cross_scale_magnitude.scale2").values.mean()
    assert summary["scale.energy.scale2"] == pytest.approx(energy)
    bands = tx.steerable_pyramid(brick, 4).bands[0].reshape(4, -1)
    linear = abs(np.corrcoef(bands)[np.tril_indices(4, -1)]).mean()
    assert summary["orientation.linear.scale0"] == pytest.approx(linear, abs=1e-4)
