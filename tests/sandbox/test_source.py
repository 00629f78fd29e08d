import json

import pytest

from verifier import source
from verifier.errors import InputError
from verifier.source import code_of, from_files, read_submission

JUNK = ["__MACOSX/._a.py", ".ipynb_checkpoints/a.ipynb", "e/pyvenv.cfg", "e/bin/x.py", "data.csv", "._a.py"]


def write(root, files):
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text)


def test_a_file_brings_the_modules_that_it_imports_and_nothing_else(tmp_path):
    write(tmp_path, {"hw 1.txt": "import numpy, a", "a.py": "def f():\n    from p import b", "p/b.py": "", "c.py": ""})
    submission = read_submission(tmp_path / "hw 1.txt")
    assert (sorted(submission.files), submission.entries) == (["a.py", "hw 1.txt", "p/b.py"], ("hw 1.txt",))


def test_a_module_in_a_package_keeps_its_place(tmp_path):
    files = {"p/__init__.py": "", "p/q/__init__.py": "", "p/q/a.py": "from ..b import N\nimport p.c", "p/b.py": ""}
    write(tmp_path, files | {"p/c.py": "", "p/d.py": ""})
    submission = read_submission(tmp_path / "p/q/a.py")
    assert sorted(submission.files) == ["p/__init__.py", "p/b.py", "p/c.py", "p/q/a.py"]
    assert submission.entries == ("p/q/a.py",)


def test_a_folder_and_an_archive_give_their_code_only(tmp_path):
    files = dict.fromkeys(["a.py", "B.IPYNB", "lib/fast.so", *JUNK], "")
    write(tmp_path, files)
    for submission in read_submission(tmp_path), from_files("x", dict.fromkeys(files, b"")):
        assert (sorted(submission.files), submission.entries) == (
            ["B.IPYNB", "a.py", "lib/fast.so"],
            ("B.IPYNB", "a.py"),
        )


def test_nothing_outside_the_submission_is_taken(tmp_path):
    write(tmp_path, {"solution.py": "", "hw/a.py": ""})
    (tmp_path / "hw/b.py").symlink_to(tmp_path / "solution.py")
    assert list(read_submission(tmp_path / "hw").files) == ["a.py"]
    assert list(from_files("x", {"../a.py": b"", "/b.py": b"", "c\\d.py": b""}).files) == ["b.py", "c/d.py"]


def test_limits_and_absent_files_are_input_errors(tmp_path, monkeypatch):
    with pytest.raises(InputError, match=r"Cannot read .*absent\.py"):
        read_submission(tmp_path / "absent.py")
    with pytest.raises(InputError, match="more than 500 code files"):
        from_files("x", {f"{number}.py": b"" for number in range(501)})
    write(tmp_path, {"a.py": "12", "b.py": "34"})
    monkeypatch.setattr(source, "MAX_BYTES", 3)
    with pytest.raises(InputError, match="MB of code"):
        read_submission(tmp_path)


def test_code_of_a_notebook_is_its_code_cells():
    cells = [{"cell_type": kind, "source": ["a\r\n", "b"]} for kind in ("code", "markdown", "code")]
    assert code_of("a.ipynb", json.dumps({"cells": cells}).encode("utf-8-sig")) == "a\nb\n\na\nb"
