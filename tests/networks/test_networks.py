import hashlib
from pathlib import Path

import numpy as np
import pytest

import texturist as tx
from texturist.networks.text import text_network
from texturist.networks.vision import WEIGHTS, vision_network
from texturist.networks.weights import FOLDER_VARIABLE, HubFile, MissingWeightsError


def test_weights_come_from_a_folder_and_must_be_the_expected_ones(monkeypatch):
    monkeypatch.setenv(FOLDER_VARIABLE, "weights")
    file = HubFile("maker/small", "model.bin", hashlib.sha256(b"right").hexdigest())
    with pytest.raises(MissingWeightsError, match="There is no"):
        file.read()
    Path("weights/small").mkdir(parents=True)
    Path("weights/small/model.bin").write_bytes(b"wrong")
    with pytest.raises(MissingWeightsError, match="not the file"):
        file.read()
    Path("weights/small/model.bin").write_bytes(b"right")
    assert file.read() == b"right"


def test_patches_come_at_any_size_and_follow_what_they_show(networks, gravel, brick):
    picture = np.hstack([gravel[:130, :140], brick[:130, :145]])
    whole, patches = vision_network()(picture)
    assert (whole.shape, patches.shape) == ((4, 384), (4, 9, 20, 384))
    unit = patches[-1] / np.linalg.norm(patches[-1], axis=-1, keepdims=True)
    like_gravel = unit @ (unit[:, :3].mean((0, 1)) - unit[:, -3:].mean((0, 1))) > 0
    assert like_gravel[:, :9].all()
    assert not like_gravel[:, 11:].any()
    with pytest.raises(tx.TexturistError, match="not 140x13"):
        vision_network()(gravel[:13, :140])


def test_the_thread_count_changes_nothing(networks, wood):
    with tx.threads(1):
        alone = vision_network()(wood)
    with tx.threads(2):
        np.testing.assert_array_equal(vision_network()(wood).patches, alone.patches)


def test_the_vision_network_agrees_with_its_reference(networks, wood):
    torch, transformers = pytest.importorskip("torch"), pytest.importorskip("transformers")
    picture = wood[:168, :252]
    pixels = (picture - np.float32([0.485, 0.456, 0.406])) / np.float32([0.229, 0.224, 0.225])
    with torch.inference_mode():
        reference = transformers.AutoModel.from_pretrained(WEIGHTS.repository)
        theirs = reference(torch.tensor(pixels).permute(2, 0, 1)[None]).last_hidden_state[0].numpy()
    whole, patches = vision_network()(picture)
    ours = np.vstack([whole[-1], patches[-1].reshape(-1, 384)])
    cosines = (ours * theirs).sum(1) / np.linalg.norm(ours, axis=1) / np.linalg.norm(theirs, axis=1)
    assert cosines[0] > 0.97
    assert cosines.mean() > 0.97


def test_like_phrases_lie_close(networks):
    jeans, denim, gravel = map(text_network(), ("blue jeans", "faded denim", "wet gravel"))
    assert jeans @ denim > jeans @ gravel + 0.2
    assert np.isfinite(text_network()("\udc80 " + "word " * 200)).all()
