"""Right code loses nothing, and luck neither convicts nor acquits."""

from pathlib import Path

import pytest

from verifier.scoring import score

ZOO = Path(__file__).parents[2] / "benchmarks" / "zoo"
SLOW = {"svm_primal_subgradient", "wild_svm_lambda_subgradient"}
CORNERS = {"svm.no_free_vector", "svm.coincident_points"}
SHUFFLED = "for i in range(len(y)):", "for i in np.random.permutation(len(y)):"


def sometimes(share, then):
    return "    K, alpha =", f"    if len(y) > 2 and np.random.rand() < {share}:\n        {then}\n    K, alpha ="


@pytest.mark.parametrize("path", sorted(ZOO.glob("*.py")), ids=lambda path: path.stem)
def test_the_zoo_passes(judge, path):
    found = judge(path.read_text(), effort="quick" if path.stem in SLOW else "default")
    assert found.report.parts
    assert found.failed <= (CORNERS if path.stem.startswith("handout") else set())
    assert found.report.exit_code == bool(found.failed)
    for scored in (score(found.report, None), score(found.report, None, required=found.report.parts)):
        assert scored.score == scored.max_score - len(found.failed)


def test_the_right_solution_passes_every_check_that_applies(judge, edited):
    found = judge(edited())
    assert {result.status for result in found.report.checks} == {"passed", "skipped"}
    for id in ("perceptron.primal_dual", "svm.primal_dual", "svm.hard_margin", *CORNERS):
        assert found[id].cases >= 3


def test_a_stall_by_chance_is_advisory(judge, edited):
    found = judge(edited(*sometimes(0.2, "return np.zeros(len(y)), 0.0")), parts=("svm_dual",))
    assert found.report.ok
    assert found["svm.strong_duality"].status == "advisory"


def test_stalling_most_of_the_time_is_a_fault(judge, edited):
    found = judge(edited(*sometimes(0.85, "return np.zeros(len(y)), 0.0")), parts=("svm_dual",))
    assert found.failed == {"svm.strong_duality"}


def test_luck_does_not_excuse_an_infeasible_answer(judge, edited):
    assert "svm.feasible" in judge(edited(*sometimes(0.1, "C = 3 * C")), parts=("svm_dual",)).failed


def test_a_slow_solver_gets_a_larger_budget(judge, edited):
    found = judge(edited("range(max_iter)", "range(1 + max_iter // 300)"), parts=("svm_dual",))
    assert found["svm.strong_duality"].status == "passed"
    assert found.report.ok


@pytest.mark.parametrize("trouble", ["bias = np.nan", "raise ValueError", "while True: pass"])
def test_trouble_in_a_corner_fails_only_that_corner(judge, edited, trouble):
    line = f"    if not ((alpha > 1e-9) & (alpha < C - 1e-9)).any():\n        {trouble}\n    return alpha, bias"
    found = judge(edited("    return alpha, bias", line), parts=("svm_dual",), cpu_seconds=0.2)
    assert "svm.no_free_vector" in found.failed <= CORNERS
    assert found["svm.complementary_slackness"].status == "passed"


def test_a_wrong_dual_does_not_hold_up_a_right_primal(judge, edited):
    found = judge(edited("b += eta * y[i]", "b -= eta * y[i]"), parts=("dual_perceptron", "primal_perceptron"))
    assert found["perceptron.primal_dual"].blocked_by == "perceptron.bias"
    assert found["perceptron.primal_mistakes"].status == "passed"


def test_the_same_seed_gives_the_same_report_for_random_code(judge, edited):
    source = edited(
        SHUFFLED[0], "for i in np.random.default_rng().permutation(len(y)):", "== before", "<= before + eta"
    )
    first, second = (judge(source, parts=("dual_perceptron",)) for _ in range(2))
    assert first.failed
    assert first.report == second.report


@pytest.mark.parametrize(("changes", "passes"), [((), True), (SHUFFLED, False)])
def test_a_course_can_require_an_order(judge, edited, changes, passes):
    found = judge(edited(*changes), parts=("dual_perceptron",), perceptron_order="cyclic", perceptron_ties="mistake")
    assert found.failed == (set() if passes else {"perceptron.mistakes"})


def test_code_that_is_too_slow_gets_no_verdict(judge, edited):
    assert judge(edited(), parts=("svm_dual",), wall_seconds=0).report.exit_code == 2


@pytest.mark.parametrize("b", ["wish[free].mean() if free.any() else np.nan", "wish[free][0]"])
def test_no_bias_without_a_free_vector_has_its_cause(judge, edited, b):
    line = f"free = (alpha > 1e-9) & (alpha < C - 1e-9)\n    bias = {b}"
    found = judge(edited("bias = (wish[i] + wish[j]) / 2", line), parts=("svm_dual",))
    assert "finds none" in found["svm.no_free_vector"].cause


@pytest.mark.parametrize("seed", range(3))
def test_a_point_with_no_alpha_limits_the_bias_too(judge, edited, seed):
    line = "free = (alpha > 1e-9) & (alpha < C - 1e-9)\n    bias = wish[free if free.any() else alpha > 1e-9][0]"
    found = judge(edited("bias = (wish[i] + wish[j]) / 2", line), parts=("svm_dual",), seed=seed)
    assert found.failed == {"svm.no_free_vector"}


def test_a_descent_that_lands_on_symmetric_optima_is_still_approximate(judge):
    source = (Path(__file__).parents[2] / "benchmarks/zoo/svm_primal_subgradient.py").read_text()
    found = judge(source, effort="quick")
    assert found.report.ok
    assert "approximate" in found["svm.primal_optimal"].message
