"""The class page: what the instructor should know about the class as a whole."""

from __future__ import annotations

import statistics
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from verifier.classroom.marks import Mark
from verifier.classroom.similarity import Lookalikes, Match, Shape
from verifier.classroom.upload import Upload
from verifier.render.pages import render_page
from verifier.report import Report

BINS = 10
NAMES_IN_A_CELL = 5


@dataclass
class Tally:
    """How the class did on one check."""

    title: str
    hidden: bool
    counts: Counter[str] = field(default_factory=Counter)


class Overview:
    """Takes the class one student at a time, and keeps no report."""

    def __init__(self) -> None:
        self.marks: dict[str, Mark] = {}
        self.checks: dict[str, Tally] = {}
        self.causes: dict[tuple[str, str], list[Mark]] = defaultdict(list)  # by family and cause
        self.lookalikes = Lookalikes()

    def add(self, mark: Mark, report: Report, team: str, work: Iterable[Shape]) -> None:
        self.marks[mark.label] = mark
        self.lookalikes.add(mark.label, team, work)
        for cause in _causes(report):
            self.causes[cause].append(mark)
        for result in report.checks if report.parts else ():
            if not result.id.startswith(("load.", "assignment.")):
                tally = self.checks.setdefault(result.id, Tally(result.title, result.visibility == "hidden"))
                tally.counts[result.status] += 1

    def review(self, matches: list[Match], upload: Upload | None) -> Iterator[tuple[Mark, str]]:
        """Everything that needs a person's eye."""
        for mark in self.marks.values():
            yield from ((mark, reason) for reason in mark.review)
        for label in upload.not_in_export if upload else ():
            yield self.marks[label], "No single row of the export is theirs; enter this score yourself."
        for match in matches:
            names = ", ".join(match.students[:NAMES_IN_A_CELL])
            more = ", ..." if len(match.students) > NAMES_IN_A_CELL else ""
            for label in match.students:
                yield self.marks[label], f"Identical but for names and comments: {match.what} ({names}{more})."

    def scores(self) -> list[float]:
        return [mark.score for mark in self.marks.values() if mark.score is not None]

    def page(self, title: str, notes: list[str], matches: list[Match], upload: Upload | None) -> str:
        scores = self.scores()
        maximum = max(mark.max_score for mark in self.marks.values())
        bins = Counter(min(BINS - 1, int(round(BINS * score / (maximum or 1), 6))) for score in scores)
        return render_page(
            "class.html",
            title=title,
            notes=notes,
            marks=self.marks,
            review=[mark for mark in self.marks.values() if mark.review],
            matches=matches,
            upload=upload,
            scored=len(scores),
            mean=statistics.fmean(scores) if scores else None,
            median=statistics.median(scores) if scores else None,
            maximum=maximum,
            bins=[bins[i] for i in range(BINS)],
            checks={id: tally for id, tally in self.checks.items() if set(tally.counts) != {"skipped"}},
            causes=sorted(self.causes.items(), key=lambda item: -len(item[1])),
        )


def _causes(report: Report) -> list[tuple[str, str]]:
    """Each family's causes. Where none is named, its first failure stands in."""
    found = [(result.id.partition(".")[0], result) for result in report.checks if result.status != "error"]
    causes = [(family, result.cause) for family, result in found if result.cause]
    for family, result in found:
        if result.status == "failed" and family not in dict(causes):
            causes.append(
                (family, result.message if family == "assignment" else f"{result.id} fails; no cause is named.")
            )
    return list(dict.fromkeys(causes))
