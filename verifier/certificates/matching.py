"""Finding rows of one matrix in another, when one of them was saved with 8 digits."""

from __future__ import annotations

from functools import cached_property
from typing import Any

import numpy as np
from scipy import sparse

from reference.kernels import Array
from verifier.certificates.arrays import dense, used_columns

DIGITS = 2e-7  # the relative error of 8 digits, or of float32, with room to spare
PROJECTIONS = 4


class Fingerprints:
    """A few random projections of each row of X and each support vector. Equal rows have close ones."""

    def __init__(self, X: Any, vectors: Any) -> None:
        if sparse.issparse(X) or sparse.issparse(vectors):
            X, vectors = used_columns(sparse.csr_matrix(X), sparse.csr_matrix(vectors))
        scale = np.maximum(dense(X.max(axis=0)), -dense(X.min(axis=0))).ravel()
        directions = np.random.default_rng(0).normal(size=(X.shape[1], PROJECTIONS))
        directions /= np.where(scale > 0, scale, 1)[:, None]
        self.rows, self.vectors = X @ directions, vectors @ directions
        self.error = DIGITS * (abs(vectors) @ abs(directions)) + 1e-12

    def agree(self, rows: Array) -> bool:
        """Whether each support vector equals its row in `rows`."""
        return bool((abs(self.rows[rows] - self.vectors) <= self.error).all())

    def find(self, row_classes: Array, vector_classes: Array) -> Array:
        """For each support vector an equal row of its class, no row twice, or -1."""
        found = np.full(len(self.vectors), -1)
        for code in np.unique(vector_classes):
            vectors, rows = np.flatnonzero(vector_classes == code), np.flatnonzero(row_classes == code)
            rows = rows[self.rows[rows, 0].argsort(kind="stable")]
            keys, centres, errors = self.rows[rows, 0], self.vectors[vectors, 0], self.error[vectors, 0]
            starts, stops = keys.searchsorted(centres - errors), keys.searchsorted(centres + errors, "right")
            taken = np.zeros(len(rows), dtype=bool)
            resume: dict[bytes, int] = {}  # where the search for a repeated vector left off
            for vector, start, stop in zip(vectors.tolist(), starts, stops, strict=True):
                key = self.vectors[vector].tobytes()
                for place in range(resume.get(key, start), stop):
                    resume[key] = place + 1
                    if not taken[place] and self._equal(rows[place], vector):
                        found[vector], taken[place] = rows[place], True
                        break
        return found

    @cached_property
    def found_in_any_class(self) -> Array:
        return self.find(np.zeros(len(self.rows)), np.zeros(len(self.vectors)))

    def _equal(self, row: int, vector: int) -> bool:
        return bool((abs(self.rows[row] - self.vectors[vector]) <= self.error[vector]).all())
