import random
import sys
import types

import hypothesis
import numpy as np
import pytest
from hypothesis.configuration import storage_directory
from sklearn.linear_model import Perceptron
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

import verifier

KERNEL = """
import numpy as np
def rbf_kernel(A, B, gamma):
    {}
    return np.exp(-gamma * ((A[:, None] - B[None]) ** 2).sum(axis=2))
"""


def module_of(source):
    module = types.ModuleType("solver")
    exec(source, vars(module))
    return module


def failures(code):
    report = verifier.verify(code, effort="quick")
    assert report.problem is None and report.parts
    return [result.id for result in report.checks if result.status == "failed"]


@pytest.mark.parametrize(
    "shape", [lambda module: module, lambda module: module.svm_dual, lambda module: {"svm_dual": module.svm_dual}]
)
def test_modules_and_functions(shape, right, wrong):
    assert failures(shape(module_of(right))) == []
    assert failures(shape(module_of(wrong))) == ["svm.complementary_slackness"]


@pytest.mark.parametrize("estimator", [SVC, SVC(C=7, kernel="sigmoid", shrinking=False), Perceptron(tol=None)])
def test_scikit_learn_passes(estimator):
    assert failures(estimator) == []


def test_an_estimators_other_parameters_are_kept():
    assert "svm.feasible" in failures(SVC(class_weight={1: 3}))


def test_a_trained_estimator_is_neither_used_nor_changed():
    trained = Perceptron(tol=None, warm_start=True, max_iter=7).fit(np.eye(5), [0, 1, 0, 1, 1])
    weights = trained.coef_.copy()
    assert failures(trained) == []
    assert trained.max_iter == 7 and (trained.coef_ == weights).all()


@pytest.mark.parametrize(
    ("code", "advice"),
    [
        (make_pipeline(StandardScaler(), SVC()), r"pipeline\[-1\]"),
        (GridSearchCV(SVC(), {}), "its `estimator`"),
        (types.SimpleNamespace(fit=print), "verify its class"),
        ({"svm_dual": 3}, "'svm_dual' is not one"),
        ([SVC()], "cannot verify a list"),
    ],
)
def test_what_cannot_be_verified_is_told_what_can(code, advice):
    with pytest.raises(verifier.InputError, match=advice):
        verifier.verify(code)


def test_the_process_is_left_as_it_was(tmp_path, monkeypatch):
    def state():
        home = storage_directory(intent_to_write=False).path
        return hypothesis.settings.default, home, random.getstate(), repr(np.random.get_state()[1:]), np.geterr()

    monkeypatch.chdir(tmp_path)
    before = state()
    assert verifier.verify(module_of(KERNEL.format("np.random.rand()")), seed=4711, effort="quick").ok
    assert state() == before
    assert not list(tmp_path.iterdir())


def test_coverage_and_breakpoints(project):
    coverage = pytest.importorskip("coverage")
    project.write("impl.py", KERNEL.format("if not hasattr(np, 'seen'): np.seen = 1; breakpoint()"))
    project.write("main.py", "import verifier\nassert verifier.verify('impl.py', in_process=True, effort='quick').ok")
    stopped = project.python("main.py", typed="p sorted(locals())\ncontinue\n")
    assert stopped.returncode == 0 and "['A', 'B', 'gamma']" in stopped.stdout

    project.write("impl.py", KERNEL.format("pass"))
    assert project.python("-m", "coverage", "run", "--include=impl.py", "main.py").returncode == 0
    data = coverage.CoverageData(project.folder / ".coverage")
    data.read()
    assert 5 in data.lines(str(project.folder / "impl.py"))


@pytest.mark.parametrize("name", ["checks", "reference"])
def test_a_module_that_hides_ours_is_named(project, name):
    project.write(f"{name}.py", "")
    run = project.python("-c", "from verifier import verify")
    assert f"ImportError: your own `{name}` ({project.folder / name}.py) hides" in run.stderr


def test_a_notebook_shows_pictures_and_its_own_lines(project, wrong):
    pytest.importorskip("IPython")
    cells = [
        wrong,
        "def linear_kernel(A, B):\n    return A @ B.T + unknown",
        "import verifier\nreport = verifier.verify({'svm_dual': svm_dual, 'linear_kernel': linear_kernel})",
    ]
    project.write(
        "main.py",
        f"""
        from IPython.core.interactiveshell import InteractiveShell
        shell = InteractiveShell.instance(ipython_dir=".")
        for cell in {cells!r}:
            shell.run_cell(cell).raise_error()
        print(ascii(shell.display_formatter.format(shell.user_ns["report"])[0]["text/html"]))
        """,
    )
    html = project.python("main.py").stdout
    assert "<svg" in html and "b has the wrong sign" in html and "return A @ B.T + unknown" in html


def test_a_regression_test_does_not_pass_once_the_code_crashes(wrong):
    report = verifier.verify(module_of(wrong), effort="quick")
    (failure,) = (result for result in report.checks if result.status == "failed")
    crashing = module_of(wrong.replace("return alpha", "return unknown"))
    with pytest.raises(pytest.fail.Exception, match=r"no answer|NameError"):
        verifier.assert_holds(crashing, failure.id, failure.counterexample)


@pytest.mark.skipif(sys.version_info < (3, 14), reason="annotations are deferred from Python 3.14")
def test_annotations_that_only_a_type_checker_can_read():
    def linear_kernel(A: Matrix, B: Matrix) -> Matrix:  # noqa: F821
        return A @ B.T

    assert verifier.verify(linear_kernel, effort="quick").ok
