"""Draw the pictures in docs/images. They are committed, so that the pages show them unbuilt."""

from pathlib import Path

import numpy as np

import texturist as tx
from texturist.filters.banks import BANKS
from texturist.images.pixels import as_rgb
from texturist.images.validation import covering
from texturist.procedural.family import MODELS
from texturist.procedural.layers import LAYERS
from texturist.reports.boundaries import overlay
from texturist.reports.sheets import labelled_sheet, on_a_backdrop

DOCS = Path(__file__).parent


def draw_designs():
    """Some of the best results and of the worst."""
    requests = ["cracked, brown", "woven, coarse, beige", "starry, gold", "tangled fibres, green"]
    requests += [
        "wood, vertical, brown",
        "marbled, white, black",
        "red bricks",
        "chequered",
        "cloudy",
        "very regular, very random",
    ]
    cells = [(covering(tx.design(words=w)[0].render(), (200, 200)), w, "") for w in requests]
    photos = [tx.read(tx.sample(name)) for name in ("gravel", "grass", "wood", "brick")]
    pairs = [[(covering(photo, (200, 200)), "a photo", "")] for photo in photos]
    for pair, photo in zip(pairs, photos, strict=True):
        best = tx.design(like=photo)[0]
        pair.append((covering(best.render(), (200, 200)), "like it", best.model))
    tx.write(DOCS / "images/words.jpg", labelled_sheet(cells, 5))
    tx.write(DOCS / "images/like.jpg", labelled_sheet([cell for pair in pairs for cell in pair], 4))


def draw_materials():
    def cell(recipe, title):
        lit = recipe.render((480, 480))
        return covering(on_a_backdrop(lit), (128, 128)), title, ""

    cells = [cell(tx.Recipe(name), name) for name in tx.materials()]
    tx.write(DOCS / "images/families.jpg", labelled_sheet(cells, 8))
    bases = "cobblestones", "panels"
    cells = [cell(tx.Recipe(base, layers=name), name) for base in bases for name in LAYERS]
    tx.write(DOCS / "images/layers.jpg", labelled_sheet(cells, 5))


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
    draw_designs()
    draw_materials()
    draw_pictures()
