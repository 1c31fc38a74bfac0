"""Patch synthesis and inpainting beside G'MIC, resynthesizer and PyPatchMatch: quality and time."""

import sys
import tempfile
import time
from pathlib import Path

import cv2
import numpy as np
from common import arguments, crop, header, median_seconds, row, run_process
from patch_peers import by_gmic, by_pypatchmatch, by_resynthesizer, levels

import texturist as tx
from texturist.descriptors.ps.layout import Settings
from texturist.images.pixels import as_planes
from texturist.images.rectangles import largest_rectangle
from texturist.reports.sheets import labelled_sheet
from texturist.synthesis.ps.target import target_of
from texturist.synthesis.result import overall_error

SIDE = 1024
MAKERS = {
    "patches": lambda sample: tx.synthesize(sample, "patches", (SIDE, SIDE), tile=True).image,
    "G'MIC": lambda sample: by_gmic("syntexturize_matchpatch", sample, SIDE),
    "quilt": lambda sample: tx.synthesize(sample, "quilt", (SIDE, SIDE), tile=True).image,
    "resynthesizer": lambda sample: by_resynthesizer(sample, SIDE),
}


def middle(picture, side, share=0.8):
    kept = int(share * min(picture.shape[:2]))
    top, left = (np.array(picture.shape[:2]) - kept) // 2
    square = picture[top : top + kept, left : left + kept]
    small = cv2.resize(square, (side, side), interpolation=cv2.INTER_AREA)
    return levels(small)[..., 0 if small.ndim == 2 else slice(None)] / np.float32(255)


def samples(data):
    """Regular, cellular and stochastic textures, evenly spaced through the sets."""
    chosen = {
        "brodatz": slice(2, None, 6),
        "materials/non-specular": slice(24, None, 35),
        "dtd10/chequered": slice(11, None, 45),
        "dtd10/cracked": slice(11, None, 45),
        "dtd10/bubbly": slice(60, 61),
        "dtd10/banded": slice(55, 56),
        "dtd10/braided": slice(55, 56),
    }
    paths = [
        path for name, part in chosen.items() for path in sorted((data / name).iterdir())[part]
    ]
    return {path.stem[:16]: middle(tx.read(path), 256) for path in paths}


