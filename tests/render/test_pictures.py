"""Pictures show what the numbers say, and are left out when they cannot."""

import re
from xml.etree import ElementTree

import numpy as np
import pytest

from verifier.render.pictures import draw
from verifier.render.pictures.canvas import GREEN, INK, RED
from verifier.report import Result

LINEAR, RBF = {"name": "linear"}, {"name": "rbf", "gamma": 0.5}
THREE = {"X": [[3, 3], [4, 3], [1, 1]], "y": [1, 1, -1]}
XOR = {"X": [[0, 0], [1, 1], [1, 0], [0, 1]], "y": [1, 1, -1, -1]}
STEP = {"K": [[0, 0], [0, 1]], "y": [-1, 1], "alpha": [0, 0], "i": 0, "j": 1, "C": 3}
MODEL = {**THREE, "alpha": [1, 0, 2], "b": 2, "kernel": LINEAR, "X_new": [[0, 0], [1, 2]]}

# A part, its arguments, what it returned, and how many panels that gives.
EXAMPLES = {
    "primal": ("svm_primal", {**THREE, "C": "inf"}, {"w": [1, 0], "b": -2}, 2),
    "dual": ("svm_dual", {**XOR, "kernel": RBF, "C": 10}, {"alpha": [10, 6, 8, 8], "b": 0.1}, 2),
    "line": ("svm_dual", {"X": [[0], [1]], "y": [-1, 1], "kernel": LINEAR, "C": 10}, {"alpha": [2, 2], "b": -0.5}, 2),
    "coincident": ("svm_dual", {"X": [[1], [1]], "y": [-1, 1], "kernel": RBF, "C": 1}, {"alpha": [0, 0], "b": 0}, 2),
    "perceptron": ("primal_perceptron", {**THREE, "eta": 1, "max_epochs": 50}, {"w": [2, 2], "b": 0}, 2),
    "kernel": ("rbf_kernel", {"A": [[0], [1]], "B": [[2]], "gamma": 0.5}, {"K": [[0.37], [0.60653066]]}, 2),
    "own kernel": ("custom_kernel", {"A": [[0], [1]], "B": [[0], [1]]}, {"K": [[0, -1], [-1, 0]]}, 1),
    "gram": ("gram_matrix", {"X": THREE["X"], "kernel": LINEAR}, {"K": [[18, 21, 6], [0, 25, 7], [0, 0, 2]]}, 2),
    "features": ("quadratic_features", {"X": [[0], [2]]}, {"Phi": [[1, 0, 0], [1, 2, 4]]}, 2),
    "fourier": ("random_fourier_features", {"X": [[0], [1]], "gamma": 1}, {"Phi @ Phi.T": [[2, 0.7], [0.7, 2]]}, 2),
    "roc": ("roc_curve", {"y": [1, -1, 1], "scores": [0, 0, 1]}, {"fpr": [0, 0, 0, 1], "tpr": [0, 0.5, 1, 1]}, 2),
    "rate": ("equal_error_rate", {"y": [1, -1, 1], "scores": [0, 0, 1]}, {"value": 0.5}, 1),
    "step": ("smo_step", STEP, {"alpha": [1, 1]}, 2),
    "scores": ("decision_function", MODEL, {"f": [0, 3]}, 1),
}


def failure(part, counterexample, returned, rows=()):
    return Result(
        id="x.y", title="", status="failed", parts=(part,), counterexample=counterexample, returned=returned, rows=rows
    )


def marks(panel, tag, **attributes):
    return [mark for mark in ElementTree.fromstring(panel).iter(tag) if attributes.items() <= mark.attrib.items()]


def vertices(path):
    return np.array(re.findall(r"(-?[\d.]+),(-?[\d.]+)", path.get("d")), dtype=float)


def centre(circle):
    return np.array([circle.get("cx"), circle.get("cy")], dtype=float)


@pytest.mark.parametrize("name", EXAMPLES)
def test_each_kind_of_counterexample_has_a_picture(name):
    *example, panels = EXAMPLES[name]
    picture = draw(failure(*example))
    assert [ElementTree.fromstring(panel).tag for panel in picture.panels.values()] == ["svg"] * panels


@pytest.mark.parametrize("name", EXAMPLES)
@pytest.mark.parametrize("junk", ["nan", "inf", 1e308, 1e90, 1e-320, 0, None, "<b>", [], [[1], [2, 3]], {"a": 1}])
def test_no_returned_value_spoils_a_picture(name, junk):
    part, counterexample, returned, _ = EXAMPLES[name]
    for key, value in returned.items():
        for spoilt in (junk, np.full(np.shape(value), junk).tolist() if np.isscalar(junk) else [junk]):
            picture = draw(failure(part, counterexample, {**returned, key: spoilt}, rows=(0, 99)))
            for panel in picture.panels.values() if picture else ():
                assert not re.search(r"\b(nan|inf)\b|<b>", panel)


def test_the_boundary_is_theirs_and_the_optimum_is_the_known_one():
    picture = draw(failure(*EXAMPLES["primal"][:3], rows=(0,)))
    yours, optimum = picture.panels.values()
    first, second = map(centre, marks(yours, "circle", stroke="#fff"))  # (3, 3) and (4, 3)

    def boundary(panel):
        [line] = marks(panel, "path", stroke=INK)
        return (vertices(line) - first) * (1, -1) / (second - first)[0] + (3, 3)

    assert boundary(yours)[:, 0] == pytest.approx(2, abs=0.02)
    assert boundary(optimum).sum(axis=1) == pytest.approx(4, abs=0.02)
    assert [centre(ring).tolist() for ring in marks(yours, "circle", stroke=RED)] == [first.tolist()]
    assert len(marks(optimum, "path", **{"stroke-dasharray": "4 3"})) == 2


def test_a_crash_still_shows_the_optimum():
    assert list(draw(failure("svm_primal", {**THREE, "C": 1}, None)).panels) == ["An optimum"]


def test_three_features_are_not_drawn():
    assert draw(failure("svm_primal", {"X": [[0, 0, 0], [1, 1, 1]], "y": [1, -1], "C": 1}, None)) is None


def test_only_wrong_entries_are_framed():
    yours, right = draw(failure(*EXAMPLES["gram"][:3])).panels.values()
    assert (len(marks(yours, "rect", stroke=RED)), len(marks(right, "rect", stroke=RED))) == (3, 0)


def test_the_best_step_is_at_the_top_of_the_dual():
    for panel in draw(failure("smo_step", STEP, {"alpha": [2, 2]})).panels.values():
        [best], [yours] = marks(panel, "circle", stroke=GREEN), marks(panel, "circle", fill=RED)
        assert centre(best) == pytest.approx(centre(yours), abs=1)
