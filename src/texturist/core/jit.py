"""How Numba kernels are declared: cached, free of the GIL, and announced when they compile."""

import logging
import os
from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba.core import caching, cgutils, event, types
from numba.extending import intrinsic

Function = TypeVar("Function", bound=Callable[..., Any])

# Without fastmath LLVM may not reorder a sum, and so cannot vectorise one.
_OPTIONS: dict[str, Any] = {"nogil": True, "fastmath": True, "error_model": "numpy"}


ZERO = cast(float, np.float32(0))
"""A float32 zero for starting a sum in a kernel. A plain 0.0 would make the sum float64."""

signed = cast(Callable[[Any], int], np.int64)
"""Converts an unsigned value to int64 in a kernel, where `int` would leave it unsigned."""


class _BestEffortCache(caching.FunctionCache):
    """Numba's cache, except that a full disk only means compiling again next time."""

    def save_overload(self, sig: Any, data: Any) -> None:
        try:
            super().save_overload(sig, data)  # type: ignore[no-untyped-call]
        except OSError:
            # The index is written first, and may now point at the code of an older version.
            with suppress(OSError):
                os.unlink(self._cache_file._index_path)


def kernel(function: Function) -> Function:
    """Compile `function` on first use, and keep the result on disk if any folder is writable."""
    dispatcher: Any = numba.njit(**_OPTIONS)(function)
    with suppress(RuntimeError):
        dispatcher._cache = _BestEffortCache(function)  # type: ignore[no-untyped-call]
    return cast(Function, dispatcher)


def inlined(function: Function) -> Function:
    """Compile a helper that only kernels call, and inline it into them."""
    wrappers: dict[str, Any] = {"no_cpython_wrapper": True, "no_cfunc_wrapper": True}
    return cast(Function, numba.njit(forceinline=True, **wrappers, **_OPTIONS)(function))


def _row(_context: Any, array: Any, index: Any) -> Any:
    """In a kernel, `row(array, (i, y))` points at `array[i, y, 0]`. Rows must be contiguous.

    Planes have padded rows (see `core.fft`), so Numba sees them as strided and will not
    vectorise a loop that indexes them. It does vectorise one over this pointer.
    """

    def emit(context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        view = context.make_array(array)(context, builder, arguments[0])
        leading = [
            context.cast(builder, value, kind, types.intp)
            for value, kind in zip(cgutils.unpack_tuple(builder, arguments[1]), index, strict=True)
        ]
        first = context.get_constant(types.intp, 0)
        return cgutils.get_item_pointer(context, builder, array, view, [*leading, first])

    return types.CPointer(array.dtype)(array, index), emit


row = cast(Callable[[Any, tuple[int, ...]], Any], intrinsic(_row))


class _CompilationNotice(event.Listener):
    """Explains the pause of a first run. Loading from the cache raises no such event."""

    given = False

    def on_start(self, event: Any) -> None:
        if not self.given and event.data["dispatcher"].__module__.startswith("texturist."):
            self.given = True
            logging.getLogger("texturist").warning(
                "Compiling for this machine. It takes a few seconds and is cached for later runs."
            )

    def on_end(self, event: Any) -> None:
        pass


event.register("numba:compile", _CompilationNotice())
