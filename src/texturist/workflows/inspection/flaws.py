"""Finding flaws in a surface, given samples of a good one."""

import logging
import math
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import compress, count, product
from typing import NamedTuple

import cv2
import numpy as np
from threadpoolctl import threadpool_limits

from texturist.core.arrays import Array, Picture, Shape
from texturist.core.errors import TexturistError, check_number
from texturist.core.progress import Progress, silent
from texturist.core.threads import map_each
from texturist.images.pixels import with_channels
from texturist.images.region import Region, as_region
from texturist.images.validation import ImageLike, Images, each_image
from texturist.workflows.inspection.lines import CELL
from texturist.workflows.inspection.prediction_limit import upper_limit
from texturist.workflows.inspection.responses import STEP, Responses, corners_of, responses_at
from texturist.workflows.inspection.surface import SurfaceModel, TileSummary

_LEAST_SIDE, _LEAST_SAMPLES = 64, 4
_FOLDS, _WANTED_SAMPLES, _MOST_TILES = 40, 20, 4000
_MOST_BOXES = 200
_LEAST_SURFACE = 0.2  # the share of a tile that must be surface, to learn from it
_OUTLIER_RATIO = 1.4  # times the second highest score


class Box(NamedTuple):
    """The bounding box of one flaw, in an `Inspection`.

    Attributes
    ----------
    x, y : int
        The column and row of its top left corner, in pixels.
    width, height : int
        Its size in pixels.
    score : float
        The highest score inside it, which is over 1.

    Examples
    --------
    >>> import texturist as tx
    >>> gravel = tx.read(tx.sample("gravel"))
    >>> inspector = tx.learn_surface([gravel[:384]])
    >>> scratched = gravel[384:, :128].copy()
    >>> scratched[64, 20:110] = 1
    >>> box = inspector(scratched).boxes[0]
    >>> box.y <= 64 < box.y + box.height
    True
    """

    x: int
    y: int
    width: int
    height: int
    score: float


@dataclass(frozen=True, eq=False)
class Inspection:
    """The result of calling an `Inspector` on an image.

    Scores are multiples of the threshold, so a score over 1 is a flaw.

    Attributes
    ----------
    score : float
        The highest score in the image.
    boxes : list of Box
        The flaws, the worst first. At most 200 are listed.

    Examples
    --------
    >>> import texturist as tx
    >>> gravel = tx.read(tx.sample("gravel"))
    >>> inspector = tx.learn_surface([gravel[:384]])
    >>> scratched = gravel[384:, :128].copy()
    >>> scratched[64, 20:110] = 1
    >>> result = inspector(scratched)
    >>> result.passed, result.score > 1, result.map.shape
    (False, True, (128, 128))
    """

    score: float
    boxes: list[Box]
    _cells: Array = field(repr=False)
    _shape: Shape = field(repr=False)

    @property
    def passed(self) -> bool:
        """Whether the image has no flaw, which means that its score is at most 1."""
        return self.score <= 1

    @cached_property
    def map(self) -> Picture:
        """The score of each pixel, as an (H, W) float32 array."""
        whole: Array = cv2.resize(
            self._cells, None, fx=CELL, fy=CELL, interpolation=cv2.INTER_CUBIC
        )
        return np.maximum(whole[: self._shape[0], : self._shape[1]], 0)


