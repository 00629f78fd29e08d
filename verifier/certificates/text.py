"""A certificate in words. The HTML page uses the same sentences."""

from __future__ import annotations

import textwrap
from collections.abc import Iterator, Sequence

from verifier.certificates.record import Certificate, Pair

LISTED_PAIRS = 10
LOOSE_GAP = 0.05
HEADLINES = {
    "optimal": "The model is optimal for these data, within its solver's tolerance.",
    "stationary": "The model meets the KKT conditions, within its solver's tolerance.",
    "not optimal": "The model is not optimal for these data.",
    "faulty": "The model does not predict with the solution that it was trained to.",
}
INDEFINITE = (
    "The kernel is not positive semidefinite in general, so the KKT conditions show only a stationary point, "
    "and the gap bounds nothing: a better model may exist."
)

Table = list[Sequence[str]]


def describe(certificate: Certificate) -> str:
    pair = worst_first(certificate)[0]
    lines = [f"{certificate.verdict.upper()}  {HEADLINES[certificate.verdict]}", ""]
    for name, sentence in [*facts(certificate), *remarks(certificate)]:
        lines += textwrap.wrap(sentence, 100, initial_indent=f"  {name:<14}", subsequent_indent=" " * 16)
    tables = [conditions_table(pair), rows_table(pair) if not pair.ok else [], pairs_table(certificate)]
    for table in tables:
        lines += ["", *_aligned(table)] if len(table) > 1 else []
    return "\n".join(lines)


def worst_first(certificate: Certificate) -> list[Pair]:
    return sorted(certificate.pairs, key=lambda pair: pair.severity, reverse=True)


def facts(certificate: Certificate) -> Iterator[tuple[str, str]]:
    """The problem, and the objectives of its worst pair of classes."""
    pairs, pair = certificate.pairs, worst_first(certificate)[0]
    yield "Model", f"{certificate.model}, {certificate.kernel}, C = {certificate.C:g}, tol = {certificate.tol:g}"
    data = f"{len(pair.rows):,} rows, {pair.support_vectors:,} support vectors ({pair.free_vectors:,} free)"
    if len(pairs) > 1:
        yield "Data", f"{certificate.rows:,} rows; {sum(p.ok for p in pairs)} of {len(pairs)} pairs of classes pass"
    yield "Worst pair" if len(pairs) > 1 else "Data", f"{pair.positive} (+) against {pair.negative} (-), {data}"
    yield "Objectives", f"primal {pair.primal:.8g}, dual {pair.dual:.8g}"
    if pair.feasible and not certificate.indefinite and pair.relative_gap <= 1:
        share = f"{100 * max(pair.relative_gap, 0):.3g}% of the primal"
        yield "Bound", f"each is within {max(pair.gap, 0):.3g} of the optimum ({share})"


def remarks(certificate: Certificate) -> Iterator[tuple[str, str]]:
    yield from (("Fault", fault) for fault in certificate.faults)
    yield from (("Likely cause", hint) for hint in certificate.hints)
    yield from (("Note", note) for note in certificate.notes)
    if certificate.indefinite:
        yield "Note", INDEFINITE
    elif certificate.ok and any(pair.relative_gap > LOOSE_GAP for pair in certificate.pairs):
        yield "Note", "The gap is wide because C multiplies each margin's tolerance. A smaller tol narrows it."


def conditions_table(pair: Pair) -> Table:
    rows = [(c.claim, f"{c.value:.3g}", f"{c.limit:.3g}", _status(c.ok)) for c in pair.conditions]
    return [("Condition", "Off by", "Limit", ""), *rows]


def rows_table(pair: Pair) -> Table:
    rows = [
        (str(r.row), r.label, f"{r.alpha:.6g}", f"{r.C:.6g}", f"{r.margin:.6g}", r.should_be, f"{r.miss:.3g}")
        for r in pair.worst_rows
    ]
    return [("Worst row (from 0)", "Label", "alpha", "C", "y f(x)", "Should be", "Off by"), *rows]


def pairs_table(certificate: Certificate) -> Table:
    pairs = worst_first(certificate)
    if len(pairs) == 1:
        return []
    rows = [
        (
            f"{p.positive} against {p.negative}",
            *(f"{value:.6g}" for value in (p.primal, p.dual)),
            *(f"{value:.3g}" for value in (p.condition("kkt").value, p.condition("kkt").limit)),
            _status(p.ok),
        )
        for p in pairs[:LISTED_PAIRS]
    ]
    title = "Pair" if len(pairs) <= LISTED_PAIRS else f"Worst {LISTED_PAIRS} pairs"
    return [(title, "Primal", "Dual", "KKT", "Limit", ""), *rows]


def _status(ok: bool) -> str:
    return "passed" if ok else "FAILED"


def _aligned(table: Table) -> list[str]:
    widths = [max(map(len, column)) for column in zip(*table, strict=True)]
    return [
        "  " + "   ".join([row[0].ljust(widths[0]), *map(str.rjust, row[1:], widths[1:])]).rstrip() for row in table
    ]
