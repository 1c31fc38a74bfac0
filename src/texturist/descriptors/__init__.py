"""Texture descriptors, which measure an image as a set of named numbers."""
