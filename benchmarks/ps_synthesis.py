"""Portilla-Simoncelli synthesis at 256x256 beside plenoptic, scored by plenoptic's own loss.

We run on one thread. plenoptic's recipe runs on two, which is quicker for it, and takes about a
minute a texture. The sheet shows each sample, our default, plenoptic's 20 steps, our `exact` and
plenoptic's 100 steps.
"""

import time
from functools import partial

import numpy as np
import plenoptic
import torch
from common import arguments, crop, header, median_seconds, pictures, row, threads

import texturist as tx

RECIPE = {"max_iter": 10, "max_eval": 10, "history_size": 100, "line_search_fn": "strong_wolfe"}


def ours(sample, quality="standard"):
    with threads(1):
        return tx.synthesize(sample, method="ps", quality=quality).image


def compare(name, sample):
    target = torch.tensor(sample)[None, None]
    model = plenoptic.models.PortillaSimoncelli(sample.shape)
    loss = plenoptic.loss.portilla_simoncelli_loss_factory(model, target)
    wanted = model(target)

    def gradient():
        loss(model(torch.rand_like(target).requires_grad_()), wanted).backward()

    torch.set_num_threads(1)
    (one_gradient,) = median_seconds(gradient, repeats=15)
    (default,) = median_seconds(partial(ours, sample), repeats=3)
    start = time.perf_counter()
    exact_image = ours(sample, "exact")
    exact = time.perf_counter() - start

    torch.set_num_threads(2)
    plenoptic.set_seed(0)
    metamer = plenoptic.Metamer(target, model, loss_function=loss)
    metamer.setup(optimizer=torch.optim.LBFGS, optimizer_kwargs={**RECIPE, "lr": 1})
    start, theirs = time.perf_counter(), []
    for steps in (20, 80):
        metamer.synthesize(steps, stop_criterion=1e-16)
        theirs.append(metamer.metamer.detach().numpy()[0, 0].copy())
    recipe = time.perf_counter() - start

    images = [ours(sample), theirs[0], exact_image, theirs[1]]
    scores = [float(loss(model(torch.tensor(image)[None, None]), wanted)) for image in images]
    row(name, default, default / one_gradient, *scores[:2], exact, recipe, *scores[2:])
    return np.hstack([sample, *images]).clip(0, 1)


def main():
    given = arguments(__doc__, brodatz=7, sheet="build/ps_synthesis.png")
    materials = pictures(given.data / "ambientcg")
    named = pictures(given.data / "brodatz", given.brodatz) | dict(list(materials.items())[::2])
    header(
        *("sample", "default, s", "in their gradients", "our loss", "theirs at 20 steps"),
        *("exact, s", "their 100 steps, s", "our loss", "theirs at 100 steps"),
    )
    tx.write(given.sheet, np.vstack([compare(name, crop(p, 256)) for name, p in named.items()]))
    header("sample", "grey, s", "colour, s", "ratio")
    for name, picture in materials.items():
        samples = [crop(picture, 256, grey) for grey in (True, False)]
        if np.ptp(np.atleast_3d(samples[1]), axis=2).any():
            grey, colour = median_seconds(*(partial(ours, each) for each in samples), repeats=3)
            row(name, grey, colour, colour / grey)
    header("side", "seconds on all threads", "microseconds a pixel")
    for side in (512, 2048):
        sample, start = crop(materials["Rock020"], side), time.perf_counter()
        tx.synthesize(sample, method="ps")
        row(side, seconds := time.perf_counter() - start, 1e6 * seconds / side**2)


if __name__ == "__main__":
    main()
