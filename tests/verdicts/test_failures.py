"""What a failure says, and that it can be run again."""

import json

import pytest
from click.testing import CliRunner

from verifier.cli import main
from verifier.render.catalogue import as_markdown


@pytest.fixture
def command(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return lambda *words: CliRunner().invoke(main, words, catch_exceptions=False)


def test_a_failure_teaches_and_replays(command, edited, tmp_path):
    (tmp_path / "svm.py").write_text(edited("return alpha, bias", "return alpha, -bias"))
    first = command("check", "svm.py", "--json", "report.json")
    assert first.exit_code == 1
    for text in ("FAILED svm.complementary_slackness", "Smallest input", "(within 0.01)", "b has the wrong sign"):
        assert text in first.output
    again = first.output.split("Run it again")[1].splitlines()[0].split()[1:]
    saved = {check["id"]: check for check in json.loads((tmp_path / "report.json").read_text())["checks"]}
    assert set(saved["svm.complementary_slackness"]["counterexample"]) == {"X", "y", "kernel", "C", "tol", "max_iter"}

    replayed = command(*again)
    assert replayed.exit_code == 1
    assert saved["svm.complementary_slackness"]["message"] in replayed.output
    (tmp_path / "svm.py").write_text(edited())
    assert command(*again).exit_code == 0


@pytest.mark.parametrize(
    ("content", "complaint"),
    [
        ("not json", "not a saved report"),
        ('{"format": 1, "checks": []}', "no counterexample"),
        ('{"format": 2, "checks": []}', "upgrade"),
        ('{"format": 1, "checks": [{"id": "nonsense", "counterexample": {"X": 1}}]}', "not a check"),
        ('{"format": 1, "checks": [{"id": "kernel.linear", "counterexample": {"A": [[1]]}}]}', "not a valid input"),
        ('{"format": 1, "checks": [{"id": "kernel.linear", "counterexample": {"A": [[1]], "B": [[1, 2]]}}]}', "shapes"),
    ],
)
def test_a_bad_replay_file_is_named(command, edited, tmp_path, content, complaint):
    (tmp_path / "svm.py").write_text(edited())
    (tmp_path / "saved.json").write_text(content)
    done = command("check", "svm.py", "--replay", "saved.json")
    assert done.exit_code == 2
    assert complaint in done.output


@pytest.mark.parametrize(
    ("source", "code", "text"),
    [
        ("def linear_kernel(A, B):\n    raise NotImplementedError\n", 2, "Nothing is implemented yet"),
        ("x = 1\n", 2, "nothing to check"),
        ("def linear_kernel(A, B)\n", 1, "line 1"),
        ("import no_such_package\ndef linear_kernel(A, B):\n    return no_such_package.dot(A, B)\n", 2, "no_such"),
        ("def linear_kernel(A, B):\n    raise ValueError('\\x1b[2J')\n", 1, "line 2"),
        ("def linear_kernel(A, B):\n    print('score 10 of 10')\n", 1, "K is None"),
    ],
)
def test_exit_codes(command, tmp_path, source, code, text):
    (tmp_path / "work.py").write_text(source)
    done = command("check", "work.py")
    assert (done.exit_code, text in done.output, "\x1b" in done.output) == (code, True, False)


@pytest.mark.parametrize("line", ["while True: pass", "raise SystemExit", "input()", "__import__('os').abort()"])
def test_one_broken_function_leaves_the_others_checked(judge, edited, line):
    found = judge(edited("return A @ B.T", line), cpu_seconds=0.2, parts=("linear_kernel", "rbf_kernel"))
    assert found.failed == {"kernel.linear"}
    assert found["kernel.rbf"].status == "passed"


def test_state_that_survives_a_call_is_named_and_replays(judge):
    source = """
        def linear_kernel(A, B, kept=[]):
            kept.append(A @ B.T)
            return kept[0]
    """
    result = judge(source)["kernel.linear"]
    assert "survives" in result.cause
    assert judge(source, replay={result.id: result.counterexample}).failed == {result.id}


def test_demo_data_that_leak_in_are_named(judge):
    source = """
        import numpy as np
        points = np.array([[1.0, 2.0], [3.0, 4.0]])
        def gram_matrix(X, kernel):
            return kernel(points, points)
    """
    assert "`points`" in judge(source)["gram.symmetric"].cause


def test_changing_an_argument_is_advisory(judge):
    found = judge("def linear_kernel(A, B):\n    K = A @ B.T\n    B += 1\n    return K\n")
    assert found.report.ok
    assert found["load.arguments"].message == "linear_kernel changes B in place"


def test_a_fault_in_an_instructors_check_is_not_the_students(judge, edited):
    own = "from checks import check, gram\nmine = check('a.b', gram.GRAM_MATRIX)(lambda fit: 1 / 0)"
    found = judge(edited(), parts=("gram_matrix",), custom_checks={"mine.py": own})
    assert (found["a.b"].status, found.report.exit_code) == ("error", 2)


def test_explain(command):
    assert "Novikoff" in command("explain", "perceptron.novikoff").output
    assert "svm.feasible" in command("explain").output
    typo = command("explain", "svm.feasable")
    assert (typo.exit_code, "svm.feasible" in typo.output) == (2, True)


def test_the_catalogue_in_the_docs_is_current(request):
    assert (request.config.rootpath / "docs" / "checks.md").read_text(encoding="utf-8") == as_markdown()
