"""From a description or an example to procedural recipes."""
