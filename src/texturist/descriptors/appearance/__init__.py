"""The image measures that the perceptual models take as input, computed at one working size."""
