"""The speed benchmark's class and its meter."""

import subprocess
import sys
from pathlib import Path

import pytest

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the benchmark needs Linux")


def run(code):
    root = Path(__file__).parents[2]
    return subprocess.run([sys.executable, "-c", code], cwd=root, check=True, stdout=subprocess.PIPE).stdout.split()


def test_the_class_is_seeded_distinct_and_half_wrong():
    code = """
from benchmarks.speed.students import make_class
students = make_class(200)
print(students == make_class(200), len({each.code for each in students}))
print(sum(each.fault is not None for each in students), sum(each.endless for each in students))
"""
    assert run(code) == [b"True", b"200", b"100", b"6"]


def test_right_notebooks_pass_their_demo_and_the_asserts_of_the_peers():
    code = """
from benchmarks.speed.peers import ASSERTS
from benchmarks.speed.students import make_class
for each in make_class(40, all_right=True):
    exec(each.definitions + each.demo + ASSERTS, {"print": lambda value: None})
    print(each.name)
"""
    assert len(run(code)) == 40


def test_the_cpu_time_of_an_orphan_is_counted():
    code = """
import sys
from benchmarks.speed.measure import Command, once
orphan = "import os, time\\nif not os.fork():\\n    while time.process_time() < 0.3: pass"
print(once(Command([sys.executable, "-c", orphan])).cpu)
"""
    assert float(run(code)[0]) >= 0.29
