"""A material while it is being made, with its heights in sides."""

from dataclasses import dataclass
from typing import Any

import cv2
import numpy as np

from texturist.core.arrays import Array, Shape
from texturist.core.errors import TexturistError
from texturist.core.limits import check_pixels, check_shape
from texturist.procedural.blocks.colours import mix
from texturist.procedural.blocks.fields import Field, blur, ramp
from texturist.procedural.canvas import Canvas
from texturist.rendering.maps import MaterialMaps

_DARKEST, _LIGHTEST = 0.12, 0.96  # in sRGB; no real albedo is quite black or white
_MOST_PIXELS, _LONGEST = 8192**2, 2**15 - 2  # OpenCV cannot warp a longer side


def check_size(shape: object) -> Shape:
    """Return the (rows, columns) of a material, or refuse them."""
    rows, columns = check_shape(shape)
    check_pixels("The material", rows, columns, _MOST_PIXELS)
    if min(rows, columns) < 8 or max(rows, columns) > _LONGEST:
        raise TexturistError(
            f"A material needs from 8 to {_LONGEST} pixels on each side, not {columns}x{rows}."
        )
    return rows, columns


@dataclass
class Surface:
    """What a family returns and a layer changes. Each attribute is a field or a constant."""

    colour: Field
    height: Field
    roughness: Field
    metalness: Field = 0.0
    opacity: Field = 1.0

    @classmethod
    def of(cls, maps: MaterialMaps) -> "Surface":
        colour = np.moveaxis(maps.albedo[..., :3], 2, 0).copy()
        opacity = 1.0 if maps.opacity is None else maps.opacity
        return cls(colour, maps.height * maps.depth, maps.roughness, maps.metalness, opacity)

    def transposed(self) -> "Surface":
        fields = vars(self).values()
        return Surface(
            *(each.swapaxes(-1, -2).copy() if np.ndim(each) else each for each in fields)
        )

    def maps(self, shape: Shape, **settings: Any) -> MaterialMaps:
        """The finished maps. A surface that was drawn larger is averaged down to `shape`."""

        def plane(field: Field, low: float = 0, high: float = 1) -> Array:
            field = np.clip(field, low, high, dtype=np.float32)
            if field.size == 1:
                return np.broadcast_to(field.reshape(()), shape)
            if field.shape != shape:
                field = cv2.resize(field, shape[::-1], interpolation=cv2.INTER_AREA).clip(low, high)
            return np.asarray(field)

        height = plane(self.height, -np.inf, np.inf)
        height = height - height.min()
        depth = float(height.max())
        height /= depth or 1
        lift = np.maximum(_DARKEST - self.colour.max(0), 0)
        channels = [plane(each + lift, 0.03, _LIGHTEST) for each in self.colour]
        channels += [plane(self.opacity)] * (np.ndim(self.opacity) > 0)
        settings.update(roughness=plane(self.roughness, 0.03), metalness=plane(self.metalness))
        return MaterialMaps(cv2.merge(channels), height, depth=min(depth, 1), **settings)

    def coat(
        self, mask: Field, colour: Field, roughness: Field, metalness: Field = 0.0
    ) -> "Surface":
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

    def antialias(self, canvas: Canvas, width: float) -> "Surface":
        """Calm the speckle of strands or grains of this width, where they are under two pixels."""
        if share := float(ramp(width * canvas.side, 2, -0.3)):
            radius = 0.7 / canvas.side
            for plane in (*self.colour, self.height):
                plane += share * (blur(canvas, plane, radius) - plane)
        return self

    def carve(self, mask: Field, depth: float, dark: float = 0.5) -> "Surface":
        """Cut pits or cracks, which are darker by this share, and matt."""
        self.height = self.height - depth * mask
        self.colour = self.colour * (1 - dark * mask)
        self.roughness = mix(self.roughness, 0.9, mask)
        return self
