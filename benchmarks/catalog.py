"""Indexing, search, the map, and Dask."""

import json
import os
import sqlite3
import subprocess
import sys
import tempfile
import time
from contextlib import closing
from pathlib import Path

import distributed
import numpy as np
from common import arguments, header, median_seconds, row, run_process

import texturist as tx
from texturist.catalog.records import ROW
from texturist.images.validation import covering

COMMAND = sys.executable, "-m", "texturist"


def make_photos(data, folder, count):
    """Different 512-pixel JPEG crops of the materials and of DTD."""
    paths, generator = (
        sorted([*data.glob("materials/*/*.jpg"), *data.glob("dtd10/*/*.jpg")]),
        np.random.default_rng(0),
    )
    for number in range(count):
        picture = tx.read(path := paths[number * 7 % len(paths)])
        side = int(min(picture.shape[:2]) * generator.uniform(0.6, 1))
        top, left = (generator.integers(length - side + 1) for length in picture.shape[:2])
        part = covering(picture[top : top + side, left : left + side], (512, 512))
        tx.write(
            folder / ("few" if number < count // 10 else "rest") / f"{path.stem}_{number}.jpg", part
        )


def swell(path, count):
    """Copies of the rows with noise on them, and a thumbnail each, stand in for a large library."""
    generator = np.random.default_rng(0)
    with closing(sqlite3.connect(path)) as database, database:
        real = database.execute(
            "SELECT model, numbers, jpeg FROM images JOIN thumbnails USING (digest)"
        ).fetchall()
        for number in range(len(real), count):
            model, numbers, jpeg = real[number % len(real)]
            own, digest = np.frombuffer(numbers, ROW).copy(), generator.bytes(16)
            own["embedding"] += generator.normal(0, 0.05, own["embedding"].shape)
            own["signature"] = generator.integers(-127, 128, 64)
            database.execute(
                "INSERT INTO images VALUES (NULL, ?, 0, 0, ?, ?, ?)",
                (b"copy/%d.jpg" % number, digest, model, own.tobytes()),
            )
            database.execute("INSERT INTO thumbnails VALUES (?, ?)", (digest, jpeg))


def scale_out(folder, scratch):
    processes, file = [], scratch / "scheduler.json"
    single = os.environ | {
        "OMP_NUM_THREADS": "1",
        "OPENBLAS_NUM_THREADS": "1",
        "OPENCV_FOR_THREADS_NUM": "1",
    }

    def start(*words):
        command = [
            sys.executable,
            "-m",
            "dask",
            *words,
            "--host=127.0.0.1",
            "--no-dashboard",
            "--dashboard-address=127.0.0.1:0",
        ]
        processes.append(
            subprocess.Popen(
                [*command, f"--scheduler-file={file}"], stderr=subprocess.DEVNULL, env=single
            )
        )

    some, times = sorted(folder.rglob("*.jpg"))[:1000], {}
    jobs = {
        "describe 1,000": lambda paths, **more: tx.describe_files(paths, **more),
        "synthesize 40": lambda paths, **more: tx.synthesize_files(
            paths[::25], tempfile.mkdtemp(dir=scratch), **more
        ),
    }
    try:
        start("scheduler", "--port=0")
        for count in (1, 2):
            start("worker", "--nthreads=1", "--no-nanny")
            with distributed.Client(scheduler_file=str(file), set_as_default=False) as client:
                client.wait_for_workers(count)
            address = json.loads(file.read_text())["address"]
            for name, job in jobs.items():
                job(some[:300], scheduler=address)
                began = time.perf_counter()
                job(some, scheduler=address)
                times.setdefault(name, []).append(time.perf_counter() - began)
    finally:
        for process in processes:
            process.kill()
    header("on Dask", "one worker, s", "two, s", "ratio")
    for name, (one, two) in times.items():
        row(name, one, two, one / two)


def main():
    given = arguments(__doc__, keep="", count=5000)
    with tempfile.TemporaryDirectory() as temporary:
        scratch = Path(given.keep or temporary)
        photos, path = scratch / "photos", scratch / "library.db"
        if not photos.exists():
            make_photos(given.data, photos, given.count)
        example = next((photos / "few").iterdir())
        header("command", "s", "MB")
        row(
            f"index {given.count // 10}",
            *run_process(*COMMAND, "index", photos / "few", "-o", Path(temporary, "few.db")),
        )
        path.unlink(missing_ok=True)
        row(f"index {given.count}", *run_process(*COMMAND, "index", photos, "-o", path))
        row("index them again", *run_process(*COMMAND, "index", photos, "-o", path))
        row(f"map {given.count}", *run_process(*COMMAND, "map", path, "-o", scratch / "map.html"))
        swell(path, 100_000)
        for request in (["--like", example], ["fine, dark"], ["--duplicates"]):
            row(f"search 100,000, {request[0]}", *run_process(*COMMAND, "search", path, *request))
        header("search 100,000, warm", "ms")
        for request in (
            {"like": example},
            {"like": example, "words": "darker"},
            {"words": "fine, dark blue"},
            {"words": "faded denim, not shiny"},
        ):
            row(
                " ".join(["--like"] * ("like" in request) + [request.get("words", "")]),
                1000 * median_seconds(lambda r=request: tx.search(path, **r), repeats=21)[0],
            )
        scale_out(photos, Path(temporary))


if __name__ == "__main__":
    main()
