"""Boundaries on BSDS500 val, regions on mosaics, and the scorer beside pyEdgeEval."""

import sys
import tempfile
from pathlib import Path

import cv2
import numpy as np
from common import arguments, header, median_seconds, row, run_process, threads
from pyEdgeEval.common.binary_label import evaluate_boundaries_threshold_multiple_gts
from scipy.optimize import linear_sum_assignment

import texturist as tx
from texturist.segmentation.scoring import thresholds_of
from texturist.segmentation.truth import read_truth

sys.path.append(str(Path(__file__).parents[1] / "training"))
from mosaics import borders, brodatz_pages, five_regions, mosaic, random_regions

VARIANTS = {
    "learned": {},
    "sobel": {"method": "sobel"},
    "canny": {"method": "canny"},
    "pb-lite, k = 64": {"method": "pb-lite"},
    "k = 32": {"method": "pb-lite", "textons": 32},
    "k = 64, extended bank": {"method": "pb-lite", "bank": "extended"},
    "k = 32, extended bank": {"method": "pb-lite", "textons": 32, "bank": "extended"},
    "the same, non-solid masks": {
        "method": "pb-lite",
        "textons": 32,
        "bank": "extended",
        "masks": "non-solid",
    },
    "the same, colour": {"method": "pb-lite", "textons": 32, "bank": "extended", "colour": True},
    "k = 64, Canny + Sobel": {"method": "pb-lite", "edges": "canny+sobel"},
}


def on_photos(photos, truths):
    jobs = {
        name: lambda p, k=keywords: tx.find_boundaries(p, **k)
        for name, keywords in VARIANTS.items()
    }
    jobs["contours of the regions"] = lambda photo: tx.region_tree(photo).contours()
    header("BSDS500 val", "ODS", "OIS", "AP", "s an image")
    for name, job in jobs.items():
        score = tx.score_boundaries(map(job, photos), truths)
        row(name, score.ods, score.ois, score.ap, median_seconds(lambda j=job: j(photos[0]))[0])


def mosaics(data, side, count=30, feather=0):
    """Five pages that the network never saw: round a disc, and in random cells, by turns."""
    pages, generator = [tx.read(p) for p in brodatz_pages(data, True)], np.random.default_rng(side)
    for number in range(count):
        regions = five_regions(side)
        while (
            number % 2
            and np.bincount(
                (regions := random_regions(side, 5, generator)).ravel(), minlength=5
            ).min()
            < side**2 / 14
        ):
            pass
        corners = generator.integers(0, 641 - side, (5, 2))
        chosen = generator.choice(len(pages), 5, replace=False)
        pieces = [
            pages[n][y : y + side, x : x + side] for n, (y, x) in zip(chosen, corners, strict=True)
        ]
        yield mosaic(pieces, regions, feather=feather), regions


def accuracy(labels, regions):
    """The share of pixels that is right when each label stands for one true region at most."""
    counts = np.bincount((labels * 5 + regions).ravel(), minlength=5 * labels.max() + 5).reshape(
        -1, 5
    )
    return counts[linear_sum_assignment(counts, maximize=True)].sum() / labels.size


def on_mosaics(data):
    header("mosaics", "right, given 5", "worst", "right, default level", "ODS", "Canny's ODS")
    for side, feather in ((256, 0), (512, 0), (512, 2)):
        pictures, truths = zip(*mosaics(data, side, feather=feather), strict=True)
        trees = list(map(tx.region_tree, pictures))
        given, free = (
            [accuracy(t.cut(n), r) for t, r in zip(trees, truths, strict=True)] for n in (5, None)
        )
        lines = list(map(borders, truths))
        scores = [
            tx.score_boundaries([tx.find_boundaries(p, m) for p in pictures], lines, 25).ods
            for m in ("learned", "canny")
        ]
        row(
            f"{side}², {'blended' if feather else 'hard'} seams",
            np.mean(given),
            min(given),
            np.mean(free),
            *scores,
        )


def scorer(photos, truths):
    maps, people = (
        [tx.find_boundaries(photo) for photo in photos[:2]],
        [read_truth(t) for t in truths[:2]],
    )

    def theirs():
        pairs = zip(maps, people, strict=True)
        return [
            evaluate_boundaries_threshold_multiple_gts(thresholds_of(9), m, p, 0.0075, True)
            for m, p in pairs
        ]

    with threads(1):
        ours, peer = median_seconds(lambda: tx.score_boundaries(maps, people, 9), theirs, repeats=1)
    scores = (
        tx.score_boundaries(maps, people, 9),
        tx.BoundaryScore(np.transpose(theirs(), (0, 2, 1))),
    )
    header("two images, nine thresholds, one thread", "s", "ODS")
    row("ours", ours, f"{scores[0].ods:.4f}")
    row("pyEdgeEval", peer, f"{scores[1].ods:.4f}")


def large(photo):
    header("texturist ...", "megapixels", "s", "peak MB")
    with tempfile.TemporaryDirectory() as folder:
        for size in ((1265, 949), (4000, 3000)):
            tx.write(f"{folder}/photo.jpg", cv2.resize(photo, size))
            for line in ("boundaries", "boundaries --method pb-lite", "segment"):
                words = *line.split(), f"{folder}/photo.jpg", "-o", f"{folder}/out.png"
                row(
                    f"`{line}`",
                    np.prod(size) / 1e6,
                    *run_process(Path(sys.executable).with_name("texturist"), *words),
                )


if __name__ == "__main__":
    folder = arguments(__doc__).data
    images = [tx.read(path) for path in sorted((folder / "bsds500/images/val").glob("*.jpg"))]
    mats = sorted((folder / "bsds500/groundTruth/val").glob("*.mat"))
    scorer(images, mats)
    large(images[0])
    on_mosaics(folder)
    on_photos(images, mats)
