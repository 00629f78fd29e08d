import subprocess
import sys
from contextlib import closing
from pathlib import Path

import psutil
import pytest

from verifier.classroom import pools
from verifier.classroom.pools import DaskPool, LocalPool, run_all
from verifier.errors import InputError


def test_a_process_that_dies_costs_nobody_an_answer(tmp_path):
    always = "__import__('os')._exit(1)"
    once = f"7 if __import__('os').path.exists(p := {str(tmp_path / 'died')!r}) else (open(p, 'w'), {always})"
    with closing(LocalPool(2)) as pool:
        answers = dict(run_all(pool, eval, ["1", once, always, "2", "3"]))
    assert isinstance(answers.pop(always), Exception)
    assert answers == {"1": 1, once: 7, "2": 2, "3": 3}


def test_jobs_are_read_only_as_they_are_needed():
    jobs = iter(range(100))
    with closing(LocalPool(1)) as pool:
        next(run_all(pool, abs, jobs))
    assert next(jobs) == 2


def test_no_process_outlives_a_killed_run():
    script = "from verifier.classroom.pools import *; pool = LocalPool(1)\n"
    script += "print(pool.submit(eval, '__import__(\"os\").getpid()').result(), flush=True); input()"
    with subprocess.Popen([sys.executable, "-c", script], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as run:
        judge = psutil.Process(int(run.stdout.readline()))
        assert judge.is_running()
        run.kill()
        assert run.stdout.read() == b""  # it ends only when the judge has let go of the pipe too


def test_dask_gives_the_same_gradebook(course, monkeypatch):
    distributed = pytest.importorskip("distributed")
    course.hand_in({"ada.py": course.RIGHT, "bo.py": course.WRONG})
    local = course.grade()
    course.out = Path(f"{course.out}-dask")
    monkeypatch.undo()
    places = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "protocol": "tcp://"}
    with distributed.LocalCluster(n_workers=0, processes=False, **places) as cluster:
        with monkeypatch.context() as patch, pytest.raises(InputError, match="no workers"):
            patch.setattr(pools, "CLUSTER_TIMEOUT", 0.5)
            DaskPool(cluster.scheduler_address)
        cluster.scale(1)
        assert course.grade(scheduler=cluster.scheduler_address) == local
    assert course.ran == []
