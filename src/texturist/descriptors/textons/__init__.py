"""Textons: the typical responses of a filter bank, as a vocabulary for textures."""
