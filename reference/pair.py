"""One step of SMO: the best feasible alpha that differs from a given one only in entries i and j.

sum(alpha y) stays put when alpha[j] rises by t and alpha[i] by -y[i] y[j] t. Along that line the dual gains

    slope t - curvature t^2 / 2

and the box leaves t an interval. `reference.theory` derives the slope and the curvature.
"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from reference.kernels import Array


@dataclass(frozen=True)
class Segment:
    """The feasible alphas are `at(t)` for t from `low` to `high`."""

    start: Array
    direction: Array
    low: float
    high: float
    slope: float
    curvature: float

    def at(self, t: float) -> Array:
        return self.start + t * self.direction

    def gain(self, t: float) -> float:
        return self.slope * t - self.curvature * t * t / 2

    def clip(self, t: float) -> float:
        return min(max(t, self.low), self.high)

    @property
    def best(self) -> float:
        """The top of the parabola, clipped; with no top, the better end."""
        if self.curvature > 0:
            return self.clip(self.slope / self.curvature)
        return max((0.0, self.low, self.high), key=self.gain)


def slope_and_curvature(K: Array, y: Array, alpha: Array, i: int, j: int) -> tuple[float, float]:
    """Of the dual along the pair, in plain arithmetic."""
    error_i, error_j = (K[row] @ (alpha * y) - y[row] for row in (i, j))
    return y[j] * (error_i - error_j), K[i, i] + K[j, j] - 2 * K[i, j]


def segment(K: Array, y: Array, alpha: Array, i: int, j: int, C: float) -> Segment:
    """Where the pair may go from a feasible alpha, and what it gains there."""
    if i == j:
        raise ValueError(f"a step needs two different rows, but i and j are both {i}")
    direction = np.zeros(len(y))
    direction[[i, j]] = -y[i] * y[j], 1
    low, high = sorted(np.array([-alpha[i], C - alpha[i]]) * direction[i])
    ends = max(low, -alpha[j]), min(high, C - alpha[j])
    return Segment(alpha, direction, *ends, *slope_and_curvature(K, y, alpha, i, j))


def smo_step(K: Array, y: Array, alpha: Array, i: int, j: int, C: float) -> Array:
    """The new alpha."""
    line = segment(K, y, alpha, i, j, C)
    return line.at(line.best).clip(0, C)
