"""Judging surfaces against good ones: for flaws, and for a match."""
