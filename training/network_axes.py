"""Find the principal components of the vision network's pooled tokens. Run it first."""

import numpy as np
from corpus import FITTED, data_folder
from image_sets import dataset
from ridge import MIX

from texturist.core.fitted import save_fitted
from texturist.perception.features import NETWORK

# Rated sets count by more of their views, as their small differences matter most.
VIEWS = {"rocks": 3, "materials": 3, "specular": 2, "pbr": 3, "patterns": 1, "bsds500": 1}


def main():
    data = data_folder(__doc__)
    counts = dict.fromkeys(MIX, 1) | VIEWS
    sets = [dataset(data, name).tokens[:, :count] for name, count in counts.items()]
    tokens = np.concatenate([each.reshape(-1, each.shape[2]) for each in sets]).astype(np.float32)
    mean, spread = tokens.mean(0), tokens.std(0)
    sizes, axes = np.linalg.eigh(np.cov((tokens - mean) / spread, rowvar=False, dtype=np.float32))
    kept = np.float16(axes[:, : -len(NETWORK) - 1 : -1])
    save_fitted(FITTED / "network_axes.npz", {"mean": mean, "spread": spread, "axes": kept})
    print(f"They hold {sizes[-len(NETWORK) :].sum() / sizes.sum():.0%} of the variance.")


if __name__ == "__main__":
    main()
