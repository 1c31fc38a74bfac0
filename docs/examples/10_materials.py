"""
Procedural materials
====================

A family makes colour, relief and gloss from a few options and a seed. Layers lie where they would:
moss in the joints, and rust along the seams.
"""

import matplotlib.pyplot as plt

import texturist as tx

recipes = {
    "bricks": tx.Recipe("bricks", {"bond": "flemish"}),
    "cobblestones, moss": tx.Recipe("cobblestones", layers=["moss"]),
    "planks, paint": tx.Recipe("planks", layers=["paint:0.7:white"]),
    "marble": tx.Recipe("marble", {"base_colour": "green", "vein_colour": "white"}),
    "panels, rust": tx.Recipe("panels", layers=["rust:0.3"]),
    "tartan": tx.Recipe("tartan", {"base_colour": "green"}),
}

figure, axes = plt.subplots(2, 3, figsize=(9, 6.5), layout="constrained")
for panel, (title, recipe) in zip(axes.flat, recipes.items(), strict=True):
    panel.imshow(recipe.render((384, 384)))
    panel.set_title(title)
    panel.axis("off")
plt.show()
