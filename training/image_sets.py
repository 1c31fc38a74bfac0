"""The images that the perceptual models are fitted on, measured once and kept in a cache folder."""

import json
import re
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import cv2
import numpy as np
import pandas as pd
from corpus import NAMES, each, files, measured, picture_of, pieces, recipes
from laboratory import laboratory_picture

import texturist as tx
from texturist.images.pixels import as_rgb, to_grey
from texturist.images.validation import covering, resized
from texturist.perception import palette
from texturist.perception.network_view import pooled_tokens

CACHE = Path(__file__).parents[1] / "build/features"
MEASURES = (*NAMES, *palette.NAMES)
LABORATORY_PICTURES = 1900
KINDS = {"rock": "stone", "planks": "wood", "tiles": "ceramic", "roof": "ceramic", "ground": "soil"}
KINDS |= dict.fromkeys(("corduroy", "cotton", "linen"), "fabric") | {"aluminium_foil": "metal"}
KINDS |= dict.fromkeys(("brown_bread", "cracker", "orange_peel"), "food")
KINDS |= dict.fromkeys(("sponge", "styrofoam"), "foam") | {"sandpaper": "sand"}
KINDS |= dict.fromkeys(("car", "coating", "colorlak", "merck", "ppg", "schlenk"), "paint")
KINDS |= dict.fromkeys(("silver", "aluminium"), "metal") | {"baked": "ceramic", "tile": "ceramic"}
KINDS |= dict.fromkeys(("mam", "mmpp", "file", "print"), "") | {"paperboard": "paper"}
# Brodatz's pages by number, where their kind is plain to see; model-labelled.
PAGES = {"fabric": (11, 17, 19, 21, 39, 41, 53, 55, 77, 79, 81, 83, 85, 103, 105), "bark": (13,)}
PAGES |= {"gravel": (5, 23, 27, 31), "sand": (29,), "stone": (7,), "marble": (59, 61, 63)}
PAGES |= {"brick": (25, 95), "wood": (69, 71, 97), "grass": (9, 15), "leather": (3, 35)}
PAGES |= {"water": (37,), "hair": (93,), "crystal": (99,), "foam": (73, 111), "metal": (1,)}

# A scale, a model, and values of one parameter along which the scale should rise.
SWEEPS = [
    ("repetitive", "texton-random-grid", "disorder", (1, 0.3, 0), {"stretch": 2.5, "jitter": 0.3}),
    ("granular", "texton-addition", "stretch", (8, 3, 1), {"frequency": 30, "cover": 1.5}),
    ("granular", "wavelet-noise", "stretch", (6, 2.5, 1), {"frequency": 40}),
    ("random", "cellular", "jitter", (0.1, 0.5, 1), {}),
    ("random", "texton-random-grid", "jitter", (0.1, 0.5, 1), {}),
    ("rough", "perlin", "persistence", (0.2, 0.45, 0.75), {"octaves": 6}),
    ("density", "texton-addition", "cover", (0.2, 0.5, 1.2), {"frequency": 20}),
    ("density", "texton-random-grid", "frequency", (8, 18, 40), {}),
    ("complexity", "fourier-synthesis", "directions", (1, 3, 12), {"waves": 60}),
    ("complexity", "folded-perlin", "folds", (0.2, 2, 8), {}),
    ("coarse", "cellular", "frequency", (36, 18, 9), {}),
    ("regular", "cellular", "jitter", (1, 0.5, 0.1), {}),
    ("uniform", "texton-probability-map", "contrast", (8, 2, 0), {}),
]


@dataclass(frozen=True)
class Measured:
    """Arrays of (items, views of each, values). The first view is the whole picture."""

    measures: np.ndarray
    tokens: np.ndarray


def measured_views(name, items, views):
    """`views(item, generator)` gives the pictures of an item."""
    if not (path := CACHE / f"{name}.npz").exists():

        def work(item, generator):
            own = [np.ascontiguousarray(view, np.float32) for view in views(item, generator)]
            values = [[*measured(view), *palette.palette_of(view).values()] for view in own]
            return np.float32(values), np.float16([pooled_tokens(view) for view in own])

        measures, tokens = zip(*each(work, items), strict=True)
        CACHE.mkdir(parents=True, exist_ok=True)
        np.savez(path, measures=measures, tokens=tokens)
    with np.load(path) as arrays:
        return Measured(**arrays)


