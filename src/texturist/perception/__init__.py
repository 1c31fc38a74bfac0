"""Predicting how people see a texture, and reading descriptions of textures in words."""
