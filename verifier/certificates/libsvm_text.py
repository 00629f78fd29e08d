"""LIBSVM's sparse lines: a few leading numbers, then `index:value` for each feature that is not 0."""

from __future__ import annotations

from array import array
from collections.abc import Iterable
from typing import Any

import numpy as np
from scipy import sparse

from verifier.errors import InputError

MAX_INDEX = 2**31 - 2  # LIBSVM's indices are C ints


def read_lines(lines: Iterable[tuple[int, str]], leading: int) -> tuple[list[list[str]], Any]:
    """The `leading` words of each numbered line, and a CSR matrix whose columns are the indices as written."""
    heads, indices, values, starts = [], array("q"), array("d"), [0]
    for number, line in lines:
        words = line.partition("#")[0].split()
        if not words:
            continue
        features = [word.partition(":") for word in words[leading:] if not word.startswith("qid:")]
        try:
            columns = [int(index) for index, _, _ in features]
            values.extend([float(value) for _, _, value in features])
        except ValueError:
            raise InputError(f"line {number} is not in LIBSVM's form, such as: 1 3:0.5 7:-2") from None
        if len(words) < leading or ":" in words[leading - 1]:
            raise InputError(f"line {number} must begin with {leading} number(s) before its features")
        if columns and (min(columns) < 0 or max(columns) > MAX_INDEX or len(set(columns)) < len(columns)):
            raise InputError(f"line {number} repeats a feature index, or has one outside 0 to {MAX_INDEX}")
        heads.append(words[:leading])
        indices.extend(columns)
        starts.append(len(indices))
    width = np.asarray(indices).max(initial=0) + 1
    return heads, sparse.csr_matrix((np.asarray(values), np.asarray(indices), starts), shape=(len(heads), width))
