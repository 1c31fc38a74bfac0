"""Shading a material's maps under a distant light and a sky, seen from above.

The surface is glTF's: a Lambertian base under a GGX lobe, with Smith's height-correlated masking
and Schlick's Fresnel term. The sky's radiance is 1 + cos(angle from the light). Since that is
linear in the direction, its integral over a lobe needs only the lobe's mean direction. What the
relief hides of the sky is replaced by light from surroundings of the point's own colour.
"""

import math
from functools import cache
from typing import Any

import numpy as np

from texturist.core.arrays import Array, Picture
from texturist.core.jit import inlined, kernel
from texturist.core.threads import run_strips
from texturist.images.colour import to_linear
from texturist.rendering.direct import cast_shadows
from texturist.rendering.occlusion import occlusion
from texturist.rendering.relief import Relief

_DIRECTIONS = 8
_DIELECTRIC = 0.04  # the reflectance, head on, at a refractive index of 1.5
_LEAST_ROUGHNESS = 0.08  # a mirror's highlight would fall between the pixels
_LEAST_COSINE = 0.3  # a lower light is not made any stronger to keep the exposure
_STEPS = 32  # of the lobes' table, in roughness and in the cosine of the view
_KNEE = 0.8

f32 = np.float32


def shade(
    relief: Relief,
    albedo: Picture,
    roughness: Picture,
    metalness: Picture,
    slant: float,
    tilt: float,
    sky: float,
) -> Array:
    """(H, W, 3) linear light, exposed so that a flat, white, matt surface gives 1."""
    light, sun, glow = lights(slant, tilt, sky)
    down, right = relief.slopes()
    nz = 1 / np.sqrt(1 + down * down + right * right)
    facing = (light[2] - light[0] * right + light[1] * down) * nz
    sunlit = np.full_like(nz, sun)
    cast_shadows(relief, slant, tilt, sunlit, soft=True)
    hidden = occlusion(relief, _DIRECTIONS)
    # A slope that faces away from the light has the dim side of the sky hidden from it.
    lost = hidden * (1 - 2 * (nz * light[2] - facing)).clip(0)
    arriving = sunlit * facing.clip(0) + f32(glow) * (1 + f32(2 / 3) * facing - lost).clip(0)
    planes = nz, facing, sunlit, hidden, arriving, roughness, metalness
    constants = light[2], f32(glow), arriving.mean()
    out, table = to_linear(albedo[..., :3]), _lobes()

    def work(part: slice) -> None:
        _shade(np.stack([each[part] for each in planes]), table, *constants, out[part])

    run_strips(nz.shape, work, 2**14)
    return out


def lights(slant: float, tilt: float, sky: float) -> tuple[Array, float, float]:
    """The direction to the light (x right, y up), its irradiance over pi, and the sky's scale."""
    sine, cosine = math.sin(math.radians(slant)), math.cos(math.radians(slant))
    towards = sine * math.cos(math.radians(tilt)), sine * math.sin(math.radians(tilt)), cosine
    return np.array(towards, f32), (1 - sky) / max(cosine, _LEAST_COSINE), sky / (1 + cosine / 1.5)


def rolled_off(light: Array) -> Array:
    """Bend the brightest values towards 1, in place, so that highlights keep their shape."""
    excess = np.maximum(light - f32(_KNEE), 0)
    light -= excess * excess / (excess + f32(1 - _KNEE))
    return light


