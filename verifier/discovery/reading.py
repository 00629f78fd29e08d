"""The conventions for reading an answer: which of the numbers that code shows are alpha, w and b."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import product
from typing import Any

import numpy as np

from checks import limits
from checks.case import Labelled
from checks.claim import Violation
from reference import residuals
from reference.kernels import Array
from verifier.discovery.vocabulary import output, role

Seen = dict[str, Any]  # from `verifier.worker.plans.follow`
Sample = tuple[Labelled, Seen]

# Where b is when no value of its own holds it.
FIRST, LAST = "the first entry of w", "the last entry of w"
IMPLIED, ABSENT, UNSTATED = "sum(alpha y)", "absent", "not shown"
UNSHOWN = {  # what b can be when the code shows none, by algorithm and by whether it shows alpha
    ("perceptron", False): (ABSENT,),
    ("perceptron", True): (IMPLIED, ABSENT),  # in this order, since the probes for no bias are the easier
    ("svm", False): (),
    ("svm", True): (UNSTATED,),
}


@dataclass(frozen=True)
class Reading:
    alpha: str | None
    signed: bool  # alpha has the label folded in
    w: str | None
    b: str  # a key, or one of the constants above
    negated: bool  # the score subtracts b

    @property
    def plain(self) -> bool:
        return not self.negated and self.b not in (FIRST, LAST)

    @property
    def keys(self) -> dict[str, str]:
        keys = {"alpha": self.alpha, "w": self.w, "b": self.b}
        return {name: key for name, key in keys.items() if key and key not in (FIRST, LAST, IMPLIED, ABSENT, UNSTATED)}

    def values(self, case: Any, seen: Seen) -> dict[str, Any]:
        if missing := [key for name, key in self.keys.items() if key not in seen and (name != "w" or not self.alpha)]:
            raise Violation(f"{_say(missing[0])} holds no numbers")
        values: dict[str, Any] = {"b": seen.get(self.b, 0.0)}
        if self.w in seen:
            w = values["w"] = np.ravel(seen[self.w])
            if self.b in (FIRST, LAST) and len(w):
                values["w"], values["b"] = (w[1:], w[0]) if self.b == FIRST else (w[:-1], w[-1])
        if self.alpha:
            if (alpha := spread(case, seen, self.alpha)) is None:
                raise Violation(f"{_say(self.alpha)} has {np.size(seen[self.alpha])} entries that match no rows")
            alpha = values["alpha"] = alpha * case.y if self.signed else alpha
            if self.b in (IMPLIED, UNSTATED):
                values["b"] = alpha @ case.y if self.b == IMPLIED else _best_bias(case, alpha)
            if np.shape(values.get("w", ())) != case.X.shape[1:]:
                values["w"] = np.full(case.X.shape[1], np.nan)
        values["b"] = -np.asarray(values["b"]) if self.negated else values["b"]
        return values | {"predicted": seen.get("<predicted>")}

    def __str__(self) -> str:
        said = {name: _say(key) for name, key in self.keys.items()}
        said["b"] = ("minus " if self.negated else "") + said.get("b", self.b)
        if self.signed:
            said["alpha"] += " without its sign"
        return ", ".join(f"{name} is {source}" for name, source in said.items())


def _say(key: str) -> str:
    return f"returned value {int(key) + 1}" if key.isdecimal() else f"`{key}`"


def _best_bias(case: Any, alpha: Array) -> float:
    bounds = residuals.off_bounds(alpha, case.C, limits.ON_BOUND * alpha.max())
    ends = np.array(residuals.bias_interval(case.y, case.K @ (alpha * case.y), *bounds))
    return float(ends[np.isfinite(ends)].mean()) if np.isfinite(ends).any() else 0.0


def spread(case: Labelled, seen: Seen, key: str) -> Array | None:
    """One alpha for each row. Pruned ones are placed by the indices, mask or support vectors kept beside them."""
    kept, n = np.ravel(seen[key]), len(case.y)
    if np.squeeze(seen[key]).ndim > 1:
        return None
    others = {name: np.asarray(value) for name, value in seen.items() if name != key and name[0] != "<"}
    helpers = {name: value for name, value in others.items() if len(kept) != n or output(name) == "support"}
    for rows in _placements(case, helpers, len(kept), np.sign(kept) if kept.min(initial=0) < -1e-3 else None):
        if len(set(rows)) == len(kept):
            alpha = np.zeros(n)
            alpha[rows] = kept
            return alpha
    return kept if len(kept) == n else None


def _placements(case: Labelled, helpers: Seen, count: int, signs: Array | None) -> Iterator[list[int]]:
    n, d = case.X.shape
    vectors = {name: value.ravel() for name, value in helpers.items() if np.squeeze(value).ndim <= 1}
    for name, value in vectors.items():
        if output(name) == "support" and count < n and value.size == n and np.isin(value, (0, 1)).all():
            yield np.flatnonzero(value).tolist()
    matrices = [value for value in helpers.values() if value.shape == (count, d)]
    indices = [
        value.astype(int).tolist()
        for name, value in vectors.items()
        if value.size == count and np.isin(value, range(n)).all() and output(name) == "support"
    ]
    labels = [signs] if signs is not None else []
    labels += [value for value in vectors.values() if value.size == count and np.isin(value, (-1, 1)).all()]
    for rows in indices:
        if not matrices or any(np.array_equal(case.X[rows], points) for points in matrices):
            yield rows
    for points, y in product(matrices, [*labels, None]):
        free, rows = list(range(n)), []
        for i, point in enumerate(points):
            if matches := [row for row in free if (case.X[row] == point).all() and (y is None or case.y[row] == y[i])]:
                free.remove(matches[0])
                rows.append(matches[0])
        yield rows


def readings(samples: Sequence[Sample], algorithm: str) -> Iterator[Reading]:
    """Every reading that the names and shapes allow, the likeliest first.

    What a name announces cannot be passed over: code with an `alpha` or a `b` is judged by them.
    """
    keys = [key for key in samples[0][1] if key[0] != "<" and all(key in seen for _, seen in samples)]

    def holding(name: str, fits: Any) -> list[str]:
        fitting = [key for key in keys if all(fits(case, seen, key) for case, seen in samples)]
        return [key for key in fitting if output(key) == name] or [key for key in fitting if key.isdecimal()]

    def sized(extra: int) -> list[str]:
        return holding("w", lambda case, seen, key: np.size(seen[key]) == case.X.shape[1] + extra)

    alphas = holding("alpha", lambda case, seen, key: role(key) != "y" and spread(case, seen, key) is not None)
    scalars = holding("b", lambda case, seen, key: np.size(seen[key]) == 1)
    # An unnamed number that is never negative counts something, such as epochs, and leaves room for there being no b.
    only_counters = all(
        key.isdecimal() and _counts(np.hstack([np.ravel(seen[key]) for _, seen in samples])) for key in scalars
    )
    weights: list[tuple[str | None, str | None]] = [(key, None) for key in sized(0)]
    weights += [(key, end) for key in sized(1) for end in (FIRST, LAST)]
    if alphas:  # beside alpha, a w that stays at zero is just not in use
        weights = [(key, end) for key, end in weights if key and any(np.any(seen[key]) for _, seen in samples)]

    sources: list[tuple[str | None, str | None, str | None]] = []
    sources += [(alpha, w, end) for alpha in alphas for w, end in weights or [(None, None)]]
    if all(map(str.isdecimal, alphas)):
        sources += [(None, w, end) for w, end in weights]
    for alpha, w, end in sources:
        unshown = UNSHOWN[algorithm, bool(alpha)] if only_counters else ()
        for b in [end] if end else [*scalars, *unshown]:
            for negated, signed in product(
                [False] if b in unshown else [False, True], [False, True] if alpha else [False]
            ):
                yield Reading(alpha, signed, w, b, negated)


def _counts(values: Array) -> bool:
    return bool(values.min() >= 0 and values.max() > 0)
