"""Descriptors in a sliding window: a map of each value."""
