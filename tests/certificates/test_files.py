"""`verifier certify` on model and data files."""

import json
import pickle

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner
from libsvm import svmutil
from sklearn import datasets
from sklearn.preprocessing import scale

from verifier.certificates import certify
from verifier.certificates.data_files import read_data
from verifier.certificates.model_files import read_model
from verifier.cli import main
from verifier.errors import InputError

RAW, LABELS = datasets.load_iris(return_X_y=True)
IRIS = scale(RAW)
PLAIN = '{"alpha": [1, 0, 1], "b": -2, "C": 10}'


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def train(X, y, options=""):
    svmutil.svm_save_model("model", svmutil.svm_train(y, X, f"-q {options}"))


def run(*arguments):
    return CliRunner().invoke(main, ["certify", "data", "model", *arguments])


@pytest.mark.parametrize("C", [0.01, 100])
@pytest.mark.parametrize("kernel", range(4))
@pytest.mark.parametrize("names", [(0, 1, 2), (7, -2, 3), (-1, 1, 1), (1, 1, -1), (0, 0, 1), (1, 1, 0)])
def test_libsvm_models_in_every_label_order(names, kernel, C):
    y = np.array(names)[LABELS]
    train(IRIS, y, f"-t {kernel} -c {C}")
    assert certify("model", IRIS, y, C=C).ok
    assert not certify("model", IRIS, y, C=1e-3).ok


@pytest.mark.parametrize("zero_based", [False, True])
@pytest.mark.parametrize("first_column", [0, 1])
def test_libsvm_text_counted_from_either_end(zero_based, first_column):
    X = IRIS * [first_column, 1, 1, 1]
    train(X, LABELS)
    datasets.dump_svmlight_file(X, LABELS, "data", zero_based=zero_based, comment="iris")
    assert run("-C", "1").exit_code == 0


def test_huge_feature_indices(tmp_path):
    (tmp_path / "data").write_text("1 2000000000:1\n-1\n-1 5:1\n")
    train(*reversed(svmutil.svm_read_problem("data")))
    assert run("-C", "1").exit_code == 0


def test_precomputed_libsvm_model(tmp_path):
    lines = [
        f"{LABELS[i]} 0:{i + 1} " + " ".join(f"{j}:{v}" for j, v in enumerate(row, 1))
        for i, row in enumerate(IRIS @ IRIS.T)
    ]
    (tmp_path / "data").write_text("\n".join(lines))
    y, X = svmutil.svm_read_problem("data")
    svmutil.svm_save_model("model", svmutil.svm_train(svmutil.svm_problem(y, X, isKernel=True), "-q -t 4"))
    assert (run("-C", "1").exit_code, run("-C", "2").exit_code) == (0, 1)


def test_class_weights_named_labels_and_outputs(tmp_path):
    train(IRIS, LABELS, "-w1 4")
    pd.DataFrame(IRIS).assign(species=np.array(["z", "x", "y"])[LABELS]).to_csv("data")
    assert run("-C", "1", "--weight", "x=4").exit_code == 0
    result = run("-C", "1", "--json", "out.json", "--html", "out.html")
    assert result.exit_code == 1
    words = " ".join(result.output.split())
    assert "class weights" in words and "read x as 1, y as 2, z as 0" in words
    record = json.loads((tmp_path / "out.json").read_text())
    assert (record["format"], record["verdict"], len(record["pairs"])) == (1, "not optimal", 3)
    assert "<circle" in (tmp_path / "out.html").read_text(encoding="utf-8")
    assert "is an input" in run("-C", "1", "--json", "model").output


