"""pb-lite: Canny's edges, weighted by how texture and brightness change across them."""

from dataclasses import dataclass
from functools import cache
from typing import Annotated, Any, Literal

import numpy as np

from texturist.core.arrays import Array, Picture
from texturist.core.progress import Progress, silent
from texturist.core.registry import Option
from texturist.descriptors.textons.dictionary import TextonDictionary
from texturist.descriptors.textons.learning import cluster, draw_responses
from texturist.filters.banks import FilterBank, filter_bank
from texturist.images.pixels import as_planes
from texturist.images.region import Region
from texturist.segmentation.edges import canny, sobel
from texturist.segmentation.half_discs import ORIENTATIONS, gradient_of

_LEVELS = 16  # of brightness, and of each colour
_PIXELS_PER_TEXTON = 60


@dataclass(frozen=True, eq=False)
class Stages:
    bank: FilterBank
    maps: dict[str, Array]
    """The labels of each cue, by its name."""
    gradients: dict[str, Array]
    edges: Array
    boundaries: Picture


def pb_lite(
    picture: Picture,
    progress: Progress,
    *,
    textons: Annotated[int, Option("Number of textons, which is the k of k-means.", 2, 256)] = 64,
    bank: Annotated[
        Literal["original", "extended"],
        Option("The filter bank. The extended one adds bars and spots."),
    ] = "original",
    colour: Annotated[bool, Option("Add the gradients of red, green and blue.")] = False,
    edges: Annotated[
        Literal["canny", "canny+sobel"], Option("The edge map that the gradients weight.")
    ] = "canny",
    masks: Annotated[
        Literal["solid", "non-solid"],
        Option("The masks. non-solid adds half rings to the half discs."),
    ] = "solid",
) -> Picture:
    """Canny's edges, weighted by how much texture and brightness change across them.

    The textons are k-means clusters of this image's responses to derivatives of Gaussians. The
    change is the chi-square distance between the histograms in the two halves of a disc, averaged
    over radii of 5, 10 and 20 pixels and eight orientations. The result is divided by its maximum.

    Source: a write-up of pb-lite, which simplifies Arbeláez et al. (2011). It shows its extended
    bank and non-solid masks only as pictures, so those here are our own interpretation.
    """
    options = {"textons": textons, "bank": bank, "colour": colour, "edges": edges, "masks": masks}
    return stages_of(picture, options, progress, everywhere=False).boundaries


def stages_of(
    picture: Picture, options: dict[str, Any], progress: Progress = silent, everywhere: bool = True
) -> Stages:
    """Run pb-lite, keeping every stage. Without `everywhere`, gradients are taken only on edges."""
    region, bank = Region(picture), _bank(options["bank"] == "extended")
    edges = canny(region.grey)
    if options["edges"] != "canny":
        edges = (edges + sobel(region.grey)) / np.float32(2)
    responses = draw_responses(
        region, bank, options["textons"] * _PIXELS_PER_TEXTON, np.random.default_rng(0)
    )
    textons = TextonDictionary(bank, cluster(responses, options["textons"], 0, rounds=12))
    planes = {"brightness": region.grey}
    if options["colour"]:
        planes |= zip(
            ("red", "green", "blue"),
            np.broadcast_to(as_planes(picture), (3, *edges.shape)),
            strict=True,
        )
    maps = {"texture": textons.map(picture)}
    maps |= {
        name: (plane * _LEVELS).astype(np.uint8).clip(0, _LEVELS - 1)
        for name, plane in planes.items()
    }
    gradients: dict[str, Array] = {}
    wanted = (edges > 0) | everywhere
    for name, labels in maps.items():
        progress((1 + len(gradients)) / (1 + len(maps)))
        count = len(textons) if name == "texture" else _LEVELS
        gradients[name] = gradient_of(labels, count, wanted, options["masks"] == "solid")
    total = edges * sum(
        g if name in ("texture", "brightness") else g / 3 for name, g in gradients.items()
    )
    return Stages(bank, maps, gradients, edges, total / (total.max() or np.float32(1)))


@cache
def _bank(extended: bool) -> FilterBank:
    parts = [filter_bank("gaussian-derivatives", scales=2, orientations=ORIENTATIONS)]
    if not extended:
        return parts[0]
    parts += [
        filter_bank("spots-and-bars", scales=2, orientations=ORIENTATIONS),
        filter_bank("laplacian-of-gaussians", scales=3),
    ]
    side = max(part.kernels.shape[1] for part in parts)
    kernels = [
        np.pad(kernel, (side - len(kernel)) // 2) for part in parts for kernel in part.kernels
    ]
    y, x = np.indices((side, side)) - side // 2
    bells = [
        np.exp(-(y * y + x * x) / (2 * sigma**2)) / (2 * np.pi * sigma**2) for sigma in (1, 2, 4)
    ]
    names = [name for part in parts for name in part.names] + [
        f"gaussian.scale{s}" for s in range(3)
    ]
    return FilterBank("extended", np.array(kernels + bells), tuple(names))
