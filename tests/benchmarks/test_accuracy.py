"""The benchmark's instruments: its oracle tells right from wrong, and its mutants stand alone."""

from importlib import import_module

import pytest


@pytest.fixture
def accuracy(monkeypatch, pytestconfig):
    """The benchmarks are not installed, so they are imported from the checkout."""
    pytest.importorskip("sklearn")
    monkeypatch.syspath_prepend(pytestconfig.rootpath)
    import_module("benchmarks.accuracy.subjects")
    package = import_module("benchmarks.accuracy")
    monkeypatch.setattr(package.oracle, "PROBLEMS", 30)
    return package


@pytest.mark.parametrize(
    ("file", "function", "right", "wrong"),
    [
        ("kernels_broadcast", "rbf_kernel", "-gamma", "gamma"),
        ("perceptron_cyclic", "primal_perceptron", "<= 0", "<= 1"),
        ("perceptron_backwards_lists", "dual_perceptron", "alpha[i] += eta", "alpha[i] = eta"),
        ("svm_violating_pair", "svm_dual", "return signed * y, b", "return signed * y, -b"),
        ("course_smo_clipped", "smo_step", "slope / eta", "slope / eta / 2"),
        ("course_roc_corners", "roc_curve", "argsort(-scores)", "argsort(scores)"),
        ("course_multiclass_dicts", "one_vs_one", "score >= 0", "score < 0"),
        ("course_budget_oldest", "budget_perceptron", "> budget", "> budget + 1"),
    ],
)
def test_the_oracle_accepts_a_solution_and_rejects_a_slip(accuracy, file, function, right, wrong):
    source = accuracy.subjects.zoo()[file].source
    assert accuracy.oracle.fault(source, function) is None
    assert accuracy.oracle.fault(source.replace(right, wrong), function)


def test_a_cut_out_function_works_and_is_the_only_one_left_to_check(accuracy):
    source = accuracy.subjects.zoo()["course_roc_thresholds"].source
    cut = accuracy.mutation.cut_out(source, "roc_auc", accuracy.oracle.FAMILY)
    assert accuracy.oracle.fault(cut, "roc_auc") is None
    assert "def roc_curve" not in cut
    assert "equal_error_rate" not in cut


def test_each_mutant_holds_one_slip(accuracy):
    lines = {mutant.strip() for mutant in accuracy.mutation.mutants_of("x = a - 1")}
    assert lines == {"x = a + 1", "x = a", "x = 1", "x = a - 2", "x = a - 0"}
