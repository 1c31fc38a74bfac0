"""NumPy's .npy files: one picture, or a stack of them along the first axis."""

from collections.abc import Iterator
from functools import partial
from typing import BinaryIO

import numpy as np

from texturist.core.errors import TexturistError
from texturist.core.files import PathLike
from texturist.images.decoders.page import Page
from texturist.images.pixels import is_stack


def pages(_file: BinaryIO, path: PathLike) -> Iterator[Page]:
    try:
        values = np.load(path, mmap_mode="r", allow_pickle=False)
    except (OSError, ValueError, EOFError) as error:
        raise TexturistError(
            f"{path} is cut short, or holds Python objects. Save a plain array of numbers."
        ) from error
    is_channels_first = values.ndim == 3 and is_stack(values) and len(values) in (3, 4)
    if not 2 <= values.ndim <= 4 or not values.size or is_channels_first:
        raise TexturistError(
            f"{path} has shape {values.shape}. Save a picture as (rows, columns) or (rows, "
            "columns, channels), and a stack as (frames, rows, columns, channels)."
        )
    bits = 32 if values.dtype.kind == "f" else min(32, 8 * values.itemsize)
    for frame in values if is_stack(values) else [values]:
        yield Page(frame.shape[:2], bits, partial(np.array, frame))
