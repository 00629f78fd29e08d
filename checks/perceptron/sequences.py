"""Which states a perceptron can reach, in any visiting order and under either tie rule.

A step on row i is legal when y_i f(x_i) <= 0. All of it is in units of eta. A search that grows too large gives up
and says None, which never counts against the code.
"""

from __future__ import annotations

from functools import cached_property
from operator import add, mul

import numpy as np

from reference.kernels import Array

DEAD_ENDS = 2_000
STATES = 1_500

State = tuple[float, ...]


class Sequences:
    def __init__(self, X: Array, y: Array, K: Array, bias: float, noise: float) -> None:
        self._gains = (np.outer(y, y) * (K + bias)).tolist()  # [i][j]: what a step on row i adds to margin j
        self._rows = (y[:, None] * np.column_stack([X, np.ones(len(y))])).tolist()
        self._steps = (y[:, None] * np.column_stack([X, np.full(len(y), bias)])).tolist()
        self._noise = noise
        self._known: dict[tuple[int, ...], bool | None] = {}
        self._levels: list[set[State]] = [{(0.0,) * (X.shape[1] + 1)}]
        self._states = 0

    def reaches(self, counts: tuple[int, ...]) -> bool | None:
        """Whether some legal sequence makes exactly these numbers of mistakes on each row."""
        if counts not in self._known:
            self._known[counts] = self._search(counts)
        return self._known[counts]

    def _search(self, counts: tuple[int, ...]) -> bool | None:
        rows = [i for i, count in enumerate(counts) if count]
        stack, seen = [(counts, [0.0] * len(counts))], {counts}
        for _ in range(min(sum(counts), 10 * DEAD_ENDS) + DEAD_ENDS):
            if not stack:
                return False
            left, margins = stack.pop()
            if not any(left):
                return True
            # The row that lags most is pushed last, and so tried first.
            for _, i in sorted((left[i] / counts[i], i) for i in rows if left[i] and margins[i] <= self._noise):
                after = (*left[:i], left[i] - 1, *left[i + 1 :])
                if after not in seen:
                    seen.add(after)
                    stack.append((after, list(map(add, margins, self._gains[i]))))
        return None

    def margins(self, state: State) -> list[float]:
        return [sum(map(mul, row, state)) for row in self._rows]

    def after(self, mistakes: int) -> set[State] | None:
        """Every (w, b) after exactly that many legal mistakes."""
        while len(self._levels) <= mistakes:
            if self._states > STATES:
                return None
            self._levels.append(
                {
                    tuple(round(value, 9) for value in map(add, state, step))
                    for state in self._levels[-1]
                    for step, margin in zip(self._steps, self.margins(state), strict=True)
                    if margin <= self._noise
                }
            )
            self._states += len(self._levels[-1])
        return self._levels[mistakes]

    def reaches_state(self, state: Array, fewest: int, most: int) -> bool | None:
        """Whether some legal sequence of `fewest` to `most` mistakes ends at this (w, b)."""
        nearest = tuple(state.round(9).tolist())
        limit = 1e-5 * (1 + np.abs(state).max())
        for exactly in (True, False):
            for mistakes in range(fewest, most + 1):
                level = self.after(mistakes)
                if level is None:
                    return None
                if not level:
                    break
                if nearest in level if exactly else np.abs(np.array(list(level)) - state).max(axis=1).min() <= limit:
                    return True
        return False

    @cached_property
    def forced(self) -> bool:
        """Whether every order and tie rule ends at the same (w, b)."""
        ends: set[State] = set()
        mistakes = 1
        while level := self.after(mistakes):
            ends.update(state for state in level if min(self.margins(state)) >= -self._noise)
            if len(ends) > 1:
                return False
            mistakes += 1
        return level is not None and len(ends) == 1
