"""The files that are judged: the zoo, and the mutants of its cheap, template-shaped members."""

from __future__ import annotations

import ast
import difflib
import hashlib
from dataclasses import dataclass
from pathlib import Path

from benchmarks.accuracy.mutation import cut_out, mutants_of
from benchmarks.accuracy.oracle import FAMILY

ZOO = Path(__file__).parents[1] / "zoo"
MUTATED = (
    "kernels_loops", "kernels_broadcast", "kernels_einsum", "perceptron_cyclic", "perceptron_restart",
    "perceptron_shuffled", "perceptron_backwards_lists", "svm_violating_pair", "svm_all_pairs", "course_smo_clipped",
    "course_features_compact", "course_features_outer", "course_roc_thresholds", "course_roc_corners",
    "course_multiclass_arrays", "course_budget_oldest",
)  # fmt: skip
CORNERS = frozenset({"svm.no_free_vector", "svm.coincident_points"})


@dataclass(frozen=True)
class Subject:
    name: str
    source: str
    functions: tuple[str, ...]  # the template functions that it defines
    original: str = ""  # what a mutant was made from

    @property
    def excused(self) -> frozenset[str]:
        """The checks that it may fail: the simplified SMO of course handouts misses the corners by design."""
        return CORNERS if self.name.startswith("handout_") else frozenset()

    @property
    def diff(self) -> list[str]:
        lines = difflib.unified_diff(self.original.splitlines(), self.source.splitlines(), n=0, lineterm="")
        return [line for line in list(lines)[2:] if not line.startswith("@@")]


def digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()


def zoo() -> dict[str, Subject]:
    return {path.stem: _read(path) for path in sorted(ZOO.glob("*.py"))}


def mutants() -> list[Subject]:
    """Distinct mutants, named file.function.digest."""
    members, found = zoo(), {}
    for name in MUTATED:
        for function in members[name].functions:
            original = cut_out(members[name].source, function, FAMILY)
            for source in mutants_of(original):
                if source != original:
                    found[source] = Subject(f"{name}.{function}.{digest(source)[:6]}", source, (function,), original)
    return list(found.values())


def _read(path: Path) -> Subject:
    source = path.read_text(encoding="utf-8")
    defined = [node.name for node in ast.parse(source).body if isinstance(node, ast.FunctionDef)]
    return Subject(path.stem, source, tuple(name for name in defined if name in FAMILY))
