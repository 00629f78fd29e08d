"""Train and query code of any shape, and send back every number that it shows. The judge decides what they mean."""

from __future__ import annotations

import contextlib
from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np

from verifier.protocol import IGNORES_ITS_POINTS, Plan, Step
from verifier.worker.describe import parameters_of

LARGEST = 2_000  # entries of an attribute that can still be a model's parameter rather than a log
PROPERTIES = ("coef_", "dual_coef_", "intercept_", "w", "b", "weights", "bias", "alpha", "alphas")


def follow(plan: Plan, lookup: Callable[[str], Any], values: dict[str, Any]) -> dict[str, Any]:
    """Returned values are keyed by position ("0", "1"), and attributes and dict entries by name."""
    used: list[bool] = []
    if callable(kernel := values.get("kernel")):

        def watched(A: Any, B: Any) -> Any:
            used[:] = [True]
            return kernel(A, B)

        values["kernel"] = watched

    def ready(step: Step, model: Any) -> Callable[[dict[str, Any]], Any]:
        return _caller(getattr(model, step.name) if step.method else lookup(step.name), step)

    if "pairwise" in values:  # a kernel: a function, or a class that is built and then called
        *building, last = plan.train
        call = ready(last, ready(building[0], None)(values) if building else None)
        if not values["pairwise"]:
            return {"0": call(values)}
        pairs = [[call(values | {"A": a, "B": b}) for b in values["B"]] for a in values["A"]]
        return {"0": np.array([[np.squeeze(value) for value in row] for row in pairs])}

    model = returned = ready(plan.train[0], None)(values)
    for step in plan.train[1:]:
        returned = ready(step, model)(values)
    shown = _shown(model) | _shown(returned)
    seen = {key: numbers for key, value in shown.items() if (numbers := _numbers(value)) is not None}
    if plan.predict:
        known = shown | values | {"<model>": returned}
        predictor = cache(lambda: ready(plan.predict[0], model))  # looked up late, so that a failure is a complaint
        seen["<predicted>"] = _predict(lambda rows: predictor()(known | {"queries": rows}), values)
    return seen | {"<kernel used>": float(bool(used))}


def _caller(function: Callable[..., Any], step: Step) -> Callable[[dict[str, Any]], Any]:
    """Call it with the step's arguments, out of those that are known. A kernel that is not among them is left out."""
    positional = [each for each in parameters_of(function)[0] if each.positional_only]

    def call(known: dict[str, Any]) -> Any:
        arguments = {name: known[key] for name, key in step.arguments.items() if key in known or key != "kernel"}
        leading = [arguments.pop(each.name, each.default) for each in positional]
        return function(*leading, **arguments)

    return call


def _shown(thing: Any) -> dict[str, Any]:
    if isinstance(thing, dict):
        return {str(key): value for key, value in thing.items()}
    if hasattr(thing, "_asdict"):
        return dict(thing._asdict())
    if isinstance(thing, tuple) or (isinstance(thing, list) and _numbers(thing) is None):
        return {str(position): value for position, value in enumerate(thing)}
    if _numbers(thing) is not None:
        return {"0": thing}
    attributes = {}
    for name in (*getattr(thing, "__dict__", ()), *getattr(thing, "__slots__", ()), *PROPERTIES):
        with contextlib.suppress(Exception):
            attributes[name] = getattr(thing, name)
    return attributes


def _numbers(value: Any) -> Any:
    if value is None or isinstance(value, str | bytes | dict) or callable(value):
        return None
    try:
        numbers = np.array(value, dtype=float)
    except Exception:
        return None
    return numbers if numbers.size <= LARGEST else None


def _predict(predictor: Callable[[Any], Any], values: dict[str, Any]) -> Any:
    """One number for each query, whether the predictor takes many rows or one; otherwise, what went wrong."""
    queries, complaint = values["queries"], "the predictor does not give one number for each point"

    def labels(rows: Any) -> Any:
        predicted = predictor(rows.copy())
        return predicted[0] if isinstance(predicted, tuple) else predicted  # labels, then scores

    answers = []
    for ask in (lambda: labels(queries), lambda: [labels(row) for row in queries]):
        try:
            predicted = _numbers(ask())
        except Exception as error:
            complaint = f"the predictor raised {type(error).__name__}: {error}"[:300]
        else:
            if predicted is not None and predicted.size == len(queries):
                return predicted.ravel()
            answers.append(predicted)
    # Asked about each point alone, it said every time what it said of all of them together.
    if len(answers) == 2 and answers[0] is not None and np.array_equal([answers[0]] * len(queries), answers[1]):
        return IGNORES_ITS_POINTS if answers[0].size == len(values["y"]) else complaint
    return complaint
