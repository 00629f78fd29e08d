"""Code of other shapes is understood, and no convention hides a bug."""

import pytest

PERCEPTRON = """
import numpy as np

class Perceptron:
    def __init__(self, rate=0.1, n_iter=50):
        self.rate, self.n_iter = rate, n_iter

    def fit(self, inputs, targets):
        self.weights, self.threshold = np.zeros(inputs.shape[1]), 0.0
        for _ in range(self.n_iter):
            for x, t in zip(inputs, targets):
                if t * (x @ self.weights - self.threshold) <= 0:
                    self.weights += self.rate * t * x
                    self.threshold -= self.rate * t

    def predict(self, inputs):
        return np.sign(inputs @ self.weights - self.threshold)
"""
SVM = """
class SVM:
    def __init__(self, C=1.0, kernel=np.inner):
        self.C, self.kernel = C, kernel

    def fit(self, X, y):
        alpha, self.b = _step(X, y, self.kernel, self.C, 1e-6, 5000)
        kept = alpha > 0
        self.alpha, self.sv_x, self.sv_y = alpha[kept], X[kept], y[kept]
"""


@pytest.fixture
def svm(edited):
    """The class above, on top of the right solver under a name that says nothing."""
    solver = "def _step" + edited().split("def svm_dual")[1].split("def svm_primal")[0]
    return lambda *changes: edited(*changes, source="import numpy as np\n" + solver + SVM)


def test_a_negated_bias_is_a_convention_when_the_predictor_agrees(judge):
    report = judge(PERCEPTRON).report
    assert report.ok
    assert "b is minus `threshold`" in report.bindings[0]


@pytest.mark.parametrize(
    "change",
    [
        ("np.sign(inputs @ self.weights - self", "np.sign(inputs @ self.weights + self"),
        ("self.threshold -= self.rate * t", "pass"),
        ("np.sign(inputs @ self.weights - self.threshold)", "np.ones(len(inputs))"),
    ],
)
def test_a_bug_is_not_read_as_a_convention(judge, edited, change):
    assert judge(edited(*change, source=PERCEPTRON)).report.exit_code == 1


def test_code_for_two_features_is_asked_about_two(judge, edited):
    report = judge(edited("inputs.shape[1]", "2", source=PERCEPTRON)).report
    assert report.ok
    assert "two features only" in report.bindings[0]


def test_pruned_alphas_are_put_back_in_their_rows(judge, svm):
    found = judge(svm())
    assert found.report.ok
    assert found["svm.coincident_points"].status == "passed"


def test_a_kernel_that_is_taken_and_not_used_is_a_fault(judge, svm):
    assert "ignored" in judge(svm("y, self.kernel,", "y, np.inner,"))["svm.strong_duality"].cause


def test_another_C_is_never_a_convention(judge, svm):
    assert "twice C" in judge(svm("self.C, 1e-6", "2 * self.C, 1e-6"))["svm.feasible"].cause


def test_a_built_in_C_is_measured(judge, svm):
    report = judge(svm("C=1.0, ", "", "= C, kernel", "= 10.0, kernel")).report
    assert report.ok
    assert "C is fixed at 10" in report.bindings[0]


def test_an_smo_that_shows_only_w_has_its_corners_set_apart(judge, svm):
    source = svm(
        *(", kernel=np.inner", ", "),
        *("= C, kernel", "= C, np.inner"),
        *("self.alpha, self.sv_x, self.sv_y = alpha[kept], X[kept], y[kept]", "self.w = (alpha * y) @ X"),
        *("(wish[i] + wish[j]) / 2", "wish[i] if ((alpha > 1e-9) & (alpha < C - 1e-9)).any() else 0.0"),
    )
    assert "svm.no_free_vector" in judge(source).failed <= {"svm.no_free_vector", "svm.coincident_points"}


