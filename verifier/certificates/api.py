"""`certify`: from a model and its data to a certificate."""

from __future__ import annotations

import math
import os
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from tqdm import tqdm

from reference.kernels import Array, Kernel
from verifier.certificates import arrays, estimators
from verifier.certificates.gram import SAMPLE_ROWS, Gram
from verifier.certificates.hints import hints
from verifier.certificates.judge import DEFAULT_TOL, LOOSEST, Answer, judge
from verifier.certificates.model import Machine, Model, ModelKernel, PlainModel
from verifier.certificates.model_files import read_model
from verifier.certificates.placement import Placement, place
from verifier.certificates.record import Certificate
from verifier.errors import InputError


def certify(
    model: Any,
    X: Any,
    y: Any,
    *,
    C: float | None = None,
    kernel: ModelKernel | None = None,
    tol: float | None = None,
    sample_weight: Any = None,
    class_weight: Mapping[Any, float] | None = None,
    progress: bool = True,
) -> Certificate:
    """Say whether a trained SVM is optimal for its training data X and y, without training again.

    model          A fitted scikit-learn SVC (also in a pipeline or a search), the path of a LIBSVM model file, or
                   a pair (alpha, b) with one alpha per row, for which the label that sorts last is positive.
    C              The C to judge by; an SVC's own unless given. inf is the hard margin.
    kernel         For (alpha, b): a `reference.Kernel`, a function of two matrices, or "precomputed" with the Gram
                   matrix as X. Linear unless given.
    tol            The KKT tolerance that the solver claims; an SVC's own, or 0.001, unless given.
    sample_weight  The weights given to `fit`, which no model keeps.
    class_weight   C's factor by label; an SVC's own unless given.
    progress       Whether a run of over two seconds shows a bar on standard error.

    Raises InputError, a ValueError, when there is no verdict: for instance when the data are not the model's.
    """
    model, X = estimators.unwrapped(model, X)
    for reading in _readings(model, kernel):
        data = arrays.features(X, any_objects=callable(reading.kernel) and not isinstance(reading.kernel, Kernel))
        classes, codes = arrays.classes_of(y, data.shape[0])
        weights = arrays.row_weights(sample_weight, len(codes))
        trained = reading.on(classes, codes) if isinstance(reading, PlainModel) else reading
        placement = place(trained, data, classes, codes, weights)
        if class_weight is not None:
            weights = weights * _class_factors(class_weight, classes)[codes]
        elif trained.class_weights is not None:
            weights = weights * trained.class_weights[placement.codes]
        with np.errstate(all="ignore"):  # what overflows is caught as a margin that is not finite
            certificate = _certify(trained, Gram(data, trained.kernel), placement, weights, C, tol, progress)
        if not certificate.ok:
            break
    return certificate


def _readings(model: Any, kernel: ModelKernel | None) -> list[Model | PlainModel]:
    if isinstance(model, str | os.PathLike):
        model = read_model(Path(model))
    readings = [model] if isinstance(model, Model | PlainModel) else estimators.from_object(model)
    if kernel is None:
        return readings
    if not isinstance(readings[0], PlainModel):
        raise InputError("this model has a kernel of its own; `kernel` is for plain alpha and b")
    if not callable(kernel) and kernel != "precomputed":
        raise InputError('kernel must be "precomputed" or a function, such as reference.Kernel("rbf", gamma=0.5)')
    return [replace(readings[0], kernel=kernel)]


def _class_factors(class_weight: Mapping[Any, float], classes: list[str]) -> Array:
    if not isinstance(class_weight, Mapping):
        raise InputError("class_weight must map labels to numbers, as {1: 5.0} does")
    factors = {arrays.label_name(label): factor for label, factor in class_weight.items()}
    for label, factor in factors.items():
        if label not in classes:
            raise InputError(f"there is a weight for the class {label}, which the data do not have")
        _positive(f"the weight of class {label}", factor)
    return np.array([factors.get(label, 1.0) for label in classes], dtype=float)


def _positive(name: str, value: Any, *, may_be_infinite: bool = False) -> float:
    if not (value > 0 and (may_be_infinite or value < math.inf)):
        raise InputError(f"{name} must be a positive number, not {value}")
    return float(value)


def _certify(
    model: Model, gram: Gram, placement: Placement, weights: Array, C: float | None, tol: float | None, progress: bool
) -> Certificate:
    notes = list(placement.notes)
    if C is None and model.C is None:
        raise InputError("the model does not record its C; give the one it was trained with, as -C or C= (LIBSVM: 1)")
    C = _positive("C", model.C if C is None else C, may_be_infinite=True)
    if math.isinf(C) and not weights.all():
        raise InputError("a hard margin takes no weights; leave the rows of weight 0 out of the data")
    if tol is None and (model.tol or 0) > LOOSEST:
        notes.append(f"The model's tol of {model.tol:g} promises too little, so it is judged at {LOOSEST:g}.")
    tol = _positive("tol", min(model.tol or DEFAULT_TOL, LOOSEST) if tol is None else tol)

    pairs = []
    causes: list[str] = []
    worst = (False, math.inf)  # more than any pair that passes
    total = len(weights) * (len(model.classes) - 1)
    with tqdm(total=total, desc="Certifying", unit=" rows", delay=2, leave=False, disable=not progress) as bar:
        for machine in model.machines:
            rows = np.flatnonzero((placement.codes == machine.positive) | (placement.codes == machine.negative))
            bounds = C if math.isinf(C) else C * weights[rows]
            answer = _answer(machine, gram, placement, rows, bounds, tol, bar)
            pairs.append(judge(answer, model.classes[machine.positive], model.classes[machine.negative], rows))
            if pairs[-1].severity > worst:
                worst, causes = pairs[-1].severity, list(hints(answer, model, C))

    indefinite = gram.indefinite(placement.rows)
    if not indefinite and not isinstance(model.kernel, Kernel) and len(weights) > SAMPLE_ROWS:
        notes.append(f"The kernel is taken to be positive semidefinite; that was tested on {SAMPLE_ROWS} rows only.")
    return Certificate(
        model=model.source,
        kernel=_kernel_name(model.kernel),
        rows=len(weights),
        C=C,
        tol=tol,
        indefinite=indefinite,
        pairs=tuple(pairs),
        faults=tuple(placement.faults),
        hints=tuple(causes),
        notes=tuple(notes),
    )


def _answer(
    machine: Machine, gram: Gram, placement: Placement, rows: Array, C: float | Array, tol: float, bar: tqdm
) -> Answer:
    if not np.isfinite(np.append(machine.coefficients, machine.b)).all():
        raise InputError("the model's coefficients or b hold NaN or infinity, so its training failed")
    used = machine.coefficients != 0
    vectors, coefficients = placement.rows[machine.vectors[used]], machine.coefficients[used]
    y = np.where(placement.codes[rows] == machine.positive, 1.0, -1.0)
    signed = np.bincount(rows.searchsorted(vectors), coefficients, len(rows))
    scores = gram.scores(rows, vectors, coefficients, bar.update)
    return Answer(y, signed * y + 0.0, machine.b, scores, C, gram.radii[rows], tol)


def _kernel_name(kernel: ModelKernel) -> str:
    if not isinstance(kernel, Kernel):
        return "callable kernel" if callable(kernel) else "precomputed kernel"
    parameters = ", ".join(f"{name} {value:.6g}" for name, value in kernel.parameters.items())
    return f"{kernel.name} kernel ({parameters})" if parameters else f"{kernel.name} kernel"
