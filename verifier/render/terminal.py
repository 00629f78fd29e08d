"""A report as text."""

from __future__ import annotations

import shlex
import textwrap
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Any

import click

from verifier.report import Report, Result

COLOURS = {"passed": "green", "failed": "red", "advisory": "yellow", "skipped": "bright_black", "error": "magenta"}
WIDTH = 120
LABEL = 17


def render(report: Report, *, again: Sequence[str] | None = None, verbose: bool = False, colour: bool = False) -> str:
    """`again` is the command that replays the counterexamples."""
    shown = [
        each for each in report.checks if each.status != "skipped" or each.blocked_by or (verbose and not each.absent)
    ]
    blocks = ["\n".join(_wrap(each) for each in report.bindings)]
    blocks.append("\n".join(_overview(shown, verbose, colour)))
    for status in ("advisory", "error", "failed"):
        blocks += [describe(each, blocks_of(each, shown), colour=colour) for each in shown if each.status == status]
    if again and any(each.status == "failed" and each.counterexample for each in shown):
        blocks[-1] += f"\n  {'Run it again':<{LABEL}}{printable(shlex.join(again))}"
    if report.problem:
        blocks.append(_wrap(report.problem))
    if report.adapter:
        draft = textwrap.indent(printable(report.adapter.rstrip()), "    ")
        blocks.append(f"Fill this in, save it as adapter.py, and add `--adapter adapter.py`:\n\n{draft}")
    blocks.append(_summary(report, shown, colour))
    return "\n\n".join(filter(None, blocks))


def blocks_of(result: Result, results: Sequence[Result]) -> list[str]:
    return [other.id for other in results if other.blocked_by == result.id]


def describe(result: Result, skipped: Sequence[str] = (), *, colour: bool = False) -> str:
    """One result: the claim, the input, what came back, what is wrong with it, and why."""
    evidence = result.counterexample is not None
    rows = {
        "Smallest input": assignments(result.counterexample),
        "You returned": assignments(result.returned),
        "But" if evidence else "Because" if result.status != "advisory" else "Note": result.message,
        "At": ": ".join(filter(None, (result.where, result.code))),
        "Likely cause": result.cause,
        "Not run": ", ".join(skipped),
    }
    lines = [f"{_paint(result.status.upper(), result.status, colour)} {result.id}   {result.title}"]
    lines += [_wrap(text, f"  {label:<{LABEL}}") for label, text in rows.items() if text]
    return "\n".join(lines)


def printable(text: str) -> str:
    """Users' text must not steer the terminal."""
    return "".join(each if each.isprintable() or each == "\n" else repr(each)[1:-1] for each in text)


def _wrap(text: str, label: str = "") -> str:
    indent = " " * len(label)
    lines = printable(text).split("\n")
    return "\n".join(
        textwrap.fill(
            line, WIDTH, initial_indent=indent if i else label, subsequent_indent=indent or "  ", break_on_hyphens=False
        )
        for i, line in enumerate(lines)
    )


def _paint(text: str, status: str, colour: bool) -> str:
    return click.style(text, fg=COLOURS[status], bold=status == "failed") if colour else text


def assignments(values: dict[str, Any] | None) -> str:
    return ", ".join(f"{name} = {_value(value)}" for name, value in (values or {}).items())


def _value(value: Any) -> str:
    if isinstance(value, list):
        return "[" + ", ".join(map(_value, value)) + "]"
    if isinstance(value, dict):
        rest = assignments({key: item for key, item in value.items() if key != "name"})
        return f"{value.get('name', '')}({rest})" if rest else str(value.get("name"))
    return f"{value:.6g}" if isinstance(value, float) else str(value)


def _overview(results: Sequence[Result], verbose: bool, colour: bool) -> Iterator[str]:
    """One line for each check, or, unless `verbose`, for each function."""
    results = [each for each in results if each.parts]
    if verbose:
        for each in results:
            yield f"{_paint(f'{each.status:<9}', each.status, colour)}{each.id:<32}{each.cases or '':>5}  {each.title}"
        return
    first = {part: i for i, part in reversed(list(enumerate(each.parts[-1] for each in results)))}
    for part, group in groupby(sorted(results, key=lambda each: first[each.parts[-1]]), lambda each: each.parts[-1]):
        statuses = Counter(each.status for each in group)
        worst = next((status for status in ("failed", "error", "skipped") if statuses[status]), "passed")
        yield f"{_paint(f'{worst:<9}', worst, colour)}{part:<26}{_counts(statuses)}"


def _counts(statuses: Counter[Any]) -> str:
    return ", ".join(f"{statuses[status]} {status}" for status in COLOURS if statuses[status])


def _summary(report: Report, results: Sequence[Result], colour: bool) -> str:
    verdict, status = (("Nothing failed", "passed"), ("Something is wrong", "failed"), ("No verdict", "error"))[
        report.exit_code
    ]
    facts = [_counts(Counter(each.status for each in results))]
    if report.score is not None and report.max_score:
        facts.append(f"score {report.score:g} of {report.max_score:g}")
    if report.seed is not None:
        facts.append(f"seed {report.seed}")
    lines = [f"{_paint(verdict, status, colour)} in {printable(report.submission)}: {'; '.join(filter(None, facts))}."]
    if report.hidden:
        lines.append(f"Grading also runs {report.hidden} hidden check{'s' * (report.hidden > 1)}, not counted here.")
    return "\n".join([*lines, _wrap(f"Protection: {report.protection}")] if report.protection else lines)
