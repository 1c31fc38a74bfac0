"""Rate every recipe of the atlas with each perceptual model. Run it after perception.py."""

from image_sets import measured_views, whole

from texturist.atlas.entries import stored_recipes


def measured_atlas():
    return measured_views("atlas", stored_recipes(), whole)
