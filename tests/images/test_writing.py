from pathlib import Path

import numpy as np
import OpenImageIO
import pytest
from PIL import Image

import texturist as tx
from texturist.images.colour import to_linear
from texturist.images.writing import SUFFIXES

LOSSLESS = [
    *((suffix, 8, channels) for suffix in ("png", "tif", "webp", "tga") for channels in (1, 3, 4)),
    *((suffix, 16, channels) for suffix in ("png", "TIFF") for channels in (1, 3, 4)),
    *(("tif", 32, channels) for channels in (1, 3, 4)),
    *(("bmp", 8, 1), ("bmp", 8, 3), ("pgm", 8, 1), ("pgm", 16, 1), ("ppm", 8, 3), ("ppm", 16, 3)),
]


@pytest.mark.parametrize(("suffix", "bits", "channels"), LOSSLESS)
def test_what_is_written_comes_back_to_the_nearest_level(suffix, bits, channels):
    picture = np.random.default_rng(0).uniform(0.01, 1, (13, 22, channels)).squeeze()
    tx.write(f"new/folder/a.{suffix}", picture, bits)
    tolerance = 0.5 / (2**bits - 1) + 2e-7
    np.testing.assert_allclose(tx.read(f"new/folder/a.{suffix}"), picture, rtol=0, atol=tolerance)


@pytest.mark.parametrize("suffix", ["png", "jpg", "tif", "webp", "bmp", "tga", "ppm"])
def test_another_reader_sees_the_same_picture(wood, suffix):
    tx.write(f"a.{suffix}", wood)
    with Image.open(f"a.{suffix}") as image:
        assert abs(np.asarray(image) / 255 - wood).mean() < (0.01 if suffix == "jpg" else 1e-6)


@pytest.mark.parametrize(
    ("name", "bits", "channels", "message"),
    [
        ("a.pgn", 8, 3, "Did you mean"),
        ("a", 8, 3, "image format"),
        ("a.jpg", 16, 3, "can hold 8 bits"),
        ("a.jpg", 8, 4, "cannot hold transparency"),
        ("a.pgm", 8, 3, "cannot hold colour"),
    ],
)
def test_nothing_is_dropped_in_silence(name, bits, channels, message):
    with pytest.raises(tx.TexturistError, match=message):
        tx.write(name, np.random.default_rng(0).random((4, 4, channels)), bits)
    assert not list(Path().iterdir())


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_a_failed_write_keeps_the_old_file(suffix, gravel, capfd):
    resource = pytest.importorskip("resource")
    (path := Path(f"a{suffix}")).write_text("old")
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (20_000, limits[1]))
    try:
        with pytest.raises(tx.TexturistError, match="Cannot write"):
            tx.write(path, gravel)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert [(each, each.read_text()) for each in Path().iterdir()] == [(path, "old")]
    assert capfd.readouterr().err == ""


def test_an_exr_holds_light_or_data(wood):
    picture = np.dstack([wood, np.full(wood.shape[:2], 0.75)])
    tx.write("photo.exr", picture)
    tx.write("map.exr", wood, data=True)
    stored = OpenImageIO.ImageBuf("photo.exr").get_pixels()
    np.testing.assert_allclose(stored[..., :3], to_linear(wood) * 0.75, atol=1e-6)
    np.testing.assert_allclose(tx.read("photo.exr"), picture, atol=1e-5)
    np.testing.assert_array_equal(tx.read("map.exr", data=True), wood)


@pytest.mark.parametrize("suffix", ["png", "tif"])
def test_our_own_dark_picture_states_its_range(suffix, gravel):
    tx.write(f"a.{suffix}", gravel / 20, 16)
    np.testing.assert_allclose(tx.read(f"a.{suffix}"), gravel / 20, atol=1e-5)


def test_a_format_that_cannot_be_so_long_is_named():
    with pytest.raises(tx.TexturistError, match="65535 pixels long"):
        tx.write("a.tga", np.zeros((1, 70_000)))
