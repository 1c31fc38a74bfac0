"""Non-parametric methods, which copy every pixel of the result from the sample."""
