"""Write the parts of the manual that come from the code: options.md and the pictures."""

import inspect
from pathlib import Path

import numpy as np

import texturist as tx
from texturist.descriptors.appearance.glossary import MEANINGS
from texturist.descriptors.dense.maps import DENSE
from texturist.descriptors.family import DESCRIPTORS
from texturist.filters.banks import BANKS
from texturist.images.pixels import as_rgb
from texturist.procedural.family import MODELS
from texturist.reports.boundaries import overlay
from texturist.segmentation.detectors import DETECTORS
from texturist.synthesis.family import METHODS

DOCS = Path(__file__).parent
FAMILIES = {
    "Descriptors: `tx.measure`, `texturist measure`": DESCRIPTORS,
    "Dense maps: `tx.feature_maps`, `texturist dense`": DENSE,
    "Filter banks: `tx.filter_bank`, `texturist filters`": BANKS,
    "Procedural models: `tx.generate`, `texturist generate`": MODELS,
    "Synthesis: `tx.synthesize`, `texturist synthesize`": METHODS,
    "Boundaries: `tx.find_boundaries`, `texturist boundaries`": DETECTORS,
}


def options_page():
    lines = [
        "# Formulas and options",
        "",
        "Written by `docs/generate.py` from the code. In the command, `mix_weight` is",
        "`--mix-weight`, and a list is typed with commas: `--radii 1,2`, `--offsets 0:1,-1:1`.",
    ]
    for title, family in FAMILIES.items():
        lines += ["", f"## {title}"]
        for name in family:
            lines += [
                "",
                f"### `{name}`",
                "",
                "```text",
                inspect.getdoc(family.function(name)),
                "```",
            ]
            if parameters := family.parameters(name).values():
                lines += ["", "| option | meaning | range |", "|---|---|---|"]
            lines += [f"| `{each.name}` | {each.summary} | {each.limits} |" for each in parameters]
    lines += ["", "## The measures of `appearance`", "", "| name begins | meaning |", "|---|---|"]
    lines += [f"| `{start}` | {meaning} |" for start, meaning in MEANINGS.items()]
    return "\n".join(lines) + "\n"


def draw_pictures():
    for name in BANKS:
        tx.draw(tx.filter_bank(name), DOCS / "images" / f"{name}.png")
    gravel, brick, grass = (tx.read(tx.sample(n)) for n in ("gravel", "brick", "grass"))
    cells = []
    for sample in (grass[:256, :256], brick[128:384, 128:384]):
        made = tx.synthesize(sample, shape=(256, 384)).image
        pair = as_rgb(sample), as_rgb(made)
        framed = [np.pad(x, ((0, 264 - len(x)), (0, 8), (0, 0)), constant_values=1) for x in pair]
        cells.append(np.hstack(framed))
    tx.write(DOCS / "images" / "synthesis.jpg", np.hstack(cells)[:-8, :-8])
    tx.draw_methods(gravel[:200, :200], DOCS / "images" / "methods.jpg", (280, 280))
    mosaic = np.hstack([gravel[:, :256], brick[:, 256:]])
    disc = np.hypot(*(np.indices(mosaic.shape) - 256)) < 120
    tx.draw(tx.feature_maps(np.where(disc, grass, mosaic)), DOCS / "images" / "dense.jpg")
    lines, parted = tx.find_boundaries(scene := np.where(disc, grass, mosaic)), tx.segment(scene)
    row = [as_rgb(scene), as_rgb(1 - lines), overlay(scene, parted) / 255]
    tx.write(DOCS / "images" / "regions.jpg", np.hstack(row))
    tx.draw([tx.Recipe(name) for name in MODELS], DOCS / "images" / "models.jpg")
    maps = tx.material_maps(
        tx.generate("cellular", (256, 256), feature="cobbles", frequency=6), ramp="clay"
    )
    planes = maps.albedo, maps.height, maps.normal, maps.ao, maps.roughness
    row = list(map(as_rgb, planes))
    tx.write(DOCS / "images" / "maps.jpg", np.hstack(row))


if __name__ == "__main__":
    (DOCS / "options.md").write_text(options_page(), "utf-8")
    draw_pictures()
