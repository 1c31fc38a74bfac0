"""Collections of images: indexing, searching and mapping them, and reducing image stacks."""
