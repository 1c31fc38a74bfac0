"""What every other layer stands on: errors, limits, seeds, threads, the FFT and batches."""
