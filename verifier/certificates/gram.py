"""The Gram matrix of the training data, read in blocks and never held whole."""

from __future__ import annotations

from collections.abc import Callable
from functools import cached_property
from typing import Any

import numpy as np
from scipy import sparse

from reference.kernels import Array, Kernel
from reference.products import kernel_times, squared_lengths
from verifier.certificates.arrays import dense, used_columns
from verifier.certificates.model import ModelKernel
from verifier.errors import InputError

BLOCK_ENTRIES = 2**21
SAMPLE_ROWS = 400  # of a kernel that has no formula, to test that it is positive semidefinite


class Gram:
    def __init__(self, X: Any, kernel: ModelKernel) -> None:
        self.X = used_columns(X)[0] if sparse.issparse(X) and isinstance(kernel, Kernel) else X
        self.kernel = kernel

    def scores(self, rows: Array, vectors: Array, coefficients: Array, done: Callable[[int], object]) -> Array:
        """`K[rows, vectors] @ coefficients`."""
        if not len(vectors):
            return np.zeros(len(rows))
        if isinstance(self.kernel, Kernel):
            A = self.X if len(rows) == self.X.shape[0] else self.X[rows]
            return kernel_times(A, self.X[vectors], coefficients, self.kernel, done)
        parts = []
        for part in _pieces(rows, max(BLOCK_ENTRIES // len(vectors), 1)):
            parts.append(self._block(part, vectors) @ coefficients)
            done(len(part))
        return np.concatenate(parts)

    @cached_property
    def radii(self) -> Array:
        """For each row an r such that |K[i, j]| is at most about r[i] r[j]."""
        kernel, n = self.kernel, self.X.shape[0]
        if not isinstance(kernel, Kernel):
            return np.sqrt(abs(np.concatenate([self._block(p, p).diagonal() for p in _pieces(np.arange(n), 32)])))
        if kernel.name == "linear":
            return np.sqrt(squared_lengths(self.X))
        if kernel.name == "polynomial":
            return (abs(kernel.gamma) * squared_lengths(self.X) + abs(kernel.coef0)) ** (kernel.degree / 2)
        return np.ones(n)

    def indefinite(self, vectors: Array) -> bool:
        """By the formula where there is one, and otherwise by a sample of rows, support vectors first."""
        kernel = self.kernel
        if isinstance(kernel, Kernel):
            return kernel.name == "sigmoid" or min(kernel.parameters.values(), default=0) < 0
        rows = np.concatenate([vectors, np.setdiff1d(np.arange(self.X.shape[0]), vectors)])[:SAMPLE_ROWS]
        K = self._block(rows, rows)
        rounding = 1e-6 * np.linalg.norm(K)  # the matrix may have been float32
        if abs(K - K.T).max() > rounding:
            raise InputError("the kernel matrix is not symmetric, so it defines no SVM")
        return bool(np.linalg.eigvalsh(K)[0] < -rounding)

    def _block(self, rows: Array, columns: Array) -> Array:
        if not callable(self.kernel):
            return dense(self.X[np.ix_(rows, columns)])
        block = dense(self.kernel(self.X[rows], self.X[columns]))
        if block.shape != (len(rows), len(columns)):
            raise InputError(f"kernel(A, B) must give a len(A) x len(B) matrix, but its shape is {block.shape}")
        return block


def _pieces(rows: Array, size: int) -> list[Array]:
    return [rows[start : start + size] for start in range(0, len(rows), size)]