@cache
def _lobes() -> Array:
    """Integrals of the GGX lobe, by roughness and by the cosine between the normal and the view.

    The last axis holds a and b, where the lobe reflects a F0 + b of uniform light, and then p and
    q, where its mean direction is p normal + q view.
    """
    roughness, cosine, u, turn = np.ix_(
        np.linspace(0, 1, _STEPS).clip(_LEAST_ROUGHNESS),
        np.linspace(0, 1, _STEPS).clip(0.02, 0.9999),
        (np.arange(24) + 0.5) / 24,
        np.cos(np.pi * (np.arange(6) + 0.5) / 6),
    )
    alpha2, sine = roughness**4, np.sqrt(1 - cosine**2)
    hz = np.sqrt((1 - u) / (1 + (alpha2 - 1) * u))  # half vectors, drawn from the distribution
    hx = np.sqrt(1 - hz**2) * turn
    vh = (sine * hx + cosine * hz).clip(0)
    lx, lz = 2 * vh * hx - sine, (2 * vh * hz - cosine).clip(0)
    ends = [np.sqrt(alpha2 + (1 - alpha2) * each**2) for each in (cosine, lz)]
    weight = 2 * lz * vh / (hz * (lz * ends[0] + cosine * ends[1]))
    total, b, x, z = ((weight * each).mean((2, 3)) for each in (1, (1 - vh) ** 5, lx, lz))
    q = x / total / sine[..., 0, 0]
    return np.stack([total - b, b, z / total - q * cosine[..., 0, 0], q], -1).astype(f32)


@inlined
def _look_up(table: Array, roughness: Any, cosine: Any, entry: int) -> Any:
    v, u = roughness * f32(_STEPS - 1.001), cosine * f32(_STEPS - 1.001)
    i, j = np.uint32(v), np.uint32(u)
    v, u = v - f32(i), u - f32(j)
    low = table[i, j, entry] + u * (table[i, j + 1, entry] - table[i, j, entry])
    high = table[i + 1, j, entry] + u * (table[i + 1, j + 1, entry] - table[i + 1, j, entry])
    return low + v * (high - low)


@inlined
def _highlight(roughness: Any, nl: Any, nv: Any, nh: Any) -> Any:
    """GGX's distribution and masking, times pi and the cosine of the light."""
    one, alpha = f32(1), max(roughness, f32(_LEAST_ROUGHNESS)) ** 2
    alpha2 = alpha * alpha
    spread = max(one - nh * nh, f32(0)) + nh * nh * alpha2
    masking = nl * math.sqrt(alpha2 + (one - alpha2) * nv * nv) + nv * math.sqrt(
        alpha2 + (one - alpha2) * nl * nl
    )
    return f32(0.5) * alpha2 * nl / (spread * spread * masking)


@kernel
def _shade(planes: Array, table: Array, lz: Any, glow: Any, around: Any, colours: Array) -> None:
    """Turn linear albedos into reflected light, in place. The view is along z.

    `around` is the mean light that arrives, which the surroundings are taken to reflect.
    """
    one, zero, f0 = f32(1), f32(0), f32(_DIELECTRIC)
    vh = math.sqrt(f32(0.5) * (one + lz))
    grazing = (one - vh) ** 5
    for y in range(colours.shape[0]):
        for x in range(colours.shape[1]):
            nv, nl, sun = planes[0, y, x], planes[1, y, x], planes[2, y, x]
            hidden, arriving = planes[3, y, x], planes[4, y, x]
            roughness, metal = planes[5, y, x], planes[6, y, x]
            highlight = sun * _highlight(roughness, max(nl, zero), nv, (nl + nv) / (vh + vh))
            a, b = _look_up(table, roughness, nv, 0), _look_up(table, roughness, nv, 1)
            p, q = _look_up(table, roughness, nv, 2), _look_up(table, roughness, nv, 3)
            # A lobe that points down meets the surface. So does more of a wide one in a hollow.
            upward = min(max(f32(0.5) + p * nv + q, zero), one)
            seen = upward * (one - roughness * roughness * hidden)
            sky = seen * glow * (one + p * nl + q * lz)
            # Polished metal passes the light on as a few glints, and the rest of a hollow is dark.
            glints = one - metal * (one - roughness) * hidden
            matt = (one - metal) * (one - a * f0 - b)
            for channel in range(3):
                base = colours[y, x, channel]
                head_on = f0 + metal * (base - f0)
                mirrored = a * head_on + b
                whole = matt * base + mirrored
                bounced = whole * around * glints / (one - f32(0.9) * whole * hidden)
                colours[y, x, channel] = (
                    matt * base * (arriving + hidden * bounced)
                    + mirrored * (sky + (one - seen) * bounced)
                    + highlight * (head_on + (one - head_on) * grazing)
                )
