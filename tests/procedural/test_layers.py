"""What holds for every layer, and where each one lies."""

import numpy as np
import pytest

import texturist as tx
from texturist.procedural.layers import LAYERS, Layer

each_layer = pytest.mark.parametrize("name", list(LAYERS))


@pytest.fixture(scope="module")
def slabs():
    """Dark slabs with joints between them, and a mask of the joints and of the slabs' rims."""
    edge = np.minimum(*(abs((each + 45) % 64 - 32) for each in np.indices((256, 256))))
    height = np.clip((edge - 3) / 2, 0, 1).astype(np.float32)
    maps = tx.MaterialMaps(np.full((256, 256, 3), 0.4, np.float32), height, depth=0.015)
    return maps, edge <= 3, (edge >= 5) & (edge <= 6)


def change(maps, layers):
    return abs(tx.add_layers(maps, layers).albedo - maps.albedo).mean(2)


@each_layer
def test_more_of_it_changes_more_and_the_result_tiles(name, slabs):
    none, some, most = (change(slabs[0], f"{name}:{amount}") for amount in (0, 0.3, 1))
    assert none.max() == 0 < some.mean() < most.mean()
    for lines in (some, some.T):
        steps = abs(lines - np.roll(lines, 1, 0)).mean(1)
        assert steps[0] <= 1.3 * steps[1:].max()


@pytest.mark.parametrize("name", ["moss", "rust", "dirt", "water", "snow"])
def test_it_gathers_in_joints(name, slabs):
    maps, joints, _ = slabs
    changed = change(maps, f"{name}:0.3")
    assert changed[joints].mean() > 1.5 * changed[~joints].mean()


def test_edges_wear_and_lose_their_paint_first(slabs):
    maps, joints, rims = slabs
    worn, painted = change(maps, "wear"), change(maps, "paint:0.6:white")
    assert worn[rims].mean() > 2 * worn[~rims].mean()
    assert painted[rims].mean() < 0.7 * painted[joints].mean()


@each_layer
def test_it_goes_on_a_flat_surface_and_keeps_holes_and_settings(name):
    opacity = np.eye(40, 56, dtype=np.float32)
    albedo = np.zeros((40, 56, 3), np.float32)
    flat = tx.MaterialMaps(albedo, 0 * opacity, depth=0, opacity=opacity, normals="directx")
    layers = [{"name": name, **options} for options in Layer(name).words.values()]
    made = tx.add_layers(flat, layers)
    np.testing.assert_array_equal(made.opacity, opacity)
    assert (made.normals, albedo.any(), flat.height.any()) == ("directx", False, False)


def test_a_photos_material_takes_layers(gravel):
    maps = tx.make_material(gravel[:128, :128], pick=False, rectify=False, grow=False).maps
    mossy = tx.add_layers(maps, "moss")
    green = mossy.albedo[..., 1] > mossy.albedo[..., 2] + 0.1
    assert 0.15 < green.mean() < 0.6
    assert maps.height[green].mean() < maps.height[~green].mean()
    assert mossy.tile == maps.tile


def test_text_and_dictionaries_give_the_same_layers():
    typed = tx.Recipe("sand", layers=["Paint:333:1, dirt", "moss:.25"])
    spelt = [
        {"name": "paint", "amount": 1, "colour": "#333333"},
        "dirt",
        {"name": "moss", "amount": 0.25},
    ]
    assert typed == tx.Recipe("sand", layers=spelt)


@pytest.mark.parametrize(
    ("layers", "message"),
    [
        ("mould", "Unknown layer"),
        ("moss:0.1:0.2", "amount twice"),
        ("wear:red", "Unknown option of wear"),
        ("moss:50", "from 0 to 1"),
        ([{"amount": 1}], "A layer is a name"),
        (3, "must be a list"),
        (["moss"] * 17, "up to 16"),
    ],
)
def test_a_bad_layer_is_refused(layers, message):
    with pytest.raises(tx.TexturistError, match=message):
        tx.Recipe("bricks", layers=layers)
