"""Models given as Python objects: scikit-learn's SVC, or plain alpha and b."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from reference.kernels import LINEAR, Array, Kernel
from verifier.certificates.arrays import dense, label_name
from verifier.certificates.model import Model, ModelKernel, PlainModel, one_against_one, unsupported
from verifier.errors import InputError

OTHER_PROBLEMS = {
    "NuSVC": "nu-SVM (NuSVC)",
    "NuSVR": "regression (NuSVR)",
    "SVR": "regression (SVR)",
    "LinearSVR": "regression (LinearSVR)",
    "OneClassSVM": "a one-class SVM",
    "LinearSVC": "LinearSVC, which penalises its bias,",
}


def unwrapped(model: Any, X: Any) -> tuple[Any, Any]:
    """The estimator inside a search or a pipeline, and the data as it saw them."""
    if hasattr(model, "best_estimator_"):
        return unwrapped(model.best_estimator_, X)
    if "Pipeline" in _kinds(model):
        return unwrapped(model[-1], model[:-1].transform(X) if len(model) > 1 else X)
    names = list(getattr(model, "feature_names_in_", ()))
    if names and hasattr(X, "columns"):
        if missing := [name for name in names if name not in X.columns]:
            raise InputError(f"these are not the model's data: they have no column {missing[0]!r}")
        X = X[names]
    return model, X


def from_object(model: Any) -> list[Model | PlainModel]:
    """Every reading of the model; each must be optimal."""
    kinds = _kinds(model)
    if other := next((kind for kind in kinds if kind in OTHER_PROBLEMS), None):
        raise unsupported(OTHER_PROBLEMS[other])
    if "SVC" in kinds:
        return list(_from_svc(model))
    if "svm_model" in kinds:
        raise InputError("save a LIBSVM model with svm_save_model, and pass the file's path")
    if isinstance(model, Mapping) and {"alpha", "b"} <= model.keys():
        return [_plain(model["alpha"], model["b"])]
    if isinstance(model, tuple | list) and len(model) == 2:
        return [_plain(*model)]
    if hasattr(model, "alpha") and hasattr(model, "b"):
        return [_plain(model.alpha, model.b)]
    raise InputError(
        f"a {kinds[0]} cannot be certified; give a fitted SVC, the path of a LIBSVM model, or a pair (alpha, b)"
    )


def _kinds(model: Any) -> list[str]:
    """Class names, so that scikit-learn need not be installed."""
    return [kind.__name__ for kind in type(model).__mro__]


def _plain(alpha: Any, b: Any) -> PlainModel:
    try:
        return PlainModel(np.asarray(alpha, dtype=float).squeeze(), np.asarray(b, dtype=float).item(), LINEAR)
    except (TypeError, ValueError):
        raise InputError("alpha must be one number per row, and b one number") from None


def _from_svc(svc: Any) -> list[Model]:
    """An SVC keeps its coefficients twice: the public ones, and those that `predict` reads."""
    if not hasattr(svc, "support_"):
        raise InputError("this SVC has not been fitted")
    counts = svc.n_support_
    if len(counts) != len(svc.classes_):
        raise InputError("the sample weights removed a whole class, so this SVC's classes_ do not describe it")
    vector_classes = np.repeat(np.arange(len(counts)), counts)
    sign = -1 if len(counts) == 2 else 1  # for two classes the public numbers have the opposite of LIBSVM's signs
    public = sign * dense(svc.dual_coef_), sign * np.asarray(svc.intercept_)
    private = dense(svc._dual_coef_), np.asarray(svc._intercept_)

    def reading(source: str, numbers: tuple[Array, Array]) -> Model:
        machines = list(one_against_one(vector_classes, *numbers))
        if sign < 0:
            machines = [replace(m, positive=1, negative=0, coefficients=-m.coefficients, b=-m.b) for m in machines]
        kernel = _kernel(svc)
        return Model(
            source,
            kernel,
            [label_name(label) for label in svc.classes_],
            machines,
            vector_classes,
            vectors=svc.support_vectors_ if isinstance(kernel, Kernel) else None,
            listed_rows=svc.support_,
            shape=svc.shape_fit_,
            C=svc.C,
            class_weights=svc.class_weight_,
            tol=svc.tol,
            stopped_early=svc.fit_status_ != 0,
        )

    if all(map(np.array_equal, public, private)):
        return [reading("scikit-learn SVC", public)]
    return [
        reading("scikit-learn SVC, by its edited dual_coef_ and intercept_", public),
        reading("scikit-learn SVC, by the coefficients that its predict reads", private),
    ]


def _kernel(svc: Any) -> ModelKernel:
    if callable(svc.kernel) or svc.kernel == "precomputed":
        return svc.kernel
    name = "polynomial" if svc.kernel == "poly" else svc.kernel
    return Kernel(name, float(svc._gamma), int(svc.degree), float(svc.coef0))  # _gamma is "scale" or "auto" resolved