def equalised(grey, generator, strips):
    """A crop at a random size, tone and JPEG quality, drawn alike for every source."""
    grey = grey.T if grey.shape[0] > grey.shape[1] else grey
    aspect = generator.choice([1, 1, 4 / 3, 3 / 2, 3] if strips else [1, 4 / 3])
    rows = int(min(len(grey), grey.shape[1] / aspect * 4 / 3) * generator.uniform(0.8, 1))
    columns = min(int(rows * aspect), grey.shape[1])
    top, left = generator.integers(np.subtract(grey.shape, (rows, columns)) + 1)
    factor = min(1, generator.uniform(128, 340) / rows)
    crop = grey[top : top + rows, left : left + columns]
    crop = cv2.resize(crop, None, fx=factor, fy=factor, interpolation=cv2.INTER_AREA).clip(0, 1)
    toned = crop ** np.exp(generator.uniform(-0.3, 0.3)) * generator.uniform(0.5, 1)
    quality = [cv2.IMWRITE_JPEG_QUALITY, int(generator.integers(70, 96))]
    saved = cv2.imencode(".jpg", np.round(255 * toned).astype(np.uint8), quality)[1]
    return cv2.imdecode(saved, cv2.IMREAD_GRAYSCALE)


def casually_taken(grey, generator, nearest):
    """The same surface from closer by, at an angle, in uneven light and partly out of focus."""
    size = np.array(grey.shape[::-1])
    corners = np.array([(0, 0), (1, 0), (1, 1), (0, 1)])
    share = generator.uniform(nearest, 1)
    seen = corners + (1 - 2 * corners) * generator.uniform(0, 0.2, (4, 2))
    seen = seen * share + generator.uniform(0, 1 - share, 2)
    warp = cv2.getPerspectiveTransform(np.float32(seen * size), np.float32(corners * size * share))
    flags = {"flags": cv2.INTER_CUBIC, "borderMode": cv2.BORDER_REFLECT}
    warped = cv2.warpPerspective(grey, warp, (size * share).astype(int), **flags)
    strengths = generator.uniform(0, 1, 3) * (0.25, 0.6, 0.15)
    light, defocus, glare = (
        cv2.resize(
            generator.normal(0, each, (3, 3)), warped.shape[::-1], None, 0, 0, cv2.INTER_CUBIC
        )
        for each in strengths
    )
    blurred = cv2.GaussianBlur(warped, (0, 0), min(warped.shape) / 120)
    lit = (warped + defocus.clip(0, 1) * (blurred - warped)) * np.exp(
        light - np.percentile(light, 80)
    )
    return (lit + glare.clip(0, 1) * (1 - lit)).clip(0, 1).astype(np.float32)


def cropped(picture, generator, share):
    rows, columns = (int(share * side) for side in picture.shape[:2])
    top, left = generator.integers(np.subtract(picture.shape[:2], (rows, columns)) + 1)
    return picture[top : top + rows, left : left + columns]


def whole(item, _generator):
    return [picture_of(item)]


def rock_views(path, generator):
    picture = tx.read(path)
    crops = [cropped(picture, generator, 0.85) for _ in range(2)]
    return picture, crops[0], resized(crops[1], 0.7), to_grey(picture)


def material_views(path, _generator):
    """The whole photo, a square from each end, the whole at half its size, and darkened."""
    picture = tx.read(path)
    side = len(picture)
    return picture, picture[:, :side], picture[:, -side:], resized(picture, 0.5), 0.5 * picture


def pattern_views(path, _generator):
    picture = tx.read(path)
    return picture, resized(1 - picture, 0.4)


def texture_views(item, generator):
    """The whole; two opposite quarters; and in grey, as a set holds it and as a casual photo."""
    picture = picture_of(item)
    grey = to_grey(picture)
    casual = equalised(casually_taken(grey, generator, 0.6), generator, True) / 255
    return picture, *pieces(picture, 2)[::3], equalised(grey, generator, True) / 255, casual


def careless_views(path, generator):
    """A small grey strip of a material, with strong glare and defocus."""
    grey = to_grey(tx.read(path))
    for _ in range(2):
        taken = casually_taken(casually_taken(grey, generator, 0.8), generator, 0.8)
        strip = taken[: int(len(taken) * generator.uniform(0.45, 0.9))]
        yield resized(strip, generator.uniform(110, 200) / len(strip)).clip(0, 1)


def scene_views(path, generator):
    grey = to_grey(picture := tx.read(path))
    casual = equalised(casually_taken(grey, generator, 0.9), generator, False) / 255
    return picture, equalised(grey, generator, False) / 255, casual


def lit(folder, generator):
    """A scanned material under one light."""
    colour = as_rgb(tx.read(folder / "colour.jpg"))
    if not (normals := list(folder.glob("normal.*"))):
        return colour
    normal = 2 * as_rgb(tx.read(normals[0], data=True)) - 1
    normal[..., :2] -= normal[..., :2].mean((0, 1))
    slant, tilt = np.radians(generator.uniform((35, 30), (55, 150)))
    light = np.array([np.tan(slant) * np.cos(tilt), np.tan(slant) * np.sin(tilt), 1])
    shading = 0.75 * np.maximum(normal @ light, 0) + 0.25
    return np.float32(colour * shading[..., None] ** (1 / 2.2)).clip(0, 1)


