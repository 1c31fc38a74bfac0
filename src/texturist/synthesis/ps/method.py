"""The "ps" method: its options, its starting image and its schedule."""

from collections.abc import Sequence
from typing import Annotated, Literal

import numpy as np

from texturist.core.arrays import Picture, Shape
from texturist.core.errors import TexturistError
from texturist.core.limits import check_pixels
from texturist.core.progress import Progress
from texturist.core.registry import Option
from texturist.descriptors.ps import statistics
from texturist.descriptors.ps.devices import Device
from texturist.descriptors.ps.layout import Settings
from texturist.descriptors.ps.statistics import check_size, prepare
from texturist.filters.bank_kernels import Orientations, Scales
from texturist.filters.periodic import periodic_component
from texturist.images.pixels import as_planes, with_channels
from texturist.images.region import as_filled, as_rectangle
from texturist.images.validation import ImageLike
from texturist.synthesis.ps.devices import solver_primitives
from texturist.synthesis.ps.primitives import SolverPrimitives
from texturist.synthesis.ps.schedule import Job, Request, fit
from texturist.synthesis.result import Synthesis
from texturist.synthesis.samples import Samples

Quality = Literal["draft", "standard", "exact"]
Group = Literal[
    "pixels",
    "highpass_variance",
    "lowpass_std",
    "lowpass_skew",
    "lowpass_kurtosis",
    "lowpass_autocorrelation",
    "magnitude_std",
    "magnitude_autocorrelation",
    "cross_orientation",
    "cross_scale_magnitude",
    "cross_scale_phase",
    "cross_channel",
]

MAX_PIXELS = 4096**2


def ps(
    samples: Samples,
    shape: Shape | None,
    seed: int,
    tile: bool,
    progress: Progress,
    *,
    quality: Annotated[Quality, Option("How closely to match the statistics.")] = "standard",
    periodic: Annotated[
        bool,
        Option("Measure the sample's periodic component, so that its borders add no false edges."),
    ] = False,
    start: Annotated[ImageLike | None, Option("An image to start from, instead of noise.")] = None,
    omit: Annotated[Sequence[Group], Option("Groups of statistics that are not matched.")] = (),
    mix: Annotated[
        ImageLike | None, Option("A second sample, whose statistics are averaged with the first's.")
    ] = None,
    mix_weight: Annotated[float, Option("The weight of the second sample in the mix.", 0, 1)] = 0.5,
    scales: Scales = 4,
    orientations: Orientations = 4,
    width: statistics.Width = 7,
    grey: statistics.Grey = False,
    working_size: statistics.WorkingSize = 2048,
    device: Device = "cpu",
) -> Synthesis:
    """Makes a new image with the sample's Portilla-Simoncelli statistics. It always tiles.

    Source: Portilla and Simoncelli (2000) define the statistics, and impose them one after another.
    Here the error of all of them is minimised at once, with L-BFGS.
    """
    ops = solver_primitives(device)
    own = quality, periodic, start, omit, mix, mix_weight, scales, orientations, width
    return run_requests(
        [request_for(samples, shape, seed, *own, grey, working_size)], ops, progress
    )[0]


def request_for(
    samples: Samples,
    shape: Shape | None,
    seed: int,
    quality: str,
    periodic: bool,
    start: ImageLike | None,
    omit: Sequence[str],
    mix: ImageLike | None,
    mix_weight: float,
    scales: int,
    orientations: int,
    width: int,
    grey: bool,
    working_size: int,
) -> Request:
    """Check the options, and measure the samples."""
    settings = Settings(scales, orientations, width)
    given = [samples.single("ps"), *([] if mix is None else [as_rectangle(mix)])]
    pictures = [prepare(each, settings, grey, working_size) for each in given]
    shares = [1.0] if mix is None else [1 - mix_weight, mix_weight]
    if pictures[0].ndim != pictures[-1].ndim:
        raise TexturistError("One sample is grey and the other colour. Set grey to mix them.")
    if periodic:
        pictures = [periodic_component(each).clip(0, 1) for each in pictures]
    first = None if start is None else as_filled(start)
    shape = _output_shape(shape, pictures[0], first, settings)
    job = Job([as_planes(each) for each in pictures], shares, settings, omit, shape)
    if not job.target.wanted.any():
        raise TexturistError("omit leaves no statistics to match. Keep at least one group.")
    if first is not None:
        first = as_planes(with_channels(first, job.target.layout.channels))
    return Request(job, first, quality, seed)


def run_requests(
    requests: Sequence[Request], ops: SolverPrimitives, progress: Progress
) -> list[Synthesis]:
    """Run the syntheses, in batches if the device allows, and return them in order."""
    made = []
    for (job, _, _, seed), planes in zip(requests, fit(requests, ops, progress), strict=True):
        image = planes[0] if len(planes) == 1 else np.moveaxis(planes, 0, 2)
        made.append(
            Synthesis(np.array(image, np.float32, order="C"), "ps", seed, job.target.errors_of)
        )
    return made


def _output_shape(
    shape: Shape | None, sample: Picture, start: Picture | None, settings: Settings
) -> Shape:
    rows, columns = shape or (sample if start is None else start).shape[:2]
    if start is not None and start.shape[:2] != (rows, columns):
        raise TexturistError(
            f"The starting image is {start.shape[1]}x{start.shape[0]} pixels and the output "
            f"{columns}x{rows}. Make them equal, or give no size."
        )
    check_size("The output", (rows, columns), settings)
    check_pixels("The output of ps", rows, columns, MAX_PIXELS)
    return rows, columns
