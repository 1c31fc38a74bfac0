import os
import struct
import zlib
from pathlib import Path

import imagecodecs
import numpy as np
import pytest
import tifffile
from PIL import Image, ImageOps

import texturist as tx


@pytest.fixture
def rgb(wood):
    return np.round(wood[:45, :71] * 255).astype(np.uint8)


@pytest.fixture
def deep():
    return np.random.default_rng(0).integers(0, 2**16, (21, 34, 3), np.uint16)


def assert_reads_as(path, expected, atol=1e-7):
    picture = tx.read(path)
    assert picture.dtype == np.float32
    assert picture.shape == expected.shape
    np.testing.assert_allclose(picture, expected, atol=atol)


def png_bytes(width, height, depth, rows):
    """A grey PNG, as Pillow writes none of two or four bits."""
    header = struct.pack(">IIBBBBB", width, height, depth, 0, 0, 0, 0)
    chunks = [b"IHDR" + header, b"IDAT" + zlib.compress(rows), b"IEND"]
    return b"\x89PNG\r\n\x1a\n" + b"".join(
        struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk))
        for chunk in chunks
    )


FORMS = [
    *(("png", mode, {}) for mode in ("1", "L", "LA", "P", "RGB", "RGBA")),
    ("png", "P", {"bits": 4}),
    *(("jpg", mode, {}) for mode in ("L", "RGB", "CMYK")),
    ("jpg", "RGB", {"progressive": True}),
    *(("tif", mode, {}) for mode in ("1", "L", "LA", "P", "RGB", "RGBA", "CMYK")),
    ("tif", "RGB", {"compression": "tiff_lzw"}),
    ("tif", "RGB", {"compression": "jpeg"}),
    ("tif", "1", {"compression": "group4"}),
    *(("bmp", mode, {}) for mode in ("1", "L", "P", "RGB", "RGBA")),
    *(("gif", mode, {}) for mode in ("L", "P")),
    ("webp", "RGB", {"lossless": True}),
    ("webp", "RGB", {}),
    *(("tga", mode, {}) for mode in ("L", "P", "RGB", "RGBA")),
    ("tga", "RGB", {"rle": True, "orientation": 1}),
    ("pbm", "1", {}),
    ("pgm", "L", {}),
    ("ppm", "RGB", {}),
]


@pytest.mark.parametrize(("suffix", "mode", "options"), FORMS, ids=str)
def test_every_form_reads_as_pillow_shows_it_under_any_name(rgb, suffix, mode, options):
    source = Image.fromarray(rgb)
    source = source.quantize(16) if mode == "P" else source.convert(mode)
    source.save(f"a.{suffix}", **options)
    with Image.open(f"a.{suffix}") as shown:
        expected = np.asarray(shown.convert("L" if mode in ("1", "L", "LA") else "RGB")) / 255
    rounded = suffix == "jpg" or (suffix, mode) == ("tif", "P")  # a TIFF palette has 16 bits
    for name in (f"a.{suffix}", "no ending", "wrong.PNG", "é?a=1<UDIM>\u202f.x", "\udcff.jpg"):
        Path(name).write_bytes(Path(f"a.{suffix}").read_bytes())
        assert_reads_as(name, expected, atol=1.1 / 255 if rounded else 1e-7)


@pytest.mark.parametrize(("depth", "row"), [(2, b"\x1b"), (4, b"\x05\xaf")])
def test_few_bits_span_black_to_white(depth, row):
    Path("a.png").write_bytes(png_bytes(4, 1, depth, b"\0" + row))
    assert_reads_as("a.png", np.array([[0, 1 / 3, 2 / 3, 1]]))


def test_sixteen_bits_and_floats_keep_their_depth(deep):
    Path("a.png").write_bytes(imagecodecs.png_encode(deep))
    tifffile.imwrite("big-endian.tif", deep, byteorder=">")
    tifffile.imwrite("planar.tif", np.moveaxis(deep, 2, 0), photometric="rgb", planarconfig=2)
    tifffile.imwrite("tiled.tif", deep, tile=(16, 16))
    tifffile.imwrite("float.tif", deep.astype(np.float32) / 65535, photometric="rgb")
    tifffile.imwrite("double.tif", deep / 65535, photometric="rgb")
    for path in Path().iterdir():
        assert_reads_as(path, deep / 65535)


