"""Learn the default texton dictionary: 256 clusters of MR8 responses.

It is learnt on Brodatz pages, DTD photos and photos of materials. KTH-TIPS is left out, as the
descriptors' accuracy is measured on it.
"""

from corpus import PACKAGE, data_folder, files

import texturist as tx

OUTPUT = PACKAGE / "descriptors/textons/default.npz"


def main():
    data = data_folder(__doc__)
    every = {"brodatz": 1, "dtd10": 8, "materials": 5}  # so that no one set dominates
    images = [path for name, step in every.items() for path in files(data / name)[::step]]
    tx.learn_textons(images, "mr8", count=256, seed=0).save(OUTPUT)
    print(f"Wrote {OUTPUT.name} from {len(images)} images.")


if __name__ == "__main__":
    main()
