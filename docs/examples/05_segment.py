"""
Divide a picture into regions
=============================

The scene is a mosaic of three textures. ``find_boundaries`` gives the strength of a boundary at
each pixel, and ``segment`` gives each pixel the number of its region.
"""

import matplotlib.pyplot as plt
import numpy as np

import texturist as tx

gravel, brick, grass = (tx.read(tx.sample(name)) for name in ("gravel", "brick", "grass"))
rows, columns = np.indices(gravel.shape)
scene = np.where(columns < 256, gravel, brick)
scene = np.where(np.hypot(rows - 256, columns - 256) < 120, grass, scene)

pictures = {
    "Scene": scene,
    "Boundaries": 1 - tx.find_boundaries(scene),
    "Regions": tx.segment(scene, regions=3),
}
figure, axes = plt.subplots(1, 3, figsize=(9, 3.3), layout="constrained")
for panel, (title, picture) in zip(axes.flat, pictures.items(), strict=True):
    panel.imshow(picture, cmap="gray")
    panel.set_title(title)
    panel.axis("off")
plt.show()