@dataclass(frozen=True, eq=False)
class Inspector:
    """A model of a good surface, from `learn_surface`. Call it on an image to find flaws.

    Attributes
    ----------
    false_alarms : float
        The fraction of good images that is expected to fail.
    samples : int
        How many good samples the threshold was set from.
    extrapolated : bool
        True if the samples were too few to observe that rate. The threshold then assumes that their
        scores are log-normal.

    Examples
    --------
    >>> import texturist as tx
    >>> gravel = tx.read(tx.sample("gravel"))
    >>> inspector = tx.learn_surface([gravel[:384]])
    >>> scratched = gravel[384:, :128].copy()
    >>> scratched[64, 20:110] = 1
    >>> inspector(gravel[384:, :128]).passed, inspector(scratched).passed
    (True, False)
    """

    false_alarms: float
    samples: int
    extrapolated: bool
    _model: SurfaceModel = field(repr=False)
    _channels: int = field(repr=False)
    _threshold: float = field(repr=False)
    _growth: float = field(repr=False)
    _area: float = field(repr=False)

    def __call__(self, image: ImageLike) -> Inspection:
        """Find the flaws in an image.

        Parameters
        ----------
        image : path, PIL.Image.Image or array
            The image, at least 64 pixels on each side. Transparent pixels are left out.

        Returns
        -------
        Inspection
            Whether it passed, a box for each flaw, and a map of scores.
        """
        region = _region_of(image, self._channels)
        shape, corners = region.picture.shape[:2], _corners_with_surface(region, 0)
        cells = np.zeros([max(STEP, side + CELL - 1) // CELL for side in shape], np.float32)
        with threadpool_limits(1, "blas"):  # our own threads share out the tiles
            found = map_each(lambda at: self._model.anomaly_scores(_responses(region, at)), corners)
        for (top, left), own in zip(corners, found, strict=True):
            part = cells[top // CELL :, left // CELL :][: len(own), : own.shape[1]]
            np.maximum(part, own, out=part)
        # A larger image has more cells, so its maximum is higher by chance alone.
        cells /= max(1, self._threshold + self._growth * math.log(region.area / self._area))
        cells = cells[: -(-shape[0] // CELL), : -(-shape[1] // CELL)]
        if region.mask is not None:
            cells *= _cells_with_surface(region.mask)
        return Inspection(float(cells.max()), _boxes(cells, shape), cells, shape)


def learn_surface(
    good: Images, false_alarms: float = 0.05, *, progress: Progress | None = None
) -> Inspector:
    """Learn what a good surface looks like, in order to find flaws in other images of it.

    Parameters
    ----------
    good : path, or iterable of paths or images
        A folder of flawless samples, or the samples themselves, at least 64 pixels on each side.
        Take them at the same scale, orientation and lighting as the images to inspect.
    false_alarms : float, default 0.05
        The fraction of good images that may fail, up to 0.5. A rate of 0.05 needs 19 samples and
        0.01 needs 99; with fewer, the threshold is extrapolated. If there are only a few large
        images, they are cut into more samples.
    progress : callable, optional
        Called from time to time with the fraction of the work that is done, from 0 to 1.

    Returns
    -------
    Inspector
        Call it on an image, or give it to `inspect_files`.

    Notes
    -----
    A small network responds to thin lines and patches, and local statistics respond to changes of
    lightness, tint and detail. Each response is compared with its distribution on the good samples.
    The threshold is set by conformal prediction, from the scores of good samples that were held out
    in turn.

    Examples
    --------
    >>> import texturist as tx
    >>> gravel = tx.read(tx.sample("gravel"))
    >>> inspector = tx.learn_surface([gravel[:384]])
    >>> scratched = gravel[384:, :128].copy()
    >>> scratched[64, 20:110] = 1
    >>> inspector(gravel[384:, :128]).passed, inspector(scratched).passed
    (True, False)
    """
    rate, progress = check_number("false_alarms", false_alarms, 1e-6, 0.5), progress or silent
    images = each_image(good)
    channels = np.atleast_3d(as_region(images[0]).filled()).shape[2]
    used = images[:: 1 + len(images) // _MOST_TILES]
    done = count()

    def summarise(image: ImageLike) -> list[_Sample]:
        progress(next(done) / len(used))
        return list(_samples_of(image, channels, len(used)))

    with threadpool_limits(1, "blas"):
        samples = [sample for own in map_each(summarise, used) for sample in own]
    if len(samples) < _LEAST_SAMPLES:
        raise TexturistError(
            f"Learning a surface needs {_LEAST_SAMPLES} good images, or larger ones."
        )
    scores, areas = _held_out_scores(samples), np.log([sample.area for sample in samples])
    growth = max(0.3, float(scores.std()) * math.sqrt(6) / math.pi)  # as for Gumbel's law of maxima
    threshold, extrapolated = _threshold(scores - growth * (areas - areas.mean()), rate)
    if extrapolated:
        message = (
            "%d good samples cannot show a false-alarm rate of %g, so the threshold is "
            "extrapolated."
        )
        logging.getLogger("texturist").warning(message, len(scores), rate)
    # A single outlier has already raised the threshold. Leave it out, so that it does not also
    # inflate the standard deviations.
    usual = compress(samples, scores <= _OUTLIER_RATIO * np.sort(scores)[-2])
    model = SurfaceModel.fit([tile for sample in usual for tile in sample.tiles])
    return Inspector(
        rate,
        len(scores),
        extrapolated,
        model,
        channels,
        threshold,
        growth,
        math.exp(areas.mean()),
    )


def _threshold(scores: Array, rate: float) -> tuple[float, bool]:
    """Return the threshold by conformal prediction, and whether it had to be extrapolated."""
    ordered, rank = np.sort(scores), (len(scores) + 1) * (1 - rate)
    if rank <= len(scores) + 1e-9:
        return float(np.interp(rank, np.arange(len(scores)) + 1, ordered)), False
    limit = math.exp(upper_limit(np.log(np.maximum(scores, 1)), rate))
    return max(float(ordered[-1]), limit), True


class _Sample(NamedTuple):
    tiles: list[TileSummary]
    area: float


def _held_out_scores(samples: list[_Sample]) -> Array:
    """Score each sample with a model that was fitted without it."""
    scores = np.zeros(len(samples))
    for fold in range(min(_FOLDS, len(samples))):
        model = SurfaceModel.fit(
            [tile for n, own in enumerate(samples) if n % _FOLDS != fold for tile in own.tiles]
        )
        for n in range(fold, len(samples), _FOLDS):
            scores[n] = max(
                model.anomaly_scores(tile.as_responses()).max() for tile in samples[n].tiles
            )
    return scores


def _samples_of(image: ImageLike, channels: int, images: int) -> Iterator[_Sample]:
    """Yield one good image as a sample, or in parts if images are few. Large sets skip tiles."""
    region = _region_of(image, channels)
    picture, mask = region.picture, region.mask
    # A part is at least a tile, unless there would be too few to learn from.
    least = STEP if images * math.prod(picture.shape[:2]) >= 8 * STEP**2 else 2 * _LEAST_SIDE
    parts = math.ceil(math.sqrt(_WANTED_SAMPLES / images)) if images < _WANTED_SAMPLES - 1 else 1
    counts = [max(1, min(parts, length // least)) for length in picture.shape[:2]]
    rows, columns = (length // n for length, n in zip(picture.shape, counts, strict=False))
    for down, across in product(*map(range, counts)):
        box = np.s_[down * rows : (down + 1) * rows, across * columns : (across + 1) * columns]
        part = Region(picture[box], None if mask is None else mask[box])
        corners = _corners_with_surface(part, _LEAST_SURFACE)
        kept = corners[:: 1 + len(corners) * images * math.prod(counts) // _MOST_TILES]
        tiles = map_each(lambda at: TileSummary.of(_responses(part, at)), kept)  # noqa: B023
        if tiles:
            yield _Sample(tiles, part.area * len(kept) / len(corners))


def _region_of(image: ImageLike, channels: int) -> Region:
    """Fill in the transparent parts, so that their edges do not look like flaws."""
    region = as_region(image)
    region.check_size(_LEAST_SIDE, "inspection")
    return Region(with_channels(region.filled(), channels), region.mask)


def _corners_with_surface(region: Region, share: float) -> list[tuple[int, int]]:
    corners, mask = corners_of(region.picture.shape), region.mask
    return [
        (y, x)
        for y, x in corners
        if mask is None or mask[y : y + STEP, x : x + STEP].mean() > share
    ]


def _responses(region: Region, corner: tuple[int, int]) -> Responses:
    """Compute one tile's responses. Transparent cells get the tile's lowest response."""
    found = responses_at(region.picture, corner)
    if region.mask is not None:
        counted = _cells_with_surface(region.mask[corner[0] :, corner[1] :][:STEP, :STEP])
        found.maps[:, ~counted] = found.maps.min((1, 2))[:, None]
    return found


def _cells_with_surface(mask: Array) -> Array:
    padded = np.pad(mask, [(0, -side % CELL) for side in mask.shape])
    return np.asarray(padded.reshape(len(padded) // CELL, CELL, -1, CELL).any((1, 3)))


def _boxes(cells: Array, shape: Shape) -> list[Box]:
    """Box each flaw, together with adjoining cells that score just under the threshold."""
    if cells.max() <= 1:
        return []
    near = cv2.dilate((cells > 0.8).astype(np.uint8), np.ones((3, 3), np.uint8))
    count, labels, extents, _ = cv2.connectedComponentsWithStats(near)
    peaks = np.zeros(count, np.float32)
    np.maximum.at(peaks, labels[cells > 1].astype(int), cells[cells > 1])
    boxes = []
    for label in np.argsort(-peaks)[: min(_MOST_BOXES, int((peaks > 1).sum()))]:
        x, y, width, height = (CELL * extents[label, :4]).tolist()
        boxes.append(
            Box(x, y, min(width, shape[1] - x), min(height, shape[0] - y), float(peaks[label]))
        )
    return boxes
