"""Which findings earn points, and what students see of them."""

import msgspec
import pytest
from msgspec.structs import replace

from checks.catalogue import CHECKS
from verifier.assignment import Assignment
from verifier.report import Report, Result
from verifier.rubric import Criterion
from verifier.scoring import for_student, score

# Powers of two, so that a score tells which checks earned.
RUBRIC = (
    Criterion(id="a.runs", title="", parts=("a",), earns_with=("a.job",), points=1),
    Criterion(id="a.job", title="", parts=("a",), earns_with=(), points=2),
    Criterion(id="a.detail", title="", parts=("a",), earns_with=(), points=4),
    Criterion(id="a.rare", title="", parts=("a",), earns_with=(), points=8),
    Criterion(id="b.job", title="", parts=("b",), earns_with=(), points=16),
)
FAILED, NOT_APPLICABLE, ERROR = {"status": "failed"}, {"status": "skipped"}, {"status": "error"}
ABSENT = {"status": "skipped", "absent": True}


def blocked(by):
    return {"status": "skipped", "blocked_by": by, "message": f"{by} failed"}


def homework(hidden=(), advisory=(), **fields):
    rubric = [replace(c, advisory=True, points=0) if c.id in advisory else c for c in RUBRIC]
    return Assignment(parts=("a", "b"), rubric=tuple(replace(c, hidden=c.id in hidden) for c in rubric), **fields)


def findings(changes=None, checks=RUBRIC, parts=("a", "b"), **fields):
    results = [
        Result(id=c.id, title="", parts=c.parts, **{"status": "passed", **(changes or {}).get(c.id, {})})
        if set(c.parts) <= set(parts)
        else Result(id=c.id, title="", parts=c.parts, **ABSENT)
        for c in checks
    ]
    return Report(submission="s.py", seed=123456789, checks=tuple(results), parts=parts, **fields)


@pytest.mark.parametrize(
    ("changes", "expected"),
    [
        ({}, 31),
        ({"a.detail": FAILED}, 27),
        ({"a.job": {"status": "advisory"}}, 31),
        ({"a.rare": NOT_APPLICABLE}, 31),
        ({"a.rare": NOT_APPLICABLE, "a.detail": FAILED}, 27),
        ({"a.rare": NOT_APPLICABLE, "b.job": FAILED}, 15),
        ({"a.rare": blocked("a.detail"), "a.detail": FAILED}, 19),
        ({"a.job": FAILED, "a.detail": blocked("a.job"), "a.rare": NOT_APPLICABLE}, 16),
        ({"a.runs": FAILED, "a.job": blocked("a.runs"), "a.detail": blocked("a.job"), "a.rare": NOT_APPLICABLE}, 16),
        ({"a.detail": ERROR}, None),
    ],
)
def test_what_earns(changes, expected):
    scored = score(findings(changes), homework())
    assert (scored.score, scored.max_score) == (expected, 31)


def test_a_pass_that_earns_nothing_says_why():
    runs = score(findings({"a.job": FAILED}), homework()).checks[0]
    assert (runs.status, runs.points) == ("passed", 0) and "a.job" in runs.message


def test_an_advisory_check_costs_nothing_and_neither_does_what_it_blocks():
    changes = {"a.job": FAILED, "a.detail": blocked("a.job"), "a.rare": blocked("a.detail")}
    scored = score(findings(changes), homework(advisory=["a.job"]))
    assert (scored.score, scored.max_score, scored.exit_code) == (29, 29, 0)
    assert scored.checks[1].status == "advisory"


def test_a_missing_function_fails_by_name():
    scored = score(findings(parts=("a",)), homework())
    assert (scored.score, scored.max_score, scored.exit_code) == (15, 31, 1)
    assert [result.message for result in scored.checks if result.status == "failed"] == [
        "Not found, or still a stub: b."
    ]


