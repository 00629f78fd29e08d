"""Kernel matrices too large to hold: their products with a vector, at the speed of a matrix product.

Each of the four kernels is an entrywise function of `left @ right.T`, for factors with up to two more columns.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np

from reference.kernels import Array, Kernel, KernelFunction

TILE_ROWS, TILE_COLUMNS = 256, 512  # one tile stays in the processor's cache
BLOCK_ROWS = 128
FLOAT32_ROUNDING = 2.0**-24


def kernel_times(A: Any, B: Any, weights: Array, kernel: Kernel, done: Callable[[int], object] | None = None) -> Array:
    """`kernel(A, B) @ weights` in float64, for two arrays or two CSR matrices. `done` is told of finished rows."""
    if kernel.name == "linear":
        result = A @ (B.T @ weights)
        if done:
            done(len(result))
        return result
    dense = isinstance(A, np.ndarray)
    origin = B.mean(axis=0) if dense and kernel.name == "rbf" and len(B) else None
    tiles = []
    for start in range(0, B.shape[0], TILE_COLUMNS):
        right = _right_factor(_from(origin, B[start : start + TILE_COLUMNS]), kernel).T
        tiles.append((right if dense else right.tocsr(), weights[start : start + TILE_COLUMNS]))
    result = np.zeros(A.shape[0])
    for start in range(0, len(result), TILE_ROWS):
        left = _left_factor(_from(origin, A[start : start + TILE_ROWS]), kernel)
        for right, part in tiles:
            products = left @ right if dense else (left @ right).toarray()
            result[start : start + TILE_ROWS] += _finish(products, kernel) @ part
        if done:
            done(left.shape[0])
    return result


class RowCache:
    """Products with rows of a Gram matrix. The newest rows are kept, in a ring of at most `megabytes`.

    Rows are float32 where that costs a small part of `accuracy`, the error allowed per unit of weight.
    """

    def __init__(self, X: Array, kernel: KernelFunction, megabytes: float, accuracy: float) -> None:
        self.X, self.kernel = X, kernel
        dtype = np.dtype(np.float32 if _float32_error(X, kernel) <= accuracy / 4 else np.float64)
        if isinstance(kernel, Kernel):
            self.right = _right_factor(X, kernel).T.astype(dtype, order="C")
        capacity = int(np.clip(megabytes * 2**20 / (len(X) * dtype.itemsize), 1, len(X)))
        self.ring = np.empty((capacity, len(X)), dtype)
        self.block = np.empty((min(capacity, BLOCK_ROWS), len(X)), dtype)
        self.row_in_slot = np.full(capacity, -1)
        self.slot_of_row = np.zeros(len(X), dtype=int)
        self.head = 0

    def times(self, rows: Array, weights: Array, keep: Array) -> Array:
        """`weights @ K[rows]`. Of the rows that have to be computed, those marked in `keep` are kept."""
        weights = weights.astype(self.ring.dtype)
        slots = self.slot_of_row[rows]
        needed, present = weights != 0, self.row_in_slot[slots] == rows
        total = np.zeros(len(self.X), self.ring.dtype)
        for i in np.flatnonzero(needed & present):
            total += weights[i] * self.ring[slots[i]]
        missing = np.flatnonzero(needed & ~present)
        for start in range(0, len(missing), len(self.block)):
            part = missing[start : start + len(self.block)]
            block = self._compute(rows[part])
            total += weights[part] @ block
            for i in np.flatnonzero(keep[part]):
                self._store(rows[part[i]], block[i])
        return total

    def _compute(self, rows: Array) -> Array:
        if not isinstance(self.kernel, Kernel):
            return self.kernel(self.X[rows], self.X)
        left = _left_factor(self.X[rows], self.kernel).astype(self.block.dtype)
        return _finish(np.matmul(left, self.right, out=self.block[: len(rows)]), self.kernel)

    def _store(self, row: int, values: Array) -> None:
        self.ring[self.head], self.row_in_slot[self.head], self.slot_of_row[row] = values, row, self.head
        self.head = (self.head + 1) % len(self.ring)


def squared_lengths(A: Any) -> Array:
    """|a|^2 for each row of an array or a sparse matrix."""
    return np.einsum("ij,ij->i", A, A) if isinstance(A, np.ndarray) else np.asarray(A.multiply(A).sum(axis=1)).ravel()


def is_rbf(kernel: KernelFunction) -> bool:
    """Whether this is our RBF kernel, which is bounded and does not change when the origin moves."""
    return isinstance(kernel, Kernel) and kernel.name == "rbf"


def _float32_error(X: Array, kernel: Any) -> float:
    """The error to expect in a sum of float32 rows, each rounded on its own. Only RBF's is small enough to try."""
    if not is_rbf(kernel):
        return np.inf
    return FLOAT32_ROUNDING * float(np.linalg.norm(1 + 2 * kernel.gamma * squared_lengths(X)))


def _from(origin: Array | None, A: Any) -> Any:
    return A if origin is None else A - origin


def _left_factor(A: Any, kernel: Kernel) -> Any:
    if kernel.name == "rbf":
        return _widen(2 * kernel.gamma * A, -kernel.gamma * squared_lengths(A), -kernel.gamma)
    return A if kernel.name == "linear" else _widen(kernel.gamma * A, kernel.coef0)


def _right_factor(B: Any, kernel: Kernel) -> Any:
    if kernel.name == "rbf":
        return _widen(B, 1.0, squared_lengths(B))
    return B if kernel.name == "linear" else _widen(B, 1.0)


def _widen(A: Any, *columns: float | Array) -> Any:
    extra = np.column_stack([np.broadcast_to(column, A.shape[0]) for column in columns])
    if isinstance(A, np.ndarray):
        return np.hstack([A, extra])
    from scipy import sparse

    return sparse.hstack([A, sparse.csr_matrix(extra)], format="csr")


def _finish(products: Array, kernel: Kernel) -> Array:
    """Turn the factors' products into kernel values, in place."""
    if kernel.name == "rbf":
        np.exp(products, out=products)
    elif kernel.name == "sigmoid":
        np.tanh(products, out=products)
    elif kernel.name == "polynomial" and kernel.degree in range(3, 10):  # many times faster than numpy's power
        base = products.copy()
        for _ in range(int(kernel.degree) - 1):
            products *= base
    elif kernel.name == "polynomial":
        products **= kernel.degree
    return products
