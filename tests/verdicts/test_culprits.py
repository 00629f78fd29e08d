"""Every check rejects a faulty implementation, on a tiny input, and names the cause where it is a known one."""

import runpy
from pathlib import Path

import pytest

from checks.catalogue import CHECKS
from verifier.scoring import score

BY_ID = {check.id: check for check in CHECKS}
NO_FREE = "(wish[i] + wish[j]) / 2 if ((alpha > 1e-9) & (alpha < C - 1e-9)).any() else 0.0"
PRIMAL_STEP = "w + eta * label * x, offset + eta * label"

# check, words of the likely cause, and the edits to the right solution
CULPRITS = [
    ("kernel.linear", "constant", "A @ B.T", "A @ B.T + 1"),
    (
        "kernel.polynomial",
        "outside the power",
        "(np.inner(A, B) + coef0) ** degree",
        "np.inner(A, B) ** degree + coef0",
    ),
    ("kernel.rbf", "minus sign", "np.exp(-gamma", "np.exp(gamma"),
    ("kernel.sigmoid", "multiplies coef0", "gamma * np.inner(A, B) + coef0", "gamma * (np.inner(A, B) + coef0)"),
    ("gram.symmetric", "one triangle", "return gram", "return np.tril(gram)"),
    ("gram.psd", "diagonal", "return gram", "return gram - np.diag(gram.diagonal())"),
    ("gram.entries", "ignored", "gram = kernel(X, X)", "gram = X @ X.T"),
    ("perceptron.runs", None, "return counts, b", "return counts"),
    ("perceptron.counts", "folded", "return counts, b", "return counts * y, b"),
    ("perceptron.bias", "leaves out eta", "b += eta * y[i]", "b += y[i]"),
    ("perceptron.separates", "No update", "(counts * y) + b) <= 0", "(counts * y) + b) < 0"),
    ("perceptron.mistakes", "near the boundary", "(counts * y) + b) <= 0", "(counts * y) + b) < 1"),
    ("perceptron.feature_map", "ignored", "G, counts, b = kernel(X, X)", "G, counts, b = X @ X.T"),
    ("perceptron.budget", None, "_epoch in range(max_epochs)", "_epoch in range(max_epochs + 1)"),
    ("perceptron.novikoff", "every row", "if y[i] * (G[i] @ (counts * y) + b) <= 0:", "if True:"),
    ("perceptron.primal_runs", None, "return w, offset", "return w[1:], offset"),
    ("perceptron.primal_separates", "leaves out the label", "w + eta * label * x", "w + eta * x"),
    ("perceptron.primal_dual", "eta is ignored", PRIMAL_STEP, "w + label * x, offset + label"),
    ("perceptron.primal_mistakes", "near the boundary", "offset) <= 0", "offset) < 1"),
    ("perceptron.primal_budget", None, "_lap in range(max_epochs)", "_lap in range(min(max_epochs, 100))"),
    ("perceptron.primal_novikoff", None, "return w, offset", "return 100 * w, 100 * offset"),
    ("svm.runs", "past the end", "bias = (wish[i] + wish[j]) / 2", "bias = wish[len(y)]"),
    ("svm.feasible", "twice C", "    K, alpha =", "    C = 2 * C\n    K, alpha ="),
    ("svm.feasible", "not held inside", "bend, up[i], down[j])", "bend, up[i], 1.0)"),
    ("svm.weak_duality", "larger C", "    K, alpha =", "    C = 3 * C\n    K, alpha ="),
    ("svm.strong_duality", "lacks its 1/2", "K, alpha = kernel(X, X)", "K, alpha = 2 * kernel(X, X)"),
    ("svm.complementary_slackness", "all points", "(wish[i] + wish[j]) / 2", "wish.mean()"),
    ("svm.hard_margin", None, "    K, alpha =", "    C = 1.0 if C == np.inf else C\n    K, alpha ="),
    ("svm.no_free_vector", "stays at 0", "(wish[i] + wish[j]) / 2", NO_FREE),
    (
        "svm.coincident_points",
        "zero curvature",
        "        move =",
        "        if bend < 1e-9:\n            break\n        move =",
    ),
    ("svm.extreme_scale", None, "return alpha, bias", "return alpha * (alpha > 1e-3), bias"),
    ("svm.primal_runs", None, "return (multipliers * y) @ X, intercept", "return multipliers, intercept"),
    ("svm.primal_dual", "halving C", "np.inner, C,", "np.inner, C / 2,"),
    ("svm.primal_optimal", "wrong sign", "@ X, intercept", "@ X, -intercept"),
    ("svm.primal_hard_margin", None, "np.inner, C,", "np.inner, 1.0 if C == np.inf else C,"),
    ("predict.scores", "leaves out b", "@ (alpha * y) + b\n", "@ (alpha * y)\n"),
]

# A class with a predictor of its own, around each trainer of the right solution.
MODEL = """
class {name}:
    def __init__(self, {knob}):
        self.knob = {knob}

    def fit(self, X, y):
        self.{shown}, self.b = _solve(X, y, {arguments})
        {extra}

    def predict(self, X):
        return np.sign(X @ self.w{bias})
"""
TRAINERS = {
    "primal_perceptron": ("Perceptron", "epochs", "w", "1.0, self.knob"),
    "dual_perceptron": ("Perceptron", "epochs", "alpha", "np.inner, 1.0, self.knob"),
    "svm_primal": ("SVM", "C", "w", "self.knob"),
    "svm_dual": ("SVM", "C", "alpha", "np.inner, self.knob, 1e-6, 5000"),
}
CLASS_CULPRITS = [
    *((f"predict.{part}", "leaves out b", part, "self.alpha * y", "") for part in TRAINERS),
    ("perceptron.weights", "without the labels", "dual_perceptron", "self.alpha", " + self.b"),
    ("svm.weights", "without the labels", "svm_dual", "self.alpha", " + self.b"),
]


def assert_rejected(found, id, cause):
    result = found[id]
    assert result.status == BY_ID[id].severity, result.message
    assert len(result.counterexample.get("X") or result.counterexample["A"]) <= 4
    if cause:
        assert cause in (result.cause or "")


@pytest.mark.parametrize(("id", "cause", "changes"), [(id, cause, rest) for id, cause, *rest in CULPRITS])
def test_a_check_rejects_its_culprit(judge, edited, id, cause, changes):
    assert_rejected(judge(edited(*changes), parts=BY_ID[id].parts), id, cause)


@pytest.mark.parametrize(("id", "cause", "part", "pulls", "bias"), CLASS_CULPRITS)
def test_a_check_rejects_its_culprit_among_classes(judge, edited, id, cause, part, pulls, bias):
    name, knob, shown, arguments = TRAINERS[part]
    extra = f"self.w = ({pulls}) @ X" if shown == "alpha" else "pass"
    source = edited().replace(part, "_solve")
    for other in TRAINERS:
        source = source.replace(other, f"_step_{len(other)}")
    source += MODEL.format(name=name, knob=knob, shown=shown, arguments=arguments, extra=extra, bias=bias)
    found = judge(source, parts=(part,))
    assert_rejected(found, id, cause)
    scored = score(found.report, None)
    assert scored.score < scored.max_score


def test_every_check_has_a_culprit():
    elsewhere = runpy.run_path(str(Path(__file__).parents[1] / "syllabus" / "culprits.py"))["CULPRITS"]
    assert {culprit[0] for culprit in CULPRITS + CLASS_CULPRITS} | set(elsewhere) >= set(BY_ID)
