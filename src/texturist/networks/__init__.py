"""Pretrained networks: getting their weights, and running them without PyTorch."""
