"""assignment.toml: what a homework asks for, and what it is worth. docs/assignment.md is its reference."""

from __future__ import annotations

import traceback
from pathlib import Path

import msgspec

from checks.catalogue import CHECKS, PARTS, catalogue
from checks.claim import Check
from verifier.errors import InputError
from verifier.rubric import Criterion, checks_of, make_rubric
from verifier.settings import Settings
from verifier.terms import Terms, read_terms, read_text, require_known


class Assignment(Terms, frozen=True, kw_only=True):
    """The file, with the check files that it lists and the rubric that follows from both."""

    rubric: tuple[Criterion, ...]
    custom_checks: dict[str, str] = msgspec.field(default_factory=dict)
    withheld: tuple[str, ...] = ()  # hidden check files that are not here, as on a student's machine

    def settings(self, seed: int) -> Settings:
        return Settings(
            seed=seed,
            effort=self.effort,
            parts=self.parts,
            allowed_imports=self.allowed_imports,
            cpu_seconds=self.limits.cpu_seconds,
            memory_mb=self.limits.memory_mb,
            perceptron_order=self.perceptron.order,
            perceptron_ties=self.perceptron.ties,
            custom_checks=self.custom_checks,
        )

    def require_complete(self) -> None:
        """Refuse a student's copy where the instructor's is needed."""
        if self.withheld:
            raise InputError(f"the assignment's hidden check file {self.withheld[0]} is missing")


def load_assignment(path: str | Path) -> Assignment:
    """Read an assignment file, or the assignment.toml of a folder."""
    path = Path(path, "assignment.toml") if Path(path).is_dir() else Path(path)
    text = read_text(path)
    try:
        return _resolve(read_terms(text), path.parent)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def _resolve(terms: Terms, folder: Path) -> Assignment:
    require_known(terms.parts, PARTS, "part")
    for name in terms.allowed_imports or ():
        if not all(step.isidentifier() for step in name.split(".")):
            raise InputError(f"allowed_imports: {name!r} is not a name that can be imported, such as 'sklearn'")
    withheld = tuple(name for name in terms.hidden_check_files if not (folder / name).exists())
    files = [name for name in (*terms.check_files, *terms.hidden_check_files) if name not in withheld]
    sources = {name: read_text(folder / name) for name in files}
    checks = _catalogue(sources)
    names = {name for check in checks for name in (check.id, check.family)}
    if not withheld:  # otherwise an unknown name may be that of a check which is not here
        require_known([*terms.points, *terms.hidden, *terms.advisory], names, "check or family")

    graded = checks_of(terms.parts, checks)
    for check in checks:
        if check not in CHECKS and check not in graded:
            raise InputError(f"the check {check.id} reads {', '.join(check.parts)}, which must be in parts")
    public = {check.id for check in catalogue({name: sources[name] for name in terms.check_files})}
    hidden = [*terms.hidden, *(check.id for check in checks if check.id not in public)]
    points = {name: value for name, value in terms.points.items() if name in names}
    rubric = make_rubric(graded, points, hidden, terms.advisory)
    return Assignment(**msgspec.structs.asdict(terms), rubric=rubric, custom_checks=sources, withheld=withheld)


def _catalogue(sources: dict[str, str]) -> tuple[Check, ...]:
    """The checks, or what is wrong with the first check file that cannot be used."""
    loaded: dict[str, str] = {}
    checks = CHECKS
    for name, source in sources.items():
        loaded[name], before = source, len(checks)
        try:
            checks = catalogue(loaded)
        except Exception as error:
            lines = [frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == name]
            place = f"{name}, line {lines[-1]}" if lines else name
            raise InputError(f"the check file {place}: {type(error).__name__}: {error}") from None
        if len(checks) == before:
            raise InputError(f"the check file {name} defines no check")
    return checks
