"""What the tests and the docstring examples share."""

import numpy as np
import pytest
from hypothesis import HealthCheck, settings

import texturist as tx

settings.register_profile(
    "quick",
    max_examples=25,
    deadline=None,
    derandomize=True,
    database=None,
    suppress_health_check=[HealthCheck.function_scoped_fixture, HealthCheck.too_slow],
)
settings.load_profile("quick")


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch, doctest_namespace):
    monkeypatch.chdir(tmp_path)
    doctest_namespace["np"] = np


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
def stripes():
    """Makes a grating whose stripes run at an angle, anticlockwise as the picture is seen."""

    def make(degrees, wavelength=8, side=128):
        rows, columns = np.mgrid[:side, :side]
        across = columns * np.sin(np.radians(degrees)) + rows * np.cos(np.radians(degrees))
        return 0.5 + 0.4 * np.sin(2 * np.pi * across / wavelength)

    return make
