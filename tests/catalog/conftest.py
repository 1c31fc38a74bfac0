import numpy as np
import pytest

import texturist as tx


@pytest.fixture
def photos(gravel, brick, wood, stripes):
    """The folder `photos`, with twelve images, indexed as library.db."""
    tint = np.float32([1, 0.45, 0.3])
    images = {
        "stone/gravel1.png": gravel[:200, :200],
        "stone/gravel2.png": gravel[300:500, 300:500],
        "stone/gravel_dark.png": gravel[:200, 300:500] * 0.45,
        "stone/gravel_red.png": gravel[300:500, :200, None] * tint * 1.4 % 1,
        "stone/gravel_coarse.png": gravel[200:280, 200:280],
        "stone/gravel_fine.png": gravel,
        "brick1.png": brick[:256, :256],
        "brick2.png": brick[256:, 256:],
        "wood.png": wood,
        "across.png": stripes(0),
        "down.png": stripes(90),
        "leaning.png": stripes(45, 14),
    }
    for name, image in images.items():
        tx.write(f"photos/{name}", image)
    assert tx.index("photos", "library.db").measured == 12
    return images
