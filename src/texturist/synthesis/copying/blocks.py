"""The two methods that start from whole blocks: "patches" and "quilt"."""

import math
from typing import Annotated

import numpy as np

from texturist.core.arrays import Shape
from texturist.core.progress import Progress
from texturist.core.registry import Option
from texturist.images.region import as_filled
from texturist.images.validation import ImageLike
from texturist.synthesis.copying.guidance import Guidance, drift_guidance, transfer_guidance
from texturist.synthesis.copying.lattice import Lattice, regularity_of
from texturist.synthesis.copying.layout import SelectionRules, fitting_side, lay_blocks
from texturist.synthesis.copying.seam_repair import CopyMap, RepairSettings, repair_seams
from texturist.synthesis.copying.search import blocks_of
from texturist.synthesis.copying.source import Source
from texturist.synthesis.copying.window import UNFILLED
from texturist.synthesis.result import Synthesis, copied
from texturist.synthesis.samples import Samples

Block = Annotated[
    int | None,
    Option(
        "A block's side, in pixels. Default: 0.28 of the sample's side, or 0.1 with a guide.",
        8,
        4096,
    ),
]
GuidePicture = Annotated[
    ImageLike | None,
    Option("An image whose lightness the result follows. It sets the default size."),
]
Overlap = Annotated[
    float, Option("The fraction of a block's side that overlaps the next block.", 0.05, 0.5)
]
GuideWeight = Annotated[float, Option("How closely to follow the guide.", 0, 1)]

_SHARE, _GUIDED_SHARE = 0.28, 0.1
_CELLS = 15
_OVERLAP, _TOLERANCE = 0.28, 0.02
# As regularity rises from 0.25 to 0.55, the weight of the secondary costs falls from 1 to 0.2.
_FREEDOM = (0.25, 0.55), (1, 0.2)
# in a larger sample, finding a lattice would take longer than the synthesis
_LATTICE_CELLS = 400**2


def patches(
    samples: Samples,
    shape: Shape | None,
    seed: int,
    tile: bool,
    progress: Progress,
    *,
    block: Block = None,
    guide: GuidePicture = None,
    guide_weight: GuideWeight = 0.8,
) -> Synthesis:
    """Copies large blocks of the sample, and then repairs the seams with ever smaller blocks.

    Each block is chosen to match its neighbours and to stay in phase with the sample's lattice, if
    it has one. The choice also favours blocks that reproduce the sample's large-scale variation,
    that have been used little, and that are not already nearby. No copied piece is larger than a
    block, which by default has 8% of the sample's area.

    Source: texturist's own method, based on Efros and Freeman (2001) and Kwatra et al. (2003).
    """
    job = _Job(samples, shape, tile, block, guide, guide_weight)
    generator = np.random.default_rng(seed)
    rules = SelectionRules(
        _TOLERANCE, repetition=1
    )  # Without a cost for repetition, the flat parts of a guide would all get the same block.
    if guide is None:
        # For a periodic sample, keeping the lattice's phase outweighs the other terms of the cost.
        freedom = float(np.interp(regularity_of(job.blocks), *_FREEDOM)) if job.lattice else 1
        job.guidance = drift_guidance(job.blocks, job.copy.indices.shape, freedom**2, generator)
        # Different samples join badly, so it takes a higher cost of overuse to switch between them.
        overuse = 0.35 if len(samples.regions) == 1 else 1
        rules = SelectionRules(_TOLERANCE, overuse * freedom, 0.15 * freedom)
    job.lay_out(_OVERLAP, rules, generator, lambda done: progress(0.3 * done))
    repair_seams(
        job.source,
        job.copy,
        job.blocks.side,
        lambda done: progress(0.3 + 0.7 * done),
        RepairSettings(),
    )
    return copied(samples, job.copy.indices, "patches", seed)


def quilt(
    samples: Samples,
    shape: Shape | None,
    seed: int,
    tile: bool,
    progress: Progress,
    *,
    block: Block = None,
    overlap: Overlap = 1 / 6,
    tolerance: Annotated[
        float,
        Option(
            "Choose at random among blocks whose error is within this fraction of the least.", 0, 1
        ),
    ] = 0.1,
    guide: GuidePicture = None,
    guide_weight: GuideWeight = 0.8,
) -> Synthesis:
    """Copies blocks of the sample in rows, and joins them along minimum-error boundary cuts.

    Unlike the paper's method, it searches at a reduced size and refines the best eight matches. It
    also never takes the block that would simply continue copying its neighbour.

    Source: Efros and Freeman (2001), "Image quilting for texture synthesis and transfer".
    """
    job = _Job(samples, shape, tile, block, guide, guide_weight)
    job.lay_out(overlap, SelectionRules(tolerance), np.random.default_rng(seed), progress)
    return copied(samples, job.copy.indices, "quilt", seed)


class _Job:
    """What both methods start from: the blocks, any guidance or lattice, and an empty output."""

    def __init__(
        self,
        samples: Samples,
        shape: Shape | None,
        tile: bool,
        block: int | None,
        guide: ImageLike | None,
        guide_weight: float,
    ) -> None:
        picture = None if guide is None else as_filled(guide)
        shape = samples.shape_or(shape or (None if picture is None else picture.shape[:2]))
        self.source = source = Source(samples)
        self.copy = CopyMap(np.full(shape, UNFILLED, np.int32), np.ones(shape, bool), tile)
        share = _SHARE if picture is None else _GUIDED_SHARE
        side = fitting_side(source, block or int(share * math.sqrt(samples.least_area)))
        if tile:  # a block must not overlap itself
            side = min(side, max(1, 2 * min(shape) // 3))
        self.blocks = blocks_of(source, side, _CELLS)
        self.guidance: Guidance | None = None
        self.lattice: Lattice | None = None
        if picture is not None:
            self.guidance = transfer_guidance(picture, guide_weight, self.blocks, shape)
        elif len(samples.regions) == 1 and self.blocks.allowed.size <= _LATTICE_CELLS:
            self.lattice = Lattice(self.blocks, shape if tile else None)

    def lay_out(
        self,
        overlap: float,
        rules: SelectionRules,
        generator: np.random.Generator,
        progress: Progress,
    ) -> None:
        width = int(overlap * self.blocks.side)
        lay_blocks(
            self.source,
            self.blocks,
            self.copy,
            width,
            rules,
            self.guidance,
            self.lattice,
            generator,
            progress,
        )
