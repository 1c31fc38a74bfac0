"""Many images: an index to search and map, and stacks to reduce."""
