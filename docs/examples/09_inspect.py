"""
Find a flaw
===========

An inspector learns what a good surface looks like from good samples alone. A score over 1 is a
flaw.
"""

import matplotlib.pyplot as plt
import numpy as np

import texturist as tx

gravel = tx.read(tx.sample("gravel"))
*good, part = (
    gravel[y : y + 128, x : x + 128] for y in range(0, 512, 128) for x in range(0, 512, 128)
)
inspector = tx.learn_surface(good, false_alarms=0.1)

rows, columns = np.indices(part.shape)
scratched = np.where((abs(rows - columns) < 2) & (abs(rows - 64) < 35), 1, part)
found = inspector(scratched)
print(f"Passed: {found.passed}, with a score of {found.score:.1f}")

pictures = {"Scratched part": scratched, "Map of flaws": found.map}
figure, axes = plt.subplots(1, 2, figsize=(7, 3.8), layout="constrained")
for panel, (title, picture) in zip(axes.flat, pictures.items(), strict=True):
    panel.imshow(picture, cmap="gray")
    panel.set_title(title)
    panel.axis("off")
plt.show()
