"""Synthesis of an image that has a sample's Portilla-Simoncelli statistics."""