@pytest.mark.parametrize("checks", [RUBRIC, ()])
def test_nothing_to_check_scores_zero_and_keeps_its_problem(checks):
    scored = score(findings(checks=checks, parts=(), problem="Nothing is implemented yet."), homework())
    assert (scored.score, scored.max_score, scored.exit_code) == (0, 31, 2)
    assert for_student(scored).problem == "Nothing is implemented yet."


@pytest.mark.parametrize("assignment", [None, homework()])
def test_a_script_that_does_not_parse_scores_zero(assignment):
    report = Report(submission="s.py", seed=0, checks=(Result(id="load.script", title="", status="failed"),))
    scored = score(report, assignment)
    assert (scored.score, scored.exit_code) == (0, 1)


def test_an_uncertain_binding_has_no_score():
    scored = score(findings(parts=(), adapter="def a(): ...", problem="Which is it?"), homework(hidden=["b.job"]))
    assert (scored.score, for_student(scored).score) == (None, None)


def test_a_check_that_was_never_run_is_not_a_zero():
    assert score(findings(checks=RUBRIC[1:]), homework()).score is None


def test_without_an_assignment_only_what_is_there_counts():
    report = findings(checks=CHECKS, parts=("linear_kernel",))
    alone, asked = score(report, None), score(report, None, required=["linear_kernel", "rbf_kernel"])
    assert alone.score == alone.max_score == asked.score > 0 and alone.ok
    assert asked.max_score > asked.score
    assert score(findings(checks=CHECKS, parts=(), problem="Nothing."), None).score is None


def test_parts_that_nobody_asked_for_neither_earn_nor_cost():
    report = findings({"kernel.rbf": ERROR}, checks=CHECKS, parts=("linear_kernel", "rbf_kernel"))
    scored = score(report, None, required=["linear_kernel"])
    assert [result.id for result in scored.checks] == ["kernel.linear"] and scored.score == scored.max_score


def test_students_see_nothing_of_a_hidden_check_or_the_seed():
    secret = {**FAILED, "counterexample": {"X": [[4242]]}}
    shown = for_student(score(findings({"a.job": secret, "a.detail": blocked("a.job")}), homework(hidden=["a.job"])))
    assert (shown.hidden, shown.score, shown.max_score, shown.exit_code) == (1, 24, 29, 1)
    for leak in (b"a.job", b"4242", b"123456789"):
        assert leak not in msgspec.json.encode(shown)
    assert for_student(shown) == shown


def test_a_hidden_failure_that_touches_no_visible_check_does_not_show():
    assignment = homework(hidden=["b.job"])
    right, wrong = (for_student(score(findings(changes), assignment)) for changes in ({}, {"b.job": FAILED}))
    assert right == wrong and right.score == right.max_score == 15


def test_a_hidden_failure_that_withholds_visible_points_does_not_exit_0():
    shown = for_student(score(findings({"a.job": FAILED}), homework(hidden=["a.job"])))
    assert (shown.score, shown.max_score, shown.exit_code) == (28, 29, 1)


def test_a_hidden_error_leaves_students_without_a_verdict_too():
    report = findings({"a.job": ERROR, "a.detail": blocked("a.job")}, problem="a.job could not be decided")
    shown = for_student(score(report, homework(hidden=["a.job"])))
    assert (shown.score, shown.exit_code) == (None, 2) and "a.job" not in shown.problem


def test_without_a_hidden_check_file_students_have_a_score_and_instructors_none():
    scored = score(findings(), homework(withheld=("secret.py",)))
    shown = for_student(scored)
    assert (scored.score, shown.score, shown.hidden, shown.exit_code) == (None, 31, 1, 0)


def test_a_failure_outside_the_required_parts_is_shown_when_it_blocks_one_inside():
    changes = {"kernel.rbf": FAILED, "kernel.linear": blocked("kernel.rbf")}
    scored = score(findings(changes, CHECKS, ("linear_kernel", "rbf_kernel")), None, required=["linear_kernel"])
    assert [(result.id, result.max_points > 0) for result in scored.checks] == [
        ("kernel.rbf", False),
        ("kernel.linear", True),
    ]
