from pathlib import Path

MARKUP = "<img src=x onerror=alert(1)><h6>"


def test_markup_in_a_name_an_error_or_an_export_stays_text(course, browser):
    crash = f"def linear_kernel(A, B):\n    print({MARKUP!r})\n    raise ValueError({MARKUP!r})\n"
    course.hand_in({f"{MARKUP}ada.py": crash, f"bo/{MARKUP}.pdf": ""}, zipped=True)
    export = course.folder / "export.csv"
    export.write_text(f"Student,ID,Homework (1)\n{MARKUP}cy,7,\n")
    course.grade(export=export)
    pages = {"class.html": [f"{MARKUP}ada", f"{MARKUP}cy", f"{MARKUP}.pdf"]}
    pages[course.rows()[0]["report"]] = [f"{MARKUP}ada", f"ValueError: {MARKUP}"]
    for name, texts in pages.items():
        page = browser(course.out / name)
        assert all(text in page.text for text in texts)
        assert not {"img", "h6", "script"} & {tag for tag, _ in page.elements}


def test_the_example_class(course):
    course.download = Path(__file__).parents[2] / "examples" / "class"
    rows = course.grade(assignment=None)
    full = course.rows()[0]["max_score"]
    assert {name for name, (score, _) in rows.items() if score == full} == {"aardvark", "badger", "ferret"}
    assert [row["student"] for row in course.rows("review.csv")] == ["heron", "aardvark", "ferret"]
    causes = course.text("class.html").partition("Likely causes")[2].partition("<h2>")[0]
    assert [name for name in rows if f"reports/{name}.html" in causes] == ["cheetah", "dingo", "emu", "gecko"]
