"""Woven cloth."""

from typing import Annotated, Literal

import numpy as np

from texturist.core.registry import Option
from texturist.procedural.blocks.colours import mix, paler, rgb
from texturist.procedural.blocks.elements import uniform
from texturist.procedural.blocks.fields import ramp
from texturist.procedural.blocks.marks import scratches
from texturist.procedural.blocks.noise import noise, specks
from texturist.procedural.blocks.threads import DRAFTS, weave
from texturist.procedural.canvas import Canvas
from texturist.procedural.declaring import Gloss, amount_of, colour_of, covers, number_of
from texturist.procedural.families.swatches import DARK_DYES, DYES, PALE_DYES
from texturist.procedural.substances import cloth
from texturist.procedural.surface import Surface

Dye = Annotated[str, colour_of("the cloth", **DYES)]
DarkThread = Annotated[str, colour_of("the dark threads", **DARK_DYES)]
PaleThread = Annotated[str, colour_of("the pale threads", **PALE_DYES)]


@covers(
    "linen, cloth, fabric, woven, cotton, textile, plain weave",
    canvas={"slub": 0.25, "style": "basket", "frequency": 128},
    twill={"style": "twill", "slub": 0.2},
)
def linen(
    canvas: Canvas,
    *,
    frequency: Annotated[int, number_of("threads", 60, 150)] = 96,
    style: Annotated[
        Literal["plain", "basket", "twill", "satin"], Option("The weave.", usual=True)
    ] = "plain",
    slub: Annotated[float, amount_of("How uneven the threads are.", 0.2, 0.9)] = 0.7,
    base_colour: Dye = "beige",
) -> Surface:
    """Plain cloth of uneven threads, which give it a fine crosshatch of streaks."""
    woven = weave(canvas, frequency, DRAFTS[style], slub=slub)
    return cloth(
        canvas,
        woven,
        woven.dyed(
            rgb(base_colour), paler(rgb(base_colour), 0.12) * (1 if style == "plain" else 0.86)
        ),
    )


@covers(
    "burlap, hessian, jute, sackcloth, sacking",
    gauze={"base_colour": "white", "openness": 0.85, "frequency": 64},
    gauzy={"base_colour": "white", "openness": 0.85, "frequency": 64},
)
def burlap(
    canvas: Canvas,
    *,
    frequency: Annotated[int, number_of("threads", 28, 70)] = 44,
    openness: Annotated[float, amount_of("How wide the holes are.", 0.15, 0.8)] = 0.35,
    base_colour: Annotated[
        str,
        colour_of("the threads", tan="#ab8d60", brown="#7a5e3f", white="#e0dcd1", green="#66694a"),
    ] = "tan",
) -> Surface:
    """Loose, hairy sacking with holes between its threads."""
    woven = weave(
        canvas, frequency, DRAFTS["plain"], width=0.95 - 0.7 * openness, slub=1, twist=1.2
    )
    sack = cloth(canvas, woven, woven.dyed(rgb(base_colour), rgb(base_colour) * 1.06), 1)
    hairs = ramp(1.5 * scratches(canvas, 1500, 0.03, 0.0008))
    sack.opacity = np.maximum(woven.cover, hairs)
    return sack.coat(0.7 * hairs, paler(rgb(base_colour), 0.3), 0.8)


@covers("denim, jeans, jean, dungaree", stonewashed={"fading": 0.9})
def denim(
    canvas: Canvas,
    *,
    frequency: Annotated[int, number_of("threads", 110, 220)] = 160,
    fading: Annotated[float, amount_of("How much dye has washed out.", 0.1, 0.8)] = 0.4,
    base_colour: Annotated[
        str,
        colour_of("the warp", blue="#2b4468", indigo="#1c2742", pale="#5f80a6", black="#232427"),
    ] = "blue",
) -> Surface:
    """Indigo twill with fine diagonal ribs, faded in upright streaks."""
    woven = weave(canvas, frequency, DRAFTS["denim"], slub=0.55)
    washed = noise(canvas, 30, frequency, -0.2, 14, 90) + 0.5 * noise(canvas, 2, 30, 0.5)
    warp = mix(rgb(base_colour), rgb("#b4c3d4"), 0.6 * fading * ramp(washed, -1, 3))
    return cloth(canvas, woven, woven.dyed(warp, mix(rgb(base_colour), rgb("#d1d1cc"), 0.5)), 0.9)


