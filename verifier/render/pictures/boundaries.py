"""The user's decision boundary beside the reference's, for data with one or two features."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np
from contourpy import contour_generator
from markupsafe import Markup

from reference.kernels import Array
from reference.perceptron import dual_perceptron
from reference.smo import smo
from verifier.render.pictures.canvas import BLUE, GREY, ORANGE, RED, Picture, Plot, Span, span
from verifier.render.pictures.values import attempt, given, given_C, given_kernel, numbers, returned
from verifier.report import Result

GRID = 49
MOST_LABELS = 16

Score = Callable[[Array], Array]


def svm(result: Result) -> Picture:
    def optimum(X: Array, y: Array) -> Score:
        solution = smo(X, y, given_kernel(result), given_C(result), tol=1e-6, max_iter=2000)
        if not solution.converged:
            raise ValueError("the optimum takes too long for a picture")
        return _expansion(result, solution.alpha, solution.b)

    return _picture(result, "An optimum", optimum, margins=True)


def perceptron(result: Result) -> Picture:
    def textbook(X: Array, y: Array) -> Score:
        eta, epochs = float(given(result, "eta")), int(given(result, "max_epochs"))
        run = dual_perceptron(X, y, given_kernel(result), eta, min(epochs, 500))
        if not run.converged and epochs > 500:
            raise ValueError("the run takes too long for a picture")
        return _expansion(result, run.alpha, run.b)

    return _picture(result, "A textbook perceptron", textbook, margins=False)


def _picture(result: Result, title: str, train: Callable[[Array, Array], Score], margins: bool) -> Picture:
    X = given(result, "X", -1, -1)
    y = given(result, "y", len(X))
    if X.shape[1] > 2:
        raise ValueError("too many features to draw")
    views = _views(X)
    axes = [np.linspace(*view, GRID) for view in views]
    grid = np.column_stack([axis.ravel() for axis in np.meshgrid(*axes)])
    surfaces = {
        "Yours": attempt(lambda: numbers(_theirs(result)(grid), -1)),
        title: attempt(lambda: numbers(train(X, y)(grid), -1)),
    }
    drawable = {name: f for name, f in surfaces.items() if f is not None}
    heights = span(np.concatenate([[-1, 1], *drawable.values()]))
    panels = {}
    for name, f in drawable.items():
        plot = _plane(axes, f, margins) if len(axes) == 2 else _line(axes[0], f, heights, margins)
        panels[name] = _with_points(plot, X, y, result.rows if name == "Yours" else ())
    caption = "Circles are +1 and squares -1, each with its row number. Blue is where f > 0, and orange where f < 0."
    caption += " Dashes mark the margins, where f is ±1." if margins else ""
    caption += " Red rings mark the rows that break the claim." if result.rows and "Yours" in panels else ""
    return Picture(panels, caption)


def _theirs(result: Result) -> Score:
    X, b = given(result, "X", -1, -1), float(returned(result, "b"))
    if "w" in (result.returned or {}):
        w = returned(result, "w", X.shape[1])
        return lambda rows: rows @ w + b
    return _expansion(result, returned(result, "alpha", len(X)), b)


def _expansion(result: Result, alpha: Array, b: float) -> Score:
    X, y, kernel = given(result, "X", -1, -1), given(result, "y", -1), given_kernel(result)
    return lambda rows: kernel(rows, X) @ (alpha * y) + b


def _views(X: Array) -> list[Span]:
    """An interval for each feature. They are equally long, so that angles and distances are true."""
    reach = 0.85 * np.ptp(X, axis=0).max() or max(abs(X).max(), 1)
    return [(middle - reach, middle + reach) for middle in (X.min(axis=0) + X.max(axis=0)) / 2]


def _plane(axes: list[Array], f: Array, margins: bool) -> Plot:
    plot = Plot(span(axes[0], 0), span(axes[1], 0), "x[0]", "x[1]")
    contours: Any = contour_generator(axes[0], axes[1], f.reshape(GRID, GRID), fill_type="OuterOffset")
    for colour, low, high in ((BLUE, 0, np.inf), (ORANGE, -np.inf, -1e-300)):
        polygons = zip(*contours.filled(low, high), strict=True)
        plot.area([ring for points, offsets in polygons for ring in np.split(points, offsets[1:-1])], colour)
    for level, colour in ((1, BLUE), (-1, ORANGE)) if margins else ():
        for line in contours.lines(level):
            plot.line(line, colour, 1.2, dashed=True)
    for line in contours.lines(0):
        plot.line(line)
    return plot


def _line(x: Array, f: Array, shared: Span, margins: bool) -> Plot:
    """With one feature there is room for the score itself, on the other panel's scale unless that would flatten it."""
    own = span([*f, -1, 1])
    plot = Plot(span(x, 0), shared if np.ptp(shared) < 4 * np.ptp(own) else own, "x", "f(x)")
    for colour, part in ((BLUE, f.clip(min=0)), (ORANGE, f.clip(max=0))):
        plot.area([[(x[0], 0), *zip(x, part, strict=True), (x[-1], 0)]], colour)
    plot.line([(x[0], 0), (x[-1], 0)], GREY, 1)
    for level, colour in ((1, BLUE), (-1, ORANGE)) if margins else ():
        plot.line([(x[0], level), (x[-1], level)], colour, 1.2, dashed=True)
    plot.line(np.column_stack([x, f]))
    return plot


def _with_points(plot: Plot, X: Array, y: Array, offending: tuple[int, ...]) -> Markup:
    points = [(row[0], row[1] if len(row) == 2 else 0) for row in X.tolist()]
    for row in np.argsort(y, kind="stable"):  # circles last, so that one shows on a square in the same place
        if y[row] > 0:
            plot.dot(points[row], BLUE)
        else:
            plot.square(points[row], ORANGE)
    for point in dict.fromkeys(points):
        rows = [row for row, other in enumerate(points) if other == point]
        marked = any(row in offending for row in rows)
        if marked:
            plot.ring(point, RED)
        if marked or len(points) <= MOST_LABELS:
            plot.label(point, ", ".join(map(str, rows)))
    return plot.finish()
