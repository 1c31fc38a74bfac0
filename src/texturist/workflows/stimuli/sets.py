"""Stimulus sets: each image's original, metamers and noise control, equated on the display."""

import logging
import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np

from texturist.core.arrays import Array, Shape
from texturist.core.batch import Batch, run_batch
from texturist.core.errors import TexturistError, check_integer, check_number
from texturist.core.files import PathLike
from texturist.core.jobs import Job, Row
from texturist.core.limits import check_shape
from texturist.core.progress import Progress, silent
from texturist.core.seeds import derive_seed
from texturist.descriptors.ps.layout import Settings
from texturist.images.folders import images_for, unique_stems
from texturist.images.pixels import as_planes
from texturist.images.region import inside
from texturist.images.transparency import with_alpha
from texturist.images.writing import check_format, write
from texturist.synthesis.family import prepare_samples
from texturist.synthesis.ps.batches import Prefetcher
from texturist.synthesis.ps.target import target_of
from texturist.synthesis.result import Synthesis, overall_error
from texturist.synthesis.samples import Samples
from texturist.workflows.stimuli.display import Display, display_for
from texturist.workflows.stimuli.equating import (
    CLIPPED,
    Levels,
    equated,
    levels_of,
    max_contrast,
    scaled_to_levels,
)
from texturist.workflows.stimuli.originals import Original, original_of
from texturist.workflows.stimuli.spectra import Spectrum

TABLE_NAME = "stimuli.csv"
_TOLERANCE = 0.005  # of the mean and of the contrast, so that no two files differ by over 1%
_OCTAVE_TOLERANCE = 0.15


