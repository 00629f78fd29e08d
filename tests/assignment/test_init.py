"""The template, and the handouts that are cut from it."""

import ast
import inspect
import json
from importlib.resources import files

import pytest
import yaml
from click.testing import CliRunner

from checks.catalogue import PARTS
from student_template import template
from verifier.assignment import load_assignment
from verifier.commands.init import command
from verifier.handout import stubs
from verifier.handout.folder import presets


def init(*arguments):
    return CliRunner().invoke(command, list(map(str, arguments)), catch_exceptions=False)


def functions(code):
    return [node.name for node in ast.parse(code).body if isinstance(node, ast.FunctionDef)]


def code_cells(notebook):
    return "\n".join("".join(cell["source"]) for cell in json.loads(notebook)["cells"] if cell["cell_type"] == "code")


def test_the_script_and_the_notebook_are_in_step():
    assert stubs.script() == (files("student_template") / "template.py").read_text()
    assert stubs.notebook() == (files("student_template") / "template.ipynb").read_text()


@pytest.mark.parametrize("name", PARTS)
def test_every_part_has_a_stub_that_takes_what_the_checks_pass(name):
    stub = getattr(template, name)
    assert tuple(inspect.signature(stub).parameters) == PARTS[name].parameters
    with pytest.raises(NotImplementedError):
        stub(*PARTS[name].parameters)


@pytest.mark.parametrize("preset", presets())
def test_a_preset_is_worth_100_and_hands_out_its_parts(preset, tmp_path):
    init(tmp_path, "--preset", preset)
    assignment = load_assignment(tmp_path / "assignment.toml")
    assert sum(criterion.points for criterion in assignment.rubric) == pytest.approx(100)
    costs_another = {id for criterion in assignment.rubric for id in criterion.earns_with}
    assert all(each.points > 0 or each.advisory or each.id in costs_another for each in assignment.rubric)
    assert sorted(functions((tmp_path / "solution.py").read_text())) == sorted(presets()[preset].parts)
    assert sorted(functions(code_cells((tmp_path / "solution.ipynb").read_text()))) == sorted(assignment.parts)


def test_parts_replace_those_of_a_preset(tmp_path):
    init(tmp_path, "--parts", "rbf_kernel, svm_primal", "--parts", "rbf_kernel")
    assignment = load_assignment(tmp_path)
    assert assignment.parts == ("rbf_kernel", "svm_primal") and "cvxpy" in assignment.allowed_imports


def test_nothing_is_overwritten_and_missing_files_follow_the_assignment(tmp_path):
    own = {"assignment.toml": "title = 'Übung \"\"\" \\N'\nparts = ['gram_matrix']", "solution.ipynb": "my work"}
    for name, text in own.items():
        (tmp_path / name).write_text(text, encoding="utf-8")
    assert init(tmp_path).output.count("Kept") == 2
    assert {name: (tmp_path / name).read_text(encoding="utf-8") for name in own} == own
    script = (tmp_path / "solution.py").read_text(encoding="utf-8")
    assert functions(script) == ["gram_matrix"]
    assert ast.get_docstring(ast.parse(script)).startswith('Übung """ \\N\n')


@pytest.mark.parametrize(
    ("option", "typo", "meant"), [("--preset", "percepton", "perceptron"), ("--parts", "rbf", "rbf_kernel")]
)
def test_a_typo_writes_nothing(tmp_path, option, typo, meant):
    with pytest.raises(ValueError, match=f"the nearest is '{meant}'"):
        init(tmp_path / "hw", option, typo)
    assert not (tmp_path / "hw").exists()


def test_the_workflow_installs_the_wheel_beside_it(tmp_path):
    init(tmp_path, "--parts", "gram_matrix", "--github-actions")
    steps = yaml.safe_load((tmp_path / ".github/workflows/verify.yml").read_text())["jobs"]["verify"]["steps"]
    [install] = [step["run"].split() for step in steps if "pip install" in step.get("run", "")]
    assert (tmp_path / install[4]).is_file() and "matplotlib" in install
