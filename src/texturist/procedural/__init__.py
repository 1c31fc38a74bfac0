"""From parameters to a height map."""
