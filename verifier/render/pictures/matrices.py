"""Kernel matrices: the user's beside the right one."""

from __future__ import annotations

import numpy as np
from markupsafe import Markup

from checks.features import PRODUCTS
from reference.kernels import FORMULAS, Array, Kernel
from verifier.render.pictures.canvas import BLUE, GREY, LEFT, ORANGE, RED, SIDE, Picture, svg, text
from verifier.render.pictures.values import attempt, given, given_kernel, returned
from verifier.report import Result

MOST_CELLS = 24  # along a side
MOST_WRITTEN = 6
TOP = 18


def kernel(result: Result) -> Picture:
    name = result.parts[0].removesuffix("_kernel")
    right = None
    if name in FORMULAS:
        arguments = result.counterexample or {}
        formula = Kernel(name, **{key: arguments[key] for key in FORMULAS[name][1] if key in arguments})
        right = formula(given(result, "A", -1, -1), given(result, "B", -1, -1))
    return _pair("Yours", attempt(returned, result, "K", -1, -1), right)


def gram(result: Result) -> Picture:
    X = given(result, "X", -1, -1)
    right = given_kernel(result)(X, X) if "kernel" in (result.counterexample or {}) else None
    return _pair("Yours", attempt(returned, result, "K", -1, -1), right)


def features(result: Result) -> Picture:
    X, random = given(result, "X", -1, -1), "gamma" in (result.counterexample or {})
    target = Kernel("rbf", gamma=float(given(result, "gamma"))) if random else Kernel("polynomial")
    if PRODUCTS in (result.returned or {}):  # the report holds these in place of many features
        products = returned(result, PRODUCTS, len(X), len(X))
    else:
        Phi = returned(result, "Phi", len(X), -1)
        products = Phi @ Phi.T
    return _pair(f"Your {PRODUCTS}", products, target(X, X), exact=not random)


def _pair(title: str, theirs: Array | None, right: Array | None, exact: bool = True) -> Picture:
    matrices = {name: K for name, K in ((title, theirs), ("Right", right)) if K is not None}
    matrices = {name: K for name, K in matrices.items() if max(K.shape) <= MOST_CELLS and np.isfinite(K).all()}
    scale = max(abs(K).max() for K in matrices.values()) or 1
    wrong = set()
    if exact and theirs is not None and right is not None and theirs.shape == right.shape:
        wrong = {(i, j) for i, j in np.argwhere(abs(theirs - right) > 1e-6 * scale).tolist()}
    panels = {name: _matrix(K, scale, wrong if name == title else set()) for name, K in matrices.items()}
    caption = "Blue entries are positive, and orange ones negative."
    return Picture(panels, caption + (" Red frames mark those that differ." if wrong else ""))


def _matrix(K: Array, scale: float, wrong: set[tuple[int, int]]) -> Markup:
    size = min(SIDE / max(K.shape), 64)
    pieces = [text(LEFT + (j + 0.5) * size, TOP - 5, str(j), colour=GREY) for j in range(K.shape[1])]
    pieces += [text(LEFT - 5, TOP + (i + 0.5) * size + 3, str(i), "end", GREY) for i in range(K.shape[0])]
    for (i, j), value in np.ndenumerate(K):
        x, y = LEFT + j * size, TOP + i * size
        frame = f'stroke="{RED}" stroke-width="2"' if (i, j) in wrong else 'stroke="#d9dee6"'
        pieces.append(
            f'<rect x="{x + 1:.1f}" y="{y + 1:.1f}" width="{size - 3:.1f}" height="{size - 3:.1f}" {frame} '
            f'fill="{BLUE if value > 0 else ORANGE}" fill-opacity="{0.5 * abs(value) / scale:.2f}"/>'
        )
        if max(K.shape) <= MOST_WRITTEN:
            pieces.append(text(x + size / 2, y + size / 2 + 3, f"{value:.3g}"))
    return svg("".join(pieces), height=int(TOP + len(K) * size + 4))
