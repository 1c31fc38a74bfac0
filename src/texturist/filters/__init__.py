"""Pyramids and other linear decompositions of an image."""
