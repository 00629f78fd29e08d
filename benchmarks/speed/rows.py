"""The comparisons. Each prints what both sides cost, and yields its ratios with their targets."""

from __future__ import annotations

import statistics
import sys
from collections.abc import Iterator
from pathlib import Path

from benchmarks.speed import peers
from benchmarks.speed.bench import Bench, confirm_marks, probe
from benchmarks.speed.measure import BIN, CORES, Command, Cost, once, typical
from benchmarks.speed.students import ASSIGNMENT, ASSIGNMENT_FILE, Student, make_class, write_class
from benchmarks.speed.table import Target, heading, note, show

PLAIN_SUITE = Path(__file__).with_name("plain_suite.py")
MEMORY_PER_CACHE = 1.5  # the cache, with room for the data and a working set's rows


def grading(bench: Bench) -> Iterator[Target]:
    versions = peers.install()
    heading("Grading the class, beside graders that run three asserts")
    _show_ours(bench)
    yield Target("cases for a right submission", probe("count", bench.seed)[1], least=1000)
    for name, peer, least in (("nbgrader autograde", peers.nbgrader_batch, 4), ("Otter's API", peers.otter_api, 10)):
        cost, passed = peer(bench.sample, bench.scratch())
        show(f"{name}, {len(passed)} notebooks dealt to {CORES} processes", cost)
        assert all(passed[student] for student in passed if not student.fault), f"{name} failed right code"
        yield Target(f"grading: times as fast as {name}", _speedup(bench, cost, passed), least=least)
    note(versions)


def plain_pytest(bench: Bench) -> Iterator[Target]:
    heading("The same checks as a plain pytest and Hypothesis suite")
    _show_ours(bench)
    commands = []
    for student in bench.sample:
        folder = bench.scratch()
        (folder / "submission.py").write_text(student.definitions)
        options = ["-q", "-p", "no:cacheprovider", "-p", "no:verifier", "-o", "pythonpath=.", "--tb=short"]
        commands.append(Command([BIN / "pytest", PLAIN_SUITE, *options], folder, exit_codes=(0, 1)))
    cost = show(f"pytest, {len(commands)} submissions, a process each, {CORES} at a time", once(*commands))
    passed = {each: "failed" not in out.splitlines()[-1] for each, out in zip(bench.sample, cost.outputs, strict=True)}
    assert any(passed.values()), f"the suite failed everyone:\n{cost.outputs[0][-2000:]}"
    yield Target("grading: times as fast as plain pytest and Hypothesis", _speedup(bench, cost, passed), least=10)


def bare_loop(bench: Bench) -> Iterator[Target]:
    heading("A class of right submissions, beside a bare loop")
    students = make_class(bench.size, bench.seed, all_right=True)
    ours = show(f"verifier grade, {bench.size} notebooks", bench.grade(students)[0])
    cost, calls = probe("bare_loop", bench.size, bench.seed)
    show("one process that draws the cases and makes the calls", cost)
    note(f"The calls alone take {calls:.2f} s of CPU. Ours is {ours.cpu / cost.cpu:.2f} times the whole process.")
    yield Target("right submissions: CPU over that of the calls alone", ours.cpu / calls, most=1.5)


def cold_check(bench: Bench) -> Iterator[Target]:
    peers.install()
    heading(f"One right notebook in a cold process, median of {bench.repeats}")
    student = bench.students[0]
    theirs = show("nbgrader autograde", peers.nbgrader_alone(student, bench.scratch(), bench.repeats))
    folder = write_class([student], bench.scratch() / "home")
    corners = [f"--verify-xfail={check}: advisory" for check in ASSIGNMENT["advisory"]]
    commands = {
        "verifier check": [BIN / "verifier", "check", student.file, "--assignment", ASSIGNMENT_FILE],
        "pytest --verify": [BIN / "pytest", "--verify", student.file, *corners],
    }
    for name, words in commands.items():
        ours = show(name, typical(Command(words, folder), bench.repeats))
        yield Target(f"{name}: time over nbgrader's", ours.wall / theirs.wall, most=0.5)


def start_up(bench: Bench) -> Iterator[Target]:
    heading(f"Starting up, median of {bench.repeats}")
    ours = show("verifier --help", typical(Command([BIN / "verifier", "--help"]), bench.repeats))
    numpy = show('python -c "import numpy"', typical(Command([sys.executable, "-c", "import numpy"]), bench.repeats))
    yield Target("verifier --help: time over importing numpy", ours.wall / numpy.wall, most=2)


def rescoring(bench: Bench) -> Iterator[Target]:
    heading("Rescoring an unchanged class")
    first, command = _show_ours(bench), bench.graded[1]
    again = show(f"the same command again, median of {bench.repeats}", typical(command, bench.repeats))
    confirm_marks(bench.students, command.folder / "results")
    yield Target("rescoring: times as fast as grading", first.wall / again.wall, least=20)


def smo(bench: Bench) -> Iterator[Target]:
    heading("The reference SMO beside scikit-learn's SVC, by CPU time")
    cost, answer = probe("smo")
    show("benchmarks/smo.py, both solvers", cost)
    for line in cost.outputs[0].splitlines()[:-1]:
        note(line)
    sizes = answer["sizes"]
    ratios = [size["theirs"] / size["ours"] for size in sizes]
    difference = max(abs(size["objective_difference"]) for size in sizes)
    memory = max(size["peak_mb"] for size in sizes) / answer["cache_mb"]
    yield Target("SMO: times as fast as SVC, geometric mean", statistics.geometric_mean(ratios), least=3)
    yield Target("SMO: times as fast as SVC, at worst", min(ratios), least=1)
    yield Target("SMO: relative difference of the objectives", difference, most=1e-6)
    yield Target("SMO: peak memory over the cache's size", memory, most=MEMORY_PER_CACHE)


def _show_ours(bench: Bench) -> Cost:
    wrong = sum(student.fault is not None for student in bench.students)
    endless = sum(student.endless for student in bench.students)
    return show(f"verifier grade, {bench.size} notebooks: {wrong} wrong, {endless} of them endless", bench.graded[0])


def _speedup(bench: Bench, peer: Cost, passed: dict[Student, bool]) -> float:
    """By wall time per submission."""
    ours, theirs = bench.graded[0].wall / bench.size, peer.wall / len(passed)
    missed = sum(passed[student] for student in passed if student.fault)
    blamed = sum(not passed[student] for student in passed if not student.fault)
    note(f"{theirs:.3f} s a submission to our {ours:.3f} s. It passed {missed} wrong and failed {blamed} right ones.")
    return theirs / ours
