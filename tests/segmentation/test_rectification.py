import cv2
import numpy as np
import pytest
from PIL import Image

import texturist as tx

SHAPE = 300, 400


def photo_of(slant, tilt, field_of_view=60):
    """A plane of dots, by casting a ray for each pixel."""
    plane = tx.generate("texton-regular", (1024, 1024), frequency=32, lattice="square")
    slant, tilt = np.radians([slant, tilt])
    frame = cv2.Rodrigues(-slant * np.array([np.sin(tilt), np.cos(tilt), 0]))[0]
    y, x = (
        (np.indices(SHAPE).T - np.subtract(SHAPE, 1) / 2).T
        * np.tan(np.radians(field_of_view / 2))
        / 200
    )
    rays = np.dstack([x, y, np.ones(SHAPE)])
    points = (rays * (frame[2, 2] / (rays @ frame[:, 2]))[..., None] - (0, 0, 1)) @ frame[:, :2]
    return cv2.remap(plane, np.float32(600 * points), None, cv2.INTER_LINEAR, None, cv2.BORDER_WRAP)


def test_a_floor_is_finer_at_the_top():
    floor = photo_of(35, 90)
    assert abs(np.diff(floor[:60])).mean() > 1.3 * abs(np.diff(floor[-60:])).mean()


@pytest.mark.parametrize(("slant", "tilt"), [(35, 90), (20, 200), (30, 320)])
def test_a_slanted_lattice_is_found_and_made_square(slant, tilt):
    found = tx.rectify(photo_of(slant, tilt))
    assert (found.slant, found.tilt) == pytest.approx((slant, tilt), abs=3)
    assert tx.rate_scales(found.image)["regular"] > 8
    assert tx.rectify(found.image).slant == 0
    lags = [
        np.abs(np.fft.rfft(found.image.mean(a) - found.image.mean(), 4096))[50:].argmax()
        for a in (0, 1)
    ]
    assert lags[0] == pytest.approx(lags[1], rel=0.06)


def test_a_frontal_or_flat_photo_is_left_alone(gravel):
    for photo in (
        gravel,
        np.float32(gravel * np.linspace(0.4, 1, 512)),
        np.ones((99, 130), np.float32),
    ):
        found = tx.rectify(photo)
        assert (found.slant, found.normal) == (0, (0, 0, 1))
        np.testing.assert_array_equal(found.image, photo)


def test_the_field_of_view_comes_from_exif():
    exif = Image.Exif()
    exif.get_ifd(0x8769)[0xA405] = 50
    Image.fromarray(np.uint8(255 * photo_of(40, 90, 38.2))).save("photo.jpg", exif=exif, quality=95)
    found = tx.rectify("photo.jpg")
    assert (found.field_of_view, found.slant) == pytest.approx((38.2, 40), abs=3)


def test_a_given_slant_is_used_even_with_the_horizon_in_view(gravel):
    found = tx.rectify(gravel, slant=75, tilt=90)
    assert 0 < found.image.size <= 2.02 * gravel.size
    corners = np.float32([[(0, 0), np.subtract(found.image.shape[::-1], 1)]])
    back = cv2.perspectiveTransform(corners, np.linalg.inv(found.homography))
    assert -0.01 <= back.min() <= back.max() <= 511.01
    for keywords, message in (({"slant": 30}, "both"), ({"field_of_view": 0}, "must be")):
        with pytest.raises(tx.TexturistError, match=message):
            tx.rectify(gravel, **keywords)
    with pytest.raises(tx.TexturistError, match="96 pixels on each side"):
        tx.rectify(gravel[:60])


@pytest.mark.parametrize("given", [{}, {"slant": 35, "tilt": 90}])
def test_a_box_away_from_the_middle_is_not_sheared(given):
    found = tx.rectify(photo_of(35, 90), box=(slice(80, 300), slice(0, 220)), **given)
    assert (found.slant, found.tilt) == pytest.approx((35, 90), abs=4)
    whole = tx.rectify(photo_of(35, 90), slant=35, tilt=90)
    between = found.homography @ np.linalg.inv(whole.homography)
    between /= between[2, 2]
    np.testing.assert_allclose(between[:2, :2] / between[0, 0], np.eye(2), atol=0.06)
    with pytest.raises(tx.TexturistError, match="box"):
        tx.rectify(photo_of(35, 90), box=(slice(400, 500), slice(None)))