def test_an_unknown_built_in_kernel_gives_no_verdict(judge, svm):
    rbf = "lambda A, B: np.exp(-0.37 * ((A[:, None] - B) ** 2).sum(axis=2))"
    report = judge(svm(", kernel=np.inner", "", "= C, kernel", f"= C, {rbf}")).report
    assert (report.exit_code, "kernel built in" in report.problem) == (2, True)


def test_an_unknown_parameter_gives_an_adapter_to_fill_in(judge, svm):
    report = judge(svm("C=1.0,", "flavour, C=1.0,")).report
    assert report.exit_code == 2
    assert "submission.SVM(flavour=..., C=C, kernel=kernel)" in report.adapter


def test_another_algorithm_is_not_accused(judge):
    source = """
        import numpy as np
        class Model:
            def fit(self, X, y, lr=0.1):
                self.w, self.b = np.linalg.lstsq(X, -y, rcond=None)[0] / 3, 0.1
    """
    assert judge(source).report.exit_code == 2


@pytest.mark.parametrize(
    ("signature", "exponent", "code"),
    [
        ("gaussian_kernel(u, v, sigma=2.0)", "-((u - v) @ (u - v)) / (2 * sigma**2)", 0),
        ("gaussian_kernel(u, v, sigma=2.0)", "-np.linalg.norm(u - v) / (2 * sigma**2)", 1),
        ("rbf_kernel(A, B, gamma)", "-((A[:, None] - B) ** 2).sum(axis=2) / gamma", 1),
        ("rbf_kernel(X1, X2, gamma)", "-((X1[:, None] - X2) ** 2).sum(axis=2) / gamma", 1),
        ("rbf_kernel(gamma, A, B)", "-((A[:, None] - B) ** 2).sum(axis=2) * gamma", 0),
    ],
)
def test_kernel_functions(judge, signature, exponent, code):
    assert judge(f"import numpy as np\ndef {signature}:\n    return np.exp({exponent})\n").report.exit_code == code


@pytest.mark.parametrize(
    ("signature", "formula", "code"),
    [
        ("polynomial_kernel(x, y, p=3)", "(1 + x @ y) ** p", 0),
        ("polynomial_kernel(x, y, p=3)", "1 + (x @ y) ** p", 1),
        ("polynomial_kernel(x, y, p=3)", "(1 + x @ y) ** 3", 1),
        ("polynomial_kernel(x, y, p=3)", "(7 + x @ y) ** p", 2),
        ("sigmoid_kernel(x, y, alpha=0.01, c=0)", "np.tanh(alpha * (x @ y) + c)", 0),
        ("sigmoid_kernel(x, y, alpha=0.01, c=0)", "np.tanh(alpha * (x @ y)) + c", 1),
    ],
)
def test_kernels_of_one_pair(judge, signature, formula, code):
    assert judge(f"import numpy as np\ndef {signature}:\n    return {formula}\n").report.exit_code == code


@pytest.mark.parametrize("flag", ["fit_intercept", "bias"])
def test_an_optional_bias_is_switched_on(judge, edited, flag):
    source = edited(
        *("n_iter=50):", f"n_iter=50, {flag}=False):\n        self.shifts = {flag} is True"),
        *("-= self.rate * t", "-= self.rate * t * self.shifts"),
        source=PERCEPTRON,
    )
    assert judge(source).report.ok


def test_a_model_that_shows_nothing_is_not_accused(judge):
    source = """
        class KernelPerceptron:
            def __init__(self, kernel=None, T=20):
                self.kernel, self.T = kernel or (lambda a, b: sum(p * q for p, q in zip(a, b))), T
            def fit(self, X, y):
                self.errors = []
                for x, t in list(zip(X, y)) * self.T:
                    if t * sum(c * (self.kernel(s, x) + 1) for s, c in self.errors) <= 0:
                        self.errors.append((x, t))
    """
    assert "where it keeps" in judge(source).report.problem


SCORES = """
    def predict(self, X):
        return np.sign(self.kernel(X, self.sv_x) @ (self.alpha * self.sv_y) + self.b)

    def decision_function(self, X):
        return self.kernel(X, self.sv_x) @ (self.alpha * SIGNED

    def gaussian(self, A, B):
        return 0
"""


