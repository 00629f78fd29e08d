"""Each check rejects its culprit alone, names the cause, and gives a counterexample that can be replayed."""

import runpy
from pathlib import Path

import msgspec
import pytest

import verifier
from checks.catalogue import CHECKS

FAMILIES = ("smo", "derivation", "features", "mercer", "roc", "multiclass", "budget")
CULPRITS, CAUSES = map(runpy.run_path(str(Path(__file__).with_name("culprits.py"))).get, ("CULPRITS", "CAUSES"))


def objections(report):
    return [result for result in report.checks if result.status in ("failed", "advisory", "error")]


@pytest.mark.parametrize("check", [check for check in CHECKS if check.family in FAMILIES], ids=lambda check: check.id)
def test_the_culprit_is_caught_explained_and_replayed(check, tmp_path):
    code = {CULPRITS[check.id].__name__: CULPRITS[check.id]}
    report = verifier.verify(code)
    (found,) = objections(report)
    assert (found.id, found.status) == (check.id, check.severity)
    assert CAUSES[check.id] in found.cause if CAUSES[check.id] else found.cause is None

    saved = tmp_path / "report.json"
    saved.write_bytes(msgspec.json.encode(report))
    (again,) = objections(verifier.verify(code, replay=saved))
    assert (again.id, again.message, again.counterexample) == (found.id, found.message, found.counterexample)
