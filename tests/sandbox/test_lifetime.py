import os
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest

from verifier import sandbox
from verifier.sandbox import launch

linux = pytest.mark.skipif(sys.platform != "linux", reason="only Linux has a warm parent")
WHERE = "import os\ndef f(): return os.getpid(), os.getppid(), os.getcwd()"

JUDGE = f"""
import os, sys
from verifier import sandbox, wire
from verifier.protocol import Call, Target
from verifier.settings import Settings
from verifier.source import from_files

def run(then):
    code = {WHERE!r} + "\\ndef spin():\\n    while True: pass"
    with sandbox.open_runner(from_files("a", {{"a.py": code.encode()}}), Settings()) as runner:
        print(*runner.call(Target("a.py", "f"), [Call(wire.pack(()))], 1)[0].value, flush=True)
        runner.call(Target("a.py", then), [Call(wire.pack(()))], 60)
"""


def eventually(condition):
    deadline = time.monotonic() + 20
    while not condition() and time.monotonic() < deadline:
        time.sleep(0.01)
    return condition()


def is_gone(pid):
    try:
        return psutil.Process(int(float(pid))).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


@pytest.mark.parametrize("kind", [pytest.param("Forker", marks=linux), "Spawner"])
def test_nothing_outlives_a_killed_judge(kind):
    script = JUDGE + f"sandbox.launch._launcher = sandbox.launch.{kind}()\nrun('spin')"
    with subprocess.Popen([sys.executable, "-c", script], stdout=subprocess.PIPE, text=True) as judge:
        worker, parent, scratch = judge.stdout.readline().strip().split(maxsplit=2)
        judge.kill()
    folder = os.path.dirname(scratch) if kind == "Forker" else scratch
    assert eventually(lambda: is_gone(worker) and is_gone(parent) and not os.path.exists(folder))


@linux
def test_a_forked_judge_has_a_parent_of_its_own():
    script = JUDGE + "run('f')\nif os.fork() == 0:\n    run('f')\n    sys.exit()\nos.wait()\nrun('f')"
    lines = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout
    first, forked, last = (line.split()[1] for line in lines.splitlines())
    assert first == last != forked


@linux
def test_a_dead_parent_is_replaced_and_nobody_is_blamed(confined, use_launcher):
    use_launcher(launch.Forker())
    code = confined(WHERE)
    worker, parent, scratch = code.value()
    psutil.Process(int(parent)).kill()
    assert eventually(lambda: is_gone(worker))
    assert code.value()[1] != parent
    assert not os.path.exists(scratch)


def test_closing_removes_the_worker_and_its_folder(confined):
    code = confined(WHERE + "\ndef lock(): os.mkdir('locked', 0)")
    worker, _, scratch = code.value()
    code.value(name="lock")
    code.runner.close()
    assert eventually(lambda: is_gone(worker) and not os.path.exists(scratch))


def test_threads_share_one_parent(confined):
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(lambda n: confined(f"def f(): return {n}").value(), range(8))) == list(range(8))


def test_without_fork_it_still_works_and_says_what_holds(confined, use_launcher):
    use_launcher(launch.Spawner())
    code = confined("def f(spin):\n    while spin: pass\n    return 7")
    assert code.trouble(1, seconds=0.05).kind == "timeout"
    assert code.value(0) == 7
    assert not sandbox.protection().files


def test_a_worker_that_cannot_start_is_no_verdict(confined, use_launcher, monkeypatch, tmp_path):
    use_launcher(launch.Spawner())
    monkeypatch.setattr(launch, "_new_folder_name", lambda: str(tmp_path / "absent" / "folder"))
    assert confined("def f(): return 7").inventory.fault.kind == "undecided"