@pytest.mark.parametrize(
    ("rest", "failed"),
    [("self.sv_y) + self.b", set()), ("-self.sv_y) - self.b", set()), ("1) + self.b", {"predict.svm_dual"})],
)
def test_a_decision_function_is_checked_beside_predict(judge, svm, rest, failed):
    found = judge(svm() + SCORES.replace("SIGNED", rest))
    assert found.failed == failed
    assert "`gaussian` is not checked" in found.report.bindings[0]


LINEAR_PATH = """
def gaussian(A, B):
    return np.exp(-0.5 * ((A[:, None] - B) ** 2).sum(axis=2))

class SVM:
    def __init__(self, C=1.0, kernel=DEFAULT, gamma="scale"):
        self.C, self.gamma, self.linear = C, gamma, kernel in ("linear", np.inner)
        self.kernel = {"linear": np.inner, "rbf": lambda A, B: gaussian(A, B) ** (2 * gamma)}.get(kernel, kernel)

    def fit(self, X, y):
        self.alpha, self.b = _step(X, y, self.kernel, self.C, 1e-6, 5000)
        self.X, self.y = X, y

    def predict(self, X):
        if self.linear:
            return np.sign(X @ self.X.T @ (self.alpha * self.y) SIGN self.b)
        return np.sign(self.kernel(X, self.X) @ (self.alpha * self.y) + self.b)
"""


@pytest.mark.parametrize("default", ['"rbf"', "np.inner"])
@pytest.mark.parametrize(("sign", "failed"), [("+", set()), ("-", {"predict.svm_dual"})])
def test_a_path_for_the_linear_kernel_is_checked(judge, svm, default, sign, failed):
    found = judge(svm(SVM, LINEAR_PATH, "DEFAULT", default, "SIGN", sign))
    assert found.failed == failed
    assert 'gamma="scale" is not checked' in found.report.bindings[-1]


def test_positional_only_parameters(judge, edited):
    assert judge(
        edited("inputs, targets):\n        self", "inputs, targets, /):\n        self", source=PERCEPTRON)
    ).report.ok


DECAYING = """
import numpy as np

def train_svm(X, y, C=1.0, lr=0.01, epochs=3000):
    w, b = np.zeros(X.shape[1]), 0.0
    for t in range(epochs):
        pull, step = C * y * (y * (X @ w + b) < 1), lr / (1 + 0.01 * t)
        w, b = w - step * (w - pull @ X), b + step * pull.sum()
    return w, b
"""


@pytest.mark.parametrize(("penalty", "code"), [("(w -", 0), ("(2 * w -", 1)])
def test_a_step_that_decays_is_not_a_fault(judge, edited, penalty, code):
    assert judge(edited("(w -", penalty, source=DECAYING)).report.exit_code == code


KERNEL_CLASS = """
class RBF:
    def __init__(self, sigma=1.0):
        self.sigma = sigma

    def __call__(self, A, B):
        return np.exp(SIGN((A[:, None] - B) ** 2).sum(axis=2) / (2 * self.sigma**2))
"""


@pytest.mark.parametrize(("sign", "failed"), [("-", set()), ("+", {"kernel.rbf"})])
def test_a_kernel_class_is_checked(judge, svm, sign, failed):
    found = judge(svm() + KERNEL_CLASS.replace("SIGN", sign))
    assert "rbf_kernel" in found.report.parts
    assert found.failed == failed


def test_a_librarys_function_is_not_the_students(judge, edited):
    found = judge("from sklearn.metrics import roc_curve\n" + edited(), effort="quick")
    assert found.report.ok
    assert "roc_curve" not in found.report.parts


KERNEL_SVM = """
class SVM:
    def __init__(self, C=1.0, kernel="linear", degree=3):
        self.C, self.kernel, self.degree = C, kernel, degree

    def fit(self, X, y):
        formulas = {
            "linear": np.inner,
            "rbf": lambda A, B: np.exp(-0.5 * ((A[:, None] - B) ** 2).sum(axis=2)),
            "poly": lambda A, B: (A @ B.T + 1) ** self.degree,
        }
        self.alpha, self.b = _step(X, y, formulas[self.kernel], self.C, 1e-6, 5000)
"""


