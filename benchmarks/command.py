"""Every verb from start to exit, on three sizes of colour photo, with its peak memory."""

import sys
import tempfile
from contextlib import chdir
from pathlib import Path
from subprocess import CalledProcessError

import cv2
import numpy as np
from common import arguments, crop, header, row, run_process

import texturist as tx

TEXTURIST = Path(sys.executable).with_name("texturist")
SIZES = {"64²": (64, 64), "512²": (512, 512), "24 MP": (4000, 6000)}
LINES = (
    "report a.jpg -o out.html",
    "measure a.jpg",
    "describe a.jpg",
    "compare a.jpg few/b.jpg",
    "dense a.jpg -o out.png",
    "textons a.jpg -o out.png",
    "synthesize a.jpg --size 1024 -o out.png",
    "synthesize a.jpg --method ps --size 256 -o out.png",
    "tile a.jpg -o out.jpg",
    "inpaint a.jpg hole.png -o out.jpg",
    "boundaries a.jpg -o out.png",
    "segment a.jpg -o out.png",
    "rectify a.jpg --slant 30 --tilt 90 -o out.jpg",
    "generate cellular --size SIZE -o out.png",
    "render a.jpg -o out.jpg",
    "design --like a.jpg -o OUT",
    "index few -o OUT.db",
    "search ../512²/library.db --like a.jpg",
    "map few -o out.html",
    "reduce few --count 1 -o out.zip",
    "stimuli a.jpg --metamers 1 -o OUT",
    "material a.jpg --size 1024 -o OUT",
    "inspect a.jpg --good ../512²/few",
    "match a.jpg --approved few",
    "study new few -o OUT",
)


def prepare(folder, rock, shape):
    """`a.jpg`, a hole in it, and three photos like it in `few`."""
    for number, name in enumerate(("a", "few/b", "few/c", "few/d")):
        part = crop(rock, min(1024, shape[0]), False, 100 * number)
        tx.write(
            folder / f"{name}.jpg",
            cv2.resize(part, shape[::-1], interpolation=cv2.INTER_CUBIC).clip(0, 1),
        )
    middle = shape[1] // 2, shape[0] // 2
    tx.write(
        folder / "hole.png", cv2.circle(np.zeros(shape, np.uint8), middle, shape[0] // 12, 255, -1)
    )


def main():
    given = arguments(__doc__, only="", cold=1)
    rock = tx.read(given.data / "ambientcg/Rock020_1K_Color.jpg")
    with tempfile.TemporaryDirectory() as scratch:
        for name, shape in SIZES.items():
            prepare(Path(scratch, name), rock, shape)
        tx.index(Path(scratch, "512²/few"), Path(scratch, "512²/library.db"))

        def timed(number, line, size, **environment):
            words = line.replace("SIZE", "{1}x{0}".format(*SIZES[size])).replace(
                "OUT", f"out{number}{len(environment)}"
            )
            try:
                with chdir(Path(scratch, size)):
                    seconds, peak = run_process(TEXTURIST, *words.split(), **environment)
            except CalledProcessError as error:
                return (
                    error.stderr.decode().partition("texturist: ")[2].partition("\n")[0] or "failed"
                )
            return f"{seconds:.1f}, {peak:.0f}"

        header("texturist ...", *SIZES, "512², first run")
        for number, line in enumerate(
            line for line in LINES if line.startswith(tuple(given.only.split(",")))
        ):
            cold = (
                timed(number, line, "512²", NUMBA_CACHE_DIR=f"{scratch}/cache{number}")
                if given.cold
                else ""
            )
            timed(f"{number}w", line, "512²")  # compiles what the usual cache lacks
            row(f"`{line}`", *(timed(number, line, size) for size in SIZES), cold)
        header("report on a scene", "s, MB")
        for scene in sorted((given.data / "bsds500/images/val").iterdir())[::34]:
            row(scene.name, timed(0, f"report {scene.resolve()} -o out.html", "64²"))


if __name__ == "__main__":
    main()
