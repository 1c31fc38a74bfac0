import struct

import imagecodecs
import numpy as np
import pytest
import tifffile
from PIL import Image

import texturist as tx

ADOBE = imagecodecs.cms_profile("adobergb")


def encode_srgb(linear):
    linear = np.clip(linear, 0, 1)
    return np.where(linear < 0.0031308, 12.92 * linear, 1.055 * linear ** (1 / 2.4) - 0.055)


def adobe_to_srgb(values):
    """From the published primaries of the two spaces, which share a white."""
    matrix = np.array([[1.39836, -0.39836, 0], [0, 1, 0], [0, -0.04293, 1.04293]])
    return encode_srgb(values ** (563 / 256) @ matrix.T)


def ink_profile():
    """A tiny CMYK profile: only black ink darkens, from L* 100 down to 0."""
    corners = [(0 if corner & 1 else 255, 128, 128) for corner in range(16)]
    identity = struct.pack(">9i", *(65536 * np.eye(3, dtype=int).ravel()))
    table = b"mft1" + bytes(4) + bytes([4, 3, 2, 0]) + identity + bytes(range(256)) * 4
    table += np.array(corners, np.uint8).tobytes() + bytes(range(256)) * 3
    header = struct.pack(">I4xI", 144 + len(table), 0x02100000) + b"scnrCMYKLab " + bytes(12)
    tags = struct.pack(">I4sII", 1, b"A2B0", 144, len(table))
    return (header + b"acsp").ljust(128, b"\0") + tags + table


@pytest.fixture
def colours():
    return np.random.default_rng(0).uniform(0.45, 0.7, (20, 30, 3))


@pytest.mark.parametrize("suffix", ["png", "tif", "webp"])
def test_a_photos_profile_is_applied_and_a_data_maps_is_not(colours, suffix):
    levels = np.round(colours * 255).astype(np.uint8)
    Image.fromarray(levels).save(path := f"a.{suffix}", icc_profile=ADOBE, lossless=True)
    np.testing.assert_allclose(tx.read(path), adobe_to_srgb(levels / 255), atol=0.006)
    np.testing.assert_allclose(tx.read(path, data=True), levels / 255, atol=1e-7)
    with Image.open(path) as image:
        tx.write("through pillow.tif", image, bits=32)
    np.testing.assert_array_equal(tx.read("through pillow.tif"), tx.read(path))


@pytest.mark.parametrize(("dtype", "white"), [("u2", 65535), ("f4", 1)])
def test_a_profile_is_applied_at_full_depth(colours, dtype, white):
    tifffile.imwrite("a.tif", (colours * white).astype(dtype), photometric="rgb", iccprofile=ADOBE)
    np.testing.assert_allclose(tx.read("a.tif"), adobe_to_srgb(colours), atol=3e-4)


def test_an_srgb_profile_changes_nothing(colours):
    levels = np.round(colours * 255).astype(np.uint8)
    Image.fromarray(levels).save("a.png", icc_profile=imagecodecs.cms_profile("srgb"))
    np.testing.assert_array_equal(tx.read("a.png"), tx.read("a.png", data=True))


def test_a_grey_profile_leaves_a_grey_picture_and_its_alpha():
    ramp = np.arange(256, dtype=np.uint8)[None]
    linear = imagecodecs.cms_profile("gray", gamma=1.0)
    Image.fromarray(ramp).save("a.png", icc_profile=linear)
    Image.fromarray(np.dstack([ramp, ramp])).save("b.png", icc_profile=linear)
    np.testing.assert_allclose(tx.read("a.png"), encode_srgb(ramp / 255), atol=0.003)
    np.testing.assert_array_equal(tx.read("b.png")[..., 0], tx.read("a.png"))
    np.testing.assert_allclose(tx.read("b.png")[..., 3], ramp / 255, atol=1e-7)


@pytest.mark.parametrize("suffix", ["jpg", "tif"])
def test_a_cmyk_profile_is_applied_to_the_inks(suffix):
    Image.new("CMYK", (16, 16), (255, 0, 0, 128)).save(f"a.{suffix}", icc_profile=ink_profile())
    np.testing.assert_allclose(tx.read(f"a.{suffix}"), 0.464, atol=0.015)  # L* 50, and no cyan


def test_a_damaged_profile_is_named_and_passed_over(caplog):
    Image.new("RGB", (8, 8), "red").save("a.jpg", icc_profile=ADOBE.replace(b"rTRC", b"????"))
    np.testing.assert_array_equal(tx.read("a.jpg"), tx.read("a.jpg", data=True))
    assert "a.jpg has a damaged colour profile" in caplog.text
