"""Optimising a batch of images until they have their targets' statistics.

The unknowns are the images' spectra in decorrelated channels, with each frequency divided by its
step size. A penalty pulls back pixels that leave the sample's range. In the last steps they are
also clipped before they are measured, so that the returned image is exactly the one that was
fitted. Clipping from the first step would leave specks where the starting noise overshoots.
"""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from texturist.core.arrays import Array
from texturist.descriptors.ps.model import Model
from texturist.synthesis.ps.lbfgs import minimise
from texturist.synthesis.ps.primitives import SolverPrimitives
from texturist.synthesis.ps.target import Target
from texturist.synthesis.ps.weighting import Weighting

# The weight of the pixels' excess over their range, in units of the sample's variance.
_PULL = 0.3
# Probes are this fraction of a unit step: well above rounding, and still nearly linear.
_PROBE = 0.02


class Stage(NamedTuple):
    """One estimate of the statistics' weights (see `Weighting`), and the steps that use it."""

    probes: int
    damping: float
    moment_exponent: float
    free_steps: int
    clipped_steps: int

    @property
    def length(self) -> int:
        return self.probes + self.free_steps + self.clipped_steps

    def shortened(self, share: float) -> "Stage":
        free, clipped = round(share * self.free_steps), round(share * self.clipped_steps)
        return self._replace(free_steps=free, clipped_steps=clipped)


class Solver:
    """Fits images, given as planes (batch, channels, rows, columns), to one target each."""

    def __init__(self, ops: SolverPrimitives, targets: Sequence[Target], start: Array) -> None:
        xp = ops.xp
        self._ops = ops
        bases = np.array([target.basis for target in targets])
        self._model = Model(ops, start.shape, targets[0].layout.settings, bases)
        self._to_pixels = xp.asarray(np.linalg.inv(bases))
        self._target = xp.asarray([target.softened for target in targets])
        self._wanted = xp.asarray([target.wanted for target in targets])
        self._floor = xp.asarray([[target.floor] for target in targets])
        self._bounds = xp.asarray([target.bounds for target in targets], xp.float32)
        self._pull = xp.asarray([_PULL / np.trace(target.covariance) for target in targets])
        self._channels, self._spectra = ops.planes_with_spectra(start.shape)
        self._colour = start.shape[1] > 1
        self._pixels = ops.planes(start.shape)
        self._pixels[:] = xp.asarray(start)
        # All but the first and Nyquist columns stand for two frequencies.
        self._copies = xp.ones(self._spectra.shape[-1], xp.float32)
        self._copies[1 : (start.shape[-1] + 1) // 2] = 2

    def images(self) -> Array:
        """The images as they stand, clipped to their range."""
        self._ops.clip(self._pixels, self._bounds, 0, self._model.images)
        return self._ops.to_host(self._ops.xp.copy(self._model.images))

    def run(
        self,
        step_sizes: Array,
        generators: Sequence[np.random.Generator],
        stage: Stage,
        tick: Callable[[], object],
    ) -> None:
        """Weigh the statistics at the current images, then take the stage's steps.

        `tick` is called after each probe and each step.
        """
        point = self._scale_unknowns(step_sizes)
        responses = self._responses(point, generators, stage.probes, tick)
        weighting = Weighting(
            self._ops.xp,
            self._model.layout,
            responses,
            self._wanted,
            stage.damping,
            stage.moment_exponent,
        )
        for leak, steps in ((1, stage.free_steps), (0, stage.clipped_steps)):
            if steps:
                objective = partial(self._loss_and_gradient, weighting, leak)
                minimise(self._ops, objective, point, steps, tick)
        self._draw(point, self._pixels)

    def _scale_unknowns(self, step_sizes: Array) -> Array:
        """Adopt these step sizes, and return the unknowns that stand for the current images."""
        xp = self._ops.xp
        # Repeated for the real and the imaginary part.
        self._units = xp.repeat(xp.asarray(step_sizes) / xp.sqrt(self._copies), 2, -1)
        self._gradient_units = self._units * xp.repeat(self._copies, 2)
        self._transform(self._pixels, self._model.basis)
        point: Array = (self._spectra.view(xp.float32) / self._units).reshape(len(self._units), -1)
        return point

    def _transform(self, pixels: Array, matrices: Array) -> None:
        if self._colour:
            self._ops.mix(pixels, matrices, self._channels)
        self._ops.forward_real(self._channels if self._colour else pixels, self._spectra)

    def _draw(self, point: Array, pixels: Array) -> None:
        ops = self._ops
        floats = self._spectra.view(ops.xp.float32)
        ops.xp.multiply(point.reshape(floats.shape), self._units, out=floats)
        ops.inverse_real(self._spectra, self._channels if self._colour else pixels)
        if self._colour:
            ops.mix(self._channels, self._to_pixels, pixels)

    def _loss_and_gradient(
        self, weighting: Weighting, leak: float, point: Array, gradient: Array
    ) -> Array:
        ops, model = self._ops, self._model
        self._draw(point, self._pixels)
        excess = ops.clip(self._pixels, self._bounds, leak, model.images)
        moments = model.forward()
        errors = model.statistics(moments, self._floor) - self._target
        weighted = weighting.apply(errors)
        by_pixel = model.backward(model.moment_weights(moments, weighted, self._floor))
        ops.unclip(self._pixels, self._bounds, leak, self._pull, by_pixel)
        self._transform(by_pixel, self._to_pixels.swapaxes(1, 2))
        floats = self._spectra.view(ops.xp.float32)
        ops.xp.multiply(floats, self._gradient_units, out=gradient.reshape(floats.shape))
        loss: Array = ((errors * weighted).sum(1) + self._pull * excess) / 2
        return loss

    def _responses(
        self,
        point: Array,
        generators: Sequence[np.random.Generator],
        probes: int,
        tick: Callable[[], object],
    ) -> Array:
        """(batch, probes, statistics): how the unclipped statistics respond to random steps."""
        xp, model, length = self._ops.xp, self._model, point.shape[1]

        def statistics_at(where: Array) -> Array:
            self._draw(where, model.images)
            return model.statistics(model.forward(), self._floor)

        # Shifted slices of one array of random signs work as well as fresh draws, and cost less.
        size = _PROBE / length**0.5
        signs = [generator.integers(0, 2, length + 97 * probes, bool) for generator in generators]
        noise = (2 * xp.asarray(signs, xp.float32) - 1) * size
        centre, responses = statistics_at(point), []
        for start in range(0, 97 * probes, 97):
            responses.append(statistics_at(point + noise[:, start : start + length]) - centre)
            tick()
        stacked: Array = xp.stack(responses, 1) / size
        return stacked
