"""Several descriptors at once, masks, frames, and the ways out to other libraries."""

from pathlib import Path

import cv2
import numpy as np
import pytest
import tifffile
from PIL import Image
from sklearn.base import clone
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import LinearSVC

import texturist as tx
from texturist.descriptors.family import DESCRIPTORS
from texturist.images.region import as_mask


def test_all_descriptors_at_once_have_distinct_names(gravel):
    found = tx.measure(gravel[:64, :64], list(DESCRIPTORS))
    assert len(set(found.names)) == len(found)


def test_an_option_goes_to_each_descriptor_that_has_it(gravel):
    both = tx.measure(gravel, "wavelet, gabor,tamura", scales=2).to_dict()
    apart = [tx.measure(gravel, "wavelet", scales=2), tx.measure(gravel, "gabor", scales=2)]
    assert both == apart[0].to_dict() | apart[1].to_dict() | tx.measure(gravel, "tamura").to_dict()
    with pytest.raises(tx.TexturistError, match="Did you mean 'scales'"):
        tx.measure(gravel, "wavelet,tamura", scale=2)
    with pytest.raises(tx.TexturistError, match="Unknown descriptor"):
        tx.measure(gravel, [])


def test_masks_as_people_make_them():
    shape = np.eye(4, dtype=bool)
    painted = np.zeros((4, 4, 4), np.uint8)
    painted[..., 3] = 255 * shape
    tx.write("mask.jpg", shape)
    Image.fromarray(shape.astype(np.uint8)).save("ones.png")
    red = np.dstack([shape, 0 * shape, 0 * shape]).astype(float)
    for mask in (
        shape,
        shape.astype(int),
        255 * shape.astype("u1"),
        painted,
        red,
        "mask.jpg",
        "ones.png",
    ):
        np.testing.assert_array_equal(as_mask(mask), shape)


@pytest.mark.parametrize(
    ("mask", "message"), [(np.zeros((9, 9)), "nothing"), (np.ones((9, 8)), "8x9")]
)
def test_a_bad_mask_is_refused(mask, message):
    with pytest.raises(tx.TexturistError, match=message):
        tx.measure(np.eye(9), "histogram", mask=mask)


@pytest.fixture
def pages(gravel, brick):
    return [
        np.round(x * 255).astype("u1")
        for x in (gravel[:64, :96], brick[:64, :96], brick[-64:, :96])
    ]


def test_material_is_averaged_over_the_frames_of_any_kind_of_sequence(pages):
    video = cv2.VideoWriter("a.avi", cv2.VideoWriter_fourcc(*"FFV1"), 10, (96, 64))
    with tifffile.TiffWriter("a.tif") as tiff:
        for number, page in enumerate(pages):
            tx.write(f"folder/{number}.png", page)
            video.write(np.dstack([page] * 3))
            tiff.write(page)
        tiff.write(pages[0][::4, ::4], subfiletype=1)  # a thumbnail
    video.release()
    first, *others = map(Image.fromarray, pages)
    for name in ("a.gif", "a.webp"):
        first.save(name, save_all=True, append_images=others, lossless=True)
    expected = np.mean([tx.measure(page, "material").values for page in pages], 0)
    for source in ("folder", "a.tif", "a.gif", "a.webp", "a.avi"):
        np.testing.assert_allclose(tx.measure(source, "material").values, expected, err_msg=source)
    means = [tx.measure("a.tif", "histogram", frames=choice)["mean"] for choice in (None, True)]
    assert means == pytest.approx([pages[0].mean() / 255, np.mean(pages) / 255])
    assert [row["file"] for row in tx.measure_files(".", None, "material").rows][:2] == [
        "a.avi",
        "a.gif",
    ]


def test_a_sequence_that_is_cut_short_is_refused(pages):
    video = cv2.VideoWriter("a.avi", cv2.VideoWriter_fourcc(*"FFV1"), 10, (96, 64))
    for page in pages * 8:
        video.write(np.dstack([page] * 3))
    video.release()
    first, *others = map(Image.fromarray, pages)
    for name in ("a.tif", "a.gif"):
        first.save(name, save_all=True, append_images=others)
    for path in map(Path, ("a.avi", "a.tif", "a.gif")):
        path.write_bytes(path.read_bytes()[: path.stat().st_size * 2 // 3])
        with pytest.raises(tx.TexturistError, match="cut short"):
            tx.measure(path, "material")


def test_a_measurement_converts_to_a_series(gravel):
    found = tx.measure(gravel, "tamura")
    assert found.to_series().to_dict() == found.to_dict()


def test_the_transformer_passes_through_a_pipeline_clone_and_a_search(gravel, brick):
    crops = np.array([x[y : y + 64, :64] for x in (gravel, brick) for y in range(0, 512, 64)])
    labels = np.repeat([0, 1], 8)
    step = tx.TextureFeatures("lbp", radii=[1])
    assert clone(step).get_params() == {"features": "lbp", "radii": [1]}
    grid = {
        "texturefeatures__radii": [[1], [1, 2]],
        "texturefeatures__features": ["lbp", "lbp,tamura"],
    }
    search = GridSearchCV(
        make_pipeline(step, StandardScaler(), LinearSVC()), grid, cv=2, error_score="raise"
    )
    assert search.fit(crops, labels).best_score_ == 1
    table = (
        clone(step).set_params(radii=[2]).set_output(transform="pandas").fit_transform(list(crops))
    )
    assert table.iloc[3].to_dict() == tx.measure(crops[3], "lbp", radii=[2]).to_dict()
