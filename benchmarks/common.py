"""What the benchmarks share: their inputs, their clock and their tables."""

import argparse
import os
import statistics
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import cv2
import numpy as np
from threadpoolctl import threadpool_limits

import texturist as tx


def arguments(description, **extra):
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--data", type=Path, required=True, help="see docs/benchmarks.md")
    for name, default in extra.items():
        parser.add_argument(f"--{name}", type=type(default), default=default)
    return parser.parse_args()


def crop(picture, side, grey=True, corner=37):
    """A square of the picture, tiled if it is too small, in 8-bit levels."""
    if grey and picture.ndim == 3:
        picture = np.round(picture @ np.float32([0.2126, 0.7152, 0.0722]) * 255) / 255
    places = np.arange(corner, corner + side)
    return np.ascontiguousarray(picture.take(places, 0, mode="wrap").take(places, 1, mode="wrap"))


def pictures(folder, count=None):
    """Pictures from a folder by name, evenly spread over it."""
    paths = sorted(path for path in folder.iterdir() if path.suffix in (".gif", ".jpg", ".png"))
    count = count or len(paths)
    chosen = [(2 * index + 1) * len(paths) // (2 * count) for index in range(count)]
    return {paths[i].stem.split("_")[0]: tx.read(paths[i]) for i in chosen}


def median_seconds(*jobs, repeats=7):
    """Each job's median time. They run by turns, after one run each to warm up."""
    times = [[] for _ in jobs]
    for _ in range(repeats + 1):
        for job, own in zip(jobs, times, strict=True):
            start = time.perf_counter()
            job()
            own.append(time.perf_counter() - start)
    return [statistics.median(own[1:]) for own in times]


@contextmanager
def threads(count):
    """The same number of threads for us, OpenCV, and the BLAS and OpenMP under the peers."""
    before = cv2.getNumThreads()
    cv2.setNumThreads(count)
    with tx.threads(count), threadpool_limits(count):
        yield
    cv2.setNumThreads(before)


def run_process(*command, **environment):
    """Seconds and peak megabytes of a command. Linux only.

    A small process starts it, as a child of this one would inherit its peak.
    """
    script = (
        "import resource, subprocess, sys;"
        "status = subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL).returncode;"
        "assert status in (0, 3);"  # 3 is a verdict, not an error
        "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
    )
    start = time.perf_counter()
    done = subprocess.run(
        [sys.executable, "-S", "-c", script, *map(str, command)],
        env={**os.environ, **environment},
        capture_output=True,
        check=True,
    )
    return time.perf_counter() - start, int(done.stdout) / 1024


def header(*cells):
    print()
    row(*cells)
    row(*["---"] * len(cells))


def row(*cells):
    shown = (f"{cell:.3g}" if isinstance(cell, float) and cell < 999 else cell for cell in cells)
    print(
        "|",
        " | ".join(f"{c:.0f}" if isinstance(c, float) else str(c) for c in shown),
        "|",
        flush=True,
    )
