"""Whole runs of the command, from start to exit, with their peak memory."""

import sys
import tempfile
from pathlib import Path

import cv2
import numpy as np
from common import arguments, crop, header, row, run_process

import texturist as tx

TEXTURIST = Path(sys.executable).with_name("texturist")


def main():
    rock = tx.read(arguments(__doc__).data / "ambientcg" / "Rock020_1K_Color.jpg")
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        for side in (256, 512, 2048):
            tx.write(folder / f"grey{side}.png", crop(rock, side))
        tx.write(folder / "colour1024.png", rock)
        tx.write(folder / "photo48mp.jpg", cv2.resize(rock, (8000, 6000)))
        hole = cv2.circle(np.zeros((6000, 8000), np.uint8), (3000, 3000), 300, 255, -1)
        tx.write(folder / "hole48mp.png", hole)

        def time_line(line, repeats=3, note=""):
            words = [folder / word if "." in word else word for word in line.split()]
            cache = {"NUMBA_CACHE_DIR": str(folder / "cache")}
            seconds, peak = sorted(run_process(TEXTURIST, *words, **cache) for _ in range(repeats))[
                repeats // 2
            ]
            row(f"`{line}`{note}", seconds, round(peak))

        header("texturist ...", "seconds", "peak MB")
        time_line("--help")
        time_line("synthesize grey256.png --method ps -o out.png", 1, ", compiling")
        time_line("synthesize grey256.png --method ps -o out.png")
        time_line("synthesize grey512.png --method ps -o out.png")
        time_line("synthesize grey2048.png --method ps -o out.png", 1)
        time_line("synthesize colour1024.png --method ps -o out.png", 1)
        time_line("synthesize grey256.png --size 1024 -o out.png", 1, ", compiling")
        time_line("synthesize grey256.png --size 1024 -o out.png")
        time_line("synthesize photo48mp.jpg --size 2048 -o out.png", 1)
        time_line("tile colour1024.png -o out.png")
        time_line("inpaint photo48mp.jpg hole48mp.png -o out.jpg", 1)
        time_line("boundaries grey512.png -o out.png")
        time_line("segment photo48mp.jpg -o out.png", 1)
        time_line("rectify photo48mp.jpg --slant 30 --tilt 90 -o out.jpg", 1)
        time_line("measure grey512.png")
        time_line("measure photo48mp.jpg")
        time_line("describe grey512.png")
        time_line("describe photo48mp.jpg")
        time_line("describe photo48mp.jpg --map out.png")
        time_line("compare grey512.png grey256.png")
        time_line("dense colour1024.png -o out.png")
        time_line("generate perlin -o out.png")
        time_line("render grey512.png -o out.png")
        time_line("generate cellular --size 4096x4096 --render -o out.png", 1)
        time_line("generate cellular --size 4096x4096 --maps -o maps.d", 1)
        time_line("generate --stimuli -o set.d", 1)
        time_line("report grey512.png -o out.html")
        time_line("report photo48mp.jpg -o out.html")


if __name__ == "__main__":
    main()