def make_stimuli(
    images: PathLike | Iterable[PathLike],
    folder: PathLike,
    *,
    transfer: PathLike | float = "srgb",
    metamers: int = 2,
    mean: float | None = None,
    contrast: float | None = None,
    colour: bool = False,
    even_light: bool = True,
    shape: Shape | None = None,
    bits: int = 8,
    quality: str = "standard",
    device: str = "cpu",
    seed: int = 0,
    progress: Progress | None = None,
) -> Batch:
    """Make originals, metamers and noise controls with equal mean luminance and contrast.

    For each image it writes ``NAME_original.png``, the Portilla-Simoncelli metamers
    ``NAME_metamer1.png`` and so on, and ``NAME_noise.png``, which has the original's amplitude
    spectrum and random phases. All processing is in linear luminance. A second run skips the files
    that are already made.

    Parameters
    ----------
    images : path or iterable of paths
        Image files, or folders to search for images, including their subfolders.
    folder : path
        The folder to write to. It also gets the table ``stimuli.csv``.
    transfer : str, float or path, default "srgb"
        The display's transfer function: ``"srgb"``, ``"linear"``, a gamma, or a table (CSV or
        ``.xlsx``) of pixel levels and their measured luminances.
    metamers : int, default 2
        How many metamers to make of each image.
    mean : float, optional
        The mean luminance, as a fraction of white's. The default is the luminance of level 128,
        which is a study's default background.
    contrast : float, optional
        The RMS contrast: the standard deviation of luminance divided by its mean. The default is
        the highest at which no image has over 0.1% of its pixels clipped.
    colour : bool, default False
        Whether to keep colour, assuming sRGB's primaries. By default the stimuli are grey.
    even_light : bool, default True
        Whether to remove slow changes of light first, as `even_lighting` does, and the jump between
        opposite edges.
    shape : (int, int), optional
        The rows and columns to crop and scale every image to. By default an image over 800 pixels
        is reduced to 512, and the others keep their size.
    bits : {8, 16}, default 8
        The bit depth of the files.
    quality : {"draft", "standard", "exact"}, default "standard"
        How closely the metamers match the statistics. Closer is slower.
    device : {"cpu", "cuda"}, default "cpu"
        Where to synthesise the metamers. ``"cuda"`` needs PyTorch.
    seed : int, default 0
        The same seed gives the same result.
    progress : callable, optional
        Called from time to time with the fraction of the work that is done, from 0 to 1.

    Returns
    -------
    Batch
        The rows of ``stimuli.csv``. Each has the ``file``, its ``source`` and its ``kind``, and
        these measurements of the written file: ``mean``, ``contrast``, the fraction of pixels that
        are ``clipped``, and the differences from the original ``spectrum_error``, ``octave_error``
        and ``ps_error``.

    Examples
    --------
    >>> import texturist as tx
    >>> made = tx.make_stimuli(tx.sample("gravel"), "set", shape=(64, 64), quality="draft")
    >>> [row["kind"] for row in made.rows], {round(row["mean"], 3) for row in made.rows}
    (['original', 'metamer1', 'metamer2', 'noise'], {0.216})
    """
    check_format("*.png", bits)
    display, folder = display_for(transfer, bits), Path(folder)
    shape, seed = None if shape is None else check_shape(shape), check_integer("seed", seed, 0)
    writer, options = (
        _StimulusWriter(display, colour, shape, bits, seed, even_light),
        {"quality": quality, "device": device},
    )
    prefetcher = Prefetcher(None, options)
    kinds = [f"metamer{n + 1}" for n in range(check_integer("metamers", metamers, 0, 1000))]
    found = images_for(images, folder)
    stems = dict(zip(unique_stems(found), found.values(), strict=True))
    usual = float(display.light(np.array(128 / 255)))
    mean = (
        usual
        if mean is None
        else check_number("mean", mean, float(display.levels[0]) + 0.005, 0.995)
    )
    if contrast is None:
        contrast = _safe_contrast(writer, stems, mean)
    levels = Levels(mean, check_number("contrast", contrast, 0.001, 2))
    jobs = []
    for stem, source in stems.items():
        for kind in ("original", *kinds, "noise"):
            output = folder / f"{stem}_{kind}.png"
            labels = {"file": f"{stem}_{kind}.png", "source": stem, "kind": kind}
            sample = partial(writer.sample_of, source, levels)
            metamer = (
                prefetcher.register(sample, derive_seed(seed, stem, kind))
                if kind in kinds
                else None
            )
            work = partial(writer.write, stem, source, kind, levels, output, metamer)
            jobs.append(Job(labels, work, [source], output))
    curve = [display.white, *display.levels[:: len(display.levels) // 256].tolist()]
    settings = vars(writer) | options | {"display": curve, "levels": levels}
    batch = run_batch(
        jobs, folder / TABLE_NAME, settings, progress or silent, keep_earlier=False, verb="stimuli"
    )
    if (worst := max(row.get("clipped", 0) for row in batch.rows)) > 10 * CLIPPED:
        message = "Up to %.1f%% of a file's pixels are black or white. Consider a lower contrast."
        logging.getLogger("texturist").warning(message, 100 * worst)
    return batch


@dataclass(frozen=True)
class _StimulusWriter:
    display: Display
    colour: bool
    shape: Shape | None
    bits: int
    seed: int
    even_light: bool

    def original(self, source: Path) -> Original:
        return original_of(source, self.shape, self.colour, self.even_light)

    def noise_for(self, stem: str, original: Original) -> Array:
        return original.noise(derive_seed(self.seed, stem, "noise"))

    def sample_of(self, source: Path, levels: Levels) -> Samples:
        """Return the original before rounding, as its metamers will be rounded afterwards."""
        original = self.original(source)
        light = scaled_to_levels(original.periodic_light, levels, original.surface)
        return prepare_samples(light.clip(self.display.levels[0], 1), None, False, False)

    def write(
        self,
        stem: str,
        source: Path,
        kind: str,
        levels: Levels,
        output: Path,
        metamer: Callable[[Progress], Synthesis] | None,
        advance: Progress,
    ) -> Row:
        original = self.original(source)
        surface, display = original.surface, self.display
        picture = shown = equated(original.light, levels, display, surface)
        if kind != "original":
            own = (
                metamer(advance).image.astype(float) if metamer else self.noise_for(stem, original)
            )
            spectrum = Spectrum(scaled_to_levels(original.light, levels, surface), surface)
            own = spectrum.imposed_on(scaled_to_levels(own, levels, surface))
            picture = equated(own, levels, display, surface)
        row = self._measured(picture, display.light(shown), surface)
        _check(row, levels, kind)
        write(output, with_alpha(picture, original.alpha), self.bits)
        return row

    def _measured(self, picture: Array, shown: Array, surface: Array | None) -> Row:
        """Measure the pixel values that go into the file, and compare them with the original's."""
        light, spectrum = self.display.light(picture), Spectrum(shown, surface)
        target = target_of([as_planes(shown.astype(np.float32))], [1], Settings(), ())
        mean, contrast = levels_of(light, surface)
        at_an_end = np.asarray(np.atleast_3d((picture == 0) | (picture == 1)).any(2))
        return {
            "mean": mean,
            **({} if self.display.white == 1 else {"luminance": mean * self.display.white}),
            "contrast": contrast,
            "clipped": float(inside(at_an_end, surface).mean()),
            "spectrum_error": spectrum.distance(light),
            "octave_error": float(abs(spectrum.octave_ratios(light) - 1).max()),
            "ps_error": overall_error(target.errors_of(light)),
        }


def _check(row: Row, levels: Levels, kind: str) -> None:
    """Refuse a stimulus that would differ from the others in more than it is meant to."""
    if not np.allclose((row["mean"], row["contrast"]), levels, _TOLERANCE, 0):
        raise TexturistError(
            f"Its {kind} reaches a mean of {row['mean']:.3f} and a contrast of "
            f"{row['contrast']:.3f}, not {levels.mean:.3f} and {levels.contrast:.3f}. Ask for "
            "less, or for 16 bits."
        )
    if row["octave_error"] > _OCTAVE_TOLERANCE:
        raise TexturistError(
            f"Its {kind} is {row['octave_error']:.0%} off the original's amplitude in one octave, "
            f"and the limit is {_OCTAVE_TOLERANCE:.0%}. Ask for less contrast, or for 16 bits."
        )


def _safe_contrast(writer: _StimulusWriter, sources: dict[str, Path], mean: float) -> float:
    """Find the highest contrast that clips no original or noise control.

    Metamers need no check, because a metamer stays within its original's range.
    """

    def most(stem: str, _advance: Progress) -> Row:
        original = writer.original(sources[stem])
        return {
            "most": min(
                max_contrast(each, mean, writer.display, original.surface)
                for each in (original.light, writer.noise_for(stem, original))
            )
        }

    batch = run_batch(
        [Job({"stem": stem}, partial(most, stem), [path]) for stem, path in sources.items()]
    )
    if not (rows := [row for row in batch.rows if not row["problem"]]):
        raise TexturistError(batch.problems[0])
    least = min(rows, key=lambda row: row["most"])
    if (contrast := math.floor(1000 * least["most"]) / 1000) < 0.01:
        raise TexturistError(
            f"{sources[least['stem']]} leaves no room for contrast at this mean. Leave it "
            "out, or set a contrast."
        )
    message = "The contrast is %.3f: any more would clip %s or its control."
    logging.getLogger("texturist").info(message, contrast, least["stem"])
    return float(contrast)
