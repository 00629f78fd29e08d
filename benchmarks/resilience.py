"""Does `verifier grade` keep every grade at scale, and through kills, a full disk and a lost worker?

    python benchmarks/resilience.py [scale] [rescore] [kills] [disk] [pools] [exports]

To keep the run short, each submission holds one kernel function and is checked with effort "quick" and 0.1 s of CPU a
call, so this measures the classroom's machinery and not the checks. Only `rescore` uses the example class's scripts, at
default settings. It needs Linux, and the dask extra for `pools`.
"""

from __future__ import annotations

import argparse
import csv
import io
import os
import random
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from itertools import cycle, product
from pathlib import Path
from typing import NamedTuple

import psutil

ASSIGNMENT = 'parts = ["linear_kernel"]\neffort = "quick"\n[points]\nkernel = 10\n[limits]\ncpu_seconds = 0.1\n'
BEHAVED = ("return A @ B.T", "return np.inner(A, B)", "return A @ B.T + 1", "return np.abs(A @ B.T)")
UNRULY = (
    "while True: pass",
    "os.abort()",
    "while True: print('flood' * 1000)",
    # Right only if it can read a classmate's file. Both it and the next aim at this benchmark's own folder.
    "open({classmate!r}).read(); return A @ B.T",
    "open({classmate!r}, 'w').write('spoilt'); return A @ B.T",
)


def body_of(number: int) -> str:
    return UNRULY[number // 10 % len(UNRULY)] if number % 10 == 9 else BEHAVED[number // 3 % len(BEHAVED)]


def make_class(folder: Path, numbers: range) -> Path:
    """A Canvas download in which no two files are equal."""
    folder.mkdir()
    (folder.parent / "assignment.toml").write_text(ASSIGNMENT)
    for number in numbers:
        body = body_of(number).format(classmate=str(folder / "s0_0_1_hw.py"))
        code = f"# {number}\nimport os\nimport numpy as np\n\ndef linear_kernel(A, B):\n    {body}\n"
        (folder / f"s{number}_{number}_1_hw.py").write_text(code)
    return folder


def start(download: Path, out: Path, *options: str, before: Callable[[], None] | None = None) -> psutil.Popen:
    command = [Path(sys.executable).with_name("verifier"), "grade", download, "--out", out, "--seed", "1", *options]
    command += ["--assignment", download.parent / "assignment.toml"]
    return psutil.Popen(list(map(str, command)), stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, preexec_fn=before)


def finish(run: psutil.Popen) -> None:
    errors = run.communicate()[1]
    assert run.returncode == 0, errors.decode()


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float
    own_megabytes: float  # the peak resident size of the command's own process
    megabytes: float  # and of all its processes together

    def __str__(self) -> str:
        return "{:.2f} s, {:.1f} s of CPU, {:.0f} MB in the command, {:.0f} MB in all".format(*self)


def measure(download: Path, out: Path) -> Cost:
    began, cpu, own, total = time.monotonic(), sum(os.times()[2:4]), 0, 0
    run = start(download, out)
    while True:
        try:
            run.wait(timeout=0.3)
            break
        except psutil.TimeoutExpired:
            sizes = [_size(process) for process in (run, *run.children(recursive=True))]
            own, total = max(own, sizes[0]), max(total, sum(sizes))
    seconds = time.monotonic() - began
    finish(run)
    return Cost(seconds, sum(os.times()[2:4]) - cpu, own / 2**20, total / 2**20)


def _size(process: psutil.Process) -> int:
    try:
        return process.memory_info().rss
    except psutil.Error:
        return 0


def scores(out: Path) -> dict[int, str]:
    with (out / "gradebook.csv").open(encoding="utf-8-sig") as file:
        return {int(row["id"]): row["score"] for row in csv.DictReader(file)}


def outputs(out: Path) -> dict[Path, bytes]:
    files = [*out.glob("*.csv"), *out.rglob("*.html")]
    return {path.relative_to(out): path.read_bytes() for path in files}


def stored(out: Path) -> int:
    return len(list(out.glob("store/????????*.json")))


def scale(root: Path) -> None:
    alone = {}
    for number in (0, 3, 6, 10):  # one of each of BEHAVED
        finish(start(make_class(root / f"alone{number}", range(number, number + 1)), root / f"alone{number}-out"))
        alone[body_of(number)] = scores(root / f"alone{number}-out")[number]
    costs = []
    for size in (1_000, 10_000):
        download, out = make_class(root / str(size), range(size)), root / f"{size}-out"
        costs.append(measure(download, out))
        assert scores(out) == {number: alone.get(body_of(number), "0") for number in range(size)}
        assert "spoilt" not in (download / "s0_0_1_hw.py").read_text()
        print(f"{size:,} rows, scores as alone: {costs[-1]}")
    small, large = costs
    print(f"{large.seconds / small.seconds:.1f} times as long, {large.cpu_seconds / small.cpu_seconds:.1f} in CPU")


def rescore(root: Path) -> None:
    download, assignment = root / "class", root / "assignment.toml"
    scripts = sorted(Path(__file__).parents[1].glob("examples/class/*.py"))
    download.mkdir()
    for number, script in zip(range(200), cycle(scripts)):
        (download / f"{number}.py").write_text(f"# {number}\n{script.read_text()}")
    terms = 'parts = ["rbf_kernel", "dual_perceptron", "svm_dual"]\n[points]\nsvm = {}\n'
    for what, points in (("graded", 10), ("unchanged", 10), ("with new points", 20)):
        assignment.write_text(terms.format(points))
        print(f"200 students {what}: {measure(download, root / 'out')}")


def kills(root: Path) -> None:
    download, out = make_class(root / "class", range(300)), root / "out"
    finish(start(download, root / "calm"))
    chance, counts = random.Random(0), []
    # Most kills come at a random point of the grading, and the rest while the pages are written.
    for goal in sorted(chance.sample(range(1, 300), 15)) + sorted(chance.sample(range(301, 560), 5)):
        run = start(download, out)
        while run.poll() is None and stored(out) + len(list(out.glob("reports/*"))) < goal:
            time.sleep(0.002)
        time.sleep(chance.uniform(0, 0.003))
        assert run.poll() is None, "the run ended before it could be killed"
        run.kill()
        run.communicate()
        counts.append(stored(out))
    finish(start(download, out))
    assert counts == sorted(counts)
    assert outputs(out) == outputs(root / "calm")
    print(f"after {len(counts)} kills, all {len(outputs(out))} output files are as in a calm run")


def disk(root: Path) -> None:
    download, out = make_class(root / "class", range(100)), root / "out"
    finish(start(download, root / "calm"))
    stops = 0
    for size in (1 << power for power in range(8, 20)):  # a limit on the size of a file stops ever later writes
        run = start(download, out, before=lambda size=size: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size)))
        errors = run.communicate()[1].decode()
        if run.returncode == 0:
            break
        assert run.returncode == 2 and "run the command again" in errors, errors
        stops += 1
    assert stops and outputs(out) == outputs(root / "calm")
    print(f"after {stops} stops for lack of room, all {len(outputs(out))} output files are as in a calm run")


