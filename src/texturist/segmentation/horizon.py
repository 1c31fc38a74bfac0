"""Estimating the horizon of a textured plane from how its local spectrum changes.

Up to an affine map, an image point p shows the plane's point p / (1 - g·p), where the horizon is
the line g·p = 1. For the right g, every window has the same spectrum once it is mapped back to the
plane. The only assumption is that the texture is homogeneous.

Source: based on Malik and Rosenholtz (1997), but with one fit to all the windows at once.
"""

from itertools import product

import cv2
import numpy as np
from scipy import optimize

from texturist.core.arrays import Array, Picture
from texturist.images.validation import resized

# In pixels: the side of a square of the working area, a window's side, and the windows' spacing.
_SIDE, _WINDOW, _STEP = 512, 112, 56
_PADDED = 128
# the frequencies compared, in cycles per pixel at the picture's middle
_CYCLES = np.geomspace(0.03, 0.3, 22)
_NEAREST = 0.95  # the most that g·p may reach in the picture
_SHARP = 0.12  # the evidence above which a texture has sharp spectral peaks
_STIFFNESS = 6  # regularises a refinement in the directions that the texture leaves undetermined
_INDEPENDENT_SAMPLES = 50  # about how many independent measurements the spectra amount to
_GRID_POINTS = 21  # values of g along each axis


class LocalSpectra:
    """The spectra of a grid of windows on a grey picture.

    Positions are measured from the picture's middle, as fractions of its longer side.
    """

    def __init__(self, grey: Picture) -> None:
        factor = max(_SIDE / np.sqrt(grey.size), 1.5 * _WINDOW / min(grey.shape))
        self.grey = grey = resized(grey, factor)
        size = np.array(grey.shape[::-1])
        starts = [
            np.linspace(0, n - _WINDOW, min(12, 2 + (n - _WINDOW) // _STEP)).astype(int)
            for n in size
        ]
        corners = np.array(list(product(*starts)))
        self.reach = size / 2 / size.max()
        self._points = (corners + _WINDOW / 2 - size / 2) / size.max()
        self._spectra = np.vstack(
            [_spectrum(grey[y : y + _WINDOW, x : x + _WINDOW]) for x, y in corners]
        )
        turns = np.exp(1j * np.pi * np.arange(36) / 36)
        waves = np.outer(_CYCLES * min(1, 1 / factor) ** 0.5, turns).ravel()
        self._waves = np.column_stack([waves.real, waves.imag])

    def refine(self, start: Array, stiffness: float = 0) -> Array:
        """Minimise `disagreement` from this g. `stiffness` penalises moving away from it."""

        def cost(g: Array) -> float:
            return self.disagreement(g) * (1 + stiffness * float(np.square(g - start).sum()))

        simplex = start + np.array([(0, 0), (0.1, 0), (0, 0.1)])
        options = {"initial_simplex": simplex, "xatol": 2e-3, "fatol": 1}
        g: Array = optimize.minimize(cost, start, method="Nelder-Mead", options=options).x
        return g

    def disagreement(self, g: Array) -> float:
        """The mean squared difference between the windows' spectra, on the plane with this g."""
        if abs(g) @ self.reach > _NEAREST:
            return 2 + float(abs(g) @ self.reach)
        # A wave w on the plane is w·p / (1 - g·p) in the picture; its gradient is the wave there.
        depths = 1 / (1 - self._points @ g)[:, None, None]
        seen = depths * (self._waves + depths * (self._points @ self._waves.T)[..., None] * g)
        visible = ((0.48 - abs(seen).max(2)) / 0.08).clip(0, 1)
        places = (seen.clip(-0.49, 0.49) * _PADDED + _PADDED / 2).astype(np.float32)
        places[..., 1] += _PADDED * np.arange(len(places))[:, None]
        values = cv2.remap(self._spectra, places, None, cv2.INTER_LINEAR)
        mean = np.ones(values.shape[1])
        for _ in range(3):  # each window has a gain of its own: light and contrast vary
            gains = (visible * values) @ mean / (visible @ mean**2 + 1e-12)
            scaled = values / (gains[:, None] + 1e-12)
            mean = (visible * scaled).sum(0) / (visible.sum(0) + 1e-6)
        return float((visible * (scaled - mean) ** 2).sum() / ((visible * scaled**2).sum() + 1e-12))


def _spectrum(window: Array) -> Array:
    """A window's amplitude spectrum, roughly whitened, with the zero frequency in the middle."""
    taper = np.outer(*[np.hanning(_WINDOW)] * 2)
    power = (
        abs(
            np.fft.fftshift(
                np.fft.fft2((window - np.average(window, weights=taper)) * taper, (_PADDED,) * 2)
            )
        )
        ** 2
    )
    cycles = np.hypot(*np.indices(power.shape) - _PADDED // 2)
    smooth: Array = cv2.GaussianBlur((power * cycles**1.5).astype(np.float32), (0, 0), 1)
    return np.sqrt(smooth + np.float32(1e-3))


def find_horizon(grey: Picture) -> tuple[Array, float]:
    """The horizon g as (right, down), and the fraction of the disagreement that it explains."""
    windows = LocalSpectra(grey)
    tried = np.array(
        list(product(*(np.linspace(-1, 1, _GRID_POINTS) * _NEAREST / n for n in windows.reach)))
    )
    costs = np.array([windows.disagreement(g) for g in tried]) + 1e-9
    level, g = windows.disagreement(np.zeros(2)) + 1e-9, windows.refine(tried[costs.argmin()])
    evidence = 1 - (windows.disagreement(g) + 1e-9) / level
    if evidence <= _SHARP:
        # The minimum of so flat a cost is mostly noise, so use the posterior mean instead.
        odds = -_INDEPENDENT_SAMPLES * np.log(costs) - np.square(tried).sum(1)
        return np.average(tried, 0, np.exp(odds - odds.max())), evidence
    if abs(g) @ windows.reach > 0.97 * _NEAREST:  # it ran to the limit: the texture is uneven
        return np.zeros(2), 0.0
    # The window sets the width of sharp peaks, which biases g towards zero. So rectify the picture
    # with this g, and estimate what remains.
    for _ in range(2):
        shrink = 1 + float(abs(g) @ windows.reach)  # so that its corners are in the picture
        g = g + shrink * LocalSpectra(_levelled(windows.grey, g, shrink)).refine(
            np.zeros(2), _STIFFNESS
        )
    return g, evidence


def _levelled(grey: Picture, g: Array, shrink: float) -> Picture:
    """The plane with this g, about the same middle, enlarged `shrink` times."""
    size = np.array(grey.shape[::-1])
    centring = np.array([[1, 0, (1 - size[0]) / 2], [0, 1, (1 - size[1]) / 2], [0, 0, 1]])
    back = (
        np.linalg.inv(centring)
        @ np.array([[1, 0, 0], [0, 1, 0], [*g / size.max(), shrink]])
        @ centring
    )
    flags = cv2.INTER_CUBIC | cv2.WARP_INVERSE_MAP
    plane: Array = cv2.warpPerspective(
        grey, back, grey.shape[::-1], None, flags, cv2.BORDER_REFLECT
    )
    return plane
