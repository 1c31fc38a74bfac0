"""The order of work in a synthesis: where it starts, at what sizes, and for how many steps."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from texturist.core.arrays import Array, Shape
from texturist.core.progress import Progress
from texturist.descriptors.ps.layout import Settings
from texturist.filters.masks import level_shape
from texturist.synthesis.ps.primitives import SolverPrimitives
from texturist.synthesis.ps.solver import Solver, Stage
from texturist.synthesis.ps.spectrum import resample, shaped_noise, smoothed_power, step_sizes
from texturist.synthesis.ps.target import Target, target_of

# The stages at half size, with one scale fewer, then those at full size. Shapes take many steps to
# form and move, and a step at half size costs a quarter as much.
SCHEDULES = {
    "draft": ([Stage(12, 1, 0.3, 45, 0)], [Stage(12, 1, 0.3, 15, 20)]),
    "standard": ([Stage(24, 1, 0.3, 140, 0)], [Stage(24, 1, 0.3, 40, 70)]),
    "exact": (
        [Stage(24, 1, 0.3, 600, 0)],
        [Stage(24, 1, 0.3, 70, 130), Stage(32, 0.5, 0.3, 0, 370), Stage(24, 0.3, 0.8, 0, 120)],
    ),
}

# A colour step costs 3.6 grey ones. With this share of them, colour takes under three times grey.
_COLOUR_SHARE = 0.75
# Where a given start is flat its bands have no phase, and so no gradient: this much noise is added.
_DITHER = 0.01


@dataclass(frozen=True)
class Job:
    """What to synthesise. Images are planes, (channels, rows, columns)."""

    samples: Sequence[Array]
    shares: Sequence[float]
    settings: Settings
    omit: Sequence[str]
    shape: Shape

    @cached_property
    def target(self) -> Target:
        return target_of(self.samples, self.shares, self.settings, self.omit)

    @cached_property
    def power(self) -> Array:
        spectra = [self.power_of(sample) for sample in self.samples]
        mixed: Array = np.average(spectra, 0, np.array(self.shares, np.float32))
        return mixed

    def power_of(self, planes: Array) -> Array:
        return smoothed_power(planes, self.target.basis, self.shape, self.settings)

    def halved(self) -> "Job":
        """The same job without its finest scale. The other scales keep their statistics."""
        return replace(
            self,
            samples=[resample(each, level_shape(each.shape[1:], 1)) for each in self.samples],
            settings=replace(self.settings, scales=self.settings.scales - 1),
            shape=level_shape(self.shape, 1),
        )


def fit(
    job: Job, start: Array | None, quality: str, generator: np.random.Generator, progress: Progress
) -> Array:
    """Planes with the job's statistics, from `start` or from noise."""
    if np.trace(job.target.covariance) == 0:  # a flat sample has just one metamer
        return np.broadcast_to(job.target.mean[:, None, None], (len(job.samples[0]), *job.shape))
    share = _COLOUR_SHARE if len(job.samples[0]) > 1 else 1
    coarse, fine = ([stage.shortened(share) for stage in each] for each in SCHEDULES[quality])
    # Half size would lose a start's detail, and its own statistics would stand in for omitted ones.
    half = job.halved() if start is None and not job.omit and job.settings.scales > 1 else None
    # Below the floor, the sample has nothing coarse enough to match at half size.
    if half is None or np.trace(half.target.covariance) < job.target.floor:
        coarse, fine = [], coarse + fine
    total, done = sum(s.length for s in coarse) / 4 + sum(s.length for s in fine), 0.0

    def advance(work: float) -> None:
        nonlocal done
        done += work
        progress(min(1, done / total))

    planes = _starting_planes(job, start, generator)
    if half and coarse:
        rough = _starting_planes(half, None, generator)
        rough = _run(half, rough, coarse, False, generator, lambda: advance(1 / 4))
        # The noise keeps only its finest octave.
        planes += resample(rough - resample(planes, half.shape), job.shape)
    foreign = start is not None or _starts_white(job)
    return _run(job, planes, fine, foreign, generator, lambda: advance(1))


def _starts_white(job: Job) -> bool:
    """Noise with the sample's spectrum would bring back what this group was left out to remove."""
    return "lowpass_autocorrelation" in job.omit


def _starting_planes(job: Job, start: Array | None, generator: np.random.Generator) -> Array:
    power = job.power
    if _starts_white(job):
        power = np.broadcast_to(power.mean((1, 2), keepdims=True), power.shape)
    planes = shaped_noise(power, job.target.basis, job.shape, generator)
    if start is not None:
        return start + _DITHER * planes
    planes += job.target.mean[:, None, None]
    return planes


def _run(
    job: Job,
    planes: Array,
    stages: list[Stage],
    foreign: bool,
    generator: np.random.Generator,
    tick: Callable[[], None],
) -> Array:
    """`foreign` planes have another spectrum than the sample, which steps must be able to undo."""
    solver = Solver(SolverPrimitives(), [job.target], planes[None])
    for stage in stages:
        power = (job.power + job.power_of(solver.images()[0])) / 2 if foreign else job.power
        solver.run(step_sizes(power, job.shape, job.settings)[None], [generator], stage, tick)
    fitted: Array = solver.images()[0]
    return fitted
