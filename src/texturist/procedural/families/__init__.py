"""The material families. Each takes a `Canvas` and its options, and returns a `Surface`."""
