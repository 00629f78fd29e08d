"""A trained model, whatever trained it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Any, Literal

import numpy as np

from reference.kernels import Array, KernelFunction
from verifier.errors import InputError

ModelKernel = KernelFunction | Literal["precomputed"]


@dataclass(frozen=True)
class Machine:
    """The SVM of one pair of classes: f(x) = sum(coefficients K(vectors, x)) + b, positive for class `positive`."""

    positive: int
    negative: int
    vectors: Array  # positions among the model's support vectors
    coefficients: Array
    b: float


@dataclass(frozen=True)
class Model:
    source: str
    kernel: ModelKernel
    classes: Sequence[str]
    machines: Sequence[Machine]
    vector_classes: Array  # of each support vector, as a position in `classes`
    vectors: Any = None  # their features, dense or sparse, if the model keeps them
    listed_rows: Array | None = None  # their rows in the training data, if the model says
    indexed: bool = False  # whether the columns of `vectors` are LIBSVM's feature indices
    shape: tuple[int, ...] | None = None  # of the training data
    C: float | None = None
    class_weights: Array | None = None
    tol: float | None = None
    stopped_early: bool = False


@dataclass(frozen=True)
class PlainModel:
    """One alpha per row, and b. The label that sorts last is the positive class."""

    alpha: Array
    b: float
    kernel: ModelKernel
    C: float | None = None
    tol: float | None = None

    def on(self, classes: Sequence[str], codes: Array) -> Model:
        """The model that these numbers make on rows of these classes."""
        if len(classes) != 2:
            raise InputError(f"plain alpha and b are a model of two classes, but the data have {len(classes)}")
        if self.alpha.shape != codes.shape:
            raise InputError(
                f"the data have {len(codes)} rows but alpha has the shape {self.alpha.shape}; "
                "give one alpha per row, zeros included"
            )
        rows = np.flatnonzero(self.alpha)
        machine = Machine(1, 0, np.arange(len(rows)), (self.alpha * (2 * codes - 1))[rows], self.b)
        return Model(
            "alpha and b", self.kernel, classes, [machine], codes[rows], listed_rows=rows, C=self.C, tol=self.tol
        )


def one_against_one(vector_classes: Array, coefficients: Array, biases: Array) -> Iterator[Machine]:
    """Unpack LIBSVM's layout: for the pair i < j, class i's vectors use coefficient row j - 1, and class j's row i."""
    members = [np.flatnonzero(vector_classes == c) for c in range(len(coefficients) + 1)]
    for (i, j), b in zip(combinations(range(len(members)), 2), biases, strict=True):
        values = np.concatenate([coefficients[j - 1, members[i]], coefficients[i, members[j]]])
        yield Machine(i, j, np.concatenate([members[i], members[j]]), values, float(b))


def unsupported(what: str) -> InputError:
    return InputError(
        f"{what} is not supported: it solves another problem. Certificates cover the C-SVM classifier "
        "(scikit-learn's SVC, LIBSVM's -s 0)"
    )
