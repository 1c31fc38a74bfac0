"""Saving and loading the weights of fitted models, as .npz files of plain arrays."""

from collections.abc import Mapping
from functools import cache
from pathlib import Path

import numpy as np

from texturist.core.arrays import Array


def save_fitted(path: Path, arrays: Mapping[str, object]) -> None:
    """Store named arrays. Floats become float32, unless they are float16 already."""
    plain = {name: np.asarray(values) for name, values in arrays.items()}
    small = {name: a.astype(np.float32) if a.dtype == float else a for name, a in plain.items()}
    np.savez_compressed(path, allow_pickle=False, **small)


@cache
def load_fitted(path: Path) -> dict[str, Array]:
    """The arrays in a file, with float16 widened. They are shared: do not write to them."""
    with np.load(path) as file:
        return {n: a.astype(np.float32) if a.dtype == np.float16 else a for n, a in file.items()}
