"""Methods in which every pixel of the result is a pixel of the sample."""
