"""Procedural models, which generate height maps from parameters and a seed."""
