from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from PIL import Image

import texturist as tx
from texturist.images.folders import find_images
from texturist.images.rectangles import largest_rectangle
from texturist.images.validation import as_picture


@pytest.mark.parametrize("name", ["gravel", "wood"])
def test_every_form_of_a_picture_is_the_same_picture(name):
    expected = tx.read(tx.sample(name))
    levels = np.round(expected * 255).astype(np.uint8)
    pillow = Image.fromarray(levels)
    forms = [
        *(str(tx.sample(name)), pillow, pillow.convert("RGB"), pillow.convert("RGBA")),
        *(levels, levels.astype(">u2") * 257, levels / 255, np.asfortranarray(levels)),
        *(np.atleast_3d(levels), np.asarray(pillow.convert("RGBA"))),
    ]
    for form in forms:
        np.testing.assert_array_equal(as_picture(form), expected, strict=True)


def test_bool_and_deep_pillow_images():
    assert as_picture(np.array([[True, False]])).tolist() == [[1, 0]]
    deep = np.array([[0, 1, 65535]], np.uint16)
    for image in (Image.fromarray(deep), Image.fromarray(deep.astype(np.int32))):
        np.testing.assert_array_equal(as_picture(image), as_picture(deep))


def test_a_slight_overshoot_is_clipped_in_a_copy():
    given = np.array([[-0.1, 1.1]], np.float32)
    assert as_picture(given).tolist() == [[0, 1]]
    assert given[0, 0] < 0


@pytest.mark.parametrize(
    ("image", "message"),
    [
        (np.array([[np.nan, 0]]), "NaN"),
        (np.array([[0.0, 255.0]]), "dividing by 255"),
        (np.array([[-1.0, 1.0]]), "Scale them"),
        (np.zeros((0, 5)), "empty"),
        (np.zeros((3, 64, 64)), "rows, columns, channels"),
        (np.zeros(9), "rows, columns"),
        (np.zeros((4, 4), int), "bit_depth=8"),
        (np.zeros((4, 4), complex), "uint8"),
        (np.broadcast_to(np.uint8(0), (20000, 20000)), "over the limit"),
        ([[0.0], [0.0, 1.0]], "differ in length"),
        (None, "a path, a Pillow image or an array"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_input_says_what_to_do(image, message):
    with pytest.raises(tx.TexturistError, match=message):
        as_picture(image)


@given(arrays(bool, st.tuples(st.integers(1, 6), st.integers(1, 6))))
def test_the_rectangle_is_the_largest(mask):
    top, bottom, left, right = largest_rectangle(mask)
    ends = [range(side + 1) for side in mask.shape for _ in range(2)]
    parts = (mask[a:b, c:d] for a, b, c, d in product(*ends))
    assert mask[top:bottom, left:right].all()
    assert (bottom - top) * (right - left) == max(part.size for part in parts if part.all())


def test_folders_are_searched_and_names_stay_apart(tmp_path):
    for name in ("a/x.PNG", "a/deep/y.jpg", "a/._x.png", "a/notes.txt", "a/out/z.png", "b/x.PNG"):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).touch()
    assert list(find_images("a", skip=tmp_path / "a/out")) == ["deep/y.jpg", "x.PNG"]
    assert list(find_images(["a/x.PNG", "b"])) == ["a/x.PNG", "b/x.PNG"]
    (tmp_path / "empty").mkdir()
    with pytest.raises(tx.TexturistError, match="no images in empty"):
        find_images("empty")
