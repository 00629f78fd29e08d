"""The generated cases reach the places that they aim at, and the search for legal mistakes is right."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from checks.catalogue import PARTS
from checks.perceptron.problems import PerceptronCase
from checks.sampling import cases_for, draw
from checks.strategies import labelled
from checks.style import TEMPLATE

SVM_CORNERS = {
    "two points": lambda case: len(case.y) == 2,
    "n < d or n = d": lambda case: len(case.y) <= case.X.shape[1],
    "no free vector": lambda case: case.ordinary and not case.optimum.has_free_vector,
    "free and bound vectors": lambda case: not case.may_lack_free_vector and case.optimum.alpha.max() == case.C,
    "large alphas": lambda case: case.optimum.alpha.max() > 10,
    "coincident points": lambda case: case.coincident,
    "hard margin": lambda case: case.hard,
}
PERCEPTRON_CORNERS = {
    "inseparable": lambda case: case.novikoff.bound == np.inf,
    "nearly tight bound": lambda case: case.ample and len(case.cyclic_mistakes) > 0.8 * case.novikoff.bound,
    "one outcome for every order": lambda case: case.ample and case.linear and case.sequences.forced,
}


@pytest.mark.parametrize("seed", [0, 1])
@pytest.mark.parametrize(("part", "corners"), [("svm_dual", SVM_CORNERS), ("dual_perceptron", PERCEPTRON_CORNERS)])
def test_cases_reach_every_corner(part, corners, seed):
    cases = cases_for(PARTS[part], TEMPLATE, seed, "default")
    assert [name for name, holds in corners.items() if sum(map(holds, cases)) < 3] == []


def test_drawing_is_repeatable_and_writes_nothing(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    aim = PARTS["svm_dual"].aims[1]
    first, second, other = (repr(draw.__wrapped__(aim, seed, "quick")) for seed in (3, 3, 4))
    assert first == second != other
    assert not list(tmp_path.iterdir())


@settings(derandomize=True, database=None, deadline=None, max_examples=60)
@given(labelled(n=(2, 4), d=(1, 2)), st.lists(st.integers(0, 3), max_size=12))
def test_any_run_of_real_mistakes_is_found_legal(data, visits):
    case = PerceptronCase(*data)
    counts = np.zeros(len(case.y), dtype=int)
    for row in np.array(visits, dtype=int) % len(case.y):
        counts[row] += case.y[row] * ((case.K[row] + 1) @ (counts * case.y)) <= 0
    state = np.append((counts * case.y) @ case.X, counts @ case.y)
    assert case.sequences.reaches(tuple(counts.tolist())) is True
    assert case.sequences.reaches_state(state, counts.sum(), counts.sum()) is True


def test_a_step_on_a_point_that_is_right_is_not_legal():
    sequences = PerceptronCase(np.array([[3.0, 3], [4, 3], [1, 1]]), np.array([1.0, 1, -1])).sequences
    assert sequences.reaches((2, 0, 5)) is True
    assert sequences.reaches((2, 0, 0)) is False
    assert sequences.reaches_state(np.array([6.0, 6, 2]), 0, 3) is False
