"""Reducing a stack of lights or views to a few frames, from which the others are restored.

Each thread holds one frame in memory at a time. A few thousand pixels of every frame are kept.
"""

import math
import tempfile
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from texturist.catalog.frame_selection import cover, medoids
from texturist.catalog.stacks import MOST_FRAMES, MOST_GAIN, Errors, Frame, ReducedStack, scaled
from texturist.core.arrays import Array, Picture
from texturist.core.batch import run_all
from texturist.core.errors import TexturistError, check_integer, check_number
from texturist.core.files import PathLike, check_output
from texturist.core.progress import Progress, part_of, silent
from texturist.descriptors.family import measure
from texturist.images.containers import VIDEO_SUFFIXES
from texturist.images.folders import image_names
from texturist.images.frames import frames as frames_of
from texturist.images.reading import bit_depth, read
from texturist.images.writing import write

_SAMPLED = 4096
_EXTRAS, _MOST_EXTRA_BYTES = (".lp", ".txt", ".csv", ".json", ".xml"), 2**20

# A gain g multiplies each of the eleven statistics by g to this power. Below are the indices of the
# lightest value and of the mean.
_POWERS = np.array([1, 1, 1, 2, 0, 0, 0, 1, 1, 1, 1])
_LIGHTEST, _MEAN = 1, 2


def reduce_stack(
    stack: PathLike,
    path: PathLike,
    *,
    count: int | None = None,
    tolerance: float | None = None,
    scaling: bool = True,
    pixel_weight: float = 1,
    progress: Progress | None = None,
) -> ReducedStack:
    """Reduce many images of one material to a few, from which the rest can be restored.

    The frames show the material under different lights or from different views. Some are kept, and
    each of the others is replaced by a kept frame times a gain.

    Parameters
    ----------
    stack : path
        A folder of images, a multi-page file or a video, with 2 to 10,000 frames of one size.
    path : path
        The file to write. Its name must end in ``.zip``.
    count : int, optional
        How many frames to keep. Give either this or `tolerance`.
    tolerance : float, optional
        Keep enough frames that no restored frame has a larger error in its statistics than this, in
        standard deviations over the stack. Without `count`, the default is 0.5.
    scaling : bool, default True
        Whether a kept frame may be made lighter or darker to match a frame that it replaces.
    pixel_weight : float, default 1
        The weight of pixel-by-pixel similarity, relative to that of the statistics. The statistics
        alone cannot tell whether light comes from the left or from the right.
    progress : callable, optional
        Called from time to time with the fraction of the work that is done, from 0 to 1.

    Returns
    -------
    ReducedStack
        The kept frames, the compression ratio and the errors. Index it to restore a frame.

    Notes
    -----
    The statistics are the eleven of ``measure(image, "material")``. ``pixel_weight=0`` with
    ``scaling=False`` is the method of Filip et al. for reducing a bidirectional texture function.

    Examples
    --------
    >>> import texturist as tx
    >>> for level in range(1, 7):
    ...     tx.write(f"lights/{level}.png", tx.read(tx.sample("gravel"))[:64, :64] * level / 6)
    >>> reduced = tx.reduce_stack("lights", "lights.zip", count=1)
    >>> reduced.ratio, reduced.errors.psnr > 45, reduced[2].shape
    (6.0, True, (64, 64))
    """
    if count is not None and tolerance is not None:
        raise TexturistError("Give a count or a tolerance, not both.")
    count = None if count is None else check_integer("count", count, 1)
    limit = check_number("tolerance", 0.5 if tolerance is None else tolerance, 0, 100)
    weight, progress = check_number("pixel_weight", pixel_weight, 0, 100), progress or silent
    if Path(path).suffix.lower() != ".zip":
        raise TexturistError(f"{path} will be a ZIP file. End its name with .zip.")
    check_output(path, [stack])
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        files, extras = _files_of(Path(stack), Path(scratch))
        paths = list(files.values())
        statistics, samples = measure_frames(paths, part_of(progress, 0, 0.45))
        costs, gaps, gains = _replacement_costs(statistics, samples, scaling, weight)
        kept = (
            cover(costs, gaps <= limit) if count is None else medoids(costs, min(count, len(paths)))
        )
        if count is None:
            costs[gaps > limit] = np.inf
        sources = np.array(kept)[costs[:, kept].argmin(1)]
        sources[kept] = kept
        own = gains[np.arange(len(paths)), sources].astype(float)
        distances, squares = frame_errors(
            paths, sources, own, statistics, part_of(progress, 0.45, 1)
        )
        if count is None:  # keep any frame whose measured error exceeds the tolerance
            over = np.flatnonzero(distances > limit)
            sources[over], own[over], distances[over], squares[over] = over, 1, 0, 0
        frames = [
            Frame(*entry) for entry in zip(files, sources.tolist(), own.tolist(), strict=True)
        ]
        reduced = ReducedStack(
            Path(path), frames, summarise_errors(distances, squares), list(extras)
        )
        reduced.save(files | extras)
    return reduced


