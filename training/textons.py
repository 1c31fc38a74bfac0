"""Learn the default texton dictionary: 256 clusters of MR8 responses.

It is learnt on Brodatz pages, DTD photos and photos of materials. KTH-TIPS is left out, as the
descriptors' accuracy is measured on it.
"""

import argparse
from pathlib import Path

import texturist as tx
from texturist.images.folders import find_images

OUTPUT = Path(__file__).parents[1] / "src/texturist/descriptors/textons/default.npz"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="see docs/benchmarks.md")
    data = parser.parse_args().data
    every = {"brodatz": 1, "dtd10": 8, "materials": 5}  # so that no one set dominates
    images = [
        path
        for name, step in every.items()
        for path in list(find_images(data / name).values())[::step]
    ]
    tx.learn_textons(images, "mr8", count=256, seed=0).save(OUTPUT)
    print(f"Wrote {OUTPUT.name} from {len(images)} images.")


if __name__ == "__main__":
    main()
