"""Processor time, on one thread, of a preview and of writing the maps. Linux only."""

import statistics
import sys
import tempfile
import time
from pathlib import Path

from common import header, row, run_process, threads

import texturist as tx

FAMILIES = ["bricks", "gravel", "perforated"]
EXPORTS = [(None, "png"), ("unreal", "png"), ("gltf", "png"), (None, "exr")]


def seconds(job, *arguments, **options):
    start = time.process_time()
    job(*arguments, **options)
    return time.process_time() - start


def main():
    header("family", "256x256 preview, ms", *(f"{t or 'plain'} {f}, s" for t, f in EXPORTS), "MB")
    for name in FAMILIES:
        small, large = (tx.Recipe(name).maps((side, side)) for side in (256, 4096))
        with threads(1), tempfile.TemporaryDirectory() as scratch:
            preview = statistics.median(seconds(small.lit) for _ in range(21))
            times = []
            for place, (target, form) in enumerate(EXPORTS):
                fresh = large.replace(depth=large.depth)  # without its normals and occlusion
                folder = Path(scratch, str(place))
                times.append(seconds(fresh.save, folder, name, target=target, format=form))
            command = "generate", name, "--size", 4096, "--maps", "-o", Path(scratch, "command")
            _, peak = run_process(sys.executable, "-m", "texturist", *command)
        row(name, 1000 * preview, *times, round(peak))


if __name__ == "__main__":
    main()
