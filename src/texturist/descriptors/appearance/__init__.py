"""The measures that the perceptual models stand on, all at one working size."""
