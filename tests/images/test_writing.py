from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import texturist as tx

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
