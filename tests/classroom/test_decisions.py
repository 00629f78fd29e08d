import pytest

from verifier.errors import InputError

FULL = ("10", "graded")
BLACKBOARD = {"on": "01-23-59-00", "just": "02-00-03-00", "hours": "02-09-00-00", "days": "04-09-00-00"}


def test_an_override_survives_a_regrade(course):
    course.hand_in({"Zoë.py": course.WRONG, "bo.pdf": ""})
    course.decide('\ufeff[students."zoë"]\r\nscore = 7.5\r\ncomment = "See me"\r\n[students.bo]\r\nscore = 0\r\n')
    for seed in (1, 2):
        assert course.grade(seed=seed) == {"Zoë": ("7.5", "overridden"), "bo": ("0", "overridden")}
    assert course.rows("review.csv") == []
    assert "the checks gave 0. See me" in course.text("reports/Zoë.html")


def test_every_line_of_the_blank_file_works(course):
    for attempt, code in (("01-10-00-00", course.RIGHT), ("09-10-00-00", course.WRONG)):
        cells = '{"cells": [{"cell_type": "code", "source": ' + repr(code).replace("'", '"') + "}]}"
        course.hand_in({f"HW_Jane Doe_attempt_2027-03-{attempt}_final.ipynb": cells})
    course.grade()
    (course.out / "adapters").mkdir()
    (course.out / "adapters/jane.py").write_text("from submission import linear_kernel\n")
    lines = course.text("decisions.toml").splitlines()
    course.decide("\n".join(line[2:] if line[:3] == "# [" or line.split()[2:3] == ["="] else line for line in lines))
    assert course.grade() == {"Jane Doe": ("8.5", "overridden")}
    assert "the checks gave 10" in course.rows()[0]["note"]


def test_naming_a_file_or_an_adapter(course):
    course.hand_in({"ada/old.py": course.WRONG, "ada/new/final.py": course.RIGHT})
    course.hand_in({"bo.py": "def zork(pair):\n    return pair[0] @ pair[1].T\n"})
    assert course.grade() == {"ada": ("", "ambiguous"), "bo": ("", "empty")}
    assert [row["student"] for row in course.rows("review.csv")] == ["ada", "bo"]
    course.grade()
    assert course.ran == []
    (course.out / "bo.py").write_text("import submission\ndef linear_kernel(A, B): return submission.zork((A, B))")
    course.decide('[students.ada]\nfile = "final.py"\n[students.bo]\nadapter = "bo.py"')
    assert course.grade() == {"ada": FULL, "bo": FULL}


@pytest.mark.parametrize("due", ["2027-03-01", "2027-03-01 23:59:00", "2027-03-01T23:59:00+09:00"])
def test_days_late_come_from_the_download(course, due):
    course.hand_in({f"HW_{name}_attempt_2027-03-{time}_hw.py": course.RIGHT for name, time in BLACKBOARD.items()})
    course.decide(f"[late]\ndue = {due}\npercent = 5\npercent_per_day = 10\ngrace_minutes = 5")
    scores = {name: score for name, (score, _) in course.grade().items()}
    assert scores == {"on": "10", "just": "10", "hours": "8.5", "days": "6.5"}
    assert "Late by 3 days. 35% is taken off 10." in course.text("reports/days.html")


def test_canvas_says_late_but_not_how_late(course):
    course.hand_in(
        {"ada_LATE_1_11_hw.py": course.RIGHT, "bo_LATE_2_12_hw.py": course.RIGHT, "cy_3_13_hw.py": course.RIGHT}
    )
    assert set(course.grade().values()) == {FULL}
    course.decide("[late]\npercent_per_day = 60\n[students.2]\ndays_late = 2")
    assert course.grade() == {"ada": ("4", "graded"), "bo": ("0", "graded"), "cy": FULL}
    assert [row["student"] for row in course.rows("review.csv")] == ["ada"]


def test_gradescope_needs_the_deadlines_zone(course):
    metadata = "submission_1:\n  :submitters:\n  - :name: Jo\n  :created_at: 2027-03-02 07:00:00.000000000 Z\n"
    course.hand_in({"submission_metadata.yml": metadata, "submission_1/hw.py": course.RIGHT})
    for zone, score in (("-08:00", "10"), ("+01:00", "9")):
        course.decide(f"[late]\npercent = 10\ndue = 2027-03-01 23:59:00{zone}")
        assert course.grade() == {"Jo": (score, "graded")}
    course.decide("[late]\npercent = 10\ndue = 2027-03-01 23:59:00")
    with pytest.raises(InputError, match="offset from UTC"):
        course.grade()


def test_a_late_rule_that_cannot_apply_says_so(course):
    course.hand_in({"ada.py": course.RIGHT})
    course.decide("[late]\npercent = 10")
    course.grade()
    assert "does not say who was late" in course.outcome.lines[0]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("[students.adda]\nscore = 1", "nearest is 'ada'"),
        ("[students.1]\nscores = 1", "nearest is 'score'"),
        ("[students.ada]\nscore = 1", r"'ada \(1\)' or 'ada \(2\)'"),
        ("[students.1]\nscore = 8,5", "write numbers as 8.5"),
        ("[students.1]\nscore = nan", "score"),
        ("[students.1]\nfile = 'hv.py'", "nearest is 'hw.py'"),
        ("[students.1]\nadapter = 'none.py'", "cannot read the adapter"),
        ("[students.1]\nattempt = 2", "no attempt 2"),
        ("[late]\ndue = '01/03/2027'", "2027-03-01 23:59"),
        ("format = 2", "reads format 1"),
    ],
)
def test_a_slip_names_its_cause(course, text, words):
    course.hand_in({"ada_1_11_hw.py": course.RIGHT, "ada_2_12_hw.py": course.RIGHT})
    course.decide(text)
    with pytest.raises(InputError, match=words):
        course.grade()
