"""From an image to named numbers."""
