"""Pictures of a counterexample, chosen by the names of its arguments."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from verifier.render.pictures import boundaries, curves, matrices
from verifier.render.pictures.canvas import Picture
from verifier.render.pictures.values import attempt
from verifier.report import Result

# The first row whose names are all among the arguments and the returned values draws the picture.
DRAWERS: tuple[tuple[set[str], Callable[[Result], Picture] | None], ...] = (
    ({"xi"}, None),  # a Lagrangian has the arguments of an SVM, but no boundary
    ({"K", "y", "alpha", "i", "j", "C"}, curves.smo_segment),
    ({"y", "scores"}, curves.roc),
    ({"X", "y", "alpha", "b", "X_new"}, curves.scores),
    ({"X", "y", "C"}, boundaries.svm),
    ({"X", "y", "eta"}, boundaries.perceptron),
    ({"X", "Phi"}, matrices.features),
    ({"X", matrices.PRODUCTS}, matrices.features),
    ({"A", "B"}, matrices.kernel),
    ({"X", "K"}, matrices.gram),
)


def draw(result: Result) -> Picture | None:
    """The picture of a result's counterexample, if there is one that can be drawn."""
    names = {*(result.counterexample or ()), *(result.returned or ())}
    drawer = next((drawer for needed, drawer in DRAWERS if needed <= names), None)
    if drawer is None or not result.counterexample:
        return None
    with np.errstate(all="ignore"):
        picture = attempt(drawer, result)
    return picture if picture and picture.panels else None
