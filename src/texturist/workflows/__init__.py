"""Whole jobs, made only of the layers above."""
