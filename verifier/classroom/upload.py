"""Fill the scores into the instructor's export. A student whose row is in doubt is listed, never guessed."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from verifier.classroom.exports import Export, plain, points_possible
from verifier.classroom.gradebook import as_text
from verifier.classroom.marks import Mark


@dataclass(frozen=True)
class Upload:
    content: bytes
    description: str
    not_in_export: list[str]
    not_in_download: list[str]


def fill(export: Export, marks: Sequence[Mark], layout: str) -> Upload:
    """Scores are scaled to the export's maximum. A blank score changes nothing, and the excused stay excused."""
    maximum, point = points_possible(export)
    owners = _owners(export, marks, layout)
    for number, row in export.people.items():
        mark = owners.get(number)
        row[export.name_column] = as_text(row[export.name_column])
        if mark and mark.score is not None and plain(row[export.grade_column]) != "ex":
            score = mark.score * maximum / mark.max_score if maximum and mark.max_score else mark.score
            row[export.grade_column] = f"{score:.2f}".replace(".", point)
    matched = {mark.label for mark in owners.values()}
    column = export.rows[0][export.grade_column].strip()
    scale = f"out of {maximum:g}" if maximum else "not scaled, since the export has no Points Possible"
    return Upload(
        export.table.to_bytes(export.rows),
        _readable(f'for {export.platform}, column "{column}", {scale}'),
        [mark.label for mark in marks if mark.label not in matched],
        [_readable(f"{row[export.name_column]} ({n})") for n, row in export.people.items() if n not in owners],
    )


def _owners(export: Export, marks: Sequence[Mark], layout: str) -> dict[str, Mark]:
    """Whose score belongs in each row, by the row's id."""
    holders: dict[tuple[str, ...], set[str]] = defaultdict(set)
    for number, row in export.people.items():
        for column in export.identity_columns:
            holders[_words(row[column])].add(number)
    holders.pop((), None)

    claims: dict[str, list[Mark]] = defaultdict(list)
    for mark in marks:
        if layout == export.platform and mark.id:
            named = holders[_words(mark.name)]
            numbers = {mark.id} & export.people.keys() if layout == "Canvas" else _moodle_rows(export, mark, named)
        else:
            candidates = (holders[_words(identity)] for identity in (mark.id, mark.email, mark.name))
            numbers = next((numbers for numbers in candidates if len(numbers) == 1), set())
        for number in numbers:
            claims[number].append(mark)
    return {number: claimed[0] for number, claimed in claims.items() if len(claimed) == 1}


def _moodle_rows(export: Export, mark: Mark, named: set[str]) -> set[str]:
    """Moodle names a team's folder by the team's number, which may also be some participant's. The name tells."""
    row = export.people.get(mark.id)
    written = (row[export.name_column], row[0].rstrip("0123456789 ")) if row else ()  # or "Participant", when blind
    if any(_is_spelling_of(mark.name, name) for name in written):
        return {mark.id}
    return {number for number in named if _words(export.people[number][export.name_column]) != _words(mark.name)}


def _is_spelling_of(name: str, written: str) -> bool:
    """A spreadsheet may have saved the letters beyond ASCII in any code page, so those are not compared."""
    ours, theirs = (re.sub(r"[\W_]", "", plain(text)) for text in (name, written))
    if ours.isascii() or "?" not in _readable(written):
        return ours == theirs
    rest = iter(theirs)
    return all(letter in rest for letter in ours if letter.isascii())


def _words(text: str) -> tuple[str, ...]:
    """Equal for "Doe, Jane" and "jane_doe". A number or an address is one word, since its order matters."""
    text = plain(text)
    return (text,) if re.search(r"[\d@]", text) else tuple(sorted(re.findall(r"[^\W_]+", text)))


def _readable(text: str) -> str:
    return text.encode(errors="replace").decode()