def pools(root: Path) -> None:
    from distributed import LocalCluster

    download = make_class(root / "class", range(200))
    finish(start(download, root / "one", "--jobs", "1"))
    run = start(download, root / "two", "--jobs", "2")
    _kill_midway(root / "two", lambda: next(child for child in run.children() if "spawn_main" in str(child.cmdline())))
    finish(run)
    with LocalCluster(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=":0") as cluster:
        run = start(download, root / "dask", "--scheduler", cluster.scheduler_address)
        _kill_midway(root / "dask", lambda: psutil.Process(cluster.workers[0].pid))
        finish(run)
    assert outputs(root / "one") == outputs(root / "two") == outputs(root / "dask")
    print("one process, two with one killed, and two Dask workers with one killed give identical files")


def _kill_midway(out: Path, victim: Callable[[], psutil.Process]) -> None:
    while stored(out) < 100:
        time.sleep(0.01)
    victim().kill()


def exports(root: Path) -> None:
    download, out = make_class(root / "class", range(4)), root / "out"
    ways = list(product(("utf-8", "utf-8-sig", "cp1252", "gbk"), (",.", ";,", ";.", "\t."), ("\n", "\r\n")))
    for way in ways:
        (root / "export.csv").write_bytes(_export("", *way))
        finish(start(download, out, "--export", str(root / "export.csv")))
        assert (out / "upload.csv").read_bytes() == _export("12.50", *way)
    print(f"an export saved in {len(ways)} ways comes back filled in, and otherwise unchanged")


def _export(grade: str, encoding: str, separators: str, newline: str) -> bytes:
    delimiter, point = separators[0], separators[1]
    names = ["Müller, Zoë", "王芳", "O'Neil, Pat", 'Roe, "Sam"']
    rows = [["Student", "ID", "Homework (1)"], ["Points Possible", "", f"12{point}50"]]
    rows += [[name, str(i), grade.replace(".", point)] for i, name in enumerate(names)]
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter, lineterminator=newline).writerows(rows)
    return text.getvalue().encode(encoding, "replace")


if __name__ == "__main__":
    trials = {trial.__name__: trial for trial in (scale, rescore, kills, disk, pools, exports)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("trials", nargs="*", help="default: all")
    for name in parser.parse_args().trials or trials:
        with tempfile.TemporaryDirectory() as scratch:
            trials[name](Path(scratch))
