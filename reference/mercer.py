"""The fewest points that show a symmetric matrix not to be positive semidefinite."""

from __future__ import annotations

from itertools import combinations

import numpy as np

from reference.kernels import Array

SEARCHED = 8  # rows among which every subset is tried


def smallest_witness(K: Array, limit: float = 0.0) -> list[int]:
    """Rows whose own submatrix has an eigenvalue below -limit, or none if K has no such eigenvalue.

    No row of a witness can be spared, and if K has at most `SEARCHED` rows there is no smaller one.
    """

    def shows(rows: list[int]) -> bool:
        return bool(rows) and bool(np.linalg.eigvalsh(K[np.ix_(rows, rows)])[0] < -limit)

    rows = list(range(len(K)))
    if not shows(rows):
        return []
    for row in np.abs(np.linalg.eigh(K)[1][:, 0]).argsort():  # those that matter least go first
        fewer = [other for other in rows if other != row]
        if len(rows) > SEARCHED and shows(fewer):
            rows = fewer
    if len(rows) > SEARCHED:
        return rows
    subsets = (list(subset) for size in range(1, len(rows) + 1) for subset in combinations(rows, size))
    return next(filter(shows, subsets))