@pytest.mark.parametrize(("dtype", "white"), [("u1", 255), ("u2", 65535), ("f4", 1)])
def test_min_is_white(dtype, white):
    tifffile.imwrite("a.tif", np.array([[0, white]], dtype), photometric="miniswhite")
    assert_reads_as("a.tif", np.array([[1, 0]]))


def test_a_pgm_is_scaled_by_its_own_maximum():
    Path("a.pgm").write_bytes(b"P5 2 1 1023\n\x03\xff\x02\x00")
    assert_reads_as("a.pgm", np.array([[1, 512 / 1023]]), atol=2e-5)


@pytest.mark.parametrize("suffix", ["jpg", "png", "tif", "webp"])
@pytest.mark.parametrize("orientation", range(1, 9))
def test_the_orientation_tag_is_obeyed(rgb, suffix, orientation):
    tags = Image.Exif()
    tags[274] = orientation
    Image.fromarray(rgb).save(f"a.{suffix}", exif=tags)
    with Image.open(f"a.{suffix}") as image:
        expected = np.asarray(ImageOps.exif_transpose(image)) / 255
    assert expected.shape[:2] == ((71, 45) if orientation > 4 else (45, 71))
    assert_reads_as(f"a.{suffix}", expected)


@pytest.mark.parametrize("suffix", ["png", "tif", "tga", "webp"])
def test_transparency_is_kept_and_does_not_darken_the_colours(rgb, suffix):
    rgba = np.dstack([rgb, np.full(rgb.shape[:2], 128, np.uint8)])
    Image.fromarray(rgba).save(f"a.{suffix}", lossless=True)
    assert_reads_as(f"a.{suffix}", rgba / 255)


@pytest.mark.parametrize("suffix", ["png", "gif"])
def test_a_transparent_palette_entry(rgb, suffix):
    palette = Image.fromarray(rgb).quantize(8)
    palette.save(f"a.{suffix}", transparency=3)
    np.testing.assert_array_equal(tx.read(f"a.{suffix}")[..., 3], np.asarray(palette) != 3)


def test_a_transparent_grey_level():
    Image.fromarray(np.array([[7, 9]], np.uint8)).save("a.png", transparency=9)
    assert_reads_as("a.png", np.array([[[7, 7, 7, 255], [9, 9, 9, 0]]]) / 255)


@pytest.mark.parametrize(
    ("suffix", "options"),
    [
        *((suffix, {}) for suffix in ("png", "jpg", "tif", "bmp", "gif", "webp", "tga", "ppm")),
        ("jpg", {"progressive": True}),
        ("tga", {"rle": True}),
    ],
)
@pytest.mark.parametrize("share", [0.02, 0.7, 0.97])
def test_a_truncated_file_is_refused_in_silence(rgb, suffix, options, share, capfd):
    Image.fromarray(rgb).save(path := Path(f"a.{suffix}"), **options)
    os.truncate(path, int(path.stat().st_size * share))
    with pytest.raises(tx.TexturistError, match=rf"a\.{suffix}.*cut short"):
        tx.read(path)
    assert capfd.readouterr().err == ""


@pytest.mark.parametrize(
    ("contents", "message"),
    [
        (b"", "not an image"),
        (b"a shopping list " * 40, "not an image"),
        (b"\0\0\0\x18ftypheic" + bytes(40), "cut short"),
        (png_bytes(20000, 20000, 1, bytes(2501 * 20000)), "20000x20000 pixels, over the limit"),
        (b"P5 200000 100000 255\n\0", "over the size limit"),
    ],
    ids=["empty", "text", "heic", "large", "absurd"],
)
def test_other_files_get_one_clear_line(contents, message):
    Path("a.pgm").write_bytes(contents)
    with pytest.raises(tx.TexturistError, match=message) as refusal:
        tx.read("a.pgm")
    assert "\n" not in str(refusal.value)


def test_a_folder_and_a_missing_file():
    with pytest.raises(tx.TexturistError, match="is a folder"):
        tx.read(".")
    with pytest.raises(tx.TexturistError, match=r"no file a\.png"):
        tx.read("a.png")
