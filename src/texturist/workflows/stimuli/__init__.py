"""Stimulus sets that are equal in luminance and contrast on a display."""
