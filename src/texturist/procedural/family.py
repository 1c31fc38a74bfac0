"""The registry of procedural models, and `generate`, which runs one."""

import inspect
import math
from dataclasses import dataclass
from typing import Any, ClassVar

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
    """A procedural model and its parameters, as listed by `models`.

    Attributes
    ----------
    name : str
        The model's name, which `generate` and `Recipe` take.

    Examples
    --------
    >>> import texturist as tx
    >>> model = tx.models()["perlin"]
    >>> model.parameters["octaves"].default
    5
    >>> tx.generate(model.name, (64, 64), **model.sample(seed=1)).shape
    (64, 64)
    """

    name: str
    _registry: ClassVar[Registry] = MODELS

    @property
    def summary(self) -> str:
        """One sentence that says what the model makes."""
        text = inspect.getdoc(self._registry.function(self.name)) or ""
        return " ".join(text.partition("\n\n")[0].split())

    @property
    def parameters(self) -> dict[str, Parameter]:
        """A dictionary of each `Parameter` by name, with its meaning, range and default."""
        return self._registry.parameters(self.name)

    def sample(self, seed: int = 0) -> dict[str, Any]:
        """Draw random parameters from the ranges that give good pictures.

        Parameters
        ----------
        seed : int, default 0
            The seed of the random numbers. The same seed gives the same result.

        Returns
        -------
        dict
            A value for every parameter, to pass to `generate` or `Recipe`.
        """
        generator = np.random.default_rng(derive_seed(check_integer("seed", seed, 0), self.name))
        return {name: _draw(each, generator.random()) for name, each in self.parameters.items()}


def models() -> dict[str, Model]:
    """List the procedural models.

    Returns
    -------
    dict
        Each `Model`, by its name.

    See Also
    --------
    generate : Run a model. Its help describes every model and its parameters.

    Examples
    --------
    >>> import texturist as tx
    >>> len(tx.models()), list(tx.models()["perlin"].sample(seed=1))
    (23, ['frequency', 'octaves', 'persistence', 'stretch'])
    """
    return {name: Model(name) for name in MODELS}


@documents_members(MODELS)
def generate(model: str, shape: Shape = (512, 512), seed: int = 0, **parameters: Any) -> Picture:
    """Generate a tileable height map with a procedural model.

    A larger image with the same proportions shows the same pattern in more detail. Other
    proportions show more or less of it, at the same scale relative to the shorter side.

    Parameters
    ----------
    model : str
        The model's name, as listed by `models`.
    shape : (int, int), default (512, 512)
        The rows and columns of the result, each at least 8.
    seed : int, default 0
        The seed of the random numbers. The same seed gives the same result.
    **parameters : dict
        The parameters of the chosen model. Those that are left out take their defaults.

    Returns
    -------
    (H, W) float32 array
        The heights, which run from exactly 0 to exactly 1.

    See Also
    --------
    render : Light a height map.
    Recipe : A model with its parameters and seed, which can be saved.

    References
    ----------
    Liu et al. (2015), "Visual perception of procedural textures: identifying perceptual dimensions
    and predicting generation models". The paper names the 23 models without defining them, so many
    are our own interpretation.

    Examples
    --------
    >>> import texturist as tx
    >>> height = tx.generate("perlin", shape=(200, 300), seed=7, octaves=6)
    >>> height.shape, float(height.min()), float(height.max())
    ((200, 300), 0.0, 1.0)
    """
    settings, (rows, columns) = MODELS.settings(model, parameters), check_shape(shape)
    if min(rows, columns) < 8:
        raise TexturistError(f"A height map needs 8 pixels on each side, not {columns}x{rows}.")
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


def _draw(parameter: Parameter, quantile: float) -> Any:
    """The value at a quantile of a parameter's good range, on a log scale if that is positive."""
    if parameter.option.usual and (quantile := 2 * quantile - 1) < 0:
        return parameter.default
    if swatches := parameter.option.swatches:
        return swatches[int(quantile * len(swatches))][1]
    if parameter.kind == "bool":
        return (quantile < 0.5) != parameter.default
    if parameter.choices:
        return parameter.choices[int(quantile * len(parameter.choices))]
    low, high = parameter.option.good or (parameter.option.low, parameter.option.high)
    high += parameter.kind == "int"
    value = low * (high / low) ** quantile if low > 0 else low + (high - low) * quantile
    return int(value) if parameter.kind == "int" else float(f"{value:.3g}")
