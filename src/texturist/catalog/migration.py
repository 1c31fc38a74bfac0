"""Reading the rows of an index that release 0.1.0 made, without its images."""

from pathlib import Path

import numpy as np
from numpy.lib.recfunctions import structured_to_unstructured

from texturist.catalog.records import ROW
from texturist.core.arrays import Array
from texturist.core.fitted import load_fitted

FILE = Path(__file__).with_name("migration.npz")
RELEASED_ID = "746544eb3f376b44"
RELEASED_ROW = np.dtype(
    [
        ("embedding", "<f4", 78),
        ("grey_embedding", "<f4", 78),
        ("scales", "<f4", 12),
        ("texturality", "<f4"),
        ("colour", "<f4", 3),
        ("signature", "i1", 64),
    ]
)
ESTIMATED = ("embedding", "grey_embedding", "meaning", "scales")


def released_numbers(rows: Array) -> Array:
    """All that a released row says of its image's look, and a constant."""
    numbers = structured_to_unstructured(rows[list(RELEASED_ROW.names or ())[:-1]])
    return np.column_stack([numbers, np.ones(len(rows), np.float32)])


def migrated(released: Array) -> Array:
    """Rows of the light model, estimated from the released ones by a fitted linear map."""
    rows, numbers = np.empty(len(released), ROW), released_numbers(released)
    for name in ROW.names or ():
        rows[name] = numbers @ load_fitted(FILE)[name] if name in ESTIMATED else released[name]
    rows["scales"] = rows["scales"].clip(1, 9)
    rows["meaning"] /= np.linalg.norm(rows["meaning"], axis=1, keepdims=True)
    return rows
