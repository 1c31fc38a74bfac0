"""Inspection on real textures with planted, synthetic flaws; and its time."""

import logging

import cv2
import numpy as np
import pandas as pd
from common import arguments, crop, header, median_seconds, pictures, row
from sklearn.metrics import roc_auc_score

import texturist as tx
from texturist.images.colour import from_linear, to_linear


def scratch(picture, generator):
    """A line one pixel wide and 40 to 90 long, that is 0.25 to 0.4 of white lighter or darker."""
    way = generator.uniform(20, 45) * np.exp(1j * generator.uniform(0, np.pi))
    middle = complex(*generator.uniform(0.35, 0.65, 2) * picture.shape[::-1])
    ends = [(round(end.real), round(end.imag)) for end in (middle - way, middle + way)]
    line = cv2.line(np.zeros(picture.shape, np.uint8), *ends, 255, 1, cv2.LINE_AA) / 255
    return picture + line * generator.uniform(0.25, 0.4) * (1 if picture.mean() < 0.5 else -1)


def stain(picture, generator):
    """A soft spot of radius 8 to 18 that takes 30 to 50% off the levels."""
    middle = generator.uniform(0.2, 0.8, 2) * picture.shape
    away = np.hypot(*(np.indices(picture.shape) - middle[:, None, None])) / generator.uniform(8, 18)
    return picture * (1 - generator.uniform(0.3, 0.5) * np.exp(-(away**4)))


def broken_thread(picture, generator):
    """A strip 2 to 4 wide and 50 to 90 long, along an axis, where the dark ground shows."""
    flawed = picture.copy()
    turned = flawed if generator.random() < 0.5 else flawed.T
    length, width = generator.integers(50, 91), generator.integers(2, 5)
    y, x = (
        generator.integers(16, len(turned) - 20),
        generator.integers(8, turned.shape[1] - length - 8),
    )
    strip = turned[y : y + width, x : x + length]
    strip[:] = 0.25 * strip + 0.75 * np.quantile(picture, 0.05)
    return flawed


FLAWS = scratch, stain, broken_thread


def surfaces(data, half):
    """Good samples, and other good ones to test on; none shares a pixel with another."""
    for folder in sorted((data / "kth_tips").iterdir())[half::2]:
        images = [
            image for image in map(tx.read, sorted(folder.iterdir())) if min(image.shape) >= 128
        ]
        order = np.random.default_rng(0).permutation(len(images))
        yield (
            "KTH-TIPS",
            folder.name,
            [images[n] for n in order[::2]],
            [images[n] for n in order[1::2]],
        )
    for path in sorted((data / "brodatz").iterdir())[half::2]:
        page = crop(tx.read(path), 640, corner=0)
        pieces = [
            page[y : y + 128, x : x + 128] for y in range(0, 640, 128) for x in range(0, 640, 128)
        ]
        order = np.random.default_rng(0).permutation(25)
        yield "Brodatz", path.stem, [pieces[n] for n in order[:19]], [pieces[n] for n in order[19:]]


def area_under(clean, flawed):
    labels = [0] * len(clean) + [1] * len(flawed)
    return roc_auc_score(labels, [*clean, *flawed]) if len(flawed) else np.nan


def judged(good, tests):
    """A flaw is plain if it moves 40 pixels by more than the picture's standard deviation."""
    inspector, generator = tx.learn_surface(good), np.random.default_rng(1)
    clean, grounds = [inspector(p).score for p in tests], tests * -(-18 // len(tests))
    pairs = [(p, flaw(p, generator).clip(0, 1)) for flaw in FLAWS for p in grounds]
    flawed = np.array([inspector(after).score for _, after in pairs])
    plain = [np.sum(abs(after - before) > before.std()) >= 40 for before, after in pairs]
    return {
        **{
            flaw.__name__: area_under(clean, own)
            for flaw, own in zip(FLAWS, np.split(flawed, len(FLAWS)), strict=True)
        },
        "AUROC": area_under(clean, flawed),
        "caught": np.mean(flawed > 1),
        "false alarms": np.mean(np.array(clean) > 1),
        "plain": np.mean(plain),
        "their AUROC": area_under(clean, flawed[plain]),
    }


def accuracy(data):
    rows = {
        (half, source, name): judged(good, tests)
        for number, half in enumerate(("tuned on", "held out"))
        for source, name, good, tests in surfaces(data, number)
    }
    table = pd.DataFrame(rows).T
    header("half", "set", *table)
    for key, means in table.groupby(level=[0, 1]).mean().iterrows():
        row(*key, *means)
    print(table["AUROC"].nsmallest(6).round(2))


def retaken(piece, light=1, zoom=1):
    """A sensor averages light, not levels."""
    seen = cv2.resize(to_linear(piece), None, fx=zoom, fy=zoom, interpolation=cv2.INTER_AREA)
    return from_linear(light * seen).astype(np.float32)


def matches(data):
    """Twelve pieces of each Brodatz page are approved, and four more are judged."""
    pages = [
        np.random.default_rng(0).permutation(
            crop(page, 640, corner=0).reshape(4, 160, 4, 160).swapaxes(1, 2).reshape(16, 160, 160)
        )
        for page in pictures(data / "brodatz").values()
    ]
    usual, dim = tx.Shot(118, 10), float(255 * from_linear(0.6 * to_linear(np.array(118 / 255))))
    found = {}
    for page, other in zip(pages, np.roll(pages, 1, 0), strict=True):
        standard, own = tx.Standard(list(page[:12]), usual), page[12:]
        for name, (pieces, shot) in {
            "the same page": (own, usual),
            "at 0.6 of the light, with the card": (
                [retaken(p, 0.6) for p in own],
                tx.Shot(dim, 10),
            ),
            "the same, with no new reading": ([retaken(p, 0.6) for p in own], usual),
            "at 0.7 of the size, with the scale": (
                [retaken(p, 1, 0.7) for p in own],
                tx.Shot(118, 7),
            ),
            "another page": (other[12:], usual),
        }.items():
            found.setdefault(name, []).extend(standard(piece, shot).passed for piece in pieces)
    header("match", "passed")
    for name, passes in found.items():
        row(name, np.mean(passes))


def main():
    data = arguments(__doc__).data
    logging.getLogger("texturist").setLevel(logging.ERROR)
    accuracy(data)
    matches(data)
    header("image", "s a megapixel")
    photo = tx.read(data / "ambientcg/Rock020_1K_Color.jpg")
    for grey, side in ((True, 1024), (False, 1024), (False, 3456)):
        inspector, image = tx.learn_surface([crop(photo, 1024, grey)]), crop(photo, side, grey)
        seconds = median_seconds(lambda i=inspector, p=image: i(p).map, repeats=3)[0]
        row(f"{side}², {'grey' if grey else 'colour'}", seconds / side**2 * 1e6)


if __name__ == "__main__":
    main()
