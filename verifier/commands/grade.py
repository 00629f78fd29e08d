"""verifier grade"""

from __future__ import annotations

import os
from pathlib import Path
from typing import Any

import click

EXISTING = click.Path(exists=True, path_type=Path)


@click.command("grade")
@click.argument("download", metavar="FOLDER_OR_ZIP", type=EXISTING)
@click.option(
    "--out",
    metavar="DIR",
    required=True,
    type=click.Path(file_okay=False, path_type=Path),
    help="Where the results go. Name it again to resume or regrade.",
)
@click.option("--assignment", metavar="FILE", type=EXISTING, help="The assignment.toml with the parts and points.")
@click.option("--export", metavar="CSV", type=EXISTING, help="Your Canvas gradebook or Moodle worksheet, to fill in.")
@click.option("--column", metavar="TITLE", help="The export's column for this assignment, if it has several.")
@click.option("--seed", metavar="N", type=click.IntRange(0, 2**63 - 1), help="[default: a secret one, kept in DIR]")
@click.option("--jobs", metavar="N", type=click.IntRange(1), help="Processes on this machine.  [default: one a core]")
@click.option("--scheduler", metavar="ADDRESS", help="Grade on this Dask cluster instead.")
@click.option("--allow-unprotected", is_flag=True, help="Grade even where submissions can reach other files.")
def command(**options: Any) -> None:
    """Grade a whole class.

    FOLDER_OR_ZIP is a download from Canvas, Moodle, Gradescope, Blackboard or Brightspace, or has one file or
    folder for each student. DIR gets gradebook.csv, a page about the class and a report for each student.
    """
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # there is a process for each core already
    from verifier.classroom.run import Options, grade

    outcome = grade(Options(**options))
    for line in outcome.lines:
        click.echo("".join(letter if letter.isprintable() else ascii(letter)[1:-1] for letter in line))
    raise SystemExit(outcome.exit_code)
