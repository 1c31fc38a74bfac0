"""Files as cameras, microscopes and artists' programs save them."""

import os
from pathlib import Path

import cv2
import imagecodecs
import numpy as np
import OpenImageIO
import pytest
import tifffile
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image, PngImagePlugin

import texturist as tx
from texturist.images.colour import from_linear, to_linear
from texturist.images.folders import find_images
from texturist.images.validation import as_picture

HERE = Path(__file__).parent
RAMP = np.linspace(0, 1, 64 * 48).reshape(48, 64)


def levels(bits, dtype="u2"):
    return np.rint(RAMP * (2**bits - 1)).astype(dtype)


def close(picture, expected, atol=1e-3):
    np.testing.assert_allclose(picture, expected, atol=atol, rtol=0)


def png_with(path, values, **chunks):
    extra = PngImagePlugin.PngInfo()
    for name, contents in chunks.items():
        extra.add(name.encode(), contents)
    Image.fromarray(values).save(path, pnginfo=extra)


def test_a_stated_range_is_honoured():
    tifffile.imwrite("most.tif", levels(12), extratags=[(281, "H", 1, 4095)])
    tifffile.imwrite("signed.tif", levels(12, "i4"), extratags=[(341, "i", 1, 4095)])
    tifffile.imwrite("floats.tif", levels(12, "f4"), extratags=[(341, "f", 1, 4095)])
    tifffile.imwrite("packed.tif", levels(12), bitspersample=12)
    tifffile.imwrite("a.ome.tif", levels(12), metadata={"SignificantBits": 12})
    tifffile.imwrite("stretched.tif", levels(16), extratags=[(281, "H", 1, 4095)])
    png_with("low.png", levels(12), sBIT=b"\x0c")
    png_with("high.png", levels(12) * 16, sBIT=b"\x0c")
    for path in Path().iterdir():
        close(tx.read(path), RAMP)


@given(st.sampled_from([10, 12, 14]), st.sampled_from(["u2", "i4", "u4", "i8"]))
def test_an_unstated_range_is_asked_for_in_every_form(bits, dtype):
    tifffile.imwrite("a.tif", values := levels(bits, dtype))
    np.save("a.npy", values)
    for form in ("a.tif", "a.npy", values):
        with pytest.raises(tx.TexturistError, match=f"--bit-depth {bits}"):
            as_picture(form)
        with tx.file_options(bit_depth=bits):
            close(as_picture(form), RAMP)
    with pytest.raises(tx.TexturistError, match="more than 8 bits hold"):
        tx.read("a.tif", bit_depth=8)


def test_a_dark_data_map_and_a_widened_photo_are_not_asked_about():
    tifffile.imwrite("map.tif", levels(12))
    tifffile.imwrite("wide.tif", levels(5) * 257)
    close(tx.read("map.tif", data=True), RAMP / 16)
    close(tx.read("wide.tif"), levels(5) / 255)


def test_floats_over_white_are_asked_about(caplog):
    tifffile.imwrite("a.tif", np.float32(RAMP * 1.2))
    with pytest.raises(tx.TexturistError, match=r"--white 1\.2 keeps"):
        tx.read("a.tif")
    close(tx.read("a.tif", white=1.2), RAMP)
    close(tx.read("a.tif", white=1), np.minimum(RAMP * 1.2, 1))
    assert "clipped" in caplog.text


@pytest.mark.parametrize("marked", [0, 1])
def test_a_thumbnail_is_passed_over(marked):
    for name, below in (("after.tif", None), ("below.tif", 1)):
        with tifffile.TiffWriter(name) as file:
            file.write(levels(8, "u1")[::4, ::4], subfiletype=marked, subifds=below, metadata=None)
            file.write(levels(16), compression="zstd", metadata=None)
        close(tx.read(name), RAMP)
        assert len(list(tx.frames(name))) == 1


def test_camera_raw_is_refused_by_name_and_left_out_beside_its_jpeg():
    os.mkdir("in")
    tifffile.imwrite("in/renamed.tif", levels(8, "u1"), extratags=[(50706, "B", 4, (1, 4, 0, 0))])
    for name in ("alone.CR3", "pair.nef", "pair.jpg"):
        Path("in", name).touch()
    assert list(find_images("in")) == ["alone.CR3", "pair.jpg", "renamed.tif"]
    for name in ("in/renamed.tif", "in/alone.CR3"):
        with pytest.raises(tx.TexturistError, match="camera raw"):
            tx.read(name)


