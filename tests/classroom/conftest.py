import csv
import io
import zipfile
from concurrent.futures import Future

import pytest

from verifier.classroom.run import Options, grade


class InlinePool:
    """Runs each job at once, in this process."""

    width = 1

    def __init__(self, ran):
        self.ran = ran

    def submit(self, function, job):
        self.ran.append(job.submission.name)
        future = Future()
        try:
            future.set_result(function(job))
        except Exception as error:
            future.set_exception(error)
        return future

    def close(self):
        pass


class Course:
    """A download, an assignment that asks for the linear kernel, and their results, all in one temporary folder."""

    RIGHT = "def linear_kernel(A, B):\n    return A @ B.T\n"
    WRONG = "def linear_kernel(A, B):\n    return A @ B.T + 1\n"
    ASSIGNMENT = 'parts = ["linear_kernel"]\neffort = "quick"\n[points]\nkernel = 10\n'

    def __init__(self, folder):
        self.folder, self.out, self.download = folder, folder / "results", folder / "class"
        self.assignment = folder / "assignment.toml"
        self.assignment.write_text(self.ASSIGNMENT)
        self.ran = []

    @staticmethod
    def zipped(files, method=zipfile.ZIP_DEFLATED):
        content = io.BytesIO()
        with zipfile.ZipFile(content, "w", method) as archive:
            for name, text in files.items():
                archive.writestr(name, text)
        return content.getvalue()

    def hand_in(self, files, zipped=False):
        if zipped:
            self.download = self.folder / "class.zip"
            self.download.write_bytes(self.zipped(files))
            return
        for name, content in files.items():
            path = self.download / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content.encode() if isinstance(content, str) else content)

    def decide(self, text):
        self.out.mkdir(exist_ok=True)
        (self.out / "decisions.toml").write_text(text, encoding="utf-8")

    def grade(self, **options):
        """Grade, and return each student's score and status."""
        self.ran.clear()
        usual = {"assignment": self.assignment, "seed": 1, "allow_unprotected": True}
        self.outcome = grade(Options(self.download, self.out, **usual | options))
        return {row["student"]: (row["score"], row["status"]) for row in self.rows()}

    def rows(self, name="gradebook.csv"):
        return list(csv.DictReader(io.StringIO(self.text(name))))

    def text(self, name):
        return (self.out / name).read_text(encoding="utf-8-sig")


@pytest.fixture
def course(tmp_path, monkeypatch):
    course = Course(tmp_path)
    monkeypatch.setattr(Options, "open_pool", lambda options: InlinePool(course.ran))
    return course
