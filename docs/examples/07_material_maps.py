"""
Maps for a material
===================

A game engine or a renderer needs several maps of one surface. Here they all follow from a height
map. ``maps.save_gltf(folder, name)`` would write them with a glTF file.
"""

import matplotlib.pyplot as plt

import texturist as tx

height = tx.generate("cellular", shape=(256, 256), feature="cobbles", frequency=6)
maps = tx.material_maps(height, ramp="clay")

pictures = {
    "Height": maps.height,
    "Albedo": maps.albedo,
    "Normal": maps.normal,
    "Ambient occlusion": maps.ao,
    "Roughness": maps.roughness,
    "Lit": maps.lit(),
}
figure, axes = plt.subplots(2, 3, figsize=(9, 6.5), layout="constrained")
for panel, (title, picture) in zip(axes.flat, pictures.items(), strict=True):
    panel.imshow(picture, cmap="gray", vmin=0, vmax=1)
    panel.set_title(title)
    panel.axis("off")
plt.show()
