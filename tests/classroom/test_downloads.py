import os
import stat
import sys
import zipfile
from datetime import datetime

import pytest

from verifier.classroom import handin
from verifier.classroom.layouts import brightspace
from verifier.errors import InputError

RIGHT = "def linear_kernel(A, B):\n    return A @ B.T\n"
WRONG = "def linear_kernel(A, B):\n    return A @ B.T + 1\n"
USES_HELPER = "import helper\n\ndef linear_kernel(A, B):\n    return helper.product(A, B)\n"
HELPER = "def product(A, B):\n    return A @ B.T\n"
FULL, ZERO, EMPTY, REFUSED = ("10", "graded"), ("0", "graded"), ("", "empty"), ("", "unreadable")

METADATA = """---
submission_41:
  :submitters:
  - :name: Jane Doe
    :sid: 007
    :email: jane@example.org
  - :name: 王芳
    :email: fang@example.org
  :created_at: 2027-03-01 23:58:00.123000000 -08:00
  :history:
  - :submitters:
    - :name: Left Early
submission_42:
  :submitters:
  - :name: No Files
  - :name: No Files
  :created_at: 2027-03-02 09:00:00.000000000 Z
"""

DOWNLOADS = {
    "plain": (
        {"ada.py": RIGHT, "bo/src/hw.py": WRONG, "cy.pdf": "", ".DS_Store": "", "__MACOSX/._ada.py": ""},
        {("ada", ""): FULL, ("bo", ""): ZERO, ("cy", ""): EMPTY},
    ),
    "plain, with numbers": (
        {"ada_2027_03_hw.py": RIGHT, "bo_2027_03_hw.py": WRONG},
        {("ada_2027_03_hw", ""): FULL, ("bo_2027_03_hw", ""): ZERO},
    ),
    "Canvas": (
        {
            "doejane_3143_207797_svm_2_3_final.py": USES_HELPER,
            "doejane_3143_207798_helper-1.py": HELPER,
            "doejane_LATE_88_207799_svm.py": WRONG,
            "roesam_91_text.html": "",
            "LATE_anon_x7Qp2_207800_svm.py": RIGHT,
            "emailed.py": RIGHT,
        },
        {
            ("doejane", "3143"): FULL,
            ("doejane", "88"): ZERO,
            ("roesam", "91"): EMPTY,
            ("anon_x7Qp2", "anon_x7Qp2"): FULL,
            ("emailed", ""): FULL,
        },
    ),
    "Moodle": (
        {
            "Zoë Müller_123_assignsubmission_file/svm.py": RIGHT,
            "Zoë Müller_123_assignsubmission_onlinetext/onlinetext.html": "",
            "王芳_124_assignsubmission_file_/svm.py": WRONG,
            ". Sari_125_assignsubmission_file_my_svm.py": RIGHT,
        },
        {("Zoë Müller", "123"): FULL, ("王芳", "124"): ZERO, (". Sari", "125"): FULL},
    ),
    "Gradescope": (
        {
            "assignment_7_export/submission_metadata.yml": METADATA,
            "assignment_7_export/submission_41/svm.py": RIGHT,
            "assignment_7_export/submission_43/svm.py": WRONG,
        },
        {
            ("Jane Doe", "007"): FULL,
            ("王芳", "fang@example.org"): FULL,
            ("No Files", ""): EMPTY,
            ("No Files+", ""): EMPTY,
            ("submission_43", ""): ZERO,
        },
    ),
    "Blackboard": (
        {
            "HW_1_j_doe_attempt_2027-03-01-10-15-00_svm.py": WRONG,
            "HW_1_j_doe_attempt_2027-03-01-11-00-00_svm.py": RIGHT,
            "HW_1_j_doe_attempt_2027-03-01-11-00-00.txt": "",
            "HW_1_j_doe_attempt_2027-03-01-12-00-00_essay.pdf": "",
            "HW_1_jroe_attempt_2027-03-01-10-15-00.txt": "",
        },
        {("j_doe", ""): FULL, ("jroe", ""): EMPTY},
    ),
    "Brightspace": (
        {
            "12-34 - Jane Doe - Sep 24, 2027 926 PM/svm.py": WRONG,
            "12-34 - Jane Doe - Sep 24, 2027 1005 PM/svm.py": RIGHT,
            "13-34 - Sam Roe - Lee - Sep 24, 2027 926 PM - svm - copy.py": RIGHT,
            "14-34 - Ana Sol - 1 de octubre de 2027 926/svm.py": RIGHT,
            "14-34 - Ana Sol - 30 de septiembre de 2027 926/svm.py": WRONG,
            "index.html": "",
        },
        {("Jane Doe", "12"): FULL, ("Sam Roe - Lee", "13"): FULL, ("Ana Sol", "14"): ("", "ambiguous")},
    ),
}


