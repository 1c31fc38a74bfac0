"""L-BFGS for a batch of independent problems, with one gradient a step.

Nothing here branches on a value in an array: a step is taken or shrunk by arithmetic. Every step
therefore runs the same operations, in place, which a GPU can replay without asking the host.

Source: Nocedal and Wright (2006), "Numerical Optimization", section 7.2.
"""

from collections.abc import Callable

from texturist.core.arrays import Array
from texturist.synthesis.ps.primitives import SolverPrimitives

Objective = Callable[[Array, Array], Array]
"""Given points (batch, length), writes their gradients and returns their losses."""

# A longer history lowers the loss by a tenth, but adds more than a tenth to the time.
_HISTORY = 5
# The loss has kinks where pixels clip. A step that raises it slightly is taken, to get over them.
_TOLERATED_RISE = 1.02
_TINY = 1e-300


def minimise(
    ops: SolverPrimitives,
    objective: Objective,
    point: Array,
    steps: int,
    tick: Callable[[], object],
) -> None:
    """Move `point` down a sum of squares, in place, calling `tick` after each step."""
    ops.repeat(_Lbfgs(ops, objective, point).step, steps, _HISTORY + 1, tick)


class _Lbfgs:
    def __init__(self, ops: SolverPrimitives, objective: Objective, point: Array) -> None:
        xp = ops.xp
        self._ops, self._objective, self._point = ops, objective, point
        self._gradient, self._trial = xp.empty_like(point), xp.empty_like(point)
        self._loss = objective(point, self._gradient)
        # Oldest first: a move, the change of gradient along it, and one over their product.
        # One more than the history, as the oldest buffers take the next move.
        self._pairs = [
            (xp.zeros_like(point), xp.zeros_like(point), xp.zeros(len(point)))
            for _ in range(_HISTORY + 1)
        ]
        # The first step is scaled to halve the loss if the loss were linear.
        self._scale = self._loss / (2 * ops.dot(self._gradient, self._gradient) + _TINY)
        self._length = xp.ones(len(point))

    def step(self) -> None:
        ops, xp = self._ops, self._ops.xp
        move, change, inverse = self._pairs.pop(0)
        self._search_direction(move)
        xp.add(self._point, move, out=self._trial)
        loss = self._objective(self._trial, change)
        change -= self._gradient
        curvature = ops.dot(move, change)
        # A rejected step still gives curvature. A pair with no positive curvature gets zero weight.
        convex = curvature > 0
        inverse[:] = convex / curvature.clip(_TINY)
        self._pairs.append((move, change, inverse))
        taken = loss < _TOLERATED_RISE * self._loss
        measured = curvature / (ops.dot(change, change) + _TINY)
        self._scale[:] = xp.where(convex, measured, (taken + 1) * self._scale)
        self._length[:] = xp.where(taken, (3 * self._length).clip(None, 1), 0.3 * self._length)
        self._loss[:] = xp.where(taken, loss, self._loss)
        share = xp.astype(taken, xp.float64)
        ops.add_scaled(self._point, share, move)
        ops.add_scaled(self._gradient, share, change)

    def _search_direction(self, move: Array) -> None:
        """Write the next step into `move`, by the two-loop recursion."""
        ops, xp = self._ops, self._ops.xp
        xp.multiply(self._gradient, -xp.astype(self._length, xp.float32)[:, None], out=move)
        shares = []
        for earlier, change, inverse in reversed(self._pairs):
            shares.append(inverse * ops.dot(earlier, move))
            ops.add_scaled(move, -shares[-1], change)
        move *= xp.astype(self._scale, xp.float32)[:, None]
        for (earlier, change, inverse), share in zip(self._pairs, reversed(shares), strict=True):
            ops.add_scaled(move, share - inverse * ops.dot(change, move), earlier)
