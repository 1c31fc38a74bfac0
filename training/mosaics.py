"""Mosaics of textures, with their true regions."""

import cv2
import numpy as np
from corpus import files


def brodatz_pages(data, held_out):
    """Every fourth page is kept for testing."""
    return [path for n, path in enumerate(files(data / "brodatz")) if (n % 4 == 1) == held_out]


def random_regions(side, count, generator):
    """Voronoi cells, with straight or wavy borders; one may be a disc instead."""
    points = np.indices((side, side), np.float32).transpose(1, 2, 0)
    waves = generator.normal(0, generator.choice([0, 0, 6, 14]), (4, 4, 2)).astype(np.float32)
    points = points + cv2.resize(waves, (side, side), interpolation=cv2.INTER_CUBIC)
    seeds = generator.uniform(0, side, (count, 1, 1, 2)).astype(np.float32)
    gaps = np.square(points - seeds).sum(3)
    if count > 1 and generator.random() < 0.3:
        return np.where(
            gaps[-1] < (side * generator.uniform(0.2, 0.45)) ** 2, count - 1, gaps[:-1].argmin(0)
        )
    return gaps.argmin(0)


def five_regions(side):
    """Four triangles round a disc, as in Randen and Husøy (1999)."""
    y, x = np.indices((side, side)) - (side - 1) / 2
    return np.where(np.hypot(y, x) < 0.25 * side, 4, (y > x) + 2 * (y > -x))


def mosaic(pieces, regions, equal_means=True, feather=0):
    """Fill each region with its piece. By default the regions' means are made equal.

    Seams are blended over about `feather` pixels, at the pieces' full contrast.
    """
    level = np.mean([piece.mean((0, 1)) for piece in pieces], 0)
    total, ground = np.zeros((2, *pieces[0].shape), np.float32)
    squares = 0
    for number in np.unique(regions):
        piece, inside = pieces[number], regions == number
        for _ in range(3 * equal_means):  # clipping moves the mean
            piece = (piece + (level - piece[inside].mean(0))).clip(0, 1)
        share = cv2.GaussianBlur(np.float32(inside), (0, 0), feather) if feather else inside
        share, mean = share.reshape(*share.shape, *[1] * (piece.ndim - 2)), piece[inside].mean(0)
        total, ground, squares = (
            total + share * (piece - mean),
            ground + share * mean,
            squares + share**2,
        )
    return (ground + total / np.sqrt(squares)).clip(0, 1).astype(np.float32)


def borders(regions):
    """Where a pixel's region is not that of the next to the right or below."""
    framed = np.pad(regions, (0, 1), "edge")
    return (regions != framed[1:, :-1]) | (regions != framed[:-1, 1:])
