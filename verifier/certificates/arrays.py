"""Users' features, labels and weights as arrays."""

from __future__ import annotations

from typing import Any

import numpy as np
from scipy import sparse

from reference.kernels import Array
from verifier.errors import InputError
from verifier.render.terminal import printable


def dense(matrix: Any) -> Array:
    return np.asarray(matrix.toarray() if sparse.issparse(matrix) else matrix, dtype=float)


def features(X: Any, *, any_objects: bool = False) -> Any:
    """A float64 array or CSR matrix. A callable kernel may take `any_objects`, such as strings."""
    try:
        matrix = sparse.csr_matrix(X, dtype=float) if sparse.issparse(X) else np.asarray(X, dtype=float)
    except (TypeError, ValueError) as error:
        if any_objects:
            return np.asarray(X, dtype=object)
        raise InputError(f"X must be a table of numbers: {error}") from None
    if any_objects and matrix.ndim:
        return matrix
    if matrix.ndim != 2 or 0 in matrix.shape:
        raise InputError(f"X must have one row per sample and one column per feature, but its shape is {matrix.shape}")
    # A sum is NaN or infinite if a term is, and needs no second matrix.
    finite = np.isfinite(np.asarray(matrix.sum(axis=1)).ravel())
    if not finite.all():
        raise InputError(f"row {finite.argmin()} of the data holds NaN or infinity")
    return matrix


def label_name(label: Any) -> str:
    """One spelling for 1, 1.0, "+1" and True, safe to print."""
    try:
        number = float(label)
    except (TypeError, ValueError):
        return printable(str(label)).replace("\n", "\\n")
    return str(label).lstrip("+") if abs(number) >= 2**53 else repr(number + 0.0).removesuffix(".0")


def classes_of(y: Any, rows: int) -> tuple[list[str], Array]:
    """The distinct labels in order, numbers by value and words by alphabet, and each row's position among them."""
    labels = np.asarray(y)
    if labels.shape not in ((rows,), (rows, 1)):
        raise InputError(f"X has {rows} rows, so y must hold {rows} labels, but its shape is {labels.shape}")
    values, codes = np.unique(labels.ravel().astype(str) if labels.dtype == object else labels, return_inverse=True)
    names = [label_name(value) for value in values]
    if missing := {"nan", "<NA>", ""} & set(names):
        raise InputError(f"row {np.argmax(codes == names.index(missing.pop()))} has no label")
    try:
        classes = sorted(set(names), key=float)
    except ValueError:
        classes = sorted(set(names), key=lambda name: (name.casefold(), name))
    position = {name: code for code, name in enumerate(classes)}
    return classes, np.array([position[name] for name in names])[codes.ravel()]


def row_weights(sample_weight: Any, rows: int) -> Array:
    """One weight per row. As in scikit-learn, a row whose weight is not positive takes no part."""
    try:
        weights = np.broadcast_to(np.asarray(1 if sample_weight is None else sample_weight, dtype=float), rows)
    except (TypeError, ValueError):
        raise InputError(f"sample_weight must hold one number for each of the {rows} rows") from None
    if not np.isfinite(weights).all():
        raise InputError("sample_weight holds NaN or infinity")
    return weights.clip(0)


def used_columns(*matrices: Any) -> list[Any]:
    """Sparse matrices without the columns that are empty in all of them; dense arrays if they are well filled."""
    used = np.unique(np.concatenate([matrix.indices for matrix in matrices]))
    narrow = [
        sparse.csr_matrix((m.data, np.searchsorted(used, m.indices), m.indptr), shape=(m.shape[0], len(used) or 1))
        for m in matrices
    ]
    filled = narrow[0].nnz >= 0.1 * narrow[0].shape[0] * len(used)
    return [matrix.toarray() for matrix in narrow] if filled else narrow
