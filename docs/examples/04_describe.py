"""
Predict how a texture looks
===========================

``describe`` rates a picture on twelve scales from 1 to 9, and sums them up in a sentence.
"""

import matplotlib.pyplot as plt

import texturist as tx

figure, axes = plt.subplots(2, 3, figsize=(9, 6), layout="constrained", sharey="row")
for name, (above, below) in zip(("brick", "grass", "gravel"), axes.T, strict=True):
    photo = tx.read(tx.sample(name))
    description = tx.describe(photo)
    print(f"{name}: {description.sentence}")

    above.imshow(photo, cmap="gray", vmin=0, vmax=1)
    above.axis("off")
    below.barh(list(description.scales), list(description.scales.values()))
    below.set(xlim=(1, 9), xlabel="Rating")
plt.show()
