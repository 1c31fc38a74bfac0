"""Finding procedural recipes that match a description or an example image."""
