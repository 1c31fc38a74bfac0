"""Find the usual range of each scale's formula over a broad mix of textures."""

import numpy as np
from corpus import FITTED, data_folder, each, files, measured, measures, picture_of, recipes, table

from texturist.core.fitted import save_fitted
from texturist.perception.scale_measures import FORMULAS
from texturist.perception.scales import formula_scales

ENDS = (4, 96)  # percentiles


def main():
    data = data_folder(__doc__)
    every = {"brodatz": 1, "kth_tips": 16, "dtd10": 3, "materials/non-specular": 2, "ambientcg": 1}
    photos = [path for name, step in every.items() for path in files(data / name)[::step]]
    mix = photos + recipes(460)
    found = measures(np.array(each(lambda item, _: measured(picture_of(item)), mix)))
    ends = {name: np.percentile(formula(found), ENDS) for name, formula in FORMULAS.items()}
    save_fitted(FITTED / "formula_ranges.npz", ends)
    print(f"{len(photos)} photos and {len(mix) - len(photos)} rendered procedural textures.")
    table([{"scale": n, "mean": v.mean(), "SD": v.std()} for n, v in formula_scales(found).items()])


if __name__ == "__main__":
    main()
