import numpy as np
import pytest

import texturist as tx


@pytest.fixture(scope="session")
def mosaic(gravel, brick):
    """Grass, gravel and brick with equal means, and the true regions."""
    y, x = np.indices((320, 400))
    regions = np.where(np.hypot(y - 160, x - 200) < 85, 2, x > 180 + y / 8)
    pieces = [each[:320, :400] for each in (tx.read(tx.sample("grass")), brick, gravel)]
    levelled = [p - p[regions == n].mean() + 0.5 for n, p in enumerate(pieces)]
    return np.choose(regions, levelled).clip(0, 1), regions