@covers(
    "tartan, plaid, flannel, kilt, checked cloth, crosshatched cloth",
    gingham={"style": "gingham", "base_colour": "red", "line_colour": "white", "frequency": 8},
    buffalo_check={"style": "buffalo", "band_colour": "black", "frequency": 4},
    windowpane={"style": "windowpane", "frequency": 5},
)
def tartan(
    canvas: Canvas,
    *,
    frequency: Annotated[int, number_of("repeats", 2, 4, 16)] = 2,
    style: Annotated[
        Literal["tartan", "gingham", "buffalo", "windowpane"],
        Option("The order of the stripes.", usual=True),
    ] = "tartan",
    base_colour: Annotated[str, colour_of("the ground", **DARK_DYES)] = "red",
    band_colour: Annotated[str, colour_of("the broad bands", **DARK_DYES)] = "navy",
    line_colour: Annotated[str, colour_of("the pale lines", **PALE_DYES)] = "cream",
) -> Surface:
    """Wool twill with the same coloured stripes running both ways, which cross as checks."""
    half = 2 * max(2, round(48 / frequency))
    dyes = np.hstack(
        [rgb(base_colour), rgb(band_colour), rgb(line_colour), 0.45 * rgb(band_colour)]
    )[..., 0]
    # Half of the sett, as dyes and their widths; the other half mirrors it.
    order, widths = {
        "tartan": ([2, 0, 3, 0, 3, 1, 0, 1, 2, 1], [0.6, 7, 1, 1.5, 3, 5, 1, 3, 0.7, 1.5]),
        "gingham": ([0, 2], [1, 1]),
        "buffalo": ([0, 1], [1, 1]),
        "windowpane": ([2, 0, 1], [1, 9, 1]),
    }[style]
    ends = np.cumsum(widths * uniform(canvas, len(order), low=0.5, high=1.6) ** (style == "tartan"))
    sett = dyes[:, np.take(order, np.searchsorted(ends / ends[-1], (np.arange(half) + 0.5) / half))]
    sett = np.hstack([sett, sett[:, ::-1]])
    draft = DRAFTS["plain" if style == "gingham" else "twill"]
    woven = weave(canvas, 2 * half * frequency, draft, slub=0.3, repeat=2 * half)
    return cloth(canvas, woven, woven.dyed(sett, sett), 0.8)


@covers(
    "tweed, herringbone, wool, suiting",
    houndstooth={"style": "houndstooth", "base_colour": "black", "thread_colour": "white"},
)
def tweed(
    canvas: Canvas,
    *,
    frequency: Annotated[int, number_of("threads", 64, 128)] = 80,
    style: Annotated[
        Literal["herringbone", "houndstooth", "twill"], Option("The pattern.", usual=True)
    ] = "herringbone",
    base_colour: DarkThread = "#4a4038",
    thread_colour: PaleThread = "beige",
) -> Surface:
    """Thick, flecked wool in two colours, woven as herringbone or houndstooth."""
    dark, pale = rgb(base_colour), rgb(thread_colour)
    woven = weave(
        canvas, frequency, DRAFTS.get(style, DRAFTS["twill"]), slub=0.7, repeat=8, width=1.05
    )
    if style == "houndstooth":
        dark = pale = np.hstack([dark] * 4 + [pale] * 4)[..., 0]
    wool = cloth(canvas, woven, woven.dyed(dark, pale), 1.3)
    wool.coat(0.6 * specks(canvas, 110, 0.008), rgb("#b5804d"), 0.9)
    return wool.coat(0.5 * scratches(canvas, 1500, 0.02, 0.0007), rgb(thread_colour), 0.9)


@covers(
    "carbon fibre, carbon fiber, composite",
    kevlar={"base_colour": "yellow"},
    fibreglass={"base_colour": "white"},
)
def carbon_fibre(
    canvas: Canvas,
    *,
    frequency: Annotated[int, number_of("tows", 16, 40)] = 24,
    gloss: Gloss = 0.8,
    base_colour: Annotated[
        str,
        colour_of("the fibres", black="#3b3d42", yellow="#b09a3e", white="#c2c6c4", red="#752628"),
    ] = "black",
) -> Surface:
    """Flat, glossy bundles of black filaments in a twill, under clear resin.

    It is partly metallic, which stands in for the sheen of the filaments.
    """
    woven = weave(canvas, frequency, DRAFTS["twill"], slub=0.08, twist=0, width=1.1)
    across, down = (noise(canvas, 100, 700, 0, 25, angle) for angle in (0, 90))
    filaments = mix(across, down, woven.warp)
    sheen = (woven.light / 1.08) ** 3 * (0.62 + 0.7 * woven.warp) * (1 + 0.13 * filaments)
    return Surface(
        rgb(base_colour) * (0.25 + 0.85 * sheen),
        0.12 * woven.height,
        0.8 - 0.65 * gloss + 0.02 * filaments,
        0.4,
    )
