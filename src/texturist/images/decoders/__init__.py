"""One decoder for each image format. Each module's `pages` yields a `Page` for every frame."""
