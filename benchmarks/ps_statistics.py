"""The Portilla-Simoncelli statistics beside plenoptic, and the pyramids beside pyrtools."""

from functools import partial

import plenoptic
import pyrtools
import torch
from common import arguments, crop, header, median_seconds, pictures, row, threads

import texturist as tx


def jobs(image):
    """Name, ours and theirs. plenoptic's model is built beforehand, and keeps no graph."""
    model = plenoptic.models.PortillaSimoncelli(image.shape)
    tensor = torch.tensor(image)[None, None]
    yield "statistics", partial(tx.measure, image, "ps"), torch.no_grad()(partial(model, tensor))
    for name, complex in (("real", False), ("complex", True)):
        yield (
            f"{name} steerable pyramid and back",
            lambda c=complex: tx.steerable_pyramid(image, 4, 4, c).reconstruct(),
            lambda c=complex: pyrtools.pyramids.SteerablePyramidFreq(
                image, 4, 3, is_complex=c
            ).recon_pyr(),
        )
    yield (
        "Laplacian pyramid and back",
        lambda: tx.laplacian_pyramid(image, 4).reconstruct(),
        lambda: pyrtools.pyramids.LaplacianPyramid(image, 5).recon_pyr(),
    )


def main():
    data = arguments(__doc__).data
    sources = {256: pictures(data / "brodatz", 1), 1024: pictures(data / "ambientcg", 1)}
    header("job", "side", "threads", "ours, ms", "peer, ms", "times faster")
    for side, named in sources.items():
        for name, ours, theirs in jobs(crop(*named.values(), side)):
            for count in (1, 2):
                torch.set_num_threads(count)
                with threads(count):
                    mine, peer = median_seconds(ours, theirs)
                row(name, side, count, 1000 * mine, 1000 * peer, peer / mine)


if __name__ == "__main__":
    main()
