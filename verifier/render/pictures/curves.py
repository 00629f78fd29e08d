"""ROC curves, the segment of an SMO step, and scores row by row."""

from __future__ import annotations

import numpy as np

from reference.kernels import Array
from reference.pair import segment
from reference.residuals import dual_value
from reference.roc import roc_curve
from verifier.render.pictures.canvas import BLUE, GREEN, GREY, RED, Picture, Plot, span
from verifier.render.pictures.values import attempt, given, given_kernel, returned
from verifier.report import Result


def roc(result: Result) -> Picture:
    right = np.column_stack(roc_curve(given(result, "y", -1), given(result, "scores", -1)))
    theirs = attempt(lambda: np.column_stack([returned(result, "fpr", -1), returned(result, "tpr", -1)]))
    crossing = "equal_error_rate" in result.parts
    panels = {}
    for title, curve in (("Yours", theirs), ("Right", right)):
        if curve is not None:
            view = span([0, 1, *curve.ravel()], 0.05)
            plot = Plot(view, view, "false positive rate", "true positive rate")
            plot.line([(0, 1), (1, 0)] if crossing else [(0, 0), (1, 1)], GREY, 1, dashed=True)
            plot.area([[*curve, (curve[-1, 0], 0), (curve[0, 0], 0)]], BLUE)
            plot.line(curve, BLUE)
            for point in curve[:100]:
                plot.dot(point, BLUE, 3.5)
            panels[title] = plot.finish()
    dashes = "the two error rates are equal" if crossing else "guessing would lie"
    return Picture(panels, f"Each dot is a threshold. The dashes are where {dashes}.")


def smo_segment(result: Result) -> Picture:
    y, C = given(result, "y", -1), float(given(result, "C"))
    K, start = given(result, "K", len(y), len(y)), given(result, "alpha", len(y))
    i, j = int(given(result, "i")), int(given(result, "j"))
    line = segment(K, y, start, i, j, C)
    feasible, best = [line.at(t) for t in np.linspace(line.low, line.high, 41)], line.at(line.best)

    def height(alpha: Array) -> float:
        return dual_value(y, alpha, K @ (alpha * y))

    theirs = attempt(returned, result, "alpha", len(y))
    shown = np.array([*feasible, *([] if theirs is None else [theirs])])
    view = span([0, C, *shown[:, [i, j]].ravel()], 0.15)
    box = Plot(view, view, f"alpha[{j}]", f"alpha[{i}]")
    box.line([(0, 0), (C, 0), (C, C), (0, C), (0, 0)], GREY, 1, dashed=True)
    heights = [height(alpha) for alpha in shown]
    hill = Plot(span(shown[:, j], 0.15), span(heights, 0.15), f"alpha[{j}]", "dual objective")
    for plot, place in ((box, lambda alpha: alpha[[j, i]]), (hill, lambda alpha: (alpha[j], height(alpha)))):
        plot.line([place(alpha) for alpha in feasible])
        plot.dot(place(start), GREY, 6)
        plot.ring(place(best), GREEN, 8)
        if theirs is not None:
            plot.dot(place(theirs), RED)
            plot.label(place(theirs), "yours", RED, below=True)
        plot.label(place(best), "best", GREEN)
    panels = {"Where the pair may go": box.finish(), "What it gains there": hill.finish()}
    room = "must stay on the solid line" if line.high > line.low else "has no room to move"
    return Picture(panels, f"The pair starts at the grey dot, and {room}. Dashes mark 0 and C.")


def scores(result: Result) -> Picture:
    X, X_new = given(result, "X", -1, -1), given(result, "X_new", -1, -1)
    weights = given(result, "alpha", len(X)) * given(result, "y", len(X))
    right = given_kernel(result)(X_new, X) @ weights + given(result, "b")
    theirs = returned(result, "f", len(X_new))
    rows = range(len(X_new))
    plot = Plot(
        (-0.6, len(rows) - 0.4), span([0, *right, *theirs]), "row of X_new", "f(x)", rows[:: len(rows) // 12 + 1]
    )
    plot.line([(-1, 0), (len(rows), 0)], GREY, 1)
    for row in rows:
        plot.line([(row, right[row]), (row, theirs[row])], RED, 1, dashed=True)
        plot.ring((row, right[row]), GREEN, 7)
        plot.dot((row, theirs[row]), RED)
    return Picture({"Scores": plot.finish()}, "Your scores are the red dots, and each belongs in its green ring.")
