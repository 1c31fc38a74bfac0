"""Portilla-Simoncelli synthesis on a GPU, beside plenoptic on the same card."""

import time

import numpy as np
import plenoptic
import torch
from common import arguments, crop, header, median_seconds, pictures, row
from ps_synthesis import RECIPE

import texturist as tx


def main():
    given = arguments(__doc__, device="cuda", count=500, large=2048, steps=100)
    pages = list(pictures(given.data / "brodatz").values())
    samples = [
        crop(pages[n % len(pages)], 256, corner=n // len(pages) * 40) for n in range(given.count)
    ]
    jobs = {
        "one 256²": samples[:1],
        f"{given.count} of 256²": samples,
        f"one {given.large}²": [crop(pages[0], given.large)],
    }
    header("job", "s", "median error")
    for name, own in jobs.items():
        made = []
        (seconds,) = median_seconds(
            lambda o=own, m=made: m.append(tx.metamers(o, device=given.device)), repeats=1
        )
        row(name, seconds, np.median([each.error for (each,) in made[-1]]))
    target = torch.tensor(samples[0], device=given.device)[None, None]
    model = plenoptic.models.PortillaSimoncelli((256, 256)).to(given.device)
    metamer = plenoptic.Metamer(
        target, model, loss_function=plenoptic.loss.portilla_simoncelli_loss_factory(model, target)
    )
    metamer.setup(optimizer=torch.optim.LBFGS, optimizer_kwargs={**RECIPE, "lr": 1})
    start = time.perf_counter()
    metamer.synthesize(given.steps, stop_criterion=1e-16)
    row(f"plenoptic, one 256², {given.steps} steps", time.perf_counter() - start, "")


if __name__ == "__main__":
    main()
