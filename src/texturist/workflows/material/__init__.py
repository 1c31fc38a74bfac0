"""From a photo to a material that tiles."""
