"""Making a height map look like a photo: relit, stained, grainy and slightly warped."""

import cv2
import numpy as np

import texturist as tx

SIDE = 384  # the largest size that the measures of appearance use


def simulate_photo(height, generator):
    random = generator.random
    light = {"slant": generator.uniform(15, 55), "tilt": generator.uniform(0, 360)}
    lit = _standardised(tx.render(height, **light, mode="direct", tile=True))
    cut = np.quantile(height[::4, ::4], generator.uniform(0.15, 0.85))
    paint = _standardised(
        np.tanh(
            _standardised(height) * 10 ** generator.uniform(-0.7, 0.8)
            - (cut - height.mean()) / height.std()
        )
    )
    share = np.clip(generator.uniform(-0.2, 1.3), 0, 1)
    picture = _standardised(share * paint * (1 if random() < 0.8 else -1) + (1 - share) * lit)
    rows, columns = np.indices(picture.shape, np.float32)
    bend = 3 * random() ** 2
    places = (at + bend * _noise(generator, 5) for at in (columns, rows))
    picture = cv2.remap(picture, *places, cv2.INTER_LINEAR, borderMode=cv2.BORDER_WRAP)
    picture = cv2.GaussianBlur(picture, (0, 0), 0.2 + random() ** 3)
    picture *= np.exp(0.3 * random() ** 2 * _noise(generator, 6))
    for cells, most in ((3, 0.7), (12, 0.35), (48, 0.3), (160, 0.5), (SIDE, 0.6)):
        picture += most * random() ** 1.5 * _noise(generator, cells)
    mean, contrast = generator.uniform(0.25, 0.7), 10 ** generator.uniform(-1.6, -0.55)
    return np.round(255 * (mean + contrast * _standardised(picture)).clip(0, 1)).astype(np.uint8)


def _standardised(plane):
    return ((plane - plane.mean()) / (plane.std() + 1e-6)).astype(np.float32)


def _noise(generator, cells):
    coarse = generator.standard_normal((cells, cells), np.float32)
    return cv2.resize(coarse, (SIDE, SIDE), interpolation=cv2.INTER_CUBIC)
