"""Explicit feature maps: an exact one for the quadratic kernel, and a random one for the RBF kernel."""

from __future__ import annotations

import math

import numpy as np

from reference.kernels import Array


def quadratic_features(X: Array) -> Array:
    """Phi with Phi Phi^T = (X X^T + 1)^2: each product of two entries of (x, 1), times sqrt(2) if they differ."""
    padded = np.column_stack([X, np.ones(len(X))])
    first, second = np.triu_indices(padded.shape[1])
    return padded[:, first] * padded[:, second] * np.where(first == second, 1, math.sqrt(2))


def random_fourier_features(X: Array, gamma: float, n_features: int, seed: int) -> Array:
    """Phi with Phi Phi^T near exp(-gamma |a - b|^2), which is the mean of cos(w . (a - b)) for w ~ N(0, 2 gamma I)."""
    if n_features < 2 or n_features % 2:
        raise ValueError(f"n_features must be even and positive, not {n_features}")
    angles = X @ np.random.default_rng(seed).normal(0, math.sqrt(2 * gamma), (X.shape[1], n_features // 2))
    return np.hstack([np.cos(angles), np.sin(angles)]) * math.sqrt(2 / n_features)


def fourier_error_bound(n_features: int, chance: float) -> float:
    """An error that one entry of Phi Phi^T exceeds with at most this probability.

    With D features, the entry is a mean of D independent terms of variance at most 1 and within 3 of their mean
    (cosines with a random phase), or of D / 2 terms of variance at most 1 / 2 and within 2 (cosines and sines).
    For both, Bernstein's inequality gives P(|error| > t) <= 2 exp(-D t^2 / (2 + 8 t / 3)), which is solved for t.
    """
    rate = math.log(2 / chance) / n_features
    return 4 * rate / 3 + math.sqrt((4 * rate / 3) ** 2 + 2 * rate)