def scan_views(folder, generator):
    """As `texture_views`, then the other two quarters, a strip, and the colour map alone."""
    picture = lit(folder, generator)
    strip = cropped(picture, generator, 0.6)[:130]
    more = *pieces(picture, 2)[1:3], strip, tx.read(folder / "colour.jpg")
    return *texture_views(picture, generator), *more


def changed_views(item, _generator):
    """A texture's middle; then at half contrast, smaller, turned by 30 degrees, and in grey."""
    whole = covering(picture_of(item), (420, 420))
    middle, turn = np.s_[60:-60, 60:-60], cv2.getRotationMatrix2D((209.5, 209.5), 30, 1)
    picture, turned = whole[middle], cv2.warpAffine(whole, turn, (420, 420), None, cv2.INTER_CUBIC)
    faint = (picture + picture.mean((0, 1))) / 2
    return picture, faint, resized(picture, 0.75), turned[middle].clip(0, 1), to_grey(picture)


def sweep_views(job, _generator):
    (_, model, name, values, fixed), seed = job
    heights = (tx.generate(model, (384, 384), seed, **fixed, **{name: v}) for v in values)
    return [tx.render(height, tile=True) for height in heights]


@cache
def sources(data):
    """For each set, its items and the function that gives their views."""

    def listed(table, folder):
        return [data / folder / name for name in pd.read_csv(data / table)["file"]]

    scans = pd.read_csv(data / "pbr/materials.csv")["name"]
    return {
        "rocks": (listed("rocks/ratings.csv", "rocks"), rock_views),
        "materials": (listed("materials/ratings.csv", "materials/non-specular"), material_views),
        "specular": (listed("materials/ratings.csv", "materials/specular"), material_views),
        "careless": (listed("materials/ratings.csv", "materials/specular"), careless_views),
        "patterns": (listed("patterns/ratings.csv", "patterns"), pattern_views),
        "morphs": (files(data / "morphs"), whole),
        "laboratory": (range(LABORATORY_PICTURES), lambda n, _: laboratory_picture(n)[:1]),
        "dtd10": (files(data / "dtd10"), texture_views),
        "pbr": ([data / "pbr" / name for name in scans], scan_views),
        "kth_tips": (files(data / "kth_tips")[::2], whole),
        "brodatz": (
            files(data / "brodatz"),
            lambda path, generator: [*texture_views(path, generator), *pieces(tx.read(path), 3)],
        ),
        "procedural": (recipes(345), texture_views),
        "changes": (
            [*files(data / "dtd10")[::6], *files(data / "kth_tips")[::27], *recipes(115, 1000)]
            + [data / "pbr" / name / "colour.jpg" for name in scans]
            + [np.float32(laboratory_picture(n)[0]) for n in range(0, LABORATORY_PICTURES, 21)],
            changed_views,
        ),
        "sweeps": ([(sweep, seed) for sweep in SWEEPS for seed in range(100, 104)], sweep_views),
        "non_textures": (files(data / "non_textures"), scene_views),
        "bsds500": (files(data / "bsds500/images"), scene_views),
    }


@cache
def laboratory_ratings():
    """Each scale's model-labelled rating of every laboratory picture; NaN where it has none."""
    if not (path := CACHE / "laboratory_ratings.npz").exists():
        ratings = each(lambda n, _: laboratory_picture(n)[1], range(LABORATORY_PICTURES))
        np.savez(path, **pd.DataFrame(ratings))
    return dict(np.load(path))


@cache
def descriptions(data):
    said = json.loads((data / "dtd10/descriptions.json").read_text("utf-8"))
    names = (path.relative_to(data / "dtd10").as_posix() for path in sources(data)["dtd10"][0])
    return [said.get(name, []) for name in names]


def kinds_of(data, name):
    """Each item's class or kind of material, in the words of our own lists; "" if it has none."""
    items = sources(data)[name][0]
    if name == "pbr":
        own = pd.read_csv(data / "pbr/materials.csv")["kind"]
    elif name == "materials":
        own = [re.search("[a-z]+", path.name)[0] for path in items]
    elif name == "brodatz":
        kinds = {f"D{number}": kind for kind, numbers in PAGES.items() for number in numbers}
        own = [kinds.get(path.stem, "") for path in items]
    elif name in ("dtd10", "kth_tips"):
        own = [path.parent.name for path in items]
    else:
        own = [{"rocks": "stone", "laboratory": "drawing"}.get(name, "")] * len(items)
    return [KINDS.get(kind, kind.replace("_", " ")) for kind in own]


@cache
def dataset(data, name):
    return measured_views(name, *sources(data)[name])
