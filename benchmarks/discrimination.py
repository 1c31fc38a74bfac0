"""How often the same-texture test rejects at the 5% level, beside a textbook chi-square.

The stationary processes are simulated, and every sample is a fresh draw.
"""

from itertools import combinations

import cv2
import numpy as np
from common import arguments, crop, header, pictures, row
from scipy import spatial, stats

from texturist.descriptors.discrimination import DEFAULT_FEATURES, same_process
from texturist.descriptors.family import DESCRIPTORS

SETTINGS = DESCRIPTORS.settings_of_each(DEFAULT_FEATURES, {})
SIDE = 256


def blurred(random, across, down=None):
    """Gaussian noise of unit variance, blurred by these sigmas."""
    down = down or across
    noise = random.standard_normal((SIDE + 128,) * 2, np.float32)
    field = cv2.GaussianBlur(noise, (0, 0), across, sigmaY=down)[64:-64, 64:-64]
    return field * np.sqrt(4 * np.pi * across * down)


def mosaic(random):
    """Voronoi cells of random greys, about 16 pixels across."""
    sites = random.uniform(-64, SIDE + 64, (random.poisson(576), 2))
    nearest = spatial.KDTree(sites).query(np.indices((SIDE, SIDE)).reshape(2, -1).T)[1]
    return random.random(len(sites))[nearest].reshape(SIDE, SIDE)


def weave(random, period):
    waves = [np.sin(np.arange(SIDE) * 2 * np.pi / period + random.uniform(0, 7)) for _ in range(2)]
    return 0.5 + 0.1 * np.add.outer(*waves) + 0.05 * blurred(random, 1.5)


PROCESSES = {
    "white noise": lambda random: random.random((SIDE, SIDE)),
    "blurred noise, sigma 2": lambda random: 0.5 + 0.12 * blurred(random, 2),
    "blurred noise, sigma 8": lambda random: 0.5 + 0.12 * blurred(random, 8),
    "streaks, sigma 12 by 1": lambda random: 0.5 + 0.12 * blurred(random, 12, 1),
    "sparse black and white blobs": lambda random: 1.0 * (blurred(random, 3) > 1),
    "Voronoi mosaic": mosaic,
}


def rejections(pairs):
    """The count of pairs, and the percentage that each test rejects."""
    p_values = []
    for pair in pairs:
        pair = [np.float32(np.round(image.clip(0, 1) * 255) / 255) for image in pair]
        counts = np.array([np.histogram(image, 32, (0, 1))[0] for image in pair])
        textbook = stats.chi2_contingency(counts[:, counts.any(0)]).pvalue
        p_values.append([same_process(pair, SETTINGS)[0], textbook])
    return len(p_values), *(100 * np.mean(np.array(p_values) <= 0.05, 0))


def main():
    given = arguments(__doc__, pairs=400)
    random = np.random.default_rng(0)
    header("pairs of 256x256 samples", "count", "ours rejects, %", "textbook chi-square, %")
    for name, draw in PROCESSES.items():
        row(name, *rejections((draw(random), draw(random)) for _ in range(given.pairs)))
    periods = random.uniform(5, 30, given.pairs)
    weaves = ((weave(random, period), weave(random, period)) for period in periods)
    row("noisy weave, period 5 to 30", *rejections(weaves))
    pages = pictures(given.data / "brodatz").values()
    row("different Brodatz pages", *rejections(combinations([crop(p, SIDE) for p in pages], 2)))
    apart = ([crop(page, SIDE), crop(page, SIDE, corner=340)] for page in pages)
    row("two parts of one Brodatz page", *rejections(apart))


if __name__ == "__main__":
    main()
