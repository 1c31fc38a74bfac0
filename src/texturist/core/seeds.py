"""Deriving a seed for each part of a job from the job's own seed."""

import hashlib
import json


def derive_seed(seed: int, *labels: str | int) -> int:
    """A 32-bit seed that depends on `seed` and `labels` alone, on any machine.

    Examples
    --------
    >>> derive_seed(0, "bark.jpg", 1) == derive_seed(0, "bark.jpg", 2)
    False
    """
    digest = hashlib.sha256(json.dumps([seed, *labels]).encode()).digest()
    return int.from_bytes(digest[:4], "big")