@pytest.mark.parametrize(
    "text",
    [
        "1.5,1.5,1\n2,1.5,1\n0.5,0.5,-1\n",
        "1,1.5,1.5\n+1,2,1.5\n-1.0,0.5,0.5",
        "\ufeffsep=;\r\nMy data;;\r\n;;\r\na;b;Class\r\n1,5;1,5;Yes\r\n;;\r\n2;1,5;YES \r\n0,5;0,5;no\r\n",
        'a,b,y\n"1,5","1,5",1\n2,"1,5",1\n"0,5","0,5",0\n',
        "# made today\n  1.5   1.5  1\n  2     1.5  1\n  0.5   0.5  \N{MINUS SIGN}1\n",
        "a\tlabel\tb\t\n1.5\tTrue\t1.5\t\n2\tTrue\t1.5\t\n0.5\tFalse\t0.5\t\n",
        ",0,1,target\n0,1.5,1.5,1\n1,2,1.5,1\n2,0.5,0.5,0\n",
        "0,1,2\n1.5,1.5,1\n2,1.5,1\n0.5,0.5,0\n",
        "ID,a,b,y\nfirst,1.5,1.5,1\nsecond,2,1.5,1\nthird,0.5,0.5,0\n",
        "+1 1:1.5 2:1.5 # one\r\n\r\n1 qid:3 1:2 2:1.5\r\n-1\t1:.5\t2:5e-1\r\n",
    ],
)
def test_data_as_people_save_them(tmp_path, text):
    (tmp_path / "data").write_bytes(text.encode())
    (tmp_path / "model").write_text(PLAIN)
    model = read_model(tmp_path / "model")
    certificate = certify(model, *read_data(tmp_path / "data", model))
    assert certificate.ok
    assert list(certificate.pairs[0].margins) == [1, 1.5, 1]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "no rows of numbers"),
        ("1.5,?,1\n2,1.5,1\n0.5,0.5,-1\n", "line 1, column 2"),
        ("1.5,1.5,1\n2,1.5,1\n0.5,0.5\n", "line 3 has 2 values"),
        ('"1,500",1,a\n2,1,a\n3,0,b\n', "'1,500' is not a plain number"),
        ("0,1.5,1\n1,2,1\n1,0.5,0\n", "say which with --label"),
        ("1,2,3\n4,5,6\n7,8,9\n", "no column holds exactly 2"),
        ("1,red,a\n2,green,a\n3,blue,b\n", "column 2 holds 'red'"),
        ("1 1:1\n1 1:2\n-1 1:x\n", "line 3 is not in LIBSVM's form"),
        ("1 1:1\n1 1:2 1:3\n-1 1:0\n", "line 2 repeats"),
        ("1.5,1.5,1\n#N/A,1.5,1\n0.5,0.5,-1\n", "'#N/A' is not a plain number"),
        ("1.5,1.5,yes\n2,1.5,yes.\n0.5,0.5,no\n", "the data have 3"),
        ("a,sex,y\n1,m,1\n2,f,1\n3,f,0\n", "column 2 ('sex') holds 'm'"),
        ("PK\0\0", "workbook"),
        ("svm_type c_svc\n", "the data come first"),
    ],
)
def test_unusable_data(tmp_path, text, message):
    (tmp_path / "data").write_text(text)
    (tmp_path / "model").write_text(PLAIN)
    result = run()
    assert result.exit_code == 2 and message in result.output


@pytest.mark.parametrize("column", ["2", "B"])
def test_label_option(tmp_path, column):
    (tmp_path / "data").write_text("a,b,c\n1.5,1,1.5\n2,1,1.5\n0.5,0,0.5\n")
    (tmp_path / "model").write_text(PLAIN)
    assert run("--label", column).exit_code == 0


@pytest.mark.parametrize(
    ("options", "X", "arguments", "message"),
    [
        ("-s 1", IRIS, ["-C", "1"], "nu-SVM"),
        ("-s 3", IRIS, ["-C", "1"], "regression"),
        ("", IRIS, [], "does not record C"),
        ("", IRIS, ["-C", "nan"], "C must be a positive number"),
        ("", IRIS, ["-C", "1", "--weight", "9=2"], "class 9"),
        ("", RAW, ["-C", "1"], "not the data that the model was trained on"),
    ],
)
def test_no_verdict(options, X, arguments, message):
    train(X, LABELS, options)
    datasets.dump_svmlight_file(IRIS, LABELS, "data", zero_based=False)
    result = run(*arguments)
    assert result.exit_code == 2 and message in result.output


def test_damaged_model_files(tmp_path):
    train(IRIS, LABELS)
    lines = (tmp_path / "model").read_text().splitlines(keepends=True)
    damaged = ["".join(lines[:i] + lines[i + 1 :]) for i in range(12) if not lines[i].startswith("total_sv")]
    for text in [*damaged, "", "{", '{"alpha": [1], "b": 0, "kernel": "rbf"}', '{"alpha": [1], "b": 0, "gama": 1}']:
        (tmp_path / "model").write_text(text)
        with pytest.raises(InputError):
            read_model(tmp_path / "model")


def test_a_pickle_is_never_loaded(tmp_path):
    class Touches:
        def __reduce__(self):
            return open, ("loaded", "w")

    (tmp_path / "model").write_bytes(pickle.dumps(Touches()))
    (tmp_path / "data").write_text("1,1\n")
    result = run("-C", "1")
    assert result.exit_code == 2 and "never loaded" in result.output
    assert not (tmp_path / "loaded").exists()
