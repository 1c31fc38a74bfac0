import base64
import json
from urllib.parse import unquote

import numpy as np
import pytest

import texturist as tx
from texturist.filters.blur import blur

NO_STEPS = dict.fromkeys(("pick", "rectify", "even_light", "grow"), False)


@pytest.mark.parametrize(
    ("model", "tilt", "light"), [("perlin", 135, None), ("cellular", 250, 250)]
)
def test_the_height_of_a_render_is_recovered(model, tilt, light):
    true = tx.generate(model, (256, 256))
    made = tx.make_material(tx.render(true, tilt=tilt), **NO_STEPS, light=light)
    found, wanted = ((each - blur(each, 16)).ravel() for each in (made.maps.height, true))
    assert np.corrcoef(found, wanted)[0, 1] > 0.8
    assert made.light.tilt == pytest.approx(tilt, abs=10)


def test_a_photo_with_a_wall_and_uneven_light_gives_an_even_tile(gravel):
    photo = np.hstack([gravel[:300, :300] * np.linspace(0.4, 1, 300), np.full((300, 200), 0.9)])
    made = tx.make_material(photo, (256, 384), coverage=1)
    assert made.box[1].stop <= 310
    for plane in (
        made.maps.albedo.mean(2),
        made.maps.height,
        made.maps.normal[..., 0],
        made.maps.ao,
    ):
        assert plane.shape == (256, 384)
        for lines in (plane, plane.T):
            assert abs(lines[0] - lines[-1]).mean() < 1.5 * abs(np.diff(lines, axis=0)).mean()
    uneven = tx.make_material(photo, coverage=1, grow=False, even_light=False).sample
    assert blur(made.sample, 25).std() < blur(uneven, 25).std() / 2


def test_a_slant_is_undone_unless_switched_off(brick):
    assert tx.make_material(brick, grow=False, pick=False).slant > 15
    assert tx.make_material(brick, **NO_STEPS).sample.shape == brick.shape


@pytest.fixture
def scene(wood):
    return tx.make_material(wood, (64, 128)).maps.save_gltf("out", "oak #1 é")[-2]


def test_the_gltf_names_its_maps_and_faces_the_viewer(scene):
    stored = json.loads(scene.read_text())
    assert all((scene.parent / unquote(image["uri"])).is_file() for image in stored["images"])
    data = base64.b64decode(stored["buffers"][0]["uri"].partition(",")[2])
    a, b, c, _ = np.frombuffer(data, "<f4", 12).reshape(4, 3)
    assert np.cross(b - a, c - a).tolist() == [0, 0, 0.5]
    assert tx.read("out/oak #1 é_preview.jpg").shape == (128, 256, 3)


def test_a_grid_has_whole_tiles_to_the_side():
    tones = np.kron(np.random.default_rng(0).normal(0.7, 0.015, (6, 6)), np.ones((40, 40)))
    tones[::40] = tones[1::40] = tones[:, ::40] = tones[:, 1::40] = 0.3
    made = tx.make_material(tones, (336, 336), **NO_STEPS | {"grow": True}, coverage=1)
    for axis in (0, 1):
        profile = np.median(made.maps.albedo[..., 0], axis)
        lines = np.flatnonzero((profile < 0.55) & (np.roll(profile, 1) >= 0.55))
        assert np.median(np.diff(lines)) == 42  # eight tiles, where the photo's were 40 pixels
        # A seam can shift one line. Which one depends on the seed and on OpenCV's rounding.
        assert np.diff(lines).tolist() == pytest.approx([42] * 7, abs=5)
