"""The same checks as a plain pytest and Hypothesis suite, on the definitions in submission.py of the working folder.

It is as lean as such a suite gets: each case is fitted once for all checks, with no isolation, retry or report.
"""

import runpy
from contextlib import suppress

import pytest
from hypothesis import HealthCheck, Phase, assume, given, seed, settings

from benchmarks.speed.students import ASSIGNMENT, PARTS
from checks import catalogue
from checks.claim import NotApplicable, Violation

SUBMISSION = runpy.run_path("submission.py")
AIMS = [(part, aim) for part in map(catalogue.PARTS.get, PARTS) for aim in part.aims]


@pytest.mark.parametrize(("part", "aim"), AIMS, ids=lambda each: each.name)
def test_claims(part, aim):
    checks = [check for check in catalogue.CHECKS if check.on == (part,)]

    @seed(0)
    @settings(
        max_examples=aim.count,
        phases=[Phase.generate, Phase.shrink],
        report_multiple_bugs=False,
        database=None,
        deadline=None,
        suppress_health_check=list(HealthCheck),
    )
    @given(aim.strategy)
    def holds(case):
        assume(case.valid() and part.accepts(case))
        answer = SUBMISSION[part.name](**part.arguments(case))
        fit = part.read(case, part.name_values(list(answer) if isinstance(answer, tuple) else answer))
        for check in (check for check in checks if check.when(case)):
            advisory = check.severity == "advisory" or check.id in ASSIGNMENT["advisory"]
            with suppress(NotApplicable, Violation) if advisory else suppress(NotApplicable):
                check.claim(fit)

    holds()
