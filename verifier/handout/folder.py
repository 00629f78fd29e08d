"""Write the files of a new assignment. A file that is already there is never touched."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from functools import partial
from importlib.resources import files
from pathlib import Path

import msgspec

from checks.catalogue import CHECKS, PARTS
from verifier.assignment import load_assignment
from verifier.errors import InputError
from verifier.handout import stubs
from verifier.platforms.wheel import build_wheel, extra_packages
from verifier.render.pages import render_file
from verifier.rubric import checks_of, make_rubric, shares
from verifier.terms import Terms, require_known

DEFAULT_PRESET = "smo"
TOTAL = 100

_fill = partial(render_file, __package__)


def presets() -> dict[str, Terms]:
    return msgspec.toml.decode((files(__package__) / "presets.toml").read_bytes(), type=dict[str, Terms])


def write_handout(folder: Path, preset: str | None, parts: Sequence[str], workflow: bool) -> dict[Path, bool]:
    """Fill `folder`, and tell for each file whether it was written. The stubs follow an assignment already there."""
    assignment = folder / "assignment.toml"
    if assignment.exists() and (preset or parts):
        raise InputError(f"{assignment} is already there; edit it, or choose another folder")
    terms = load_assignment(assignment) if assignment.exists() else _choose(preset, parts)
    wheel_name, wheel = build_wheel() if workflow else (None, b"")
    contents = {
        "assignment.toml": _assignment_file(terms),
        "solution.py": stubs.script(terms.parts, terms.title).encode(),
        "solution.ipynb": stubs.notebook(terms.parts, terms.title).encode(),
        "README.md": _fill("README.md", terms=terms, wheel=wheel_name),
    }
    if workflow:
        contents[".github/workflows/verify.yml"] = _fill("verify.yml", wheel=wheel_name, packages=extra_packages(terms))
        contents[f".github/{wheel_name}"] = wheel
    return {folder / name: _create(folder / name, content) for name, content in contents.items()}


def _choose(preset: str | None, parts: Sequence[str]) -> Terms:
    known = presets()
    require_known([preset or DEFAULT_PRESET], known, "preset")
    require_known(parts, PARTS, "part")
    if preset or not parts:
        terms = known[preset or DEFAULT_PRESET]
        return msgspec.structs.replace(terms, parts=tuple(parts or terms.parts))
    related = [terms for terms in known.values() if set(terms.parts) & set(parts)]
    allowed = sorted({name for terms in related for name in terms.allowed_imports or ()})
    return Terms(parts=tuple(parts), allowed_imports=tuple(allowed))


def _assignment_file(terms: Terms) -> bytes:
    checks = checks_of(terms.parts, CHECKS)
    weights: dict[str, float] = defaultdict(float)
    for check, criterion in zip(checks, make_rubric(checks, advisory=terms.advisory), strict=True):
        weights[check.family] += criterion.points
    points = dict(zip(weights, shares(TOTAL, list(weights.values()), decimals=0), strict=True))
    perceptron = any(check.family == "perceptron" for check in checks)
    return _fill("assignment.toml", terms=terms, checks=checks, points=points, perceptron=perceptron)


def _create(path: Path, content: bytes) -> bool:
    if path.exists() or path.is_symlink():
        return False
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("xb") as file:
            file.write(content)
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from None
    return True
