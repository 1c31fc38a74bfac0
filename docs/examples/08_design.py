"""
A texture from words
====================

``design`` returns recipes, best first. A recipe can be rendered at any size, and always tiles.
"""

import matplotlib.pyplot as plt

import texturist as tx

requests = ["cracked, brown", "woven, coarse, beige", "wood, vertical, brown"]
pictures = {words: tx.design(words=words, refine=False)[0].render((256, 256)) for words in requests}

figure, axes = plt.subplots(1, 3, figsize=(9, 3.3), layout="constrained")
for panel, (title, picture) in zip(axes.flat, pictures.items(), strict=True):
    panel.imshow(picture, cmap="gray", vmin=0, vmax=1)
    panel.set_title(title)
    panel.axis("off")
plt.show()
