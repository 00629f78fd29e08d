"""The files about the whole class, and what the command says about them."""

from __future__ import annotations

import statistics
from collections import Counter
from dataclasses import dataclass

from verifier.classroom import decisions
from verifier.classroom.exports import Export
from verifier.classroom.gradebook import gradebook_csv, review_csv
from verifier.classroom.overview import Overview
from verifier.classroom.store import Store
from verifier.classroom.upload import Upload, fill
from verifier.render.pages import points

NAMES_IN_A_LINE = 8


@dataclass(frozen=True)
class Outcome:
    lines: list[str]
    exit_code: int  # 2 while the toolkit has not decided on somebody


def write_outputs(
    store: Store, overview: Overview, title: str, notes: list[str], export: Export | None, layout: str, ran: int
) -> Outcome:
    marks = list(overview.marks.values())
    upload = fill(export, marks, layout) if export else None
    matches = overview.lookalikes.matches()
    review = list(overview.review(matches, upload))
    current = {(store.folder / mark.page).name for mark in marks}
    if gone := sorted(page.stem for page in store.folder.glob("reports/*.html") if page.name not in current):
        notes = [*notes, f"Graded earlier, but not in this download or gradebook: {_some(gone)}."]

    _keep_previous(store, "gradebook", gradebook_csv(marks))
    store.publish("review.csv", review_csv(review))
    store.publish("class.html", overview.page(title, notes, matches, upload).encode())
    if upload:
        store.publish("upload.csv", upload.content)
    elif (store.folder / "upload.csv").exists():
        notes = [*notes, "upload.csv is from an earlier run; give --export again before you upload it."]

    to_review = len({mark.label for mark, _ in review})
    lines = [*notes, *_summary(overview, ran), *_unmatched(upload), "", *_files(store, to_review, upload)]
    return Outcome(lines, 2 if any(mark.status == "undecided" for mark in marks) else 0)


def _keep_previous(store: Store, stem: str, content: bytes) -> None:
    """The instructor may have typed into the old one."""
    old = store.read(f"{stem}.csv")
    if old not in (None, content):
        store.publish(f"{stem}-previous.csv", old or b"")
    store.publish(f"{stem}.csv", content)


def _summary(overview: Overview, ran: int) -> list[str]:
    marks = overview.marks.values()
    counts = ", ".join(f"{count} {status}" for status, count in Counter(mark.status for mark in marks).most_common())
    lines = [f"{_students(len(marks))}: {counts}. Code was run for {ran}."]
    if scores := overview.scores():
        median, maximum = points(statistics.median(scores)), points(max(mark.max_score for mark in marks))
        lines.append(
            f"The median is {median} of {maximum}; scores go from {points(min(scores))} to {points(max(scores))}."
        )
    return lines


def _unmatched(upload: Upload | None) -> list[str]:
    if not upload:
        return []
    sides = {"the export": upload.not_in_export, "the download": upload.not_in_download}
    return [f"Not found in {side}: {_some(names)}." for side, names in sides.items() if names]


def _files(store: Store, to_review: int, upload: Upload | None) -> list[str]:
    files = {
        "class.html": "open this first",
        "gradebook.csv": "a row for each student",
        **({"upload.csv": upload.description} if upload else {}),
        "reports": "a page for each student, to hand back",
        "review.csv": f"{_students(to_review)} to look at",
        decisions.NAME: "overrides and the late penalty: edit it and run again",
    }
    width = max(len(str(store.folder / name)) for name in files)
    return [f"  {store.folder / name!s:{width}}  {what}" for name, what in files.items()]


def _students(count: int) -> str:
    return f"{count} {'student' if count == 1 else 'students'}"


def _some(names: list[str]) -> str:
    more = len(names) - NAMES_IN_A_LINE
    return "; ".join(names[:NAMES_IN_A_LINE]) + (f" and {more} more" if more > 0 else "")
