"""What the tests and the docstring examples share."""

import os
from importlib.util import find_spec
from pathlib import Path

import cv2
import numpy as np
import pytest
from hypothesis import HealthCheck, settings

import texturist as tx
from texturist.networks.text import text_network
from texturist.networks.vision import vision_network
from texturist.networks.weights import MissingWeightsError
from texturist.perception.models import FULL, LIGHT, MODELS, VARIABLE

settings.register_profile(
    "quick",
    max_examples=25,
    deadline=None,
    derandomize=True,
    database=None,
    suppress_health_check=[HealthCheck.function_scoped_fixture, HealthCheck.too_slow],
)
settings.load_profile("quick")

# So that a test gives the same result with the hub and without. `each_model` tests both.
os.environ[VARIABLE] = LIGHT

# Looking for examples in these modules would import PyTorch, which is optional.
collect_ignore_glob = [] if find_spec("torch") else ["*/ps/autograd.py", "*/ps/tensors.py"]


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch, doctest_namespace):
    monkeypatch.chdir(tmp_path)
    doctest_namespace["np"] = np


@pytest.fixture(scope="session")
def networks():
    """Skips the test if the pretrained networks cannot be had."""
    try:
        vision_network(), text_network()
    except MissingWeightsError as error:
        pytest.skip(str(error))


@pytest.fixture
def full_model(networks, monkeypatch):
    monkeypatch.setenv(VARIABLE, FULL)


@pytest.fixture(params=MODELS)
def each_model(request):
    if request.param == FULL:
        request.getfixturevalue("full_model")
    return request.param


def _read_only(name):
    picture = tx.read(tx.sample(name))
    picture.flags.writeable = False
    return picture


@pytest.fixture(scope="session")
def gravel():
    return _read_only("gravel")


@pytest.fixture(scope="session")
def brick():
    return _read_only("brick")


@pytest.fixture(scope="session")
def wood():
    return _read_only("wood")


@pytest.fixture
def write_video(gravel):
    """Writes two seconds of gravel that slides upwards, in the codec with these four letters."""

    def write(path, codec, shape=(48, 64)):
        Path(path).parent.mkdir(exist_ok=True)
        film = cv2.VideoWriter(str(path), cv2.VideoWriter.fourcc(*codec), 10, shape[::-1])
        for shift in range(20):
            levels = cv2.resize(
                (255 * gravel[shift : shift + 48, :64]).astype(np.uint8), shape[::-1]
            )
            film.write(np.dstack([levels] * 3))
        film.release()

    return write


@pytest.fixture
def stripes():
    """Makes a grating whose stripes run at an angle, anticlockwise as the picture is seen."""

    def make(degrees, wavelength=8, side=128):
        rows, columns = np.mgrid[:side, :side]
        across = columns * np.sin(np.radians(degrees)) + rows * np.cos(np.radians(degrees))
        return 0.5 + 0.4 * np.sin(2 * np.pi * across / wavelength)

    return make
