"""
Metamers and their controls
===========================

Each synthesis keeps more of the photo's statistics than the one before. Random phase keeps the
spectrum. Heeger and Bergen's method keeps the histogram of each pyramid band. Portilla and
Simoncelli's also keeps the correlations between bands, which bring back edges and shapes.
"""

import matplotlib.pyplot as plt

import texturist as tx

photo = tx.read(tx.sample("gravel"))[:256, :256]

pictures = {"Photo": photo}
for method in ("random-phase", "heeger-bergen", "ps"):
    pictures[method] = tx.synthesize(photo, method=method, seed=1).image

figure, axes = plt.subplots(2, 2, figsize=(7, 7.4), layout="constrained")
for panel, (title, picture) in zip(axes.flat, pictures.items(), strict=True):
    panel.imshow(picture, cmap="gray", vmin=0, vmax=1)
    panel.set_title(title)
    panel.axis("off")
plt.show()