def test_associated_alpha_is_divided_out(wood):
    alpha = np.full((*wood.shape[:2], 1), 0.6)
    stored = np.rint(np.dstack([wood * alpha, alpha]) * 65535).astype("u2")
    tifffile.imwrite("a.tif", stored, photometric="rgb", extrasamples=["assocalpha"])
    close(tx.read("a.tif"), np.dstack([wood, alpha]))


@pytest.mark.parametrize("colour", [False, True])
def test_a_pngs_gamma_is_applied_unless_it_means_srgb(colour):
    values = np.dstack([levels(8, "u1")] * 2 + [levels(7, "u1")]) if colour else levels(16)
    stored = as_picture(values)
    png_with("linear.png", values, gAMA=(100_000).to_bytes(4))
    png_with("usual.png", values, gAMA=(45_455).to_bytes(4))
    for form in ("linear.png", Image.open("linear.png")):
        close(as_picture(form), from_linear(stored), 0.005)
    close(tx.read("linear.png", data=True), stored, 0)
    close(tx.read("usual.png"), stored, 0)


def test_coded_primaries_are_converted_and_an_hdr_grade_is_refused():
    red = np.full((16, 16, 3), (234, 51, 35), np.uint8)  # sRGB's red in Display P3
    Path("a.avif").write_bytes(imagecodecs.avif_encode(red, 100, primaries=12, transfer=13))
    close(tx.read("a.avif")[0, 0], (1, 0, 0), 0.03)
    Path("b.avif").write_bytes(imagecodecs.avif_encode(red, 100, primaries=9, transfer=16))
    with pytest.raises(tx.TexturistError, match="HDR display"):
        tx.read("b.avif")


@pytest.mark.parametrize("name", ["a.exr", "a.hdr"])
def test_linear_formats_are_light(name, wood):
    OpenImageIO.ImageBuf(to_linear(wood)).write(name, "half" if name == "a.exr" else "float")
    close(tx.read(name), wood, 0.03)
    os.truncate(name, os.path.getsize(name) // 2)
    with pytest.raises(tx.TexturistError, match="cut short"):
        tx.read(name)


@pytest.mark.parametrize("name", ["wood-turned.heic", "wood-10-bit.heic"])
def test_heic(name, wood):
    expected = np.rot90(wood[:64, :96], -1) if "turned" in name else wood[:64, :96]
    assert abs(tx.read(HERE / name) - expected).mean() < 0.015
    Path("cut.heic").write_bytes((HERE / name).read_bytes()[:-200])
    with pytest.raises(tx.TexturistError, match="cut short"):
        tx.read("cut.heic")


def test_every_kind_of_stack_gives_every_frame():
    stack = np.stack([np.roll(levels(8, "u1"), 5 * n, 0) for n in range(5)])
    first, *rest = map(Image.fromarray, stack)
    first.save("animated.png", save_all=True, append_images=rest)
    rest[0].save("still.png", save_all=True, append_images=[first, *rest], default_image=True)
    tifffile.imwrite("imagej.tif", stack, imagej=True, truncate=True)
    tifffile.imwrite("pages.tif", stack, photometric="minisblack")
    np.save("stack.npy", stack)
    for path in Path().iterdir():
        close(list(tx.frames(path)), stack / 255, 1e-6)
    os.truncate("imagej.tif", 8000)
    with pytest.raises(tx.TexturistError, match="cut short"):
        list(tx.frames("imagej.tif"))


def video(name, code):
    writer = cv2.VideoWriter(name, cv2.VideoWriter.fourcc(*code), 10, (64, 48))
    for number in range(30):
        writer.write(np.roll(levels(8, "u1"), number, 0)[..., None].repeat(3, 2))
    writer.release()
    return bytearray(Path(name).read_bytes())


@pytest.mark.parametrize(
    ("name", "code"), [("a.mp4", "mp4v"), ("a.mkv", "MJPG"), ("a.avi", "MJPG")]
)
def test_a_video_is_whole_or_cut_short_by_its_container(name, code):
    contents = video(name, code)
    assert len(list(tx.frames(name))) == 30
    Path(name).write_bytes(contents[: len(contents) * 19 // 20])
    with pytest.raises(tx.TexturistError, match="cut short"):
        list(tx.frames(name))


def test_a_trimmed_video_gives_the_frames_that_are_shown():
    contents = video("a.mp4", "mp4v")
    at = contents.index(b"elst") + 12  # the length of its one edit
    contents[at : at + 4] = (int.from_bytes(contents[at : at + 4]) // 3).to_bytes(4)
    Path("a.mp4").write_bytes(contents)
    assert len(list(tx.frames("a.mp4"))) == 10
