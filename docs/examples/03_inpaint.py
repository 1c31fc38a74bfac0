"""
Fill a hole
===========

The mask is white where the picture is to be replaced. The hole is filled with texture from around
it.
"""

import matplotlib.pyplot as plt
import numpy as np

import texturist as tx

photo = tx.read(tx.sample("grass"))[:256, :256]
rows, columns = np.indices(photo.shape)
hole = np.hypot(rows - 128, columns - 128) < 50
damaged = np.where(hole, 1, photo)

pictures = {"With a hole": damaged, "Filled": tx.inpaint(damaged, hole).image}
figure, axes = plt.subplots(1, 2, figsize=(7, 3.8), layout="constrained")
for panel, (title, picture) in zip(axes.flat, pictures.items(), strict=True):
    panel.imshow(picture, cmap="gray", vmin=0, vmax=1)
    panel.set_title(title)
    panel.axis("off")
plt.show()
