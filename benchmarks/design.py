"""Design's accuracy on recipes that are not in the atlas, its time, and sheets to look at."""

import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from common import arguments, header, row, run_process

import texturist as tx
from texturist.images.validation import covering
from texturist.reports.sheets import labelled_sheet

DESCRIPTIONS = [
    "very regular, fine, not directional",
    "coarse, random, rough",
    "smooth, simple, coarse",
    "directional, fine",
    "granular, dense, not regular",
    "repetitive, coarse, complex",
    "streaky, not directional",
    "sparse, patchy",
    "low contrast, fine, random",
    "high contrast, coarse",
    "woven, fine, blue",
    "woven, coarse, beige",
    "cracked, brown",
    "cracked, fine",
    "cellular, large",
    "dotted, regular",
    "dotted, irregular, sparse",
    "marbled, white, black",
    "starry, gold",
    "starry, random",
    "wood, vertical, brown",
    "diagonal stripes",
    "wavy, horizontal, turquoise",
    "tangled fibres, green",
    "dark rock",
    "spirals, small",
    "geometric, intricate",
    "pitted, rusty",
    "red bricks",
    "very regular, very random",
]


def timed(**request):
    start = time.perf_counter()
    return tx.design(**request), time.perf_counter() - start


def accuracy(count):
    tx.design(like=tx.sample("brick"))
    found = {}
    for number in range(count):
        recipe = tx.Recipe.random(list(tx.models())[number % 23], 900_000 + number)
        wanted = tx.rate_scales(picture := tx.render(recipe.generate()))
        for refine in (False, True):
            for kind, request in {"scales": wanted, "like": picture}.items():
                (best, *_), seconds = timed(**{kind: request}, refine=refine)
                again = tx.rate_scales(tx.render(best.generate()))
                error = np.mean([abs(again[name] - wanted[name]) for name in wanted])
                found.setdefault((kind, refine), []).append(
                    (error, best.model == recipe.model, seconds)
                )
    header("request", "refined", "mean error", "worst", "own model", "median s", "longest s")
    for key, rows in found.items():
        errors, own, seconds = np.transpose(rows)
        row(*key, errors.mean(), errors.max(), own.mean(), np.median(seconds), seconds.max())


def sheets(data, folder):
    def cells(request, title, count):
        return [
            (
                covering(each.render(), (180, 180)),
                title * (not n),
                "; ".join(each.missed)[:28] or each.model,
            )
            for n, each in enumerate(tx.design(**request)[:count])
        ]

    for part in (0, 1):
        own = [
            cell for words in DESCRIPTIONS[part::2] for cell in cells({"words": words}, words, 3)
        ]
        tx.write(folder / f"words{part}.png", labelled_sheet(own, 9))
    steps = {
        "brodatz": (4, 9),
        "materials/non-specular": (20, 44),
        "ambientcg": (2, 1),
        "dtd10": (100, 200),
    }
    own = []
    for name, (start, step) in steps.items():
        paths = sorted(p for p in (data / name).rglob("*") if p.suffix in (".gif", ".jpg"))
        for path in paths[start::step]:
            own += [
                (covering(tx.read(path), (180, 180)), path.stem, ""),
                *cells({"like": path}, "", 2),
            ]
    tx.write(folder / "photos.png", labelled_sheet(own, 9))


def main():
    given = arguments(__doc__, count=92, sheets="build")
    accuracy(given.count)
    header("command", "s", "MB")
    for request in (["cracked, fine"], ["--like", tx.sample("gravel")]):
        with tempfile.TemporaryDirectory() as scratch:
            command = sys.executable, "-m", "texturist", "design", *request, "-o", scratch
            row(request[0], *run_process(*command))
    sheets(given.data, Path(given.sheets))


if __name__ == "__main__":
    main()
