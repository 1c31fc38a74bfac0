"""The blocks that material families are made of.

A field is an (H, W) float32 array that wraps around, and a colour is a (3, 1, 1) or (3, H, W) array
in sRGB. Lengths and heights are in sides of the image, and frequencies in cycles along a side.
"""
