"""The order of work in a synthesis: where it starts, at what sizes, and for how many steps."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import NamedTuple

import numpy as np

from texturist.core.arrays import Array, Shape
from texturist.core.progress import Progress, part_of
from texturist.core.threads import map_each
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

# A colour step takes 3.6 times as long as a grey one. With this fraction of the steps, a colour
# synthesis takes less than three times as long as a grey one.
_COLOUR_SHARE = 0.75
# Noise added to a given starting image, whose flat parts have no phase and so no gradient.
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

    @property
    def values(self) -> int:
        return len(self.samples[0]) * self.shape[0] * self.shape[1]

    @cached_property
    def halved(self) -> "Job":
        """The same job without its finest scale. The other scales keep their statistics."""
        return replace(
            self,
            samples=[resample(each, level_shape(each.shape[1:], 1)) for each in self.samples],
            settings=replace(self.settings, scales=self.settings.scales - 1),
            shape=level_shape(self.shape, 1),
        )


class Request(NamedTuple):
    job: Job
    start: Array | None
    quality: str
    seed: int

    @property
    def begins_at_half_size(self) -> bool:
        """Whether the first stages run at half size.

        They do not if that would lose a starting image's detail, or impose omitted statistics.
        """
        if self.start is not None or self.job.omit or self.job.settings.scales == 1:
            return False
        # Below the floor, the sample has nothing coarse enough to match at half size.
        return bool(np.trace(self.job.halved.target.covariance) >= self.job.target.floor)


def fit(requests: Sequence[Request], ops: SolverPrimitives, progress: Progress) -> list[Array]:
    """Synthesise planes for each request. Requests that take the same steps are batched."""
    fitted: dict[int, Array] = {}
    kinds: dict[object, list[int]] = {}
    halving = map_each(lambda request: request.begins_at_half_size, requests)
    for place, (job, start, quality, _) in enumerate(requests):
        if np.trace(job.target.covariance) == 0:  # a flat sample has just one metamer
            fitted[place] = np.broadcast_to(
                job.target.mean[:, None, None], (len(job.samples[0]), *job.shape)
            )
        else:
            kind = job.values, job.shape, job.settings, tuple(job.omit), start is None, quality
            kinds.setdefault((kind, halving[place]), []).append(place)
    for places in kinds.values():
        batches = math.ceil(len(places) / ops.batch_size(requests[places[0]].job.values))
        for batch in np.array_split(places, batches):
            share = part_of(
                progress, len(fitted) / len(requests), (len(fitted) + len(batch)) / len(requests)
            )
            fitted |= zip(
                batch.tolist(), _fit_alike([requests[p] for p in batch], ops, share), strict=True
            )
    return [fitted[place] for place in range(len(requests))]


def _fit_alike(requests: list[Request], ops: SolverPrimitives, progress: Progress) -> Array:
    first, jobs = requests[0], [request.job for request in requests]
    generators = [np.random.default_rng(request.seed) for request in requests]
    share = _COLOUR_SHARE if len(first.job.samples[0]) > 1 else 1
    coarse, fine = ([stage.shortened(share) for stage in each] for each in SCHEDULES[first.quality])
    if not first.begins_at_half_size:
        coarse, fine = [], coarse + fine
    total, done = sum(s.length for s in coarse) / 4 + sum(s.length for s in fine), 0.0

    def advance(work: float) -> None:
        nonlocal done
        done += work
        progress(min(1, done / total))

    planes = _each(lambda n: _starting_planes(jobs[n], requests[n].start, generators[n]), jobs)
    if coarse:
        halves = [job.halved for job in jobs]
        rough = _each(lambda n: _starting_planes(halves[n], None, generators[n]), jobs)
        rough = _run(halves, rough, coarse, False, generators, ops, lambda: advance(1 / 4))
        # The noise keeps only its finest octave.
        planes += _each(
            lambda n: resample(rough[n] - resample(planes[n], halves[n].shape), jobs[n].shape), jobs
        )
    other_spectrum = first.start is not None or _starts_white(first.job)
    return _run(jobs, planes, fine, other_spectrum, generators, ops, lambda: advance(1))


def _each(work: Callable[[int], Array], jobs: Sequence[Job]) -> Array:
    return np.stack(map_each(work, range(len(jobs))))


def _starts_white(job: Job) -> bool:
    """Whether to start from white noise, because the sample's spectrum is to be left out."""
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
    jobs: list[Job],
    planes: Array,
    stages: list[Stage],
    other_spectrum: bool,
    generators: list[np.random.Generator],
    ops: SolverPrimitives,
    tick: Callable[[], None],
) -> Array:
    """Run the stages. With `other_spectrum`, step sizes also follow the planes' own spectrum."""
    solver = Solver(ops, [job.target for job in jobs], planes)

    def sizes(images: Array | None, n: int) -> Array:
        job = jobs[n]
        power = job.power if images is None else (job.power + job.power_of(images[n])) / 2
        return step_sizes(power, job.shape, job.settings)

    for stage in stages:
        own = _each(partial(sizes, solver.images() if other_spectrum else None), jobs)
        solver.run(own, generators, stage, tick)
    return solver.images()
