"""What the oracle's families share: random data, kernels, and guarded calls."""

from __future__ import annotations

import random
import signal
import warnings
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

CPU_SECONDS = 1.0
Array = np.ndarray
Rng = np.random.Generator
Code = Callable[..., Any]
Count = int | np.integer


class Wrong(Exception):
    """An answer is clearly wrong."""


class StoppedShort(Wrong):
    """An answer is feasible but not optimal, which more budget or better luck may mend."""


@dataclass(frozen=True)
class Case:
    arguments: tuple[Any, ...]
    judge: Callable[..., None]  # takes the code and the arguments, and raises Wrong
    again: Callable[[int | None], Case] | None = None  # the same with more budget, shuffled by this seed
    corner: bool = False  # no free support vector, or coincident points

    def __str__(self) -> str:
        shown = [value.round(4).tolist() if isinstance(value, Array) else value for value in self.arguments]
        return ", ".join(str(getattr(value, "__name__", value)) for value in shown)


def linear(A: Array, B: Array) -> Array:
    return np.inner(A, B)


def quadratic(A: Array, B: Array) -> Array:
    return (np.inner(A, B) + 1) ** 2


def gaussian(A: Array, B: Array, gamma: float = 0.5) -> Array:
    return np.exp(-gamma * (np.add.outer(np.square(A).sum(-1), np.square(B).sum(-1)) - 2 * np.inner(A, B)))


def pick(rng: Rng, *options: Any) -> Any:
    return options[rng.integers(len(options))]


def points(rng: Rng, n: Count, d: Count) -> Array:
    """Half of the time on a grid, where ties and repeated rows are common."""
    return rng.integers(-3, 4, (n, d)).astype(float) if rng.random() < 0.5 else rng.normal(0, 1.5, (n, d))


def signs(rng: Rng, n: Count) -> Array:
    """Labels that hold both classes."""
    return rng.permutation(np.append([1.0, -1.0], rng.choice([1.0, -1.0], n - 2)))


def require(holds: Any, reason: str, kind: type[Wrong] = Wrong) -> None:
    if not holds:
        raise kind(reason)


def numbers(value: Any, shape: tuple[int, ...] | None = None) -> Array:
    try:
        array = np.asarray(value, dtype=float)
    except (TypeError, ValueError) as error:
        raise Wrong("the answer is not numbers") from error
    require(np.isfinite(array).all(), "the answer is not finite")
    require(shape is None or array.shape == shape, f"the shape is {array.shape}, not {shape}")
    return array


def pair(answer: Any) -> tuple[Array, Array]:
    require(isinstance(answer, tuple | list) and len(answer) == 2, "the answer is not a pair")
    return numbers(answer[0]), numbers(answer[1])


def vector_and_bias(answer: Any, length: int) -> tuple[Array, float]:
    vector, bias = pair(answer)
    require(bias.size == 1, "b is not one number")
    return numbers(vector, (length,)), bias.item()


def close(answer: Any, expected: Any, what: str = "the answer") -> None:
    error = np.abs(numbers(answer, np.shape(expected)) - expected).max()
    require(error <= 1e-5 * (1 + np.abs(expected).max()), f"{what} is off by {error:.3g}")


def equal_to(expected: Any, *arguments: Any) -> Case:
    return Case(arguments, lambda code, *given: close(code(*given), expected))


def load(source: str) -> dict[str, Any]:
    """Run a zoo file or a mutant in this process, with the global generators seeded."""
    random.seed(0)
    np.random.seed(0)
    namespace: dict[str, Any] = {}
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        exec(source, namespace)
    return namespace


def call(code: Code, arguments: Sequence[Any]) -> Any:
    """Call on copies, under a CPU timer. A crash or a hang is a wrong answer."""
    signal.signal(signal.SIGVTALRM, _interrupt)
    signal.setitimer(signal.ITIMER_VIRTUAL, CPU_SECONDS)
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            return code(*(value.copy() if isinstance(value, Array) else value for value in arguments))
    except TimeoutError as error:
        raise Wrong(f"no answer in {CPU_SECONDS:g} s") from error
    except Exception as error:
        raise Wrong(f"{type(error).__name__}: {error}") from error
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)


def _interrupt(*_: object) -> None:
    raise TimeoutError
