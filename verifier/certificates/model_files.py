"""Models in files: LIBSVM's text, or alpha and b as JSON. Nothing is ever unpickled."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from typing import Any, Literal

import msgspec
import numpy as np

from reference.kernels import FORMULAS, Array, Kernel
from verifier.certificates.arrays import label_name
from verifier.certificates.libsvm_text import read_lines
from verifier.certificates.model import Model, ModelKernel, PlainModel, one_against_one, unsupported
from verifier.errors import InputError
from verifier.render.terminal import printable

OTHER_PROBLEMS = {
    "nu_svc": "nu-SVM (nu_svc)",
    "one_class": "a one-class SVM",
    "epsilon_svr": "regression (epsilon_svr)",
    "nu_svr": "regression (nu_svr)",
}
NOT_A_MODEL = (
    'this is neither a LIBSVM model nor JSON such as {"alpha": [...], "b": 0}. A pickle or joblib file is never '
    "loaded, because that runs its code: load one that you trust in Python, and call verifier.certify(model, X, y)"
)


class PlainFile(msgspec.Struct, forbid_unknown_fields=True):
    alpha: list[float]
    b: float
    kernel: str = "linear"
    gamma: float | None = None
    degree: int | None = None
    coef0: float | None = None
    C: float | None = None
    tol: float | None = None
    format: Literal[1] = 1


def read_model(path: Path) -> Model | PlainModel:
    try:
        with path.open(encoding="utf-8-sig", errors="replace") as file:
            lines = ((number, line) for number, line in enumerate(file, 1) if line.strip())
            first = next(lines, (0, ""))
            if first[1].lstrip().startswith("{"):
                return _plain(first[1] + file.read())
            if first[1].startswith("solver_type"):
                raise unsupported("a LIBLINEAR model")
            if first[1].split()[:1] != ["svm_type"]:
                raise InputError(NOT_A_MODEL)
            return _libsvm(chain([first], lines))
    except OSError as error:
        raise InputError(f"{printable(str(path))}: {error.strerror}") from None
    except InputError as error:
        raise InputError(f"{printable(str(path))}: {error}") from None


def _plain(text: str) -> PlainModel:
    try:
        file = msgspec.json.decode(text, type=PlainFile, strict=False)
    except msgspec.DecodeError as error:
        raise InputError(printable(str(error))) from None
    kernel = _kernel(file.kernel, {"gamma": file.gamma, "degree": file.degree, "coef0": file.coef0})
    return PlainModel(np.array(file.alpha), file.b, kernel, file.C, file.tol)


def _kernel(name: str, parameters: dict[str, Any]) -> ModelKernel:
    name = "polynomial" if name.lower() == "poly" else name.lower()
    if name == "precomputed":
        return "precomputed"
    if name not in FORMULAS:
        raise InputError(f"unknown kernel {name!r}; choose from {', '.join(FORMULAS)}, precomputed")
    needed = FORMULAS[name][1]
    if missing := [parameter for parameter in needed if parameters.get(parameter) is None]:
        raise InputError(f"the {name} kernel needs {' and '.join(missing)}")
    return Kernel(name, **{parameter: parameters[parameter] for parameter in needed})


def _libsvm(lines: Iterator[tuple[int, str]]) -> Model:
    header: dict[str, list[str]] = {}
    for _, line in lines:
        key, *words = line.split()
        if key == "SV":
            break
        header[key] = words

    def numbers(key: str, count: int, kind: type = float) -> Array:
        try:
            return np.array(header[key], dtype=kind).reshape(count)
        except (KeyError, ValueError, OverflowError):
            raise InputError(f"the header needs a line `{key}` with {count} number(s)") from None

    if (svm_type := "".join(header["svm_type"])) != "c_svc":
        raise unsupported(OTHER_PROBLEMS.get(svm_type, f"svm_type {svm_type!r}"))
    if (k := int(numbers("nr_class", 1, int)[0])) < 2:
        raise InputError("the model has one class only, so there is nothing to certify")
    classes, counts = [label_name(label) for label in numbers("label", k)], numbers("nr_sv", k, int)
    if len(set(classes)) < k or counts.min() < 0:
        raise InputError("the header repeats a label, or has a negative count")
    parameters: dict[str, float] = {
        key: numbers(key, 1).item() for key in ("gamma", "degree", "coef0") if key in header
    }
    kernel = _kernel("".join(header.get("kernel_type", ())), parameters)
    biases = -numbers("rho", k * (k - 1) // 2)

    heads, vectors = read_lines(lines, leading=k - 1)
    if len(heads) != sum(counts.tolist()):
        raise InputError(f"the header promises {counts.sum()} support vectors, but {len(heads)} follow; is it cut off?")
    try:
        coefficients = np.array(heads, dtype=float).reshape(len(heads), k - 1).T
    except ValueError as error:
        raise InputError(f"a coefficient is not a number: {error}") from None
    vector_classes = np.repeat(np.arange(k), counts)
    machines = list(one_against_one(vector_classes, coefficients, biases))
    if kernel == "precomputed":  # each vector is `0:row`, counted from 1
        rows = vectors[:, 0].toarray().ravel().astype(int) - 1
        return Model("LIBSVM model", kernel, classes, machines, vector_classes, listed_rows=rows)
    return Model("LIBSVM model", kernel, classes, machines, vector_classes, vectors, indexed=True)
