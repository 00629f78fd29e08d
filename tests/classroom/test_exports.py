import csv
import io

import pytest

from verifier.errors import InputError

CANVAS = [
    ["Student", "ID", "SIS Login ID", "Section", "Quiz (7)", "Homework 3 (12345)", "Current Score"],
    ["", "", "", "", "", "Manual Posting", ""],
    ["    Points Possible", "", "", "", "5.00", "25.00", "(read only)"],
    ["Müller, Zoë", "1", "zm@example.org", "A", "4.50", "", "90.00"],
    ["王芳", "2", "wf", "A", "", "3.00", ""],
    ["Excused, Ed", "3", "ee", "A", "", "EX", ""],
    ["Empty, Em", "4", "em", "A", "", "1.00", ""],
    ["Absent, Al", "5", "aa", "A", "", "", ""],
]
MOODLE = [
    ["Identifiant", "Nom complet", "Statut", "Groupe", "Note", "Note maximale", "Dernière modification"],
    ["Participant 1", "Zoë Müller", "Remis", "Red team", "", "25.00", "-"],
    ["Participant 2", "王芳", "Remis", "Blue team", "3.00", "25.00", "-"],
    ["Participant 3", "Al Absent", "", "Red team", "", "25.00", "-"],
]
WAYS = {
    "as exported": ("utf-8", ",", "\n", "."),
    "Excel": ("utf-8-sig", ",", "\r\n", "."),
    "Excel in Europe": ("utf-8-sig", ";", "\r\n", ","),
    "Excel in China": ("gbk", ",", "\r\n", "."),
    "Excel in the West": ("cp1252", ";", "\r\n", ","),
    "tabs": ("utf-8", "\t", "\n", "."),
}


def saved(rows, way):
    encoding, delimiter, newline, point = WAYS[way]
    text = io.StringIO()
    cells = [[cell.replace(".", point) if cell[:1].isdigit() else cell for cell in row] for row in rows]
    csv.writer(text, delimiter=delimiter, lineterminator=newline).writerows(cells)
    return text.getvalue().encode(encoding, "replace")


def filled(rows, column, grades):
    return [[*row[:column], grades.get(i, row[column]), *row[column + 1 :]] for i, row in enumerate(rows)]


def upload(course, content, **options):
    (course.folder / "export.csv").write_bytes(content)
    course.grade(export=course.folder / "export.csv", **options)
    return (course.out / "upload.csv").read_bytes()


@pytest.mark.parametrize("way", WAYS)
def test_canvas_comes_back_as_it_was_saved(course, way):
    right = {f"{name}_9_hw.py": course.RIGHT for name in ("müllerzoë_1", "excuseded_3", "newnat_6")}
    course.hand_in({**right, "王芳_2_9_hw.py": course.WRONG, "emptyem_4_text.html": ""})
    content = saved([["Spring grades"], [], *CANVAS, [""] * 7], way)
    assert upload(course, content, column="homework 3") == saved(filled(CANVAS, 5, {3: "25.00", 4: "0.00"}), way)
    assert "Not found in the export: newnat (6)." in course.outcome.lines
    assert "Not found in the download: Absent, Al (5)." in course.outcome.lines


@pytest.mark.parametrize("way", WAYS)
def test_moodle_in_any_language(course, way):
    course.hand_in({"Zoë Müller_1_assignsubmission_file/hw.py": course.RIGHT})
    course.hand_in({"王芳_2_assignsubmission_file/hw.py": course.WRONG})
    assert upload(course, saved(MOODLE, way)) == saved(filled(MOODLE, 4, {1: "25.00", 2: "0.00"}), way)


@pytest.mark.parametrize("way", WAYS)
def test_a_moodle_teams_number_is_not_a_participants(course, way):
    course.hand_in({"Red team_2_assignsubmission_file/hw.py": course.RIGHT})
    assert upload(course, saved(MOODLE, way)) == saved(filled(MOODLE, 4, {1: "25.00", 3: "25.00"}), way)


def test_decomposed_accents_and_ids_saved_as_decimals(course):
    course.hand_in({"Zoë Müller_1_assignsubmission_file/hw.py": course.RIGHT})
    assert b"25.00,25.00" in upload(course, saved(filled(MOODLE, 1, {1: "Zoe\u0308 Mu\u0308ller"}), "Excel"))
    course.hand_in({"jo_7_1_hw.py": course.RIGHT}, zipped=True)
    assert upload(course, b"Student,ID,HW (1)\nJo,7.0,\n") == b"Student,ID,HW (1)\nJo,7,10.00\n"
    assert "not scaled" in "".join(course.outcome.lines)


def test_other_downloads_are_matched_by_name_or_login_but_never_guessed(course):
    course.hand_in({name: course.RIGHT for name in ("zoë_müller.py", "WF.py", "al absent.py", "aa.py", "5.py")})
    expected = filled(CANVAS, 5, {3: "25.00", 4: "25.00"})
    assert upload(course, saved(CANVAS, "Excel"), column="12345") == saved(expected, "Excel")


@pytest.mark.parametrize(
    ("rows", "words"),
    [
        (CANVAS, "--column, one of 'Quiz"),
        ([["name", "grade"], ["Jo", "1"]], "neither a Canvas"),
        ([], "neither a Canvas"),
        ([*MOODLE, MOODLE[1]], "id 1 stands in 2 rows"),
        (filled(MOODLE, 5, dict.fromkeys((1, 2, 3), "pass\nfail")), "scale"),
        (filled(MOODLE, 5, dict.fromkeys((1, 2, 3), "1,000")), "two decimals"),
    ],
)
def test_a_doubtful_export_is_refused_before_any_grading(course, rows, words):
    course.hand_in({"ada.py": course.RIGHT})
    with pytest.raises(InputError, match=words):
        upload(course, saved(rows, "as exported"))
    assert not course.out.exists()
