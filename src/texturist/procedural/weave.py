"""Woven cloth."""

from typing import Annotated, Literal

import numpy as np

from texturist.core.arrays import Array
from texturist.core.registry import Option
from texturist.filters.splines import pixel_centres, smoothstep
from texturist.procedural.canvas import Canvas

Weave = Literal["plain", "basket", "twill", "satin", "herringbone", "diamond", "fancy"]


def matrix_transform(
    canvas: Canvas,
    *,
    weave: Annotated[
        Weave, Option("The pattern in which the threads cross over and under.")
    ] = "twill",
    frequency: Annotated[
        int, Option("Number of threads along the shorter side.", 4, 128, (16, 56))
    ] = 32,
    width: Annotated[
        float, Option("A thread's width divided by the spacing.", 0.4, 1, (0.72, 1))
    ] = 0.95,
    fibres: Annotated[float, Option("How deeply the threads' twist shows.", 0, 1, (0, 0.8))] = 0.4,
    variation: Annotated[
        float, Option("How much the threads' thickness varies.", 0, 1, (0, 0.7))
    ] = 0.2,
) -> Array:
    """Woven cloth, whose threads bend over and under each other.

    A weaver's draft says which thread lies on top at each crossing. It is the product of three
    matrices: the treadling, the tie-up and the threading.

    Source: our own interpretation of the "matrix transformation" of Liu et al. (2015).
    """
    tie_up, treadling, threading = _loom(weave, canvas.fork())
    rows = canvas.cells(frequency, multiple=len(treadling))[0]
    columns = canvas.cells(frequency, multiple=len(threading))[1]
    draft = tie_up[np.ix_(np.resize(treadling, rows), np.resize(threading, columns))]
    shift = canvas.random(2) * (rows, columns)
    y, x = (
        pixel_centres(count, pixels) + offset
        for count, pixels, offset in zip(draft.shape, canvas.shape, shift, strict=True)
    )
    twist = 0.12 * fibres * canvas.sharpness(2 * frequency)

    def threads(on_top: Array, along: Array, across: Array) -> Array:
        """The heights of the threads that run down the rows of `on_top`."""
        count = on_top.shape[1]
        thread, place = across.astype(int) % count, across % 1 - 0.5
        thickness = 1 - 0.4 * variation * canvas.random(count)[thread]
        profile = (1 - (2 * place / (width * thickness**0.5)) ** 2).clip(0) ** 0.6 * thickness
        crossing, between = np.divmod(along - 0.5, 1)
        bend = smoothstep(between).astype(np.float32)[:, None]
        levels = on_top[:, thread].astype(np.float32)
        height: Array = levels[crossing.astype(int) % len(levels)] * (1 - bend)
        height += levels[(crossing.astype(int) + 1) % len(levels)] * bend
        height += 0.9
        strands = np.add.outer(
            (4 * np.pi * along).astype(np.float32), (4 * np.pi * place).astype(np.float32)
        )
        height += twist * np.sin(strands, out=strands)
        height *= profile.astype(np.float32)
        return height

    return np.asarray(np.maximum(threads(draft, y, x), threads(~draft.T, x, y).T), order="C")


def _loom(weave: str, canvas: Canvas) -> tuple[Array, Array, Array]:
    """The tie-up, and the order in which its rows and its columns are used."""
    size, step, raised = {"plain": (2, 1, 1), "basket": (2, 1, 1), "satin": (5, 2, 1)}.get(
        weave, (4, 1, 2)
    )
    straight = np.arange(size)
    tie_up = (straight - step * straight[:, None]) % size < raised
    zigzag = np.array([0, 1, 2, 3, 0, 3, 2, 1])
    if weave == "basket":
        return tie_up, straight.repeat(2), straight.repeat(2)
    if weave == "herringbone":
        return tie_up, straight, np.array([0, 1, 2, 3, 1, 0, 3, 2])
    if weave == "diamond":
        return tie_up, zigzag, zigzag
    if weave == "fancy":  # a random walk over the shafts, and back again
        walk = np.where(canvas.random(8) < 0.7, 1, -1).cumsum() % size
        there_and_back = np.concatenate([walk[:7], walk[5:0:-1]])
        return tie_up, there_and_back, there_and_back
    return tie_up, straight, straight
