"""Noise beside pyfastnoiselite, and every model's time and memory."""

import sys
from functools import partial

import numpy as np
from common import header, median_seconds, row, run_process, threads
from pyfastnoiselite.pyfastnoiselite import FastNoiseLite, FractalType, NoiseType

import texturist as tx

SIDE = 2048


def peer(kind, cells, octaves=1):
    """Its coordinates are made beforehand. It cannot tile, and has one thread."""
    noise = FastNoiseLite(0)
    noise.noise_type, noise.frequency = kind, cells / SIDE
    if octaves > 1:
        noise.fractal_type, noise.fractal_octaves = FractalType.FractalType_FBm, octaves
    return partial(noise.gen_from_coords, np.indices((SIDE, SIDE), np.float32).reshape(2, -1))


def main():
    header("at 2048x2048", "ours, ms", "pyfastnoiselite, ms", "times faster", "on two threads")
    for name, model, options, theirs in [
        ("Perlin, 6 octaves", "perlin", {"octaves": 6}, peer(NoiseType.NoiseType_Perlin, 6, 6)),
        ("cellular", "cellular", {}, peer(NoiseType.NoiseType_Cellular, 12)),
    ]:
        times = []
        for count in (1, 2):
            with threads(count):
                times.append(
                    median_seconds(
                        partial(tx.generate, model, (SIDE, SIDE), **options), theirs, repeats=15
                    )
                )
        row(name, *(1000 * each for each in times[0]), *(other / ours for ours, other in times))

    header("model", "512x512, slowest of 12 draws, ms", "4096x4096 from start, s", "peak MB")
    for name in tx.models():
        draws = [tx.Recipe.random(name, seed).generate for seed in range(12)]
        code = f"import texturist as tx; tx.generate('{name}', (4096, 4096))"
        slowest = max(median_seconds(*draws, repeats=1))
        seconds, peak = run_process(sys.executable, "-c", code)
        row(name, 1000 * slowest, seconds, round(peak))


if __name__ == "__main__":
    main()
