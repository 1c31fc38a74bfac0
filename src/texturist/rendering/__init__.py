"""Rendering height maps, and deriving a material's maps from them."""
