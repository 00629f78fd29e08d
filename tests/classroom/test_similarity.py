import inspect
import re
from pathlib import Path

import pytest

import student_template
from reference import perceptron
from verifier.classroom.similarity import SOLVER, Lookalikes, Match, shapes

EXAMPLES = Path(__file__).parents[2] / "examples" / "class"
AARDVARK, FERRET, DINGO = ((EXAMPLES / f"{name}.py").read_text() for name in ("aardvark", "ferret", "dingo"))


def matches(teams=(), **work):
    lookalikes = Lookalikes()
    for student, code in work.items():
        lookalikes.add(student, "a team" if student in teams else "", shapes(code))
    return lookalikes.matches()


def test_names_comments_and_order_hide_nothing():
    shuffled = "\n".join(reversed(re.split(r"\n(?=def )", FERRET))).replace("\n", "\r\n")
    assert matches(a=AARDVARK, b=shuffled, c=DINGO) == [Match("all of their code", ["a", "b"])]


def test_one_long_function_is_enough_even_beside_a_broken_cell():
    borrowed = DINGO[: DINGO.index("def svm_dual")] + "%time x\ndef broken(:\n" + FERRET[FERRET.index("def svm_dual") :]
    assert matches(a=AARDVARK, b=borrowed) == [Match("the function svm_dual", ["a", "b"])]


@pytest.mark.parametrize(
    ("old", "new"), [("min(", "max("), ("/ 2", "/ 3"), ("argmax", "argmin"), ("-= y[j]", "-= y[i]")]
)
def test_different_logic_is_different(old, new):
    assert matches(a=AARDVARK, b=AARDVARK.replace(old, new)) == []


def test_the_template_a_one_liner_and_a_team_are_not_copies():
    template = (Path(student_template.__file__).parent / "template.py").read_text()
    little = template.replace("raise NotImplementedError", "return A @ B.T", 1)
    assert matches(a=template, b=template, c=little, d=little) == []
    assert matches(teams="ab", a=AARDVARK, b=AARDVARK) == []


def test_a_copy_of_our_solver():
    code = inspect.getsource(perceptron)
    solver = max(shapes(code), key=lambda shape: shape.size)
    assert solver.size >= SOLVER
    found = matches(a=re.sub(r"\by\b", "labels", code))
    assert Match(f"the toolkit's own {solver.name} in reference/perceptron.py", ["a"]) in found


@pytest.mark.parametrize(
    "expression",
    ["1+" * 24_000 + "1", "(" * 20_000, "-" * 40_000 + "1", "x" + ".y" * 24_000, "\0", "x " * 10**6],
    ids=len,
)
def test_code_too_deep_or_broken_to_parse_is_left_out(expression):
    assert [shape.name for shape in shapes(f"def f():\n    return {expression}\ndef g(x): return x")][-1] == "g"
