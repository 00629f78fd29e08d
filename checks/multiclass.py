"""One-vs-rest and one-vs-one train the right classifiers, once each, and return a class that wins."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property

import msgspec
import numpy as np

from checks import limits
from checks.case import Case, array, number
from checks.claim import Violation, check, show
from checks.part import Fit, Part
from checks.sampling import Aim
from checks.slip import slip
from checks.strategies import generators
from reference.kernels import Array
from reference.multiclass import pair_splits, rest_splits, votes

Training = frozenset[tuple[tuple[tuple[float, ...], float], int]]  # how often each (row, sign) occurs
Record = list[tuple[list[tuple[float, ...]], list[float], list[float]]]  # rows, signs, and scores at X_new


@dataclass(frozen=True, eq=False, kw_only=True)
class ClassesCase(Case):
    train: str = number("a learner that records its calls")  # it is made where the code runs
    X: Array = array("n", "d")
    y: Array = array("n", labels=True, dtype=int)
    X_new: Array = array("m", "d")

    def valid(self) -> bool:
        return len(self.classes) > 1 and len(set(map(tuple, self.X.tolist()))) == len(self.y)

    @cached_property
    def classes(self) -> Array:
        return np.unique(self.y)


def _training(rows: list[tuple[float, ...]], signs: list[float]) -> Training:
    return frozenset(Counter(zip(rows, signs, strict=True)).items())


class ClassesFit(Fit):
    """Subclasses say which splits of the rows are due, and how their scores make each class's merit."""

    due: str  # a split, in words
    split: Callable[[Array], Iterable[Array]]
    merit: Callable[[], Array]  # classes x new points

    @cached_property
    def splits(self) -> list[Array]:
        return list(self.split(self.case.y))

    @cached_property
    def record(self) -> Record:
        return msgspec.convert(self.seen, Record)

    @cached_property
    def matches(self) -> list[list[tuple[int, int]]]:
        """For each split, the calls of `train` that serve it: their number, and -1 if the signs are reversed."""
        calls = [_training(rows, signs) for rows, signs, _ in self.record]
        found = []
        for split in self.splits:
            rows, signs = list(map(tuple, self.case.X[split != 0].tolist())), split[split != 0]
            ways = {_training(rows, (way * signs).tolist()): way for way in (1, -1)}
            found.append([(number, ways[call]) for number, call in enumerate(calls) if call in ways])
        return found

    @cached_property
    def scores(self) -> Array:
        """Splits x new points."""
        return np.array([way * np.array(self.record[number][2]) for (number, way), *_ in self.matches])

    def losers(self, merit: Array) -> Array:
        """The new points whose label is not among those of the highest merit."""
        winners = merit >= merit.max(axis=0) - limits.FORMULA
        return np.flatnonzero(~(winners & (self.case.classes[:, None] == self.labels)).any(axis=0))


class RestFit(ClassesFit):
    due = "all rows, with +1 for one class and -1 for the rest"
    split = staticmethod(rest_splits)

    def merit(self) -> Array:
        return self.scores


class PairsFit(ClassesFit):
    due = "the rows of two classes, with +1 for one and -1 for the other"
    split = staticmethod(pair_splits)

    def merit(self) -> Array:
        return votes(self.scores, len(self.case.classes))


def _case(rng: np.random.Generator) -> ClassesCase:
    """Labels from 0, from 1, around 0 or far apart, in any order; a class may have one row."""
    k, d = rng.choice((2, 3, 3, 4, 4, 5)), rng.integers(1, 4)
    scattered = rng.choice((-7, -2, -1, 0, 1, 3, 10, 300), k, replace=False)
    labels = (np.arange(k), np.arange(k) + 1, np.arange(k) - 1, scattered, scattered)[rng.integers(5)]
    y = rng.permutation(np.append(labels, rng.choice(labels, rng.integers(5))))
    X = np.column_stack([rng.permutation(len(y)), rng.integers(-3, 4, (len(y), d - 1))]).astype(float)
    return ClassesCase(X=X, y=y, X_new=rng.integers(-9, 10, (rng.choice((1, 2, 3, 5, 12)), d)) / 2)


AIMS = (Aim("classes", 50, generators().map(_case)),)
ONE_VS_REST, ONE_VS_ONE = (
    Part(name, ("train", "X", "y", "X_new"), {"labels": ("m",)}, ClassesCase, AIMS, fit, routine="recording_trainings")
    for name, fit in (("one_vs_rest", RestFit), ("one_vs_one", PairsFit))
)


def expect_splits(fit: ClassesFit) -> None:
    served = {number for calls in fit.matches for number, _ in calls}
    for call, (rows, signs, _) in enumerate(fit.record):
        if call not in served:
            raise Violation(f"train got rows = {show(rows[:12])} and signs = {show(signs[:12])}, not {fit.due}")
    for split, calls in zip(fit.splits, fit.matches, strict=True):
        if not calls:
            first, second = (show(np.unique(fit.case.y[split == sign])) for sign in (1, -1))
            raise Violation(f"no classifier is trained for {first} against {second}")


