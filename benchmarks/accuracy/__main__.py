"""The command: python -m benchmarks.accuracy [zoo|mutants|all]."""

from __future__ import annotations

import json
import os
from fnmatch import fnmatch

import click
from tqdm import tqdm

from benchmarks.accuracy import subjects, summary
from benchmarks.accuracy.labels import CACHE, label
from benchmarks.accuracy.verdicts import verdicts
from verifier.settings import Settings

MISSED = CACHE / "missed.json"


@click.command()
@click.argument("which", type=click.Choice(["zoo", "mutants", "all"]), default="all")
@click.option("--seeds", type=click.IntRange(1), default=5, show_default=True, help="Use the seeds below this number.")
@click.option("--jobs", type=click.IntRange(1), default=os.cpu_count(), help="Processes.  [default: one per core]")
@click.option("--only", default="*", metavar="GLOB", help="Names to run, such as 'svm_*' or '*.smo_step.*'.")
@click.option("--survivors", is_flag=True, help="Run only what got a wrong verdict, or none, when it last ran.")
@click.option("--cpu-seconds", default=Settings().cpu_seconds, show_default=True, help="The verifier's limit per call.")
def main(which: str, seeds: int, jobs: int, only: str, survivors: bool, cpu_seconds: float) -> None:
    """Compare the verifier's verdicts, and the usual graders', with an independent oracle's."""
    missed = set(json.loads(MISSED.read_bytes())) if MISSED.exists() else set()
    candidates = [
        *(subjects.zoo().values() if which != "mutants" else []),
        *(subjects.mutants() if which != "zoo" else []),
    ]
    chosen = [each for each in candidates if fnmatch(each.name, only) and (each.name in missed or not survivors)]
    if not chosen:
        raise click.ClickException("No file matches these options.")
    labels = {subject.name: label(subject) for subject in tqdm(chosen, "oracle", disable=None)}
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    found = verdicts(chosen, [Settings(seed=seed, cpu_seconds=cpu_seconds) for seed in range(seeds)], jobs)
    rows = [summary.Row(subject, labels[subject.name], found[subject.name]) for subject in chosen]
    MISSED.write_text(json.dumps(sorted(missed - set(found) | {row.subject.name for row in rows if row.misses})))
    if zoo := [row for row in rows if not row.subject.original]:
        summary.print_zoo(zoo)
    if mutants := [row for row in rows if row.subject.original]:
        summary.print_mutants(mutants)


if __name__ == "__main__":
    main()
