"""The time and memory of the material families, and how well they keep their look at any size.

Times are CPU times on one thread. Every family is run with its defaults, under the two slowest
layers. So is each of its variants that has a word, in the preview.
"""

import statistics
import sys
import time
import tracemalloc
from tempfile import TemporaryDirectory

import cv2
from common import header, row, run_process, threads

import texturist as tx
from texturist.procedural.layers import LAYERS

LARGE = """
import time, texturist as tx
maps = tx.Recipe({name!r}, {options!r}, layers={layers!r}).maps((4096, 4096))
maps.normal, maps.ao
open({path!r}, "w").write(str(time.process_time()))
"""
KERNELS = """
import time, numpy as np, texturist as tx
from texturist.procedural.canvas import Canvas
from texturist.procedural.families.masonry import flagstones
from texturist.procedural.blocks.marks import scratches
from texturist.procedural.materials import FAMILIES
canvas, start = Canvas((256, 256), np.random.default_rng(0)), time.process_time()
flagstones(canvas, **FAMILIES.settings("flagstones", {{}})), scratches(canvas, 9, 0.1, 0.01)
open({path!r}, "w").write(str(time.process_time() - start))
"""


def seconds(job, *arguments, repeats=1):
    times = []
    for _ in range(repeats):
        start = time.process_time()
        job(*arguments)
        times.append(time.process_time() - start)
    return min(times)


def all_maps(recipe, side=1024):
    maps = recipe.maps((side, side))
    return maps.normal, maps.ao


def peak_bytes(recipe):
    tracemalloc.start()
    all_maps(recipe, 384)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


def in_a_process(code, cold=False, **values):
    """The CPU seconds that the code reports, and its peak megabytes."""
    with TemporaryDirectory() as folder:
        environment = {"TEXTURIST_THREADS": "1", "OPENCV_FOR_THREADS_NUM": "1"}
        environment |= {"NUMBA_CACHE_DIR": folder} if cold else {}
        code = code.format(path=(path := f"{folder}/seconds"), **values)
        peak = run_process(sys.executable, "-c", code, **environment)[1]
        with open(path) as file:
            return float(file.read()), peak


def drift(name, side):
    """How far the albedo at 256 pixels is from that of a large one, both reduced to 64, of 255."""
    small, large = (
        cv2.resize(tx.Recipe(name).maps((n, n)).albedo, (64, 64), interpolation=cv2.INTER_AREA)
        for n in (256, side)
    )
    return 255 * float(abs(small - large).mean())


def summary(title, values, scale=1):
    worst = max(values, key=values.get)
    row(title, scale * statistics.median(values.values()), scale * values[worst], worst)


def main():
    bricks = tx.Recipe("bricks", layers=list(LAYERS)).maps((512, 512))
    bricks.lit(), bricks.ao
    costs = {name: seconds(tx.add_layers, bricks, name, repeats=3) for name in LAYERS}
    layers = sorted(costs, key=costs.get)[-2:]
    plain = {name: tx.Recipe(name, layers=layers) for name in tx.materials()}
    variants = {
        word: tx.Recipe(name, options, layers=layers)
        for name, family in tx.materials().items()
        for word, options in family.words.items()
        if options
    }

    def previews(recipes):
        return {name: seconds(r.render, (256, 256), repeats=3) for name, r in recipes.items()}

    header(f"with {' and '.join(layers)}", "median", "worst", "which is")
    summary("lit preview at 256², ms", previews(plain), 1000)
    summary("the same for the variants, ms", slow := previews(variants), 1000)
    times = {name: seconds(all_maps, recipe) for name, recipe in plain.items()}
    summary("all maps at 1024², s", times)
    slowest = {word: variants[word] for word in sorted(slow, key=slow.get)[-8:]}
    slow = {word: seconds(all_maps, recipe) for word, recipe in slowest.items()}
    summary("the same for the 8 slowest variants, s", slow)
    drifts = {name: drift(name, 1024) for name in plain}
    summary("albedo at 256² against 1024², with no layers, levels", drifts)
    worst = sorted(drifts, key=drifts.get)[-3:]
    summary("the worst 3 against 4096², levels", {name: drift(name, 4096) for name in worst})

    recipes, times = plain | slowest, times | slow
    peaks = {name: peak_bytes(recipe) for name, recipe in recipes.items()}
    header("all maps at 4096², the slowest and the largest", "from start, s", "peak MB")
    for name in dict.fromkeys(n for by in (times, peaks) for n in sorted(by, key=by.get)[-3:]):
        recipe = recipes[name]
        row(name, *in_a_process(LARGE, name=recipe.model, options=recipe.parameters, layers=layers))
    print(f"\nCompiling the blocks' kernels takes {in_a_process(KERNELS, cold=True)[0]:.1f} s.")


if __name__ == "__main__":
    with threads(1):
        main()