@pytest.mark.parametrize(
    ("change", "code", "said"),
    [
        ((), 0, "rbf (gamma = 0.5), polynomial (coef0 = 1)"),
        (("-0.5 *", "-0.45 *"), 0, "its rbf kernel, whose constants are unknown, is not checked"),
        (("-0.5 *", "-1 / A.shape[1] *"), 0, "its rbf kernel, whose"),
        (("A @ B.T + 1", "A @ B.T / A.shape[1] + 1"), 0, "its polynomial kernel, whose"),
        (("(A @ B.T + 1) ** self.degree", "(A @ B.T) ** (self.degree + 2) + 1"), 1, "polynomial"),
        (("(A @ B.T + 1) ** self.degree", "A @ B.T + 1 ** self.degree"), 1, "polynomial"),
        (('"linear": np.inner,', '"linear": np.inner, "sigmoid": np.inner,'), 0, "its sigmoid kernel is not checked"),
        (("** self.degree", "** 2"), 1, "polynomial"),
        (('"poly"', '"other"', "formulas[self.kernel]", 'formulas.get(self.kernel, formulas["other"])'), 0, "polyno"),
    ],
)
def test_a_kernels_built_in_constants_are_used_only_if_exact(judge, svm, edited, change, code, said):
    report = judge(edited(*change, source=svm(SVM, KERNEL_SVM))).report
    assert report.exit_code == code
    assert said in report.bindings[0]


@pytest.mark.parametrize(
    ("change", "said"),
    [
        (("** self.degree", "^ self.degree"), 'the kernel "poly" gave TypeError'),
        (('"poly"', '"curvy"'), "none of the usual names selects a polynomial kernel"),
    ],
)
def test_a_kernel_that_cannot_be_reached_is_not_passed(judge, svm, edited, change, said):
    report = judge(edited(*change, source=svm(SVM, KERNEL_SVM))).report
    assert report.exit_code == 2
    assert said in report.problem


@pytest.mark.parametrize(("shown", "code"), [("(inputs - self.mean) / self.spread", 2), ("inputs", 1)])
def test_a_model_that_rescales_its_data_is_blamed_only_if_its_predictor_does_not(judge, edited, shown, code):
    scaling = "self.mean, self.spread = inputs.mean(axis=0), inputs.std(axis=0) + 1e-9"
    source = edited(
        *("        for _", f"        {scaling}\n        for _"),
        *("zip(inputs,", "zip((inputs - self.mean) / self.spread,"),
        *("np.sign(inputs @", f"np.sign({shown} @"),
        source=PERCEPTRON,
    )
    assert judge(source).report.exit_code == code


PENALISED_BIAS = """
import numpy as np

def svm_dual(X, y, kernel, C, tol, max_iter):
    alpha, Q = np.zeros(len(y)), (kernel(X, X) + 1) * np.outer(y, y)
    for i in list(range(len(y))) * max_iter:
        alpha[i] = min(max(alpha[i] + (1 - Q[i] @ alpha) / Q[i, i], 0), C)
    return alpha, alpha @ y
"""


def test_a_regularised_bias_is_named_and_is_a_fault_only_in_the_template(judge):
    assert "penalised" in judge(PENALISED_BIAS, effort="quick")["svm.feasible"].cause
    report = judge(PENALISED_BIAS.replace("svm_dual", "liblinear_svm")).report
    assert (report.exit_code, "regularised" in report.problem) == (2, True)


TRAIN = """
import numpy as np

def train_dual_perceptron(X, y, kernel, epochs=100):
    alpha, b, K = np.zeros(len(y)), 0.0, kernel(X, X)
    for _ in range(epochs):
        for i in range(len(y)):
            if y[i] * (K[i] @ (alpha * y) + b) <= 0:
                alpha[i], b = alpha[i] + 1, b + y[i]
    return RETURNED

def predict(PARAMETERS):
    return np.sign(SCORE)
"""


