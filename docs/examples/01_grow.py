"""
Grow a photo into a tile
========================

Patch synthesis copies blocks of the photo and joins them where they match. With ``tile=True``, the
result also continues across its own edges, so copies of it can be laid side by side.
"""

import matplotlib.pyplot as plt
import numpy as np

import texturist as tx

photo = tx.read(tx.sample("gravel"))[:200, :200]
grown = tx.synthesize(photo, shape=(320, 320), tile=True, seed=1).image

pictures = {
    "Photo, 200 pixels": photo,
    "Tile, 320 pixels": grown,
    "Four tiles": np.tile(grown, (2, 2)),
}
figure, axes = plt.subplots(1, 3, figsize=(9, 3.3), layout="constrained")
for panel, (title, picture) in zip(axes.flat, pictures.items(), strict=True):
    panel.imshow(picture, cmap="gray", vmin=0, vmax=1)
    panel.set_title(title)
    panel.axis("off")
plt.show()
