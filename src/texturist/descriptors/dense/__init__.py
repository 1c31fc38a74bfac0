"""Dense descriptors, which are computed in a sliding window and give a map of each value."""
