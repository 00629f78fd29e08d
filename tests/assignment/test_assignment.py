"""Reading assignment.toml."""

import pytest

from checks.catalogue import CHECKS
from verifier.assignment import load_assignment
from verifier.errors import InputError
from verifier.settings import Settings

PARTS = 'parts = ["svm_dual", "linear_kernel", "rbf_kernel"]\n'
OWN_CHECK = """
from checks.claim import check, expect_equal
from checks.kernel import RBF_KERNEL

@check("course.{name}", RBF_KERNEL, points=3)
def bounded(fit):
    "No entry exceeds 1."
    expect_equal("K", fit.K, fit.K.clip(max=1))
"""


@pytest.fixture
def load(tmp_path):
    def load(content):
        path = tmp_path / "assignment.toml"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return load_assignment(path)

    return load


def points(assignment, family):
    return {c.id: c.points for c in assignment.rubric if c.id.startswith(f"{family}.")}


def test_every_key_reaches_the_settings(load):
    assignment = load(
        'parts = ["dual_perceptron"]\neffort = "quick"\nallowed_imports = []\n'
        '[limits]\ncpu_seconds = 5\nmemory_mb = 512\n[perceptron]\norder = "restart"\nties = "positive"'
    )
    assert assignment.settings(7) == Settings(
        seed=7,
        effort="quick",
        parts=("dual_perceptron",),
        allowed_imports=(),
        cpu_seconds=5,
        memory_mb=512,
        perceptron_order="restart",
        perceptron_ties="positive",
    )
    assert {part for criterion in assignment.rubric for part in criterion.parts} == {"dual_perceptron"}


def test_a_family_shares_what_its_named_checks_leave(load):
    assignment = load(
        PARTS + 'advisory = ["svm.no_free_vector"]\n[points]\nsvm = 61\n"svm.hard_margin" = 7\nkernel.rbf = 2.5'
    )
    svm = points(assignment, "svm")
    assert sum(svm.values()) == pytest.approx(61, abs=1e-9)
    assert (svm["svm.hard_margin"], svm["svm.no_free_vector"]) == (7, 0)
    weights = {check.id: check.points for check in CHECKS}
    assert svm["svm.strong_duality"] / svm["svm.feasible"] == pytest.approx(
        weights["svm.strong_duality"] / weights["svm.feasible"], rel=0.01
    )
    assert points(assignment, "kernel") == {"kernel.linear": weights["kernel.linear"], "kernel.rbf": 2.5}


def test_hidden_takes_ids_and_families(load):
    rubric = load(PARTS + 'hidden = ["kernel", "svm.hard_margin"]').rubric
    assert {criterion.id for criterion in rubric if criterion.hidden} == {
        "kernel.linear",
        "kernel.rbf",
        "svm.hard_margin",
    }


@pytest.mark.parametrize("saved", ["\ufeff{}", "{}\n\n", "\n# Übung 三\n{}"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_it_reads_the_same_however_an_editor_saved_it(load, saved, newline):
    text = f'title = "Übung 三"\n{PARTS}[points]\nsvm = 2.5\n'
    assert load(saved.format(text).replace("\n", newline)) == load(text)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (PARTS + "hiden = []", "'hiden'; the nearest is 'hidden'"),
        (PARTS + "[limits]\ncpu = 1", "'cpu'; the nearest is 'cpu_seconds'"),
        (PARTS + '[perceptron]\norder = "Cyclic"', "'Cyclic'; the nearest is 'cyclic'"),
        ('parts = ["SVM_dual"]', "'SVM_dual'; the nearest is 'svm_dual'"),
        (PARTS + 'advisory = ["svm.feasable"]', "the nearest is 'svm.feasible'"),
        (PARTS + "[points]\nkernels = 1", "the nearest is 'kernel'"),
        (PARTS + '[points]\nhidden = ["svm"]', "hidden belongs above"),
        (PARTS + "[points]\nsvm = 2,5", "line 3.*write decimals with a point"),
        (PARTS + "[points]\nsvm = 9\nsvm.hard_margin = 1", "put a check id in quotes"),
        (PARTS + "title = \u201cHomework\u201d", "straight quotes"),
        ('parts = ["svm_dual"; "rbf_kernel"]', "with commas"),
        (PARTS + "[points]\nsvm = nan", "svm must be a number"),
        (PARTS + "[points]\nsvm = -1", "svm must be a number"),
        (PARTS + '[points]\nsvm = "5"', "without quotes"),
        (PARTS + '[points]\nsvm = 1\n"svm.hard_margin" = 2', "1 to the family svm, but 2 to its checks"),
        (PARTS + "[points]\ngram = 5", "gram, which is advisory or needs a function not in parts"),
        (PARTS + "[limits]\ncpu_seconds = 0", "limits.cpu_seconds"),
        (PARTS + "format\u00a0= 1", "not an ordinary one"),
        (PARTS + "seed = 4", "holds no seed"),
        (PARTS + 'allowed_imports = ["scikit-learn"]', "'scikit-learn' is not a name that can be imported"),
        (PARTS + "format = 2", "reads format 1"),
        (PARTS + 'check_files = ["gone.py"]', "cannot read .*gone.py"),
        ("", "parts"),
        ("parts = []", "parts"),
        pytest.param("parts = " + "[" * 5000, "nested", id="deep"),
        pytest.param("#" * 2**21, "larger than 1 MB", id="large"),
        (PARTS.encode("utf-16"), "save it as UTF-8"),
    ],
)
def test_a_mistake_is_named(load, content, message):
    with pytest.raises(InputError, match=f"(?s){message}"):
        load(content)


def test_students_need_not_have_a_hidden_check_file(load, tmp_path):
    for name in ("open", "secret"):
        (tmp_path / f"{name}.py").write_text(OWN_CHECK.format(name=name))
    text = PARTS + 'check_files = ["open.py"]\nhidden_check_files = ["secret.py"]\n[points]\n"course.secret" = 9'
    full = load(text)
    assert [(c.id, c.points, c.hidden) for c in full.rubric[-2:]] == [
        ("course.open", 3, False),
        ("course.secret", 9, True),
    ]
    assert list(full.settings(0).custom_checks) == ["open.py", "secret.py"]

    (tmp_path / "secret.py").unlink()
    theirs = load(text)
    assert theirs.rubric == full.rubric[:-1]
    with pytest.raises(InputError, match=r"secret\.py is missing"):
        theirs.require_complete()


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("\nundefined", "own.py, line 2: NameError"),
        ("def", "own.py: SyntaxError"),
        ("", "own.py defines no check"),
        (OWN_CHECK.replace("RBF", "SIGMOID"), "reads sigmoid_kernel, which must be in parts"),
    ],
)
def test_a_faulty_check_file_is_named(load, tmp_path, source, message):
    (tmp_path / "own.py").write_text(source)
    with pytest.raises(InputError, match=message):
        load(PARTS + 'check_files = ["own.py"]')
