import re

import pytest

from verifier.report import Report, Result
from verifier.testing.outcomes import outcomes_of

QUICK = "--verify-effort=quick"
ROOT = "impl::svm.complementary_slackness"


def pasted(output):
    return "\n\n".join(re.findall(r"^def test_.*?assert_holds.*?$", output, re.DOTALL | re.MULTILINE))


def having(outcome, run):
    return {name for name, each in run.tests.items() if each == outcome}


def test_a_fault_is_found_pinned_and_fixed_beside_the_projects_own_modules(project, right, wrong):
    project.write("checks.py", "MINE = 1")
    project.write("reference.py", "MINE = 2")
    project.write("impl.py", wrong)
    project.write(
        "test_own.py",
        """
        import sys, checks, reference
        def test_own():
            assert (checks.MINE, reference.MINE) == (1, 2)
            assert not {"numpy", "hypothesis"} & sys.modules.keys()
        """,
    )
    before = project.pytest("--verify", "impl.py", QUICK)
    assert (before.returncode, having("failure", before)) == (1, {ROOT})
    assert before.tests["test_own::test_own"] == "passed"
    assert "Likely cause     b has the wrong sign" in before.stdout

    project.write("test_pasted.py", pasted(before.stdout))
    regression = "test_pasted::test_impl_svm_complementary_slackness"
    assert project.pytest("--verify", "impl.py", QUICK, "--lf", "-k", "not pasted").tests == {ROOT: "failure"}
    failing = project.pytest("test_pasted.py")
    assert failing.tests == {regression: "failure"} and "You returned" in failing.stdout

    project.write("impl.py", right)
    after = project.pytest("--verify", "impl.py", QUICK)
    assert (after.returncode, after.tests[ROOT], after.tests[regression]) == (0, "passed", "passed")
    assert after.tests.keys() == before.tests.keys() | {regression}


def test_live_objects_in_a_test_file(project, right, wrong):
    project.write("impl.py", wrong)
    project.write("fine.py", right)
    tests = """
import functools, verifier, impl, fine
test_function = verifier.parametrize_with_checks(impl.svm_dual)
test_partial = verifier.parametrize_with_checks(functools.partial(impl.svm_dual))
test_module = verifier.parametrize_with_checks(fine)
test_known = verifier.parametrize_with_checks(impl, expected_failures={"svm.complementary_slackness": "b is rho"})
"""
    project.write("test_it.py", tests)
    run = project.pytest(QUICK, "-rx")
    names = ("function", "partial")
    assert having("failure", run) == {f"test_it::test_{name}[svm.complementary_slackness]" for name in names}
    assert run.tests["test_it::test_module[svm.complementary_slackness]"] == "passed"
    assert "test_known[svm.complementary_slackness] - b is rho" in run.stdout

    project.write("test_it.py", tests + pasted(run.stdout))
    regressions = [f"test_it::test_{name}_svm_complementary_slackness" for name in names]
    assert project.pytest(QUICK, "-m", "not verify").tests == dict.fromkeys(regressions, "failure")
    project.write("impl.py", right)
    assert project.pytest(QUICK, "-m", "not verify").tests == dict.fromkeys(regressions, "passed")


def test_xdist_with_several_paths_and_an_expected_failure(project, wrong):
    pytest.importorskip("xdist")
    project.write("impl.py", wrong)
    project.write("other.py", wrong)
    project.write("pytest.ini", "[pytest]\nverify_xfail = impl.py::svm.complementary_slackness: b is rho")
    run = project.pytest("--verify=impl.py", "--verify=other.py", QUICK, "-n2")
    assert (having("xfail", run), having("failure", run)) == ({ROOT}, {"other::svm.complementary_slackness"})


def test_selecting_only_a_blocked_check_does_not_pass(project, wrong):
    project.write("impl.py", wrong)
    run = project.pytest("--verify", "impl.py", QUICK, "-k", "svm.hard_margin")
    assert run.tests == {"impl::svm.hard_margin": "failure"}
    assert "b has the wrong sign" in run.stdout


def test_no_verdict_is_never_green(project):
    project.write("empty.py", "x = 1")
    project.write("broken.py", "def svm_dual(:")
    run = project.pytest("--verify=empty.py", "--verify=broken.py", "--verify-xfail=load.script: hush")
    assert run.tests == {"empty::load.script": "failure", "broken::load.script": "failure"}
    assert "nothing to check" in run.stdout and "broken.py, line 1" in run.stdout


def decide(result, expected):
    return outcomes_of(Report(submission="a.py", seed=0, checks=(result,)), expected, str)


def test_an_undecided_check_fails_even_where_failure_is_expected():
    _, outcome = decide(Result(id="svm.runs", title="", status="error"), {"svm.runs": "known"})
    assert outcome.failure and not outcome.marks


def test_an_advisory_passes_with_a_note():
    _, outcome = decide(Result(id="svm.runs", title="", status="advisory", message="by chance"), {})
    assert "by chance" in outcome.note and not (outcome.failure or outcome.skip)


def test_a_misspelt_expectation_is_told():
    loading, _ = decide(Result(id="svm.runs", title="", status="passed"), {"svm.rnus": "known"})
    assert "svm.rnus" in loading.failure


@pytest.mark.parametrize(
    ("option", "complaint"), [("--verify=gone.py", "not found: 'gone.py'"), ("--verify-xfail=svm.runs", "ID: reason")]
)
def test_bad_options(project, option, complaint):
    run = project.pytest("--verify=.", option)
    assert run.returncode == pytest.ExitCode.USAGE_ERROR and complaint in run.stderr


def test_an_unused_plugin_loads_nothing(project):
    project.write(
        "test_it.py",
        """
        import sys
        def test_it(pytestconfig):
            heavy = ("verifier", "checks", "reference", "numpy", "hypothesis", "msgspec", "click")
            loaded = {name for name in sys.modules if name.partition(".")[0] in heavy}
            assert loaded == {"verifier", "verifier.testing", "verifier.testing.plugin"}
        """,
    )
    assert project.pytest().tests == {"test_it::test_it": "passed"}


def test_the_projects_own_asserts_are_not_rewritten(project):
    """pytest goes by the files that the distribution lists, as an installed wheel does."""
    (project.folder / "listed-1.dist-info").mkdir()
    project.write("listed-1.dist-info/METADATA", "Name: listed\nVersion: 1")
    project.write("listed-1.dist-info/entry_points.txt", "[pytest11]\nverifier = verifier.testing.plugin")
    project.write("listed-1.dist-info/RECORD", "checks.py,,")
    project.write("checks.py", "def positive(x): assert x > 0, 'mine'")
    project.write(
        "test_it.py",
        """
        import checks, pytest
        def test_it():
            with pytest.raises(AssertionError, match="^mine$"):
                checks.positive(0)
        """,
    )
    assert project.pytest().tests == {"test_it::test_it": "passed"}
