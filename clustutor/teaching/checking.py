"""check(): is an answer right, and if not, which known mistake gives it?"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Any

import numpy as np

from ..clustering.dbscan import DBSCAN
from ..clustering.diana import Diana
from ..clustering.kmeans import KMeans
from ..clustering.kmedoids import KMedoids
from ..core.checks import InputError, one_of, whole
from ..core.run import Result
from ..core.working import Block, Heading, Shown
from ..measures.measure import Measure
from ..outliers.threshold import Threshold
from .answers import ROLES, Typed, spelled
from .checkpoints import checkpoints
from .mistakes import MISTAKES, Strict, changed
from .questions import Question, question
from .variants import by_hand, other_ties, varied

WHATS = ("density", "k-distance", "centres", "labels", *ROLES)


@dataclass(frozen=True, repr=False)
class Verdict(Shown):
    correct: bool
    diagnosis: str | None = None  # None where the answer is right, or no known cause fits
    mistakes: tuple[str, ...] = ()  # the short name of each that fits
    working: Sequence[Block] = ()

    def __bool__(self) -> bool:
        return self.correct

    def blocks(self) -> Sequence[Block]:
        return [
            Heading("Right." if self.correct else "Not right."),
            *filter(None, [self.diagnosis]),
            *self.working,
        ]


def check(run: Result, answer: Any, at: Any = None, what: str | None = None) -> Verdict:
    """Judge an answer: a number, names, roles, labels, sets of names, centres or heights.

    at is a point's name, a round of k-means, or a merge. what settles a doubt about the question:
    "density", "k-distance", "centres", "labels", "core", "border" or "noise".
    """
    if not isinstance(run, Result):
        raise InputError(f"check() takes a run or a measure first, not a {type(run).__name__}.")
    if isinstance(run, KMeans) and at is not None:
        run, at = varied(run, max_rounds=whole("at, the round,", at, 1)), None
    asked = question(run, answer, at, what and one_of("question", what, WHATS))
    if note := accepted(run, asked):
        return Verdict(True, working=[note])
    causes = {
        m.name: (m.words, wrong) for m in MISTAKES if (wrong := _giving(asked, m.made_in(run)))
    }
    causes = causes or dict(_other_causes(run, asked))
    if not causes:
        return Verdict(False, working=_where_to_look(run, asked))
    words = [words for words, _ in causes.values()]
    several = f"Several mistakes give this answer ({len(words)}), so check each. " * (
        len(words) > 1
    )
    return Verdict(
        False,
        several + " ".join(words),
        tuple(causes),
        _parting(run, next(iter(causes.values()))[1], asked),
    )


def accepted(run: Any, asked: Question) -> str | None:
    """Why the answer is right, if it is."""
    right = (
        f"{asked.what[0].upper()}{asked.what[1:]}: {spelled(asked.read(run))}."
        if asked.what.startswith("the ")
        else f"{asked.what} = {spelled(asked.read(run))}."
    )
    agreed = np.asarray(asked.agrees(run, Typed.fits))
    if agreed.all():
        return right
    others = other_ties(run) if isinstance(run, KMeans | KMedoids | Diana) else ()
    if any(other and np.all(asked.agrees(other, Typed.fits)) for other in others):
        return f"You took the other side of a tie, which is just as good. We have this. {right}"
    if asked.typed:
        cuts = isinstance(run, Threshold)
        for other in filter(None, by_hand(run.run if cuts else run)):
            other = Threshold(other, run.top) if cuts else other
            agreed = agreed | asked.agrees(other, lambda t, v: t.decimals > 1 and t.fits(v))
        # Elsewhere there are too many places where one may round, so allow for it at the end.
        units = 1.5 if isinstance(run, Measure | KMeans) else 0.5

        def loosely(typed: Typed, value: float) -> bool:
            return typed.is_cut_from(value) or typed.fits(
                value, units if typed.decimals > 1 else 0.5
            )

        if np.all(agreed | asked.agrees(run, loosely)):
            return f"The small difference comes from rounding along the way. {right}"
    return None


def _giving(asked: Question, runs: list[Any]) -> Any:
    """The mistaken run that gives the answer. In a list, each number may come from any of them."""
    agreed = [np.atleast_1d(asked.agrees(run, Typed.fits)) for run in runs]
    if not runs or np.any(agreed, axis=0).mean() < (
        1 if len(runs) < 5 or len(agreed[0]) < 20 else 0.9
    ):
        return None
    return runs[int(np.sum(agreed, axis=1).argmax())]


def _other_causes(run: Any, asked: Question) -> Iterator[tuple[str, tuple[str, Any]]]:
    if asked.typed and hasattr(run, "scores") and all(typed.value < 0 for typed in asked.typed):
        turned = Question(
            asked.what, asked.read, lambda r, fits: asked.agrees(r, lambda t, v: fits(-t, v))
        )
        rest = [
            (m.name, (m.words, wrong))
            for m in MISTAKES
            if (wrong := _giving(turned, m.made_in(run)))
        ]
        as_run = np.all(turned.agrees(run, Typed.fits))
        if as_run or rest:
            sign = "The sign is turned, as in scikit-learn's negative_outlier_factor_."
            yield from [] if as_run else rest
            yield "sign", (sign, run)
    if isinstance(run, DBSCAN) and asked.rows is not None and (run.data.points % 1).any():
        # Which of the pairs at exactly Eps a library loses depends on its arithmetic. Losing some
        # gives clusters that lie between those from losing all and from losing none.
        strict = varied(run, Strict)
        if _inside(strict.labels, asked.rows, strict.core) and _inside(
            asked.rows, run.labels, run.core
        ):
            lost = next(m for m in MISTAKES if m.name == "float error")
            if ((strict.labels < 0) >= (asked.rows < 0)).all() and (
                asked.rows[run.labels < 0] < 0
            ).all():
                yield lost.name, (lost.words, changed(strict, labels=asked.rows))
    if isinstance(run, KMeans) and asked.what in ("the clusters", "the centres"):
        labels = asked.rows
        centres = np.reshape([typed.value for typed in asked.typed], (-1, run.points.shape[1]))
        if labels is not None and set(labels) == set(range(run.k)):
            centres = run.update(labels, run.centres)
        settled = varied(run, init=centres, max_rounds=300) if len(centres) else None
        if run.converged and settled and np.all(asked.agrees(settled, Typed.fits)):
            words = (
                "k-means can stop there, but from another start: it is a different local minimum."
            )
            yield "other start", (words, settled)


def _inside(finer: Any, coarser: Any, among: Any) -> bool:
    """Whether each cluster of one labelling lies within a single cluster of another."""
    among = among & (finer >= 0)
    return len(set(zip(finer[among], coarser[among], strict=True))) == len(set(finer[among]))


def _parting(run: Any, wrong: Any, asked: Question) -> list[Block]:
    """The first intermediate value at which a mistaken run leaves the right one."""
    for point in chain(checkpoints(run, _suspect(run, asked)), checkpoints(run, None)):
        ours, theirs = spelled_pair = [
            None if (v := point.read(r)) is None else spelled(v) for r in (run, wrong)
        ]
        if ours != theirs and None not in spelled_pair:
            return [
                f"You first part ways at {point.label}: it is {ours}, where yours is {theirs}.",
                *point.working(),
            ]
    *_, last = checkpoints(run, asked.row)
    return ["You part ways only at the last step.", *last.working()]


def _suspect(run: Any, asked: Question) -> int | None:
    """The point that the question is about, or the first whose number is wrong."""
    if asked.typed and asked.rows is not None:
        return asked.rows[int(np.argmin(asked.agrees(run, Typed.fits)))]
    return asked.row


def _where_to_look(run: Any, asked: Question) -> list[Block]:
    def roughly(typed: Typed, value: float) -> bool:
        return abs(typed.value - value) <= 0.5 * 10.0**-typed.decimals

    if asked.typed and np.all(asked.agrees(run, roughly)):
        return ["That is too rough to judge. Give at least two decimals."]
    first = next(checkpoints(run, _suspect(run, asked)))
    value = (
        ""
        if first.read(run) is None or "formula" in first.label
        else f", which is {spelled(first.read(run))}"
    )
    return [f"No known mistake gives that answer. Check {first.label} first{value}."]
