"""Hypothesis strategies for points, labels and kernels. They are public, for properties of one's own.

Coordinates are small integers, scaled afterwards: ties and duplicates then really occur, arithmetic is exact, and
Hypothesis does not mix in constants from whatever source files are loaded.
"""

from __future__ import annotations

from functools import cache

import numpy as np
from hypothesis import strategies as st

from reference.kernels import LINEAR, Array, Kernel

Data = tuple[Array, Array]

NONLINEAR = (
    Kernel("rbf", gamma=0.5),
    Kernel("polynomial", degree=2, coef0=1.0),
    Kernel("rbf", gamma=0.125),
    Kernel("rbf", gamma=2.0),
    Kernel("polynomial", degree=3, coef0=1.0),
    Kernel("polynomial", degree=2, coef0=2.0),
)
nonlinear_kernels = st.sampled_from(NONLINEAR)
mercer_kernels = st.sampled_from((LINEAR, *NONLINEAR))
kernels = st.sampled_from((LINEAR, *NONLINEAR, Kernel("sigmoid", gamma=0.5, coef0=-1.0)))


@cache
def matrices(n: int, d: int, span: int = 3) -> st.SearchStrategy[Array]:
    """n x d arrays of whole numbers from -span to span."""
    cells = st.tuples(*[st.integers(-span, span)] * (n * d))
    return cells.map(lambda values: np.array(values, dtype=float).reshape(n, d))


@cache
def signs(n: int) -> st.SearchStrategy[Array]:
    """n labels, both classes among them; for n up to 6, every such labelling is one draw."""
    if n > 6:
        return st.tuples(signs(n // 2), signs(n - n // 2)).map(np.concatenate)
    return st.integers(1, 2**n - 2).map(lambda bits: np.array([1.0 if bits >> i & 1 else -1.0 for i in range(n)]))


@st.composite
def labelled(draw: st.DrawFn, n: tuple[int, int] = (2, 6), d: tuple[int, int] = (1, 3), span: int = 3) -> Data:
    """(X, y) with any labels: n < d, n = d, duplicates and inseparable data all occur."""
    rows = draw(st.integers(*n))
    return draw(matrices(rows, draw(st.integers(*d)), span)), draw(signs(rows))


@st.composite
def separable(draw: st.DrawFn, n: tuple[int, int] = (2, 6), d: tuple[int, int] = (1, 3), span: int = 3) -> Data:
    """(X, y) that a hyperplane separates, the classes often unbalanced."""
    rows, columns = draw(st.integers(*n)), draw(st.integers(*d))
    X = draw(matrices(rows, columns, span))
    heights = X @ (draw(matrices(1, columns, 2))[0] + 0.5)
    if heights.min() == heights.max():
        X[-1, 0] += 1
        heights[-1] += 1
    cuts = np.unique(heights)[1:]
    return X, np.where(heights >= cuts[draw(st.integers(0, len(cuts) - 1))], 1.0, -1.0)


@st.composite
def with_duplicate(draw: st.DrawFn, data: st.SearchStrategy[Data]) -> Data:
    """One point occurs twice, with either label."""
    X, y = draw(data)
    source, place = draw(st.integers(0, len(y) - 1)), draw(st.integers(0, len(y)))
    return np.insert(X, place, X[source], axis=0), np.insert(y, place, draw(st.sampled_from((-1.0, 1.0))))


@st.composite
def xor_or_ring(draw: st.DrawFn) -> Data:
    """Data that only a kernel separates, in any row order."""
    corners = [[0, 0], [1, 1], [1, 0], [0, 1]], [1, 1, -1, -1]
    ring = [[0, 0], [1, 0], [0, 1], [-1, 0], [0, -1]], [1, -1, -1, -1, -1]
    line = [[0], [1], [-1]], [1, -1, -1]
    X, y = (np.array(values, dtype=float) for values in draw(st.sampled_from((line, corners, ring))))
    order = draw(st.permutations(range(len(y))))
    return (X + draw(matrices(1, X.shape[1], 1)))[order], y[order] * draw(st.sampled_from((1, -1)))


def generators() -> st.SearchStrategy[np.random.Generator]:
    """A seeded numpy generator, for arrays too large to draw cell by cell."""
    return st.tuples(*[st.integers(0, 99)] * 3).map(np.random.default_rng)


@st.composite
def blobs(draw: st.DrawFn, n: tuple[int, int] = (8, 24), d: tuple[int, int] = (2, 6), gap: float = 1.5) -> Data:
    """Two clouds of real-valued points, `gap` to either side of the origin on each axis."""
    rng = draw(generators())
    y = rng.permutation(np.resize([1.0, -1.0, rng.choice([-1.0, 1.0])], rng.integers(n[0], n[1] + 1)))
    return np.round(rng.normal(size=(len(y), rng.integers(d[0], d[1] + 1))) + gap * y[:, None], 2), y


def scaled(data: st.SearchStrategy[Data], *scales: float) -> st.SearchStrategy[Data]:
    """The same data in other units."""
    return st.builds(lambda pair, scale: (pair[0] * scale, pair[1]), data, st.sampled_from(scales))
