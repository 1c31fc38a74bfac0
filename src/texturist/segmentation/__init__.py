"""Boundaries, regions, the orientation of a surface, and scoring."""
