"""
Procedural textures
===================

A procedural model makes a height map from a few parameters and a seed. ``render`` lights it.
"""

import matplotlib.pyplot as plt

import texturist as tx

models = [
    "cellular",
    "reaction-diffusion",
    "islamic",
    "folded-perlin",
    "matrix-transform",
    "excitable-media",
]
pictures = {model: tx.render(tx.generate(model, shape=(256, 256), seed=1)) for model in models}

figure, axes = plt.subplots(2, 3, figsize=(9, 6.5), layout="constrained")
for panel, (title, picture) in zip(axes.flat, pictures.items(), strict=True):
    panel.imshow(picture, cmap="gray", vmin=0, vmax=1)
    panel.set_title(title)
    panel.axis("off")
plt.show()
