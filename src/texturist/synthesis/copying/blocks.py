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
    Option("A block's side in pixels. Default: 0.28 of the sample's; 0.1 with a guide.", 8, 4096),
]
GuidePicture = Annotated[
    ImageLike | None, Option("A picture to follow in lightness; it also sets the size.")
]
Overlap = Annotated[float, Option("The share of a block that overlaps the next.", 0.05, 0.5)]
GuideWeight = Annotated[float, Option("How closely to follow the guide.", 0, 1)]

_SHARE, _GUIDED_SHARE = 0.28, 0.1
_CELLS = 15
_OVERLAP, _TOLERANCE = 0.28, 0.02
_FREEDOM = (0.25, 0.55), (1, 0.2)  # from these degrees of order, to these weights
_LATTICE_CELLS = 400**2  # beyond this, looking for a lattice costs more than the rest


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
    """Pieces of the sample, laid out as large blocks and then mended from coarse to fine.

    Blocks are chosen to continue their neighbours and any lattice, to vary over long distances as
    the sample does, to use it evenly, and not to repeat close by. Ever smaller blocks then cover
    the worst seams. No piece is larger than a block: by default, 8% of the sample.

    Source: ours, from Efros and Freeman (2001) and Kwatra et al. (2003).
    """
    job = _Job(samples, shape, tile, block, guide, guide_weight)
    generator = np.random.default_rng(seed)
    rules = SelectionRules(
        _TOLERANCE, repetition=1
    )  # plain parts of a guide would all get one block
    if guide is None:
        # Stripes and lattices leave little choice: any other wish would break their lines.
        freedom = float(np.interp(regularity_of(job.blocks), *_FREEDOM)) if job.lattice else 1
        job.guidance = drift_guidance(job.blocks, job.copy.indices.shape, freedom**2, generator)
        # Unlike samples meet badly, so it takes more to make the result go from one to another.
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
    tolerance: Annotated[float, Option("Draw among blocks within this of the best.", 0, 1)] = 0.1,
    guide: GuidePicture = None,
    guide_weight: GuideWeight = 0.8,
) -> Synthesis:
    """Blocks of the sample in rows, each joined to the last along a cut of least error.

    We search at a reduced size and refine the best eight, and never take the block that would
    simply go on copying its neighbour.

    Source: Efros and Freeman (2001), "Image quilting for texture synthesis and transfer".
    """
    job = _Job(samples, shape, tile, block, guide, guide_weight)
    job.lay_out(overlap, SelectionRules(tolerance), np.random.default_rng(seed), progress)
    return copied(samples, job.copy.indices, "quilt", seed)


class _Job:
    """The blocks to choose from, what steers the choice, and the output, still unfilled."""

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
