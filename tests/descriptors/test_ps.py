import numpy as np
import pytest

import texturist as tx
from texturist.descriptors.ps.layout import Settings
from texturist.descriptors.ps.model import VARIANCE_FLOOR, Model
from texturist.descriptors.ps.primitives import Primitives
from texturist.descriptors.ps.statistics import model_of
from texturist.images.pixels import as_planes


@pytest.mark.parametrize(
    ("name", "shape", "settings"),
    [
        ("gravel", (256, 256), (4, 4, 7)),
        ("brick", (512, 512), (4, 4, 7)),
        ("grass", (128, 224), (4, 4, 7)),
        ("brick", (96, 80), (3, 3, 9)),
        ("grass", (64, 64), (1, 6, 3)),
    ],
)
def test_the_values_are_plenoptics_in_its_order(name, shape, settings):
    plenoptic, torch = pytest.importorskip("plenoptic"), pytest.importorskip("torch")
    image = tx.read(tx.sample(name))[: shape[0], : shape[1]]
    expected = plenoptic.models.PortillaSimoncelli(shape, *settings)(
        torch.tensor(image)[None, None]
    )
    options = dict(zip(("scales", "orientations", "width"), settings, strict=True))
    found = tx.measure(image, "ps", **options).values
    np.testing.assert_allclose(found, expected[0, 0].numpy(), rtol=0, atol=1e-3)


def test_names_say_what_the_values_are(wood):
    """One statistic of each kind, worked out plainly from the public pyramid."""
    image = wood[:112, :160]
    luma = image @ np.array([0.2126, 0.7152, 0.0722])
    yellow = image @ np.array([0.5, 0.5, -1])
    yellow -= luma * np.cov(luma.ravel(), yellow.ravel())[0, 1] / luma.var(ddof=1)
    lumas, yellows = (
        tx.steerable_pyramid(x, 4, complex=True) for x in (luma, yellow - yellow.min())
    )
    band = abs(lumas.bands[1][1])

    def correlation(a, b):
        return np.corrcoef(a.ravel(), b.ravel())[0, 1]

    expected = {
        "pixels.green.max": image[..., 1].max(),
        "pixels.correlation.blue.red": correlation(image[..., 2], image[..., 0]),
        "pixels.yellow_blue.skew": ((yellow - yellow.mean()) ** 3).mean() / yellow.std() ** 3,
        "highpass_variance.luma": lumas.highpass.var(),
        "magnitude_std.scale1.luma.deg45": band.std(),
        "magnitude_autocorrelation.scale1.luma.deg45.row2.col-1": correlation(
            band, np.roll(band, (2, -1), (0, 1))
        ),
        "cross_orientation.scale1.yellow_blue.deg0.luma.deg45": correlation(
            abs(yellows.bands[1][2]), band
        ),
        "cross_channel.bands.scale2.yellow_blue.deg90.luma.deg45": correlation(
            yellows.bands[2][0].real, lumas.bands[2][1].real
        ),
    }
    found = tx.measure(image, "ps")
    assert len(set(found.names)) == 3405
    assert {name: found[name] for name in expected} == pytest.approx(expected, rel=1e-3)


def test_the_luma_statistics_are_those_of_the_grey_image(wood):
    colour, grey = tx.measure(wood, "ps").to_dict(), tx.measure(wood, "ps", grey=True)
    luma = {name.replace(".luma", ""): value for name, value in colour.items()}
    shared = [name for name in grey.names if not name.startswith("pixels")]
    assert [luma[name] for name in shared] == pytest.approx([grey[n] for n in shared], abs=1e-4)


def test_an_odd_size_gives_the_values_of_the_same_texture_at_an_even_one(gravel):
    tile = tx.periodic_component(gravel[:75, :85]).clip(0, 1)
    odd, even = (tx.measure(np.tile(tile, (n, n)), "ps") for n in (1, 16))
    for group in ("lowpass_autocorrelation", "lowpass_std", "magnitude_autocorrelation.scale0"):
        np.testing.assert_allclose(odd.select(group).values, even.select(group).values, atol=5e-3)


