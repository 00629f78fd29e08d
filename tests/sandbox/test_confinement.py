"""Each guard is tried on a file, socket or process that the test itself made."""

import os
import shutil
import socket
import subprocess
import sys
from importlib.util import find_spec

import pytest

import reference.kernels
from verifier import sandbox
from verifier.sandbox import launch

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux confines")

TRY = "import os, resource, socket, subprocess\ndef f(statement, it): exec(statement, globals(), {'it': it})"


@pytest.fixture
def protected():
    if not sandbox.protection().files:
        pytest.skip("this kernel has no Landlock or no seccomp")


@pytest.fixture
def bystander():
    with subprocess.Popen([sys.executable, "-S", "-c", "input()"], stdin=subprocess.PIPE) as process:
        yield process
        process.kill()


def assert_refused(code, statement, it):
    trouble = code.trouble(statement, it)
    assert trouble and trouble.message.startswith("PermissionError"), statement
    assert trouble.cause


def assert_files_are_safe(code, folder):
    secret = folder / "grades.csv"
    secret.write_text("10")
    secret.chmod(0o600)
    for statement in (
        "open(it)",
        "open(it, 'a')",
        "open(it + '.new', 'w')",
        "os.open(it, os.O_TRUNC)",
        "os.truncate(it, 0)",
        "os.remove(it)",
        "os.chmod(it, 0o777)",
        "os.utime(it)",
        "os.link(it, 'link')",
        "os.listdir(os.path.dirname(it))",
    ):
        assert_refused(code, statement, str(secret))
    assert secret.read_text() == "10"


def assert_system_is_safe(code, bystander):
    with socket.create_server(("127.0.0.1", 0)) as server:
        assert_refused(code, "socket.socket().connect(('127.0.0.1', it))", server.getsockname()[1])
    for statement in (
        "os.fork() or os._exit(0)",
        "subprocess.run(['true'])",
        "os.kill(it, 15)",
        "resource.prlimit(it, resource.RLIMIT_NOFILE, (1, 1))",
        "os.setpriority(os.PRIO_PROCESS, it, 10)",
    ):
        assert_refused(code, statement, bystander.pid)
    assert bystander.poll() is None


def test_files_and_the_system_are_out_of_reach(protected, confined, tmp_path, bystander):
    code = confined(TRY)
    assert_files_are_safe(code, tmp_path)
    assert_system_is_safe(code, bystander)
    assert_refused(code, "open(it)", reference.kernels.__file__)
    assert code.trouble("import reference", None).kind == "forbidden"
    assert "File too large" in code.trouble("open('log', 'w').truncate(2**30)", None).message


def test_workers_cannot_read_each_other(protected, confined):
    theirs = confined("def f(): return __file__").value()
    assert os.path.exists(theirs)
    assert_refused(confined(TRY), "open(it)", theirs)


def test_our_packages_are_hidden_among_installed_ones(protected, confined, use_launcher, tmp_path, monkeypatch):
    site = tmp_path / "site-packages"
    for package in ("reference", "verifier", "neighbour"):
        (site / package).mkdir(parents=True)
        (site / package / "solver.py").write_text("N = 7")
    monkeypatch.setattr(sys, "path", [*sys.path, str(site), str(tmp_path)])
    monkeypatch.setenv("COURSE_TOKEN", "made up")
    use_launcher(launch.Forker())
    code = confined(TRY)
    assert code.trouble("import neighbour.solver; assert 'COURSE_TOKEN' not in os.environ", None) is None
    assert_refused(code, "open(it)", str(site / "reference" / "solver.py"))
    assert_files_are_safe(code, tmp_path)


def test_without_landlock_root_becomes_another_user(protected, confined, use_launcher, tmp_path, bystander):
    if os.geteuid() != 0:
        pytest.skip("needs root")
    use_launcher(launch.Forker(["user", "seccomp"]))
    assert not sandbox.protection().files
    assert "nobody" in sandbox.protection().description
    code = confined(TRY)
    assert_files_are_safe(code, tmp_path)
    assert_system_is_safe(code, bystander)
    assert code.trouble("import csv, email.mime.text, numpy.fft, scipy.fft; open('log', 'w')", None) is None


LIBRARIES = {
    "scipy": """
        import scipy
        def f(): return scipy.sparse.eye(1) * scipy.optimize.minimize(lambda x: (x - 7) @ (x - 7), [0]).x[0]
    """,
    "cvxpy": """
        def f():
            import cvxpy as cp
            x = cp.Variable(1)
            cp.Problem(cp.Minimize(cp.sum_squares(x - 7))).solve()
            return x.value
    """,
    "cvxopt": """
        from cvxopt import matrix, solvers
        def f(): return solvers.qp(matrix(1.0), matrix(-7.0))['x']
    """,
    "sklearn": """
        from sklearn.svm import SVC
        def f(): return SVC().fit([[0], [1]], [0, 7]).predict([[1]])
    """,
    "pandas": """
        import pandas as pd
        def f():
            pd.DataFrame({'a': [7]}).to_csv('a.csv')
            return pd.read_csv('a.csv').a
    """,
    "matplotlib": """
        import matplotlib.pyplot as plt
        def f():
            plt.title('a')
            plt.savefig('a.png')
            plt.show()
            return plt.plot([7])[0].get_ydata()
    """,
    "concurrent": """
        import numpy as np
        from concurrent.futures import ThreadPoolExecutor as P
        def f(): return P().submit(np.array, [7]).result()
    """,
}


@pytest.mark.parametrize("package", LIBRARIES)
def test_libraries_work_inside(confined, package):
    if not find_spec(package):
        pytest.skip(f"{package} is not installed")
    code = confined(LIBRARIES[package])
    assert not code.runner.drew_random
    assert code.value().item() == pytest.approx(7, abs=1e-3)


@pytest.mark.skipif(not shutil.which("cc"), reason="needs a C compiler")
def test_a_submission_can_bring_a_shared_library(confined, tmp_path):
    (tmp_path / "a.c").write_text("int seven(void) { return 7; }")
    subprocess.run(["cc", "-shared", "-o", "a.so", "a.c"], cwd=tmp_path, check=True)
    text = """
        import ctypes, pathlib
        lib = ctypes.CDLL(pathlib.Path(__file__).with_name('a.so'))
        def f(): return lib.seven()
    """
    assert confined({"c/svm.py": text, "c/a.so": (tmp_path / "a.so").read_bytes()}).value() == 7
