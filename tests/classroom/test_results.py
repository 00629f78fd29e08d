import errno
import json
import os

import pytest

from verifier import engine, sandbox
from verifier.classroom import job
from verifier.errors import InputError

FULL, ZERO = ("10", "graded"), ("0", "graded")
RBF = "import numpy as np\ndef rbf_kernel(A, B, gamma):\n    return np.exp(-gamma * ((A[:, None] - B) ** 2).sum(2))\n"


@pytest.fixture
def pair(course):
    course.hand_in({"ada.py": course.RIGHT, "bo.py": course.WRONG})
    return course


def test_a_rerun_runs_and_writes_only_what_changed(pair):
    pair.grade()
    before = {path: path.stat().st_mtime_ns for path in pair.out.rglob("*.*")}
    assert pair.grade() == {"ada": FULL, "bo": ZERO}
    assert pair.ran == []
    assert {path: path.stat().st_mtime_ns for path in pair.out.rglob("*.*")} == before

    pair.hand_in({"bo.py": pair.RIGHT})
    assert pair.grade() == {"ada": FULL, "bo": FULL}
    assert pair.ran == ["bo.py"]
    assert [row["score"] for row in pair.rows("gradebook-previous.csv")] == ["10", "0"]


def test_new_points_run_no_code_but_new_settings_and_a_new_toolkit_do(pair, monkeypatch):
    pair.grade()
    pair.assignment.write_text(pair.ASSIGNMENT.replace("10", "4"))
    assert pair.grade()["ada"] == ("4", "graded")
    assert pair.ran == []
    assert "of 4 points" in pair.text("reports/ada.html")

    pair.assignment.write_text(pair.ASSIGNMENT + "[limits]\ncpu_seconds = 1\n")
    pair.grade()
    assert len(pair.ran) == 2
    monkeypatch.setattr(job, "toolkit_digest", lambda: "the next release")
    pair.grade()
    assert len(pair.ran) == 2


def test_the_secret_seed_is_drawn_once_and_reaches_no_student(pair):
    pair.grade(seed=None)
    seed = json.loads(pair.text("store/seed.json"))["seed"]
    pair.grade(seed=None)
    assert pair.ran == []
    assert seed > 2**20
    assert not any(str(seed) in page.read_text(encoding="utf-8") for page in pair.out.rglob("*.html"))
    pair.grade(seed=1)
    assert json.loads(pair.text("store/seed.json")) == {"format": 1, "seed": 1, "earlier_seeds": [seed]}


@pytest.mark.parametrize(("content", "words"), [("{", "damaged"), ('{"format": 2, "seed": 1}', "newer release")])
def test_a_seed_that_cannot_be_read_is_never_replaced(pair, content, words):
    pair.grade()
    (pair.out / "store/seed.json").write_text(content)
    with pytest.raises(InputError, match=words):
        pair.grade()


def test_damaged_records_and_pages_are_made_again(pair):
    pair.grade()
    page = pair.text("reports/bo.html")
    for path in [pair.out / "reports/bo.html", *pair.out.glob("store/????????*.json")]:
        path.write_bytes(path.read_bytes()[:40])
    assert pair.grade() == {"ada": FULL, "bo": ZERO}
    assert pair.text("reports/bo.html") == page


def test_our_own_failure_is_blank_private_and_retried(pair, monkeypatch):
    examine = engine.examine

    def failing(submission, settings):
        if submission.name == "ada.py":
            raise RuntimeError(f"seed {settings.seed}")
        return examine(submission, settings)

    with monkeypatch.context() as patch:
        patch.setattr(engine, "examine", failing)
        assert pair.grade() == {"ada": ("", "undecided"), "bo": ZERO}
    assert pair.outcome.exit_code == 2
    assert "seed 1" in pair.text("review.csv")
    assert "seed 1" not in pair.text("reports/ada.html")
    assert pair.grade()["ada"] == FULL
    assert pair.ran == ["ada.py"]


def test_a_full_disk_stops_the_run_and_changes_nothing(pair, monkeypatch):
    pair.grade()
    before = pair.text("gradebook.csv")
    pair.hand_in({"cy.py": pair.RIGHT})

    def full(*arguments):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    with monkeypatch.context() as patch:
        patch.setattr(type(pair.out), "replace", full)
        with pytest.raises(InputError, match="No space left"):
            pair.grade()
    assert pair.text("gradebook.csv") == before
    assert not list(pair.out.glob("store/writing*"))
    assert pair.grade() == {"ada": FULL, "bo": ZERO, "cy": FULL}


def test_without_file_protection_nothing_runs_unless_allowed(pair, monkeypatch):
    monkeypatch.setattr(sandbox, "protection", lambda: sandbox.Protection(files=False, description="limits only"))
    with pytest.raises(InputError, match="--allow-unprotected"):
        pair.grade(allow_unprotected=False)
    assert not (pair.out / "gradebook.csv").exists()
    assert pair.grade(allow_unprotected=True)["ada"] == FULL


def test_somebody_elses_gradebook_is_not_overwritten(pair):
    pair.out.mkdir()
    (pair.out / "gradebook.csv").write_text("mine")
    with pytest.raises(InputError, match="another --out"):
        pair.grade()


def test_without_an_assignment_the_usual_parts_are_required(course):
    course.hand_in({"ada.py": course.RIGHT + RBF, "bo.py": course.RIGHT, "cy.py": course.RIGHT, "di.py": RBF})
    course.hand_in({"ed.py": "", "flo.py": "def linear_kernel(A, B:", "gus.py": "print(1)"})
    rows = course.grade(assignment=None)
    assert rows["ada"] == rows["bo"] == (course.rows()[0]["max_score"], "graded")
    assert (rows["di"], rows["ed"], rows["flo"]) == (ZERO, ("", "empty"), ("0", "broken"))
    assert "handed in: linear_kernel." in course.outcome.lines[0]


def test_a_student_who_left_the_download_is_mentioned(pair):
    pair.grade()
    (pair.download / "bo.py").unlink()
    pair.grade()
    assert "not in this download or gradebook: bo." in pair.outcome.lines[0]


def test_a_hidden_check_counts_but_is_not_shown(pair):
    pair.assignment.write_text('hidden = ["kernel"]\n' + pair.ASSIGNMENT)
    assert pair.grade() == {"ada": FULL, "bo": ZERO}
    page = pair.text("reports/bo.html")
    assert "hidden checks included, is 0 of 10" in page
    assert "Smallest input" not in page


def test_names_stay_text_and_get_a_page_each(course):
    course.hand_in({"=1+1.py": course.RIGHT, "-1;+1.py": course.RIGHT, "Ada.py": "", "ada.py": ""}, zipped=True)
    assert set(course.grade()) == {"'=1+1", "'-1;'+1", "Ada", "ada"}
    assert len({row["report"].lower() for row in course.rows()}) == len(list(course.out.glob("reports/*"))) == 4


def test_the_instructor_is_told_what_kept_code_from_being_found(course):
    course.assignment.write_text("allowed_imports = []\n" + course.ASSIGNMENT)
    course.hand_in({"ada.py": "import cvxpy\ndef machine(X):\n    return cvxpy.Variable(len(X))\n"})
    assert course.grade() == {"ada": ("", "empty")}
    assert "does not allow importing cvxpy" in course.text("gradebook.csv")
