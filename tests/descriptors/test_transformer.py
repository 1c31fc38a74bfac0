"""`TextureFeatures` follows scikit-learn's API."""

import pickle

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.compose import make_column_transformer
from sklearn.exceptions import NotFittedError
from sklearn.utils import estimator_checks, get_tags

import texturist as tx


@pytest.fixture
def crops(gravel):
    return np.array([gravel[top : top + 32, :32] for top in (0, 100, 200)])


# The other checks pass tables of numbers, or take `**options` for one parameter.
@pytest.mark.parametrize(
    "check",
    [
        "check_estimator_cloneable",
        "check_estimator_repr",
        "check_estimator_tags_renamed",
        "check_get_params_invariance",
        "check_mixin_order",
        "check_no_attributes_set_in_init",
        "check_parameters_default_constructible",
        "check_set_params",
        "check_transformers_unfitted",
        "check_valid_tag_types",
    ],
)
def test_scikit_learns_own_checks(check):
    getattr(estimator_checks, check)("TextureFeatures", tx.TextureFeatures())


def test_the_tags_say_that_it_takes_images_and_not_a_table():
    tags = get_tags(tx.TextureFeatures()).input_tags
    assert (tags.two_d_array, tags.three_d_array, tags.string) == (False, True, True)


def test_every_form_of_input_gives_the_same_rows(crops):
    paths = [f"{number}.tif" for number in range(len(crops))]
    for path, crop in zip(paths, crops, strict=True):
        tx.write(path, crop, bits=32)
    step, table = tx.TextureFeatures(radii=[1]), pd.DataFrame({"path": paths}, index=[7, 8, 9])
    expected = [tx.measure(crop, "lbp", radii=[1]).values for crop in crops]
    for images in (crops, iter(crops), paths, np.array(paths), table, table.path, table.to_numpy()):
        np.testing.assert_array_equal(step.fit_transform(images), expected)
    np.testing.assert_array_equal(step.fit(X=crops, y=None).transform(X=crops), expected)
    np.testing.assert_array_equal(pickle.loads(pickle.dumps(step)).transform(crops), expected)
    columns = make_column_transformer((step, ["path"]))
    np.testing.assert_array_equal(columns.fit_transform(table), expected)
    assert list(step.set_output(transform="pandas").fit_transform(table).index) == [7, 8, 9]


def test_a_folder_of_frames_is_one_row(crops):
    for number, crop in enumerate(crops):
        tx.write(f"frames/{number}.png", crop)
    assert tx.TextureFeatures("material").fit_transform(["frames"]).shape == (1, 11)


@pytest.mark.parametrize("images", ["a.png", np.eye(32), [], pd.DataFrame({"a": ["x"], "b": "y"})])
def test_what_is_not_a_list_of_images_is_refused(images):
    with pytest.raises(tx.TexturistError, match="Give"):
        tx.TextureFeatures().fit(images)


def test_unknown_parameters_are_refused(crops):
    step = tx.TextureFeatures(radii=[1])
    with pytest.raises(ValueError, match="nonsense"):
        step.set_params(radii=[2], nonsense=1)
    assert step.radii == clone(step).radii == [1]
    with pytest.raises(ValueError, match="levels"):
        step.set_params(levels=8).fit(crops)
    with pytest.raises(NotFittedError):
        step.transform(crops)
