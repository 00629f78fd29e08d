"""The page of one report."""

import base64
import json
import re

from msgspec.structs import replace

from verifier.render.html import report_fragment, report_page
from verifier.report import Report, Result

FAILURE = Result(
    id="svm.bias",
    title="b is optimal.",
    status="failed",
    parts=("svm_dual",),
    message="b is -0.5; it should be -1",
    cause="b was computed from sign(f).",
    counterexample={"X": [[0.0], [1.0]], "y": [-1, 1], "kernel": {"name": "linear"}, "C": "inf"},
    returned={"alpha": [2.0, 2.0], "b": -0.5},
    max_points=2.5,
)
REPORT = Report(submission="my svm.py", seed=987654321, score=7.5, max_score=10, checks=(FAILURE,))


def text_of(page):
    return " ".join(re.sub(r"<style>.*?</style>|<[^>]*>", " ", page, flags=re.DOTALL).split())


def test_a_failure_teaches():
    text = text_of(report_page(REPORT, "Zoë 王"))
    for expected in (
        "Zoë 王",
        "7.5 of 10 points",
        "Smallest input X = [[0], [1]], y = [-1, 1]",
        "You returned alpha = [2, 2], b = -0.5",
        "But b is -0.5; it should be -1",
        "Likely cause b was computed from sign(f).",
        "--replay svm.bias.json",
        "Yours",
        "An optimum",
    ):
        assert expected in text


def test_the_replay_file_holds_the_input_and_no_seed():
    [saved] = re.findall(r'download="svm.bias.json" href="data:application/json;base64,([^"]+)"', report_page(REPORT))
    expected = {"format": 1, "checks": [{"id": "svm.bias", "counterexample": FAILURE.counterexample}]}
    assert json.loads(base64.b64decode(saved)) == expected


def test_no_verdict_is_not_shown_as_zero():
    text = text_of(report_page(Report(submission="a.py", seed=None, problem="cvxopt is not installed.")))
    assert "No score" in text and "cvxopt is not installed." in text and "Seed" not in text


def test_hidden_checks_are_mentioned():
    text = text_of(report_page(replace(REPORT, hidden=3)))
    assert "10 visible points" in text and "3 hidden checks" in text


def test_a_name_that_is_not_unicode_can_be_saved():
    assert b"<h1>Jos?</h1>" in report_page(REPORT, "Jos\udce9").encode()


def test_a_fragment_styles_only_itself():
    fragment = report_fragment(REPORT)
    selectors = re.findall(r"([^{}]+)\{", fragment.partition("</style>")[0].removeprefix("<style>"))
    assert all(one.strip().startswith((".verifier", "@media")) for group in selectors for one in group.split(","))
    assert "<html" not in fragment and "Likely cause" in fragment


def test_html_in_names_and_output_stays_text(browser, tmp_path):
    def markup(place):
        return f'"></title></pre><b id="planted">{place}</b><script>document.title = 1</script>&amp;'

    texts = {field: markup(field) for field in ("id", "title", "message", "cause", "where", "code")}
    result = replace(FAILURE, **texts, returned={"alpha": [2, 2], "b": 0, "printed": '<b id="planted">'})
    report = replace(
        REPORT,
        submission=markup("file") + ".py",
        checks=(result,),
        problem=markup("problem"),
        adapter=markup("adapter"),
        bindings=(markup("binding"),),
    )
    (tmp_path / "report.html").write_text(report_page(report, markup("student")), encoding="utf-8")
    page = browser(tmp_path / "report.html")
    for place in (*texts, "file", "problem", "adapter", "binding", "student"):
        assert markup(place) in page.text
    assert {tag for tag, _ in page.elements} & {"b", "script", "svg"} == {"svg"}
    assert not [attributes for _, attributes in page.elements if "src" in attributes]
