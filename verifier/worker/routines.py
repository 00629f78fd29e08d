"""Ways to call a function that show more than its answer. Each returns the answer, and what else it saw."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np

from verifier.protocol import Routine
from verifier.worker.symbols import symbols_like
from verifier.worker.values import to_wire

Given = dict[str, Any]  # arguments by their template names
Function = Callable[[Given], Any]
Seen = tuple[Any, Any]


def follow(routine: Routine, function: Callable[..., Any], arguments: list[Any]) -> list[Any]:
    """Both are ready for the wire. The answer is made so at once, before another call can change it."""
    given = dict(zip(routine.parameters, arguments, strict=True))
    answer, seen = ROUTINES[routine.name](lambda values: function(*(values[name] for name in given)), given)
    return [answer, to_wire(seen)]


def on_symbols(function: Function, given: Given) -> Seen:
    """The terms of the formula multiplied out, or None if the code runs on numbers only."""
    answer = to_wire(function(given))
    try:
        formula = function({name: symbols_like(name, value) for name, value in given.items()})
        return answer, np.asarray(formula).item().terms
    except Exception:
        return answer, None


def last_row_alone(function: Function, given: Given) -> Seen:
    """The answer when X holds only its last row."""
    last = given["X"][-1:].copy()
    return to_wire(function(given)), function(given | {"X": last})


def all_rows_together(function: Function, given: Given) -> Seen:
    """The answer when both A and B hold the rows of A and then those of B."""
    rows = np.vstack([given["A"], given["B"]])
    return to_wire(function(given)), function({"A": rows, "B": rows.copy()})


def recording_trainings(function: Function, given: Given) -> Seen:
    """For each call of `train`: its rows, its signs and the scores that it gives X_new."""
    trainings, X_new = [], given["X_new"].copy()

    def train(rows: Any, signs: Any) -> Callable[[Any], Any]:
        rows, signs = np.array(rows, dtype=float), np.array(signs, dtype=float).ravel()
        if rows.shape != (len(signs), X_new.shape[1]):
            raise ValueError(f"train got rows of shape {rows.shape} and {len(signs)} signs")
        classifier = _arbitrary_classifier(rows, signs)
        trainings.append([rows.tolist(), signs.tolist(), classifier(X_new).tolist()])
        return classifier

    return to_wire(function(given | {"train": train})), trainings


def _arbitrary_classifier(rows: Any, signs: Any) -> Callable[[Any], Any]:
    """Its scores ignore the order of the rows and change sign with the signs, as a real learner's do.

    Otherwise they follow no pattern, so that contests form cycles and all classes may reject a point.
    """
    weights = np.sqrt(np.arange(rows.shape[1]) + 2.5)
    pace = np.where(signs > 0, 1, -1) @ np.sin(rows @ weights + 1)
    return lambda new: np.sinh(2 * np.sin(pace * (np.asarray(new, dtype=float) @ weights + 100)))


ROUTINES = {each.__name__: each for each in (on_symbols, last_row_alone, all_rows_together, recording_trainings)}
