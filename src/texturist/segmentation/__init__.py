"""Boundary detection and its scoring, segmentation into regions, and the slant of a surface."""