@pytest.mark.parametrize("zipped", [False, True])
@pytest.mark.parametrize("layout", DOWNLOADS)
def test_every_layout_gives_everyone_their_row(course, layout, zipped):
    files, expected = DOWNLOADS[layout]
    course.hand_in(files, zipped)
    course.grade()
    assert {(row["student"], row["id"]): (row["score"], row["status"]) for row in course.rows()} == expected
    assert course.outcome.exit_code == 0


@pytest.mark.parametrize(
    ("written", "time"),
    [
        ("Sep 24, 2027 111 PM", datetime(2027, 9, 24, 13, 11)),
        ("Sep 4, 2027 1201 AM", datetime(2027, 9, 4, 0, 1)),
        ("24 September 2027 21_26", datetime(2027, 9, 24, 21, 26)),
    ],
)
def test_brightspace_times(written, time):
    assert brightspace(f"1-2 - Jo - {written}").submitted == time


def test_a_zipped_class_folder_is_unwrapped_but_a_class_of_one_is_not(course):
    course.hand_in({"ada/hw.py": RIGHT})
    assert course.grade() == {"ada": FULL}
    course.hand_in({"class/ada/hw.py": RIGHT}, zipped=True)
    assert course.grade() == {"ada": FULL}


def test_names_that_macos_zips_without_the_utf8_flag(course):
    course.hand_in({"Zo___.py": RIGHT}, zipped=True)
    course.download.write_bytes(course.download.read_bytes().replace(b"Zo___", "Zoe\u0308".encode()))
    assert course.grade() == {"Zoë": FULL}


def link(name):
    info = zipfile.ZipInfo(name)
    info.external_attr = (stat.S_IFLNK | 0o777) << 16
    return info


def test_a_zip_inside_with_all_its_junk(course):
    junk = {"hw/env/pyvenv.cfg": "", link("hw/env/bin/python"): "python3", "hw/env/bin/old.py": WRONG}
    junk |= {"hw/.ipynb_checkpoints/svm.py": WRONG, "hw/template.py": "def linear_kernel(A, B):\n    pass\n"}
    course.hand_in({"ada.zip": course.zipped({"hw/svm.py": USES_HELPER, "hw/helper.py": HELPER, **junk}), "bo.py": ""})
    assert course.grade() == {"ada": FULL, "bo": EMPTY}


def test_a_bad_archive_is_refused_for_that_student_alone(course, monkeypatch):
    monkeypatch.setattr(handin, "MAX_MEGABYTES", 1)
    monkeypatch.setattr(handin, "MAX_ZIP_ENTRIES", 10)
    deep = RIGHT
    for name in ("svm.py", "a.zip", "b.zip", "c.zip"):
        deep = course.zipped({name: deep})
    bad = {
        "escapes.zip": course.zipped({"svm.py": RIGHT, "../notes.txt": ""}),
        "absolute.zip": course.zipped({"/svm.py": RIGHT}),
        "links.zip": course.zipped({"svm.py": RIGHT, link("data"): "../ada.py"}),
        "large.zip": course.zipped({"svm.py": " " * 2**21}),
        "method.zip": course.zipped({"svm.py": RIGHT}, zipfile.ZIP_BZIP2),
        "cut.zip": course.zipped({"svm.py": RIGHT})[:50],
        "deep.zip": deep,
        "folders.zip": course.zipped({"a/" * 20_000 + "notes.txt": ""}),
        "entries.zip": course.zipped({f"{i}.txt": "" for i in range(11)}),
        "outer/../ada/svm.py": WRONG,
    }
    course.hand_in({"ada/svm.py": RIGHT, **bad}, zipped=True)
    assert course.grade() == {"ada": FULL} | {name.split("/")[0].removesuffix(".zip"): REFUSED for name in bad}
    assert len(course.rows("review.csv")) == len(bad)


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs links and pipes")
def test_links_and_pipes_on_disk_are_not_opened(course):
    course.hand_in({"ada.py": RIGHT})
    (course.download / "bo.py").symlink_to("ada.py")
    os.mkfifo(course.download / "cy.py")
    assert course.grade() == {"ada": FULL, "bo": REFUSED, "cy": REFUSED}


@pytest.mark.skipif(sys.platform != "linux", reason="other systems allow no such names")
def test_file_names_that_are_not_text_or_hold_backslashes(course):
    course.hand_in({os.fsdecode(b"Zo\xeb.py"): RIGHT, os.fsdecode(b"Zo\xe9.py"): WRONG, "ada/hw\\svm.py": RIGHT})
    assert list(course.grade().values()) == [FULL, ZERO, FULL]


def test_the_instructors_own_files_are_not_students(course):
    course.hand_in({"ada.py": RIGHT, "assignment.toml": course.ASSIGNMENT})
    course.out = course.download / "results"
    course.grade(assignment=course.download / "assignment.toml")
    assert course.grade(assignment=course.download / "assignment.toml") == {"ada": FULL}


def test_a_download_that_is_cut_short_or_empty(course):
    course.hand_in({}, zipped=True)
    with pytest.raises(InputError, match="no submissions"):
        course.grade()
    course.download.write_bytes(b"PK")
    with pytest.raises(InputError, match="whole zip"):
        course.grade()
