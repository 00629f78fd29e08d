"""The widest margin, as the point of a convex hull that is nearest to the origin.

    minimise  |sum(p y phi(x))|^2 = p' Q p      with  p >= 0,  sum(p) = 1,  Q = y y' * K

The minimum is the squared margin of the best hyperplane through the origin, and 0 when there is none.
"""

from __future__ import annotations

import numpy as np

from reference.kernels import Array

# A Gram matrix in float64 cannot tell a squared margin below this share of the squared radius from none.
RESOLUTION = 1e-14


def widest_margin(K: Array, y: Array) -> float:
    """The margin of the best hyperplane through the origin of K's space, or 0 if none separates the classes."""
    scale = abs(K).max()
    if scale == 0:
        return 0.0
    Q = y[:, None] * K * (y / scale)
    p = _nearest_point(Q)
    squared = p @ Q @ p
    return float(np.sqrt(squared * scale)) if squared > RESOLUTION else 0.0


def separable(K: Array, y: Array) -> bool:
    """Whether some hyperplane of K's space, with any bias, separates the classes."""
    return widest_margin(K + abs(K).max(), y) > 0


def _nearest_point(Q: Array) -> Array:
    """An active-set method on the equivalent problem: minimise u' (Q + 1) u / 2 - sum(u) with u >= 0.

    A point enters only if it lies off the affine hull of the active ones, so singular Q needs no special care.
    """
    G = Q + 1
    u: Array = np.zeros(len(G))
    first = G.diagonal().argmin()
    u[first] = 1 / max(G[first, first], 1)
    seen = set()
    while (active := (u > 0).tobytes()) not in seen:
        seen.add(active)
        descent = np.where(u > 0, 0, 1 - G @ u)
        entering = descent.argmax()
        if descent[entering] <= RESOLUTION / 10:
            break
        try:
            u = _descend(G, u, np.append(u.nonzero()[0], entering))
        except np.linalg.LinAlgError:  # the entering point was off the hull by rounding alone
            break
    return u / u.sum() if u.any() else np.eye(len(u))[first]


def _descend(G: Array, u: Array, active: Array) -> Array:
    """Move towards the minimum over the active entries, dropping each that reaches 0 on the way."""
    point = u[active]
    while ((target := np.linalg.solve(G[active[:, None], active], np.ones(len(active)))) < 0).any():
        reach = np.divide(point, point - target, out=np.full(len(point), np.inf), where=target < 0)
        stays = np.arange(len(active)) != reach.argmin()
        point, active = (point + reach.min() * (target - point)).clip(0)[stays], active[stays]
    result = np.zeros(len(u))
    result[active] = target
    return result
