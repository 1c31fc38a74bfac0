"""Options that apply to all files: which value is white, and which files may be replaced."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import NamedTuple

from texturist.core.errors import TexturistError, check_integer, check_number


class FileOptions(NamedTuple):
    bit_depth: int | None = None
    white: float | None = None
    overwrite: bool = False


_options: ContextVar[FileOptions] = ContextVar("file_options", default=FileOptions())  # noqa: B039


def current_file_options() -> FileOptions:
    """The options of the enclosing `file_options` block."""
    return _options.get()


@contextmanager
def file_options(
    bit_depth: int | None = None, white: float | None = None, overwrite: bool | None = None
) -> Iterator[None]:
    """Set how images are read and what may be replaced, for every call inside a ``with`` block.

    An option that is not given keeps the value that it has outside the block.

    Parameters
    ----------
    bit_depth : int, optional
        How many bits the camera filled, such as 12. It applies to images of 16-bit or 32-bit whole
        numbers that do not state their own range.
    white : float, optional
        The value that stands for white in files of floats, such as OpenEXR. Higher values are
        clipped. By default white is 1, and a file that goes clearly higher is refused.
    overwrite : bool, default False
        Let a job replace files whose names it derives, such as ``wall_normal.png``, even if they
        are the user's own or another job's. An input is never replaced.

    Yields
    ------
    None
        The options hold until the block ends.

    Examples
    --------
    >>> import texturist as tx
    >>> from_camera = np.array([[0, 4095]], np.uint16)
    >>> with tx.file_options(bit_depth=12):
    ...     float(tx.even_lighting(from_camera).max()) > 0.4
    True
    """
    if bit_depth is not None:
        bit_depth = check_integer("bit_depth", bit_depth, 1, 32)
    if white is not None:
        white = check_number("white", white, 1e-6, 1e12)
    if overwrite not in (None, True, False):
        raise TexturistError(f"overwrite must be True or False, not {overwrite!r}.")
    outer = _options.get()
    token = _options.set(
        FileOptions(
            bit_depth or outer.bit_depth,
            white or outer.white,
            outer.overwrite if overwrite is None else overwrite,
        )
    )
    try:
        yield
    finally:
        _options.reset(token)
