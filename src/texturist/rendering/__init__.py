"""From a height map to a lit picture, and to a material's maps."""
