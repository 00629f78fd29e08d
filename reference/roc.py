"""The ROC curve, the area under it and the equal error rate. A higher score means +1, and ties move together."""

from __future__ import annotations

import numpy as np
from numpy.typing import ArrayLike

from reference.kernels import Array


def roc_curve(y: ArrayLike, scores: ArrayLike) -> tuple[Array, Array]:
    """(fpr, tpr): the origin, and then one point for each distinct score, from the highest down."""
    y, scores = np.asarray(y), np.asarray(scores, dtype=float)
    if y.ndim != 1 or y.shape != scores.shape:
        raise ValueError(f"y and scores must be vectors of one length, not of shapes {y.shape} and {scores.shape}")
    if set(y.tolist()) != {-1, 1}:
        raise ValueError("y must hold both +1 and -1, and nothing else")
    if np.isnan(scores).any():
        raise ValueError(f"score {np.isnan(scores).argmax()} is NaN")
    thresholds, places = np.unique(-scores, return_inverse=True)
    alarms, hits = (np.bincount(places[y == label] + 1, minlength=len(thresholds) + 1).cumsum() for label in (-1, 1))
    return alarms / alarms[-1], hits / hits[-1]


def roc_auc(y: ArrayLike, scores: ArrayLike) -> float:
    """The area, which is the share of (positive, negative) pairs in the right order, a tie counting half."""
    fpr, tpr = roc_curve(y, scores)
    return float(np.diff(fpr) @ (tpr[1:] + tpr[:-1]) / 2)


def equal_error_rate(y: ArrayLike, scores: ArrayLike) -> float:
    """fpr where it equals 1 - tpr. Along the curve fpr + tpr only rises, so it passes 1 once."""
    fpr, tpr = roc_curve(y, scores)
    return float(np.interp(1, fpr + tpr, fpr))
