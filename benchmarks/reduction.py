"""Reduced stacks beside evenly spaced lights at the same count."""

import tempfile
from pathlib import Path

import numpy as np
from common import arguments, header, row
from scipy.spatial.distance import cdist

import texturist as tx
from texturist.catalog.frame_selection import medoids
from texturist.catalog.reduction import frame_errors, measure_frames, summarise_errors

RENDERED = "matrix-transform", "forest-fire", "texton-addition"


def stacks(data, scratch):
    """Each stack's folder, and its lights' directions by file."""
    for folder in sorted((data / "light_stacks").iterdir()):
        lines = [line.split() for line in (folder / "dirs.lp").read_text().splitlines()[1:]]
        yield folder, {folder / name: list(map(float, way)) for name, *way in filter(None, lines)}
    for model in RENDERED:
        height, lights = tx.generate(model, (256, 256)), {}
        for slant in (15, 30, 45, 60, 75):
            for tilt in range(0, 360, 20):
                tx.write(
                    path := scratch / model / f"{slant}_{tilt:03}.png",
                    tx.render(height, slant, tilt),
                )
                up, round_ = np.radians([slant, tilt])
                lights[path] = [
                    np.sin(up) * np.cos(round_),
                    np.sin(up) * np.sin(round_),
                    np.cos(up),
                ]
        yield scratch / model, lights


def main():
    data = arguments(__doc__).data
    header("stack", "ratio", "even lights", "even, scaled", "paper's", "paper's, scaled", "ours")
    with tempfile.TemporaryDirectory() as scratch:
        for folder, lights in stacks(data, Path(scratch)):
            paths, apart = list(lights), cdist(*[list(lights.values())] * 2, "sqeuclidean")
            statistics, samples = measure_frames(paths)
            for ratio in (3, 6, 12):
                count = round(len(paths) / ratio)
                even = np.array(medoids(apart, count))
                sources = even[apart[:, even].argmin(1)]
                gains = samples.mean(1) / samples.mean(1)[sources]
                found = [
                    summarise_errors(*frame_errors(paths, sources, g, statistics))
                    for g in (gains**0, gains)
                ]
                for options in ({"scaling": False, "pixel_weight": 0}, {"pixel_weight": 0}, {}):
                    found.append(
                        tx.reduce_stack(
                            folder, Path(scratch, "s.zip"), count=count, **options
                        ).errors
                    )
                row(folder.name, ratio, *(f"{e.statistics:.2f}, {e.psnr:.1f}" for e in found))


if __name__ == "__main__":
    main()
