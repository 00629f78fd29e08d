"""Training data in files: LIBSVM's text, or CSV."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from pathlib import Path
from typing import Any

import numpy as np
from tqdm import tqdm

from verifier.certificates.csv_data import read_csv
from verifier.certificates.libsvm_text import read_lines
from verifier.certificates.model import Model, PlainModel
from verifier.errors import InputError
from verifier.render.terminal import printable
from verifier.tables import SAMPLE_ROWS

SPARSE_LINE = re.compile(r"\s*[^\s,;]+(\s+qid:\d+)?\s+\d+:[^\s:,;]+(\s|$)")


def read_data(path: Path, model: Model | PlainModel, label: str | None = None) -> tuple[Any, list[str]]:
    """Features and labels. `label` is the name or number of a CSV file's label column."""
    try:
        with path.open(encoding="utf-8-sig", errors="replace", newline="") as file:
            head = list(islice(file, SAMPLE_ROWS))
            lines = _with_progress(chain(head, file), path.stat().st_size)
            if "".join(head[:1]).startswith("svm_type"):
                raise InputError("this is a model; the data come first: verifier certify DATA MODEL")
            if _is_libsvm(head):
                return _libsvm(lines, precomputed=model.kernel == "precomputed")
            return read_csv(head, lines, model.classes if isinstance(model, Model) else None, label)
    except OSError as error:
        raise InputError(f"{printable(str(path))}: {error.strerror}") from None
    except InputError as error:
        raise InputError(f"{printable(str(path))}: {error}") from None


def _with_progress(lines: Iterable[str], size: int) -> Iterator[str]:
    with tqdm(total=size, desc="Reading", unit="B", unit_scale=True, delay=2, leave=False) as bar:
        for line in lines:
            bar.update(len(line))
            yield line


def _is_libsvm(head: list[str]) -> bool:
    """A row of zeros is a label alone, and says nothing either way."""
    lines = [text for line in head if len(re.split(r"[\s,;]+", text := line.partition("#")[0].strip(), maxsplit=1)) > 1]
    return 2 * sum(bool(SPARSE_LINE.match(line)) for line in lines) > len(lines)


def _libsvm(lines: Iterable[str], precomputed: bool) -> tuple[Any, list[str]]:
    heads, X = read_lines(enumerate(lines, 1), leading=1)
    if precomputed and X.shape[1] > X.shape[0]:  # column 0 holds each row's number, which is also its column
        if not np.array_equal(X[:, 0].toarray().ravel(), np.arange(1, X.shape[0] + 1)):
            raise InputError("the rows of a precomputed kernel must begin 0:1, 0:2 and so on, in order")
        X = X[:, 1:]
    return X, [words[0] for words in heads]
