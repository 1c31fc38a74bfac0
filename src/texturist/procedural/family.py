"""The procedural models by name, and the one call that runs them."""

import inspect
import math
from dataclasses import dataclass
from typing import Any

import cv2
import numpy as np

from texturist.core.arrays import Picture, Shape
from texturist.core.errors import TexturistError, check_integer
from texturist.core.limits import check_shape
from texturist.core.member_help import documents_members
from texturist.core.registry import Parameter, Registry
from texturist.core.seeds import derive_seed
from texturist.core.threads import shared_pool
from texturist.images.heights import normalise, reference_length
from texturist.procedural.canvas import Canvas

_MODULES = {
    "automata": ["forest-fire", "surface-tension", "excitable-media"],
    "cellular": ["cellular"],
    "perlin": ["perlin"],
    "spectral": ["wavelet-noise", "one-over-f", "fourier-synthesis"],
    "combined": [
        *("folded-texton", "folded-cellular", "folded-fractal", "folded-perlin"),
        *("fused-cellular-texton", "fused-perlin-cellular", "fused-perlin-texton"),
    ],
    "islamic": ["islamic"],
    "weave": ["matrix-transform"],
    "reaction": ["reaction-diffusion"],
    "textons": [
        *("texton-addition", "texton-probability-map", "texton-random-grid"),
        *("texton-random-walk", "texton-regular"),
    ],
}

# Each takes a `Canvas` and its parameters, and returns float32 heights in any range.
MODELS = Registry(
    "model",
    {
        name: f"texturist.procedural.{module}:{name.replace('-', '_')}"
        for module, names in _MODULES.items()
        for name in names
    },
)

# A smaller image is averaged down from one of at least this side, so that it does not alias.
_LEAST_DRAWN = 384


@dataclass(frozen=True)
class Model:
    """One way of making height maps."""

    name: str

    @property
    def summary(self) -> str:
        first_paragraph = (inspect.getdoc(MODELS.function(self.name)) or "").partition("\n\n")[0]
        return " ".join(first_paragraph.split())

    @property
    def parameters(self) -> dict[str, Parameter]:
        """Each has a `kind`, a `default`, `choices` or `limits`, and a `summary`."""
        return MODELS.parameters(self.name)

    def sample(self, seed: int = 0) -> dict[str, Any]:
        """Random parameters, from the ranges that give good pictures."""
        generator = np.random.default_rng(derive_seed(check_integer("seed", seed, 0), self.name))
        return {name: _draw(each, generator.random()) for name, each in self.parameters.items()}


def models() -> dict[str, Model]:
    """Every model, by name.

    Examples
    --------
    >>> import texturist as tx
    >>> len(tx.models()), list(tx.models()["perlin"].sample(seed=1))
    (23, ['frequency', 'octaves', 'persistence', 'stretch'])
    """
    return {name: Model(name) for name in MODELS}


@documents_members(MODELS)
def generate(model: str, shape: Shape = (512, 512), seed: int = 0, **parameters: Any) -> Picture:
    """A height map that tiles, as float32 from 0 to 1.

    Another size with the same proportions gives the same pattern. Other proportions give more or
    less of it, at the same scale on the shorter side. docs/options.md lists the parameters.

    Examples
    --------
    >>> import texturist as tx
    >>> height = tx.generate("perlin", shape=(200, 300), seed=7, octaves=6)
    >>> height.shape, float(height.min()), float(height.max())
    ((200, 300), 0.0, 1.0)
    """
    settings, (rows, columns) = MODELS.settings(model, parameters), check_shape(shape)
    if min(rows, columns) < 8:
        raise TexturistError(f"A height map needs 8 pixels a side, not {columns}x{rows}.")
    factor = math.ceil(_LEAST_DRAWN / reference_length((rows, columns)))
    generator = np.random.default_rng(check_integer("seed", seed, 0))
    with shared_pool():
        canvas = Canvas((rows * factor, columns * factor), generator)
        drawn = MODELS.function(model)(canvas, **settings)
        if factor > 1:
            drawn = cv2.resize(drawn, (columns, rows), interpolation=cv2.INTER_AREA)
        height = normalise(drawn)
    if not height[::16].any() and not height.any():
        raise TexturistError(f"{model} is flat with these parameters at this size. Change either.")
    return height


def _draw(parameter: Parameter, chance: float) -> Any:
    """The value a given way through a parameter's good range: by ratio, if that is above zero."""
    if parameter.option.usual and (chance := 2 * chance - 1) < 0:
        return parameter.default
    if parameter.choices:
        return parameter.choices[int(chance * len(parameter.choices))]
    low, high = parameter.option.good or (parameter.option.low, parameter.option.high)
    high += parameter.kind == "int"
    value = low * (high / low) ** chance if low > 0 else low + (high - low) * chance
    return int(value) if parameter.kind == "int" else float(f"{value:.3g}")
