"""Which row of the data each support vector is, and which of the model's classes each row has."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from reference.kernels import Array
from verifier.certificates.matching import Fingerprints
from verifier.certificates.model import Model
from verifier.errors import InputError

NOT_ITS_DATA = "these are not the data that the model was trained on"
STALE_SUPPORT = (
    "support_ lists the rows {listed}, but the support vectors are the rows {rows}: "
    "scikit-learn numbered them after it dropped the rows of weight 0."
)


@dataclass
class Placement:
    rows: Array  # of each support vector
    codes: Array  # of each row: its class, as a position in the model's classes
    notes: list[str] = field(default_factory=list)
    faults: list[str] = field(default_factory=list)  # what is wrong with the model, however good its alphas are


def place(model: Model, X: Any, classes: Sequence[str], codes: Array, weights: Array) -> Placement:
    """Raises InputError unless the data can be the model's."""
    _require_shape(model, X)
    if len(classes) != len(model.classes):
        raise InputError(f"{NOT_ITS_DATA}: it has the classes {_some(model.classes)}, and they have {_some(classes)}")
    return _place(model, _fingerprints(model, X), classes, codes, weights)


def _require_shape(model: Model, X: Any) -> None:
    if model.shape and X.shape[: len(model.shape)] != model.shape:
        ours, theirs = (" x ".join(map(str, shape)) for shape in (model.shape, X.shape))
        raise InputError(f"{NOT_ITS_DATA}: those were {ours}, and these are {theirs}")
    if model.kernel == "precomputed" and X.shape[0] != X.shape[1]:
        raise InputError(f"a precomputed kernel needs the square Gram matrix as X, not {X.shape[0]} x {X.shape[1]}")
    if model.listed_rows is not None and not ((model.listed_rows >= 0) & (model.listed_rows < X.shape[0])).all():
        raise InputError(f"{NOT_ITS_DATA}: it refers to rows beyond their {X.shape[0]}")


def _fingerprints(model: Model, X: Any) -> Fingerprints | None:
    """LIBSVM's indices count from 1 as a rule, and the data's columns from 0 or from 1: take what matches best."""
    if model.vectors is None:
        return None
    layouts = [model.vectors]
    if model.indexed and model.vectors.nnz and model.vectors.indices.min() > 0:
        layouts.insert(0, model.vectors[:, 1:])
    choices = [Fingerprints(X, vectors) for vectors in layouts]
    return max(choices, key=lambda prints: (prints.found_in_any_class >= 0).sum()) if choices[1:] else choices[0]


def _place(
    model: Model, prints: Fingerprints | None, classes: Sequence[str], codes: Array, weights: Array
) -> Placement:
    notes = []
    if set(classes) == set(model.classes):
        meaning = np.array([model.classes.index(name) for name in classes])
    else:
        meaning = _meaning_of_labels(model, prints, codes)
        pairs = [f"{name} as {model.classes[code]}" for name, code in zip(classes, meaning.tolist(), strict=True)]
        notes.append(f"The data's labels are not the model's. Going by the support vectors, read {_some(pairs)}.")
    codes = meaning[codes]

    def fits(rows: Array) -> bool:
        return np.array_equal(codes[rows], model.vector_classes) and (prints is None or prints.agree(rows))

    listed, kept = model.listed_rows, np.flatnonzero(weights)
    if listed is not None:
        suspect = model.shape and not (fits(listed) and weights[listed].all())
        if suspect and listed.max(initial=0) < len(kept) and fits(kept[listed]):
            stale = STALE_SUPPORT.format(listed=_some(listed), rows=_some(kept[listed]))
            if prints is None:
                return Placement(
                    kept[listed], codes, notes, [f"{stale} With this kernel, predict reads the wrong rows."]
                )
            return Placement(kept[listed], codes, [*notes, f"{stale} Its predictions do not depend on support_."])
        if fits(listed):
            return Placement(listed, codes, notes)
    if prints is None:
        raise InputError(f"{NOT_ITS_DATA}: its support vectors' rows have other labels. Is the order the same?")
    rows = prints.find(codes, model.vector_classes)
    if (rows < 0).any():
        raise InputError(f"{NOT_ITS_DATA}: {_why_not_found(prints, rows)}")
    if listed is not None:
        notes.append(
            f"support_ lists the rows {_some(listed)}, but the support vectors are the rows {_some(rows)}. Either "
            "the rows are in another order, or some had weight 0 in training; in that case pass sample_weight."
        )
    return Placement(rows, codes, notes)


def _meaning_of_labels(model: Model, prints: Fingerprints | None, codes: Array) -> Array:
    """For each label of the data, the one class of the model whose support vectors all have that label."""
    if prints and (prints.found_in_any_class < 0).any():
        raise InputError(f"{NOT_ITS_DATA}: {_why_not_found(prints, prints.found_in_any_class)}")
    count = len(model.classes)
    possible = np.ones((count, count), dtype=bool)  # by label and class
    for shift in range(count):  # try each label as the class that comes `shift` places after it
        guess = (codes + shift) % count
        lost = (
            prints.find(guess, model.vector_classes) < 0 if prints else guess[model.listed_rows] != model.vector_classes
        )
        refuted = model.vector_classes[lost]
        possible[(refuted - shift) % count, refuted] = False
    meaning = np.full(count, -1)
    for _ in range(count):
        settled = np.flatnonzero(possible.sum(axis=1) == 1)
        if not len(settled):
            raise InputError(
                f"the data's labels cannot be matched one to one with the model's classes {_some(model.classes)}; "
                "if these are its data, give them those labels"
            )
        meaning[settled[0]] = possible[settled[0]].argmax()
        possible[:, meaning[settled[0]]] = False
    return meaning


def _why_not_found(prints: Fingerprints, rows: Array) -> str:
    absent = (prints.found_in_any_class < 0).sum()
    if not absent:
        return f"{(rows < 0).sum()} of its {len(rows)} support vectors have another label in them"
    return (
        f"{absent} of its {len(rows)} support vectors are not among their rows. "
        "Give the training rows, with the same columns in the same order and scale, to at least 8 digits"
    )


def _some(items: Sequence[Any] | Array) -> str:
    return ", ".join(map(str, items[:6])) + (f", ... ({len(items)} in all)" if len(items) > 6 else "")
