"""The classic descriptors beside scikit-image, mahotas and OpenCV, and their memory."""

import sys
import tempfile
from functools import partial
from pathlib import Path

import cv2
import mahotas.features
import numpy as np
from common import arguments, crop, header, median_seconds, pictures, row, run_process, threads
from skimage.feature import graycomatrix, graycoprops, local_binary_pattern

import texturist as tx
from texturist.descriptors.family import DESCRIPTORS

ANGLES = np.arange(4) * np.pi / 4
PROPERTIES = ("contrast", "dissimilarity", "homogeneity", "ASM", "correlation")


def skimage_glcm(image, distances, levels):
    matrices = graycomatrix(image, distances, ANGLES, levels, symmetric=True, normed=True)
    return [graycoprops(matrices, name) for name in PROPERTIES]


def mahotas_glcm(image):
    return [mahotas.features.haralick(image, distance=distance) for distance in (1, 2, 4)]


def skimage_lbp(image, radius):
    return np.bincount(
        local_binary_pattern(image, 8 * radius, radius, "uniform").astype(int).ravel()
    )


def opencv_gabor(image, kernels):
    image = image.astype(np.float32)
    parts = ([cv2.filter2D(image, -1, kernel) for kernel in pair] for pair in kernels)
    return [cv2.meanStdDev(cv2.magnitude(*pair)) for pair in parts]


def gabor_kernels():
    """Our filters, cut off at three sigmas as is usual."""
    kernels = []
    for wavelength in 4 * 2 ** (np.arange(5) / 2):
        sigma = 0.562 * wavelength
        size = (2 * round(3 * sigma) + 1,) * 2
        for angle in np.arange(8) * np.pi / 8:
            make = partial(cv2.getGaborKernel, size, sigma, angle, wavelength, 1)
            kernels.append([make(phase, cv2.CV_32F) for phase in (0, np.pi / 2)])
    return kernels


def jobs(image):
    """Name, ours, and the peers, of which the fastest counts."""
    for levels in (32, 256):
        few = image // (256 // levels) if levels < 256 else image
        ours = partial(tx.measure, image, "cooccurrence", levels=levels)
        peers = partial(skimage_glcm, few, [1, 2, 4], levels), partial(mahotas_glcm, few)
        yield f"GLCM, 12 offsets, {levels} levels", ours, *peers
    for radius in (1, 3):
        ours = partial(tx.measure, image, "lbp", radii=[radius])
        yield f"LBP ({8 * radius}, {radius})", ours, partial(skimage_lbp, image, radius)
    yield (
        "40 Gabors",
        partial(tx.measure, image, "gabor"),
        partial(opencv_gabor, image, gabor_kernels()),
    )


def dense_seconds(image):
    """Ours for the whole map; scikit-image's for 2000 of its windows, scaled up."""
    padded = np.pad(image // 8, 7, "symmetric")
    corners = np.random.default_rng(0).integers(0, len(image), (2000, 2))
    ours, loop = median_seconds(
        partial(tx.feature_maps, image, "cooccurrence", 15),
        lambda: [skimage_glcm(padded[y : y + 15, x : x + 15], [1], 32) for y, x in corners],
        repeats=3,
    )
    return ours, loop * image.size / len(corners)


def main():
    data = arguments(__doc__).data
    rock = pictures(data / "ambientcg")["Rock020"]
    header("job", "side", "ours, ms", "fastest peer, ms", "times faster", "on two threads")
    for side in (1024, 64):
        image = np.round(crop(rock, side) * 255).astype(np.uint8)
        timers = {name: partial(median_seconds, *calls) for name, *calls in jobs(image)}
        for name, timer in (
            timers | {"dense GLCM, window 15": partial(dense_seconds, image)}
        ).items():
            times = []
            for count in (1, 2):
                with threads(count):
                    ours, *peers = timer()
                times.append((ours, min(peers)))
            row(name, side, *(1000 * t for t in times[0]), *(peer / ours for ours, peer in times))

    header("descriptor", "1024x1024 grey, ms", "command on 24 megapixels, s", "its peak MB")
    with tempfile.TemporaryDirectory() as scratch:
        tx.write(photo := Path(scratch, "photo.jpg"), np.tile(rock, (4, 6, 1))[:4000, :6000])
        for name in DESCRIPTORS:
            (small,) = median_seconds(partial(tx.measure, crop(rock, 1024), name))
            command = sys.executable, "-m", "texturist", "measure", photo, "--features", name
            seconds, peak = run_process(*command)
            row(name, 1000 * small, seconds, round(peak))


if __name__ == "__main__":
    main()
