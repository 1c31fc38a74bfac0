"""Stimulus sets' calibration, and a material's height and time."""

import sys
import tempfile
from pathlib import Path

import cv2
import numpy as np
import pandas as pd
from common import arguments, crop, header, pictures, row, run_process

import texturist as tx
from texturist.filters.blur import blur
from texturist.segmentation.rectification import plane_homography

COMMAND = sys.executable, "-m", "texturist"


def phone_photo(texture, slant=35, shape=(3000, 4000)):
    """A simulated photo of a tiled floor, with light that falls off to one side."""
    flags = cv2.INTER_CUBIC | cv2.WARP_INVERSE_MAP
    to_floor = np.diag([0.5, 0.5, 1]) @ plane_homography(shape, slant, 90, 0.87)
    photo = cv2.warpPerspective(texture, to_floor, shape[::-1], None, flags, cv2.BORDER_WRAP)
    y, x = np.indices(shape, np.float32) / max(shape)
    return (photo * (1.15 - 0.6 * np.hypot(y, x) ** 2 / 1.5)[..., None]).clip(0, 1)


def stimuli(data, scratch):
    for name, page in pictures(data / "brodatz").items():
        tx.write(scratch / f"pages/{name}.png", crop(page, 256))
    seconds, _ = run_process(
        *COMMAND, "stimuli", scratch / "pages", "-o", scratch / "set", "--metamers=1"
    )
    table = pd.read_csv(scratch / "set/stimuli.csv")
    header("files", "s", "contrast", "range of means, %", "of contrasts, %", "most clipped, %")
    ranges = (100 * (table[name].max() / table[name].min() - 1) for name in ("mean", "contrast"))
    row(len(table), seconds, table["contrast"].mean(), *ranges, 100 * table["clipped"].max())
    print(table.groupby("kind")[["clipped", "spectrum_error", "ps_error"]].median().round(4))


def heights():
    """On a random recipe of each model, without wavelengths over about a third of a side."""
    steps, found = dict.fromkeys(("pick", "rectify", "even_light", "grow"), False), {}
    for number, model in enumerate(tx.models()):
        true, tilt = tx.Recipe.random(model, 4242).generate(), (135, 60, 100)[number % 3]
        for name, light in {"given": tilt, "guessed": None}.items():
            guess = tx.make_material(tx.render(true, tilt=tilt), **steps, light=light).maps.height
            detail = [(each - blur(each, 32)).ravel() for each in (guess, true)]
            found.setdefault(name, []).append(np.corrcoef(detail)[0, 1])
    header("light", "mean r", "least", "of 23, over 0.8")
    for name, values in found.items():
        row(name, np.mean(values), np.min(values), int(np.sum(np.array(values) > 0.8)))


def main():
    data = arguments(__doc__).data
    heights()
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        header("12 megapixels to 4096²", "s", "MB")
        for name in ("Rock020", "WoodFloor043"):
            tx.write(
                photo := scratch / "photo.jpg",
                phone_photo(tx.read(data / f"ambientcg/{name}_1K_Color.jpg")),
            )
            row(
                name, *run_process(*COMMAND, "material", photo, "-o", scratch / name, "--size=4096")
            )
        stimuli(data, scratch)


if __name__ == "__main__":
    main()
