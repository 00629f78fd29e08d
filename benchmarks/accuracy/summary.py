"""Print the figures, and the subjects behind every miss."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from benchmarks.accuracy.graders import METHODS
from benchmarks.accuracy.labels import Label
from benchmarks.accuracy.oracle import FAMILY, MAKERS
from benchmarks.accuracy.subjects import Subject
from benchmarks.accuracy.verdicts import Verdict


@dataclass(frozen=True)
class Row:
    subject: Subject
    label: Label
    verdicts: list[Verdict]

    @property
    def misses(self) -> list[Verdict]:
        """The verdicts that differ from the oracle's."""
        return [verdict for verdict in self.verdicts if verdict.outcome != ("failed" if self.label.fault else "passed")]


def print_zoo(rows: Sequence[Row]) -> None:
    runs = [verdict.outcome for row in rows for verdict in row.verdicts]
    print(f"\nZoo: {len(rows)} right solutions, {len(runs)} runs")
    print(f"  false failures  {_share(outcome == 'failed' for outcome in runs)}")
    print(f"  no verdict      {_share(outcome == 'undecided' for outcome in runs)}\n")
    _print_table("files rejected", {"all": rows, "template's shape": [row for row in rows if row.subject.functions]})
    _print_rows("Zoo files that the oracle calls wrong", [row for row in rows if row.label.fault])
    _print_rows("Zoo files that did not pass", [row for row in rows if row.misses])


def print_mutants(rows: Sequence[Row]) -> None:
    faulty, right = [row for row in rows if row.label.fault], [row for row in rows if not row.label.fault]
    _print_rows("Survivors", [row for row in faulty if row.misses])
    _print_rows("Mutants that the oracle calls right, and that did not pass", [row for row in right if row.misses])
    print(f"\nMutants: {len(rows)}, of which the oracle calls {len(faulty)} faulty\n")
    families = {name: [row for row in faulty if FAMILY[row.subject.functions[0]] == name] for name in MAKERS}
    _print_table("rejected", {**families, "all faulty": faulty, "right": right})
    steady = _share(len({verdict.outcome for verdict in row.verdicts}) == 1 for row in rows)
    print(f"\n  faulty, caught on every seed  {_share(not row.misses for row in faulty)}")
    print(f"  same verdict on every seed    {steady}")
    if sizes := [verdict.rows for row in faulty for verdict in row.verdicts if verdict.rows is not None]:
        print(
            f"  rows in a counterexample      median {np.median(sizes):g}, 95th percentile {np.percentile(sizes, 95):g}"
        )


def _share(flags: Iterable[bool]) -> str:
    values = list(flags)
    return f"{sum(values)}/{len(values)} {np.mean(values):6.1%}" if values else "-"


def _print_table(title: str, groups: dict[str, Sequence[Row]]) -> None:
    """The verifier's column counts runs, one for each seed; the others count files."""
    print(f"  {title:<18}" + "".join(f"{name:>20}" for name in ("verifier (runs)", *METHODS)))
    for name, rows in groups.items():
        if rows:
            cells = [_share(verdict.outcome == "failed" for row in rows for verdict in row.verdicts)]
            for method in METHODS:
                cells.append(_share(row.label.rejected[method] for row in rows if method in row.label.rejected))
            print(f"  {name:<18}" + "".join(f"{cell:>20}" for cell in cells))


def _print_rows(title: str, rows: Sequence[Row]) -> None:
    print(f"\n{title}: {len(rows)}")
    for row in rows:
        print(f"\n  {row.subject.name}")
        for line in row.subject.diff if row.subject.original else []:
            print(f"    {line}")
        if row.label.fault:
            print(f"    oracle: {row.label.fault}")
        if row.misses:
            first = row.misses[0]
            print(f"    verifier, seeds {[miss.seed for miss in row.misses]}: {first.outcome} {first.reason}")
