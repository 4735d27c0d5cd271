"""check(): is an answer right, and if not, which known mistake gives it?"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import chain
from typing import Any

import numpy as np

from ..clustering.dbscan import DBSCAN
from ..clustering.diana import Diana
from ..clustering.hierarchy import Hierarchy
from ..clustering.kmeans import KMeans
from ..clustering.kmedoids import KMedoids
from ..clustering.optics import OPTICS
from ..core.arrays import numbered
from ..core.checks import InputError, listed, whole
from ..core.run import Result
from ..core.working import Block, Heading, Remark, Shown
from .about_clusters import is_valid
from .answers import spelled
from .asked import Question
from .checkpoints import checkpoints
from .mistakes import MISTAKES, Strict
from .questions import question
from .rounding import by_hand, is_nearly
from .typed import Typed
from .variants import changed, other_ties, varied

ROUNDED = "The small difference comes from rounding."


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
    "density", "k-distance", "rank", "reachability", "core distance", "centres", "labels", "core",
    "border" or "noise".
    """
    if not isinstance(run, Result):
        raise InputError(f"check() takes a run or a measure first, not a {type(run).__name__}.")
    if isinstance(run, KMeans) and at is not None:
        run, at = varied(run, max_rounds=whole("at, the round,", at, 1)), None
    asked = question(run, answer, at, what)
    note = accepted(run, asked)
    if note and not note.startswith(ROUNDED):
        return Verdict(True, working=[note])
    causes = {
        m.name: (m.words, wrong) for m in MISTAKES if (wrong := _giving(asked, m.made_in(run)))
    }
    if note:
        slips = [name for name, (_, wrong) in causes.items() if _differs(asked, run, wrong)]
        doubt = f"A slip ({listed(slips)}) gives that number too. More decimals would settle it."
        return Verdict(True, working=[note, *[Remark(doubt)] * bool(slips)])
    causes = dict(_upward(run, asked)) or causes or dict(_other_causes(run, asked))
    if not causes:
        return Verdict(False, working=_where_to_look(run, asked))
    words = [words for words, _ in causes.values()]
    count = len(causes.keys() - {"sign"})  # a turned sign comes on top of another cause
    several = f"Several mistakes give this answer ({count}), so check each. " * (count > 1)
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
    others = other_ties(run) if isinstance(run, KMeans | KMedoids | Diana | OPTICS) else ()
    if any(other and np.all(asked.agrees(other, Typed.fits)) for other in others):
        return f"You took the other side of a tie, which is just as good. We have this. {right}"
    if asked.typed:
        for other in by_hand(run):
            agreed = agreed | asked.agrees(other, lambda t, v: t.decimals > 1 and t.fits(v))
        if np.all(agreed | asked.agrees(run, partial(is_nearly, run, len(asked.typed)))):
            return f"{ROUNDED} {right}"
    return None


def _differs(asked: Question, run: Any, wrong: Any) -> bool:
    return spelled(asked.read(run)) != spelled(asked.read(wrong))


def _giving(asked: Question, runs: list[Any]) -> Any:
    """The mistaken run that gives the answer. In a list, each number may come from any of them."""
    agreed = [np.atleast_1d(asked.agrees(run, Typed.fits)) for run in runs]
    if not runs or np.any(agreed, axis=0).mean() < (
        1 if len(runs) < 5 or len(agreed[0]) < 20 else 0.9
    ):
        return None
    return runs[int(np.sum(agreed, axis=1).argmax())]


def _upward(run: Any, asked: Question) -> Iterator[tuple[str, tuple[str, Any]]]:
    ranked = asked.what == "the ranking" and len(asked.read(run)) > 2
    if ranked and asked.agrees(changed(run, scores=np.nanmax(run.scores) - run.scores), Typed.fits):
        yield "sorted upward", ("You sorted upward. The highest score comes first.", run)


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
    labels = asked.labels
    if isinstance(run, DBSCAN) and labels is not None:
        noise = run.labels < 0
        if not set(labels[noise]) & set(labels[~noise]) and is_valid(
            run, np.where(noise, -1, labels)
        ):
            words = "You made clusters of the noise, as R's 0 does. Give it -1, or leave it out."
            yield "noise numbered", (words, run)
    if isinstance(run, DBSCAN) and labels is not None and (run.data.points % 1).any():
        # Which of the pairs at exactly Eps a library loses depends on its arithmetic. Losing some
        # gives clusters that lie between those from losing all and from losing none.
        strict = varied(run, Strict)
        if _inside(strict.labels, labels, strict.core) and _inside(labels, run.labels, run.core):
            lost = next(m for m in MISTAKES if m.name == "float error")
            if ((strict.labels < 0) >= (labels < 0)).all() and (labels[run.labels < 0] < 0).all():
                yield lost.name, (lost.words, changed(strict, labels=labels))
    if isinstance(run, KMeans) and asked.what in ("the clusters", "the centres"):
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
    """The point that the question is about, or the first that the answer has wrong."""
    if asked.rows is not None:
        return asked.rows[int(np.argmin(asked.agrees(run, Typed.fits)))]
    if asked.labels is not None and not isinstance(run, Hierarchy):
        ours, theirs = (numbered(labels)[0] for labels in (run.labels, asked.labels))
        noise = (run.labels < 0) != (asked.labels < 0)
        return int((noise if noise.any() else ours != theirs).argmax())
    return asked.row


def _where_to_look(run: Any, asked: Question) -> list[Block]:
    if asked.typed and np.all(asked.agrees(run, Typed.rounds_from)):
        return ["That is too rough to judge. Give at least two decimals."]
    row = _suspect(run, asked)
    first = next(checkpoints(run, row))
    if first.label == "the last step":
        where = "explain()" if row is None else f"explain({run.data.name(row)!r})"
        return [f"No known mistake gives that answer. Compare your working with {where}."]
    value = (
        ""
        if first.read(run) is None or "formula" in first.label
        else f", which is {spelled(first.read(run))}"
    )
    return [f"No known mistake gives that answer. Check {first.label} first{value}."]