@pytest.mark.parametrize(("bias", "code"), [(" + ", 0), (" - ", 1)])
@pytest.mark.parametrize(
    ("returned", "parameters", "score"),
    [
        ("alpha, b", "X_train, y_train, alpha, b, kernel, X", "kernel(X, X_train) @ (alpha * y_train) ± b"),
        ("alpha, b", "x, X, y, alphas, bias, kernel=np.inner", "kernel(x, X) @ (alphas * y) ± bias"),
        (
            "dict(alpha=alpha, b=b, X=X, y=y, k=kernel)",
            "model, points",
            "model['k'](points, model['X']) @ (model['alpha'] * model['y']) ± model['b']",
        ),
    ],
)
def test_a_predictor_beside_the_trainer_is_checked(judge, edited, returned, parameters, score, bias, code):
    changes = ("RETURNED", returned, "PARAMETERS", parameters, "SCORE", score.replace(" ± ", bias))
    report = judge(edited(*changes, source=TRAIN)).report
    assert "its predictor is `predict`" in report.bindings[0]
    assert report.exit_code == code


def test_a_bias_absorbed_into_the_kernel_is_understood(judge, edited):
    score = "(kernel(x, X) + 1) @ (alpha * y)"
    changes = ("RETURNED", "alpha", "PARAMETERS", "x, X, y, alpha, kernel", "SCORE", score)
    report = judge(edited(*changes, source=TRAIN)).report
    assert report.ok
    assert "b is sum(alpha y)" in report.bindings[0]


def test_a_predictor_that_cannot_be_called_is_named(judge, edited):
    changes = ("RETURNED", "alpha, b", "PARAMETERS", "this, that, other", "SCORE", "this")
    assert "`predict` is not checked" in judge(edited(*changes, source=TRAIN)).report.bindings[0]


def test_a_predictor_that_ignores_its_points_fails(judge, edited):
    source = edited(
        "np.sign(inputs @",
        "np.sign(self.X @",
        "        for _",
        "        self.X = inputs\n        for _",
        source=PERCEPTRON,
    )
    assert "whatever points it is given" in judge(source)["predict.primal_perceptron"].message


@pytest.mark.parametrize(
    "source",
    [
        """
        import numpy as np
        def perceptron(X, y, epochs):  # samples in columns
            w, b = np.zeros(X.shape[0]), 0.0
            for _ in range(epochs):
                for x, label in zip(X.T, y):
                    if label * (w @ x + b) <= 0:
                        w, b = w + label * x, b + label
            return w, b
        """,
        """
        def train_weights(rows, l_rate, n_epoch):  # the label is each row's last entry
            return [0.0] * len(rows[0])
        """,
    ],
)
def test_data_in_another_layout_give_an_adapter(judge, source):
    report = judge(source).report
    assert report.exit_code == 2
    assert "def primal_perceptron(" in report.adapter


def test_a_helper_that_trains_does_not_cost_the_verdict(judge, svm):
    assert judge(svm() + "\ndef train_model(table, epochs):\n    return SVM().fit(*table)\n").report.ok


def test_steps_of_unit_length_are_not_blamed_for_rounding(judge, edited):
    step = "self.rate * t / np.sqrt(x @ x + 1)"
    source = edited("+= self.rate * t * x", f"+= {step} * x", "-= self.rate * t", f"-= {step}", source=PERCEPTRON)
    assert all(judge(source, seed=seed).report.ok for seed in range(3))


def test_a_slip_is_named_under_either_tie_rule(judge, edited):
    changes = ("t * (x @ self.weights - self.threshold) <= 0", "(x @ self.weights >= self.threshold) != (t > 0)")
    found = judge(edited(*changes, "range(self.n_iter)", "range(1)", source=PERCEPTRON))
    assert "first pass" in found["perceptron.primal_separates"].cause
