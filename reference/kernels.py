"""Kernels and Gram matrices.

`kernel(A, B)` is the len(A) x len(B) matrix; 1-D rows give a vector or a scalar, as `A @ B.T` would.
This file imports numpy alone, because the process that runs users' code loads it without the solvers.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Array = NDArray[Any]
KernelFunction = Callable[[Array, Array], Array]


def linear_kernel(A: Array, B: Array) -> Array:
    """a . b"""
    return A @ B.T


def polynomial_kernel(A: Array, B: Array, degree: int, coef0: float, gamma: float = 1) -> Array:
    """(gamma a . b + coef0) ^ degree"""
    return (gamma * (A @ B.T) + coef0) ** degree


def rbf_kernel(A: Array, B: Array, gamma: float) -> Array:
    """exp(-gamma |a - b|^2)"""
    exponent = np.asarray((2.0 * gamma * A) @ B.T)  # worked in place: a large matrix is held only once
    exponent -= gamma * (B * B).sum(axis=-1)
    exponent.T[...] -= gamma * (A * A).sum(axis=-1)
    return np.exp(np.minimum(exponent, 0, out=exponent), out=exponent)[()]


def sigmoid_kernel(A: Array, B: Array, gamma: float, coef0: float) -> Array:
    """tanh(gamma a . b + coef0), which is not positive semidefinite."""
    return np.tanh(gamma * (A @ B.T) + coef0)


FORMULAS: dict[str, tuple[Callable[..., Array], tuple[str, ...]]] = {
    "linear": (linear_kernel, ()),
    "polynomial": (polynomial_kernel, ("degree", "coef0", "gamma")),
    "rbf": (rbf_kernel, ("gamma",)),
    "sigmoid": (sigmoid_kernel, ("gamma", "coef0")),
}


@dataclass(frozen=True)
class Kernel:
    """One of the four kernels with its parameters: `Kernel("rbf", gamma=0.5)(A, B)`."""

    name: str = "linear"
    gamma: float = 1.0
    degree: int = 2
    coef0: float = 1.0

    def __post_init__(self) -> None:
        if self.name not in FORMULAS:
            raise ValueError(f"unknown kernel {self.name!r}; choose from {', '.join(FORMULAS)}")

    @property
    def parameters(self) -> dict[str, float]:
        """The parameters that this kernel's formula reads."""
        return {name: getattr(self, name) for name in FORMULAS[self.name][1]}

    def __call__(self, A: ArrayLike, B: ArrayLike) -> Array:
        return FORMULAS[self.name][0](np.asarray(A), np.asarray(B), **self.parameters)

    def __repr__(self) -> str:
        return f"Kernel({self.name!r}" + "".join(f", {name}={value!r}" for name, value in self.parameters.items()) + ")"


LINEAR = Kernel()


def gram_matrix(X: Array, kernel: KernelFunction) -> Array:
    """K[i, j] = kernel(X[i], X[j])."""
    return kernel(X, X)


def gram_blocks(A: Array, B: Array, kernel: KernelFunction, rows: int = 256) -> Iterator[tuple[slice, Array]]:
    """Yield `kernel(A, B)` a few rows at a time, each block with the slice of A that it covers."""
    for start in range(0, A.shape[0], rows):
        span = slice(start, min(start + rows, A.shape[0]))
        yield span, kernel(A[span], B)
