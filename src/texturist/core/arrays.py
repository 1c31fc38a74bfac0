"""Names for the array types that recur in signatures."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Array: TypeAlias = NDArray[Any]
Picture: TypeAlias = NDArray[np.float32]
Shape: TypeAlias = tuple[int, int]
Box: TypeAlias = tuple[slice, slice]
"""A rectangle, as slices of rows and of columns."""
