"""What every solver asks of its input, and what it says when there is no answer."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from reference.kernels import Array, KernelFunction


class NotSeparable(ValueError):
    """A hard margin was asked for, and no hyperplane in the kernel's space separates the classes."""

    def __init__(self, message: str = "the classes are not separable, so there is no hard margin; give a finite C"):
        super().__init__(message)


@dataclass(frozen=True)
class Solution:
    """An answer to the SVM dual. It is optimal only if `converged`; otherwise the budget ran out first."""

    alpha: Array
    b: float
    iterations: int
    converged: bool


def checked_data(X: ArrayLike, y: ArrayLike, *, both_classes: bool = True) -> tuple[Array, Array]:
    """X and y as float64 arrays, or a ValueError that says what is wrong with them."""
    X, y = np.asarray(X, dtype=float), np.asarray(y, dtype=float)
    if X.ndim != 2 or not len(X):
        raise ValueError(f"X must be a matrix with one row per sample, but its shape is {X.shape}")
    if y.shape != (len(X),):
        raise ValueError(f"X has {len(X)} rows, so y must have shape ({len(X)},), but its shape is {y.shape}")
    if not np.isfinite(X).all():
        raise ValueError(f"row {np.isfinite(X).all(axis=1).argmin()} of X holds NaN or infinity")
    if not (abs(y) == 1).all():
        raise ValueError(f"labels must be +1 or -1, but y holds {y[abs(y) != 1][0]:g}")
    if both_classes and abs(y.sum()) == len(y):
        raise ValueError(f"every label is {y[0]:+g}, and an SVM needs both classes")
    return X, y


def checked_positive(name: str, value: float) -> float:
    """`value`, if it is above 0."""
    if not value > 0:
        raise ValueError(f"{name} must be positive, not {value}")
    return value


def checked_gram(X: Array, kernel: KernelFunction) -> Array:
    """The Gram matrix, if it is square and finite."""
    K = np.asarray(kernel(X, X), dtype=float)
    if K.shape != (len(X), len(X)):
        raise ValueError(f"the kernel must give a {len(X)} x {len(X)} matrix, but its shape is {K.shape}")
    if not np.isfinite(K).all():
        raise ValueError("the kernel gives NaN or infinity on these data; rescale them")
    return K