def expect_count(fit: ClassesFit) -> None:
    if len(fit.record) > len(fit.splits):
        raise Violation(
            f"train is called {len(fit.record)} times; {len(fit.case.classes)} classes need {len(fit.splits)}"
        )


def expect_winners(fit: ClassesFit, merit: str) -> None:
    expect_splits(fit)
    if len(points := fit.losers(fit.merit())):
        point, classes = points[0], show(fit.case.classes)
        raise Violation(
            f"X_new[{point}] gets the label {show(fit.labels[point])}; the classes {classes} have the {merit}"
            f" {show(fit.merit()[:, point])} there"
        )


@check("multiclass.rest_splits", ONE_VS_REST, needs_answer=True)
def rest_trains(fit: RestFit) -> None:
    """One-vs-rest trains each class against all others.

    Every training gets all rows, in any order, with one sign for the class and the other for the rest. For two classes
    one classifier may serve both.
    """
    expect_splits(fit)


@check("multiclass.rest_count", ONE_VS_REST, after=[rest_trains])
def rest_count(fit: RestFit) -> None:
    """For k classes, one-vs-rest trains at most k classifiers.

    Training is the costly step, and one classifier serves all new points.
    """
    expect_count(fit)


@check("multiclass.rest_winner", ONE_VS_REST, after=[rest_trains], points=2)
def rest_winner(fit: RestFit) -> None:
    """One-vs-rest returns the label of the class with the highest score.

    That holds also where several scores are positive, or none is. Labels are any integers.
    """
    expect_winners(fit, "scores")


@check("multiclass.pairs_splits", ONE_VS_ONE, needs_answer=True)
def pairs_trains(fit: PairsFit) -> None:
    """One-vs-one trains each pair of classes on their own rows.

    Either class of a pair may be the +1, and the rows may come in any order.
    """
    expect_splits(fit)


@check("multiclass.pairs_count", ONE_VS_ONE, after=[pairs_trains])
def pairs_count(fit: PairsFit) -> None:
    """For k classes, one-vs-one trains k (k - 1) / 2 classifiers.

    One classifier decides a pair both ways, and serves all new points.
    """
    expect_count(fit)


@check("multiclass.pairs_winner", ONE_VS_ONE, after=[pairs_trains], points=2)
def pairs_winner(fit: PairsFit) -> None:
    """One-vs-one returns the label of a class with the most votes.

    Each contest gives one vote. Contests can form a cycle, in which no class wins them all. Any tie-break is right.
    """
    expect_winners(fit, "votes")


BOTH = (ONE_VS_REST, ONE_VS_ONE)
SPLITS, WINNERS = (rest_trains.id, pairs_trains.id), (rest_winner.id, pairs_winner.id)


@slip(*BOTH, always=False, checks=SPLITS)
def not_signs(fit: ClassesFit) -> bool:
    """train is given labels, or 0 and 1, where it takes +1 and -1."""
    return any(abs(sign) != 1 for _, signs, _ in fit.record for sign in signs)


@slip(ONE_VS_ONE, checks=SPLITS)
def all_rows(fit: PairsFit) -> bool:
    """The rows of other classes are not left out of a pair's training."""
    return bool(fit.record) and all(len(rows) == len(fit.case.y) for rows, _, _ in fit.record)


@slip(*BOTH, always=False, checks=SPLITS)
def counts_from_zero(fit: ClassesFit) -> bool:
    """The labels are taken to be 0, 1, 2, ..., but they may be any integers."""
    one_sided = any(len(set(signs)) < 2 for _, signs, _ in fit.record)
    return one_sided and fit.case.classes.tolist() != list(range(len(fit.case.classes)))


@slip(*BOTH, checks=WINNERS)
def position(fit: ClassesFit) -> bool:
    """The winner's position among the classes is returned, not its label."""
    winners = fit.merit() >= fit.merit().max(axis=0)
    return bool((winners & (np.arange(len(winners))[:, None] == fit.labels)).any(axis=0).all())


@slip(*BOTH, checks=WINNERS)
def lowest_wins(fit: ClassesFit) -> bool:
    """The loser is returned: a sign or a comparison is the wrong way round."""
    return not len(fit.losers(-fit.merit()))


@slip(ONE_VS_REST, checks=WINNERS)
def signs_compared(fit: RestFit) -> bool:
    """Only the signs of the scores are compared, or the search for the highest starts from 0."""
    return not len(fit.losers(1.0 * (fit.scores > 0)))


@slip(ONE_VS_ONE, checks=WINNERS)
def scores_added(fit: PairsFit) -> bool:
    """The scores are added up, where each contest should give one vote."""
    sides = np.array([[split[fit.case.y == label][0] for split in fit.splits] for label in fit.case.classes])
    return not len(fit.losers(sides @ fit.scores))
