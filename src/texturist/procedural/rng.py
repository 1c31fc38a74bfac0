"""Counter-based random numbers for kernels, which depend on an index and not on call order."""

import numpy as np

from texturist.core.jit import inlined


@inlined
def hashed(key: int, index: int) -> float:
    """A uniform number from 0 to 1 that depends on `key` and `index` alone (SplitMix64)."""
    z = np.uint64(key) + np.uint64(index) * np.uint64(0x9E3779B97F4A7C15)
    z = (z ^ z >> np.uint64(30)) * np.uint64(0xBF58476D1CE4E5B9)
    z = (z ^ z >> np.uint64(27)) * np.uint64(0x94D049BB133111EB)
    return float((z ^ z >> np.uint64(31)) >> np.uint64(11)) / 2**53
