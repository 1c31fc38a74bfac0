"""Utilities that every other package uses: errors, limits, files, threads, the FFT and batches."""
