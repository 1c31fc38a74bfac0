"""From a sample to more of its texture."""
