"""Texture synthesis: making more of a texture from a sample of it."""
