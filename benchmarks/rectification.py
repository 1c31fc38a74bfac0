"""The error of `rectify` on Brodatz pages that are seen by a simulated camera."""

import cv2
import numpy as np
from common import arguments, header, median_seconds, row

import texturist as tx

SIDE, FIELD_OF_VIEW = 320, 50


def photo_of(page, slant, tilt):
    """The page as large as it can be while it fills the frame. Each pixel averages nine rays."""
    slant, tilt = np.radians([slant, tilt])
    axis = np.array([np.sin(tilt), np.cos(tilt), 0])  # x runs right, y down and z away
    frame = cv2.Rodrigues(-slant * axis)[0]
    places = np.linspace(-1, 1, 3 * SIDE) * np.tan(np.radians(FIELD_OF_VIEW / 2))
    rays = np.dstack([*np.meshgrid(places, places), np.ones((3 * SIDE,) * 2)])
    points = (rays * (frame[2, 2] / (rays @ frame[:, 2]))[..., None] - (0, 0, 1)) @ frame[:, :2]
    points -= points.min((0, 1))
    seen = cv2.remap(
        page, np.float32(points * (len(page) - 1) / points.max()), None, cv2.INTER_CUBIC
    )
    normal = -frame[:, 2] * (1, -1, -1)
    return cv2.resize(seen, (SIDE, SIDE), interpolation=cv2.INTER_AREA).clip(0, 1), normal


def errors_of(pages, slant, generator):
    for page in pages:
        photo, normal = photo_of(page, slant, generator.uniform(0, 360))
        found = tx.rectify(photo, field_of_view=FIELD_OF_VIEW)
        yield np.degrees(np.arccos(np.clip(normal @ found.normal, -1, 1)))


def main():
    paths = sorted((arguments(__doc__).data / "brodatz").iterdir())
    pages, generator = [tx.read(path) for path in paths], np.random.default_rng(0)
    header("pages", "median error at 15°", "30°", "45°", "all", "within 8°", "frontal, left alone")
    for name, half in (("not tuned on", pages[1::2]), ("tuned on", pages[::2])):
        errors = np.array([list(errors_of(half, slant, generator)) for slant in (15, 30, 45)])
        alone = f"{sum(tx.rectify(page).slant == 0 for page in half)} of {len(half)}"
        row(name, *np.median(errors, 1), np.median(errors), f"{np.mean(errors < 8):.0%}", alone)
    print(f"Seconds for a page: {median_seconds(lambda: tx.rectify(pages[0]))[0]:.2f}")


if __name__ == "__main__":
    main()