def measure_frames(paths: Sequence[Path], progress: Progress = silent) -> tuple[Array, Array]:
    """Each frame's eleven statistics, and the same random pixels of each."""
    shape = read(paths[0]).shape[:2]
    places = np.unravel_index(
        np.random.default_rng(0).integers(math.prod(shape), size=_SAMPLED), shape
    )

    def measure_frame(path: Path) -> tuple[Array, Array]:
        if (picture := read(path)).shape[:2] != shape:
            raise TexturistError(f"{path} differs in size from {paths[0]}. A stack has one size.")
        return measure(picture, "material").values, _rgb(picture[places][None]).ravel()

    statistics, samples = zip(*run_all(measure_frame, paths, progress), strict=True)
    return np.array(statistics), np.array(samples)


def frame_errors(
    paths: Sequence[Path],
    sources: Array,
    gains: Array,
    statistics: Array,
    progress: Progress = silent,
) -> tuple[Array, Array]:
    """For each frame as restored: its distance in the statistics, and its mean squared error."""
    places, spread = {path: place for place, path in enumerate(paths)}, _spread(statistics)

    def compare(path: Path) -> tuple[float, float]:
        if sources[place := places[path]] == place:
            return 0, 0
        restored = scaled(read(paths[sources[place]]), gains[place])
        gaps = (measure(restored, "material").values - statistics[place]) / spread
        return float(np.sqrt(np.mean(gaps**2))), float(
            np.mean((_rgb(restored) - _rgb(read(path))) ** 2)
        )

    distances, squares = np.array(run_all(compare, paths, progress), float).T
    return distances, squares


def summarise_errors(distances: Array, squares: Array) -> Errors:
    psnr = -10 * math.log10(squares.mean()) if squares.any() else None
    return Errors(float(np.sqrt(np.mean(distances**2))), float(distances.max()), psnr)


def _replacement_costs(
    statistics: Array, samples: Array, scaling: bool, weight: float
) -> tuple[Array, Array, Array]:
    """Return the cost, the distance in statistics and the gain, for every pair of frames.

    Three gains are tried: the one that matches the two means, its square root, and 1. A smaller
    gain may be better, because a gain also raises the contrast and may clip.
    """
    count, spread = len(samples), _spread(statistics)
    levels, energies = samples.mean(1) + 1e-6, np.einsum("ij,ij->i", samples, samples)
    lightness = statistics[:, _MEAN] + 1e-4

    def row(place: int, products: Array) -> tuple[Array, Array, Array]:
        powers = np.array([1, 0.5, 0] if scaling else [0])[:, None]
        gains = ((levels[place] / levels) ** powers).clip(0, MOST_GAIN)
        growth = ((lightness[place] / lightness) ** powers).clip(0, MOST_GAIN)[..., None]
        predicted = statistics * np.where(
            _POWERS == 0, 1, np.where(_POWERS == 1, growth, growth**2)
        )
        gaps = np.square((predicted - statistics[place]) / spread).mean(2)
        gaps += np.square(np.maximum(predicted[..., _LIGHTEST] - 100, 0) / 10) * (gains > 1)
        return (
            gains,
            gaps,
            np.maximum(energies[place] - 2 * gains * products + gains**2 * energies, 0),
        )

    some = [row(place, samples @ samples[place]) for place in range(0, count, 1 + count // 100)]
    units = [float(np.median([each[kind].min(0) for each in some])) + 1e-9 for kind in (1, 2)]
    costs, distances, chosen = np.empty((3, count, count), np.float32)
    for top in range(0, count, 256):
        for place, products in enumerate(samples[top : top + 256] @ samples.T, top):
            gains, gaps, squares = row(place, products)
            both = gaps / units[0] + weight * squares / units[1]
            best = both.argmin(0), np.arange(count)
            costs[place], distances[place], chosen[place] = (
                both[best],
                np.sqrt(gaps[best]),
                gains[best],
            )
    for matrix, own in ((costs, 0), (distances, 0), (chosen, 1)):
        np.fill_diagonal(matrix, own)
    return costs, distances, chosen


def _spread(statistics: Array) -> Array:
    """Return each statistic's standard deviation, with a floor that hides rounding noise."""
    spread: Array = np.hypot(statistics.std(0), 0.01 * (abs(statistics.mean(0)) + 1))
    return spread


def _rgb(picture: Picture) -> Array:
    return np.broadcast_to(np.atleast_3d(picture)[..., :3], (*picture.shape[:2], 3))


def _files_of(stack: Path, scratch: Path) -> tuple[dict[str, Path], dict[str, Path]]:
    """Return the frames' files by name, and the small metadata files beside them."""
    files, extras = {}, {}
    if stack.is_dir():
        files = {name: stack / name for name in image_names(stack)}
        beside = (p for p in sorted(stack.iterdir()) if p.suffix.lower() in _EXTRAS and p.is_file())
        extras = {p.name: p for p in beside if p.stat().st_size <= _MOST_EXTRA_BYTES}
    else:
        bits = 8 if stack.suffix.lower() in VIDEO_SUFFIXES else bit_depth(stack)
        for number, picture in zip(range(MOST_FRAMES + 1), frames_of(stack), strict=False):
            name = f"{number:04}.{'tif' if bits > 16 else 'png'}"
            write(files.setdefault(name, scratch / name), picture, bits)
    if not 2 <= len(files) <= MOST_FRAMES:
        raise TexturistError(
            f"A stack has from 2 to {MOST_FRAMES} frames, and {stack} has {len(files)}."
        )
    return files, extras
