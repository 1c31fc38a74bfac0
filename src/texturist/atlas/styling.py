"""Setting what a pattern's parameters do not control: its depth, colours and gloss."""

from dataclasses import replace

import numpy as np

from texturist.core.arrays import Picture
from texturist.images.colour import from_linear, to_linear
from texturist.perception.features import Measures, measure_appearance
from texturist.perception.query import Query
from texturist.perception.scales import SCALES
from texturist.perception.vocabulary import COLOURS
from texturist.procedural.recipe import Recipe
from texturist.rendering.ramps import colours_from, ramp_colours, ramp_text
from texturist.rendering.relief import as_relief
from texturist.rendering.render import render

_SHADES = 0.45, 0.85, 1.2  # multiples of a single colour, from low to high ground
_DEEPEST = 3  # times the usual depth; any deeper is mostly shadow
_COLOURING, _GLOSS = ("brightness", "color_vibrancy"), "shininess"


def with_luma_std(
    recipe: Recipe, current_std: float, target_std: float, renders: int
) -> tuple[Recipe, Measures]:
    """Set the depth that gives this standard deviation of luma, and measure that render."""
    height = recipe.generate()
    usual = depth = as_relief(height, None, True).depth
    for _ in range(renders):
        power = 1.5 if target_std > current_std else 0.9  # contrast saturates as shadows grow
        depth = depth * (target_std / current_std) ** power
        depth = float(f"{min(depth, _DEEPEST * usual, 1):.3g}")
        measures = measure_appearance(render(height, depth=depth, tile=True))
        current_std = 10 ** measures["tone.contrast"]
    return replace(recipe, depth=depth), measures


def styled(recipe: Recipe, query: Query, photo: Picture | None) -> Recipe:
    """Apply the requested colours, or the photo's, and the brightness, vividness and gloss."""
    amounts = {name: level.value for name, level in query.levels_from(None).items()}
    if _GLOSS in amounts:
        recipe = replace(
            recipe, roughness=round(float(np.clip(0.65 - 0.35 * amounts[_GLOSS], 0.05, 1)), 2)
        )
    if query.colours:
        light = to_linear(ramp_colours([COLOURS[name] for name in query.colours]))
        light = light[np.argsort(light.sum(1))] if len(light) > 1 else np.outer(_SHADES, light[0])
    elif photo is not None:
        light = to_linear(colours_from(photo, recipe.generate((128, 128))).clip(0, 1))
    elif amounts.keys() & _COLOURING:
        light = to_linear(ramp_colours("clay" if amounts.get("color_vibrancy", 0) > 0 else "stone"))
    else:
        return recipe
    brightness, vividness = (amounts.get(name, 0) for name in _COLOURING)
    grey = light.mean(1, keepdims=True)
    light = (grey + (light - grey) * (1.4 if vividness > 0 else 2.5) ** vividness) * 2.4**brightness
    return replace(recipe, ramp=ramp_text(from_linear(light)))


def unsupported_attributes(query: Query) -> list[str]:
    """List, in words, the requested attributes that a recipe cannot set."""
    names = [n for n in query.levels_from(None) if n not in (*SCALES, *_COLOURING, _GLOSS)]
    return [f"a recipe has no setting for {name.replace('_', ' ')}" for name in names]