def test_degenerate_images_give_finite_values(stripes):
    impulse = np.zeros((64, 64))
    impulse[5, 9] = 1
    checks = [np.indices((64, 64)) // side for side in (1, 8)]
    images = [stripes(0), stripes(45), impulse, *(each.sum(0) % 2 == 0 for each in checks)]
    images += [stripes(0)[..., None] * [1, 0.5, 0], np.full((64, 64, 3), [0.2, 0.3, 0.4])]
    for image in images:
        found = tx.measure(image, "ps")
        assert np.isfinite(found.values).all()
        assert abs(found.select("cross_orientation").values).max() <= 1.001


def test_a_flat_image_has_only_its_level():
    found = tx.measure(np.full((65, 99), 0.3), "ps").to_dict()
    levels = {name: value for name, value in found.items() if abs(value) > 1e-2}
    assert levels == pytest.approx({"pixels.mean": 0.3, "pixels.min": 0.3, "pixels.max": 0.3})


def test_a_small_image_is_refused_with_the_remedy(gravel):
    with pytest.raises(tx.TexturistError, match=r"200x40 pixels.*set scales to 3"):
        tx.measure(gravel[:40, :200], "ps")
    with pytest.raises(tx.TexturistError, match="must be odd"):
        tx.measure(gravel, "ps", width=6)


def test_a_large_image_is_measured_at_the_working_size_and_says_so(gravel, caplog):
    found = tx.measure(gravel.repeat(2, 0).repeat(2, 1), "ps", working_size=512)
    np.testing.assert_allclose(found.values, tx.measure(gravel, "ps").values, atol=1e-5)
    assert "reduced to 512x512" in caplog.text


@pytest.mark.parametrize(
    ("name", "shape", "settings"),
    [
        ("gravel", (64, 80), Settings()),
        ("gravel", (67, 75), Settings(3, 3, 5)),
        ("wood", (48, 64), Settings(3)),
    ],
)
def test_the_gradient_of_every_group_matches_finite_differences(name, shape, settings):
    planes = as_planes(tx.read(tx.sample(name))[: shape[0], : shape[1]])
    random = np.random.default_rng(0)
    planes = 0.1 + 0.8 * planes
    planes[:, 3, 4], planes[:, 30, 20] = 0.05, 0.95  # a tied minimum has no gradient
    model = model_of(planes, settings)

    def values_at(where):
        model.images[0] = where
        return model.statistics(model.forward())

    for group in np.unique(model.layout.groups):
        weights = random.standard_normal((1, len(model.layout.names)))
        weights *= model.layout.groups == group
        model.images[0] = planes
        by_moment = model.moment_weights(model.forward(), weights, VARIANCE_FLOOR)
        gradient = model.backward(by_moment)[0] / planes[0].size
        # Along the gradient, so the change is well above rounding; with noise, so that a part
        # missing from the gradient would show.
        step = gradient / gradient.std() + random.standard_normal(planes.shape)
        step *= 2e-5
        change = (weights * (values_at(planes + step) - values_at(planes - step))).sum() / 2
        assert change == pytest.approx((gradient * step).sum(), rel=5e-3), group


def test_a_batch_gives_what_its_images_give_alone(gravel, brick):
    images = np.stack([gravel[None, :64, :96], brick[None, :64, :96]])

    def run(batch):
        model = Model(Primitives(), batch.shape, Settings(), np.ones((len(batch), 1, 1)))
        model.images[:] = batch
        moments = model.forward()
        values = model.statistics(moments)
        return values, model.backward(model.moment_weights(moments, values, VARIANCE_FLOOR))

    for together, *alone in zip(run(images), run(images[:1]), run(images[1:]), strict=True):
        expected = np.concatenate(alone)
        np.testing.assert_allclose(together, expected, atol=1e-6 * abs(expected).max())
