"""A material while it is being made, with its heights in sides."""

from dataclasses import dataclass

import numpy as np

from texturist.procedural.blocks.colours import mix
from texturist.procedural.blocks.fields import Field, ramp


@dataclass
class Surface:
    """What a family returns and a layer changes. Each attribute is a field or a constant."""

    colour: Field
    height: Field
    roughness: Field
    metalness: Field = 0.0
    opacity: Field = 1.0

    def coat(self, mask: Field, colour: Field, roughness: Field, metalness: Field = 0.0) -> "Surface":
        """Put another substance on top where the mask is 1. The heights stay as they are."""
        self.colour = mix(self.colour, colour, mask)
        self.roughness = mix(self.roughness, roughness, mask)
        if np.any(self.metalness) or np.any(metalness):
            self.metalness = mix(self.metalness, metalness, mask)
        return self

    def fill(self, other: "Surface", soft: float = 0.0004) -> "Surface":
        """Blend by height: the other surface shows wherever it is the higher."""
        mask = ramp(other.height - self.height, -soft, soft)
        self.height = np.maximum(self.height, other.height)
        return self.coat(mask, other.colour, other.roughness, other.metalness)

    def carve(self, mask: Field, depth: float, dark: float = 0.5) -> "Surface":
        """Cut pits or cracks, which are darker by this share, and matt."""
        self.height = self.height - depth * mask
        self.colour = self.colour * (1 - dark * mask)
        self.roughness = mix(self.roughness, 0.9, mask)
        return self