def histogram_distance(first, second):
    """Half the L1 distance between histograms of 16 x 16 x 16 colours."""
    counts = [
        np.bincount((levels(p) // 16 @ (256, 16, 1)).ravel(), minlength=4096)
        for p in (first, second)
    ]
    return abs(counts[0] / counts[0].sum() - counts[1] / counts[1].sum()).sum() / 2


def seam(picture):
    """The step across the wrap over the mean step, on the worse axis."""
    steps = [abs(picture - np.roll(picture, 1, axis)).swapaxes(0, axis) for axis in (0, 1)]
    return max(each[0].mean() / each.mean() for each in steps)


def verbatim(sample, made):
    """The largest rectangle within two levels of the sample, as a share of it, from the pixels.

    It looks for the source of a probe every 64 pixels, so it cannot miss a block of 80.
    """
    sample, made, largest = levels(sample), levels(made), 0
    for y, x in np.ndindex(SIDE // 64, SIDE // 64):
        probe = made[64 * y : 64 * y + 16, 64 * x : 64 * x + 16]
        across, down = cv2.minMaxLoc(cv2.matchTemplate(sample, probe, cv2.TM_SQDIFF))[2]
        rows, columns = (np.arange(256) + 64 * at - own for at, own in ((y, down), (x, across)))
        under = made.take(rows, 0, mode="wrap").take(columns, 1, mode="wrap")
        top, bottom, left, right = largest_rectangle(cv2.absdiff(under, sample).max(2) <= 2)
        largest = max(largest, (bottom - top) * (right - left))
    return largest / 256**2


def quality(data, sheets):
    found, cells = {name: [] for name in MAKERS}, []
    header("PS distance", *MAKERS, "our verbatim")
    for title, sample in samples(data).items():
        target = target_of([as_planes(sample)], [1], Settings(), ())
        framed = np.pad(levels(sample) / 255, ((0, 144), (0, 144), (0, 0)), constant_values=1)
        cells.append((framed, title, "sample"))
        for name, make in MAKERS.items():
            made = make(sample)
            distance = overall_error(target.errors_of(made))
            found[name].append(
                (
                    distance,
                    histogram_distance(sample, made),
                    seam(made),
                    verbatim(sample, made),
                )
            )
            cells.append(
                (np.roll(made, (200, 200), (0, 1))[:400, :400], name, "round a tile's corner")
            )
        row(title, *(rows[-1][0] for rows in found.values()), found["patches"][-1][3])
    header(
        "medians",
        "PS distance",
        "histogram",
        "seam",
        "verbatim",
        "most verbatim",
        "closer than G'MIC",
    )
    for name, rows in found.items():
        closer = np.sum(np.array(rows)[:, 0] < np.array(found["G'MIC"])[:, 0])
        row(name, *np.median(rows, 0), np.max(rows, 0)[3], f"{closer} of {len(rows)}")
    for start in range(0, len(cells), 20):
        tx.write(
            sheets / f"synthesis{start // 20}.jpg", labelled_sheet(cells[start : start + 20], 5)
        )


def speed(data):
    sample = middle(tx.read(data / "ambientcg/Rock020_1K_Color.jpg"), 256)
    header("256² RGB to 1024²", "ours, s", "G'MIC, s", "ratio")
    peers = {"patches": "_matchpatch", "quilt": "_matchpatch", "random-phase": ""}
    for method, ending in peers.items():
        ours, theirs = median_seconds(
            lambda m=method: tx.synthesize(sample, m, (SIDE, SIDE)),
            lambda e=ending: by_gmic(f"syntexturize{e}", sample, SIDE),
            repeats=3,
        )
        row(method, ours, theirs, theirs / ours)
    start = time.perf_counter()
    by_resynthesizer(sample, SIDE)
    print(f"\nresynthesizer: {time.perf_counter() - start:.1f} s")
    small = sample[:64, :64]
    (seconds,) = median_seconds(lambda: tx.synthesize(small, "efros-leung", (256, 256)), repeats=1)
    print(f"efros-leung, 64² to 256²: {seconds:.2f} s")
    command = Path(sys.executable).with_name("texturist")
    with tempfile.TemporaryDirectory() as folder:
        photo = data / "ambientcg/Rock020_1K_Color.jpg"
        seconds, peak = run_process(
            command, "synthesize", photo, "--size", 4096, "-o", f"{folder}/out.png"
        )
    print(f"The whole command, 1024² to 4096²: {seconds:.1f} s, {peak:.0f} MB")


def holes(data, sheets):
    """The error is that of the fill against what was there, after a blur of one pixel."""
    pages = [path for path in sorted((data / "brodatz").iterdir()) if path.stem in BRICKS]
    paths = [tx.sample("brick"), data / "ambientcg/Tiles036_1K_Color.jpg", *pages]
    hole, cells = np.zeros((512, 512), bool), []
    hole[190:318, 200:328] = True
    header("a 128² hole in 512²", "ours, s", "PyPatchMatch, s", "ratio", "our error", "theirs")
    for path in paths:
        picture = levels(crop(tx.read(path), 512, grey=False, corner=0)) / np.float32(255)
        jobs = (
            lambda p=picture: tx.inpaint(p, hole).image,
            lambda p=picture: by_pypatchmatch(p, hole),
        )
        ours, theirs = median_seconds(*jobs, repeats=3)
        fills = [levels(job()) / 255 for job in jobs]
        errors = [cv2.GaussianBlur(fill - picture, (0, 0), 1)[hole].std() for fill in fills]
        row(Path(path).stem[:8], ours, theirs, theirs / ours, *errors)
        titles = "original", "ours", "PyPatchMatch"
        cells += [
            (p[126:382, 136:392], t, "") for p, t in zip([picture, *fills], titles, strict=True)
        ]
    tx.write(sheets / "holes.jpg", labelled_sheet(cells, 6))


BRICKS = ("D25", "D26", "D94", "D95", "D96")

if __name__ == "__main__":
    given = arguments(__doc__, sheets="build/patches")
    for warm_up in ("patches", "quilt"):
        MAKERS[warm_up](tx.read(tx.sample("wood")))
    speed(given.data)
    holes(given.data, Path(given.sheets))
    quality(given.data, Path(given.sheets))
