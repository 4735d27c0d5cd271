"""k-means."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.random import RandomState

from ...algorithms.clustering.centres import centres_of, counts_squares
from ...algorithms.clustering.incremental_kmeans import incremental_kmeans
from ...algorithms.clustering.kmeans import kmeans
from ...algorithms.clustering.starts import Start
from ...core import ties
from ...core.arrays import Floats, Ints
from ...core.metrics import METRICS
from ...core.run import Result, Values
from ..following import Following, Scripts
from ..mistakes import WRONG_METRICS, Mistake, Replacing, replacing
from ..parts import Part, Slot
from ..rounding import Rounder, places
from ..topic import At, Coding, Drill, Problem, Topic, grid_points
from .plain import centres_form, centres_part
from .rounds import (
    STOPPED_EARLY,
    assignment_part,
    cost_part,
    distances_part,
    is_untied,
    last_clusters,
    start_given,
    upto,
)

HINT = "In each round, give every point to its nearest centre, and only then move the centres."


def cost_key(run: Any) -> str:
    return "sse" if counts_squares(run.metric) else "cost"


def asks(run: Any, at: At) -> Iterator[Part]:
    yield cost_part(run, cost_key(run))
    clusters = last_clusters(run, at)
    if run.converged and at is None and not run.incremental:
        clusters = replace(clusters, possible=lambda labels: _is_settled(run, labels))
    yield from (clusters, replace(centres_part(run), working=lambda: run.finished().working))
    if not counts_squares(run.metric):
        yield Part(
            "sse",
            "the SSE",
            cost_part(run, "").form,
            lambda each: each.sse,
            words=["sse", "squared error"],
        )


def _is_settled(run: Any, labels: Ints) -> bool:
    """Whether k-means could stop at these clusters, from any start."""
    if set(labels.tolist()) != set(range(run.k)):
        return False
    centres = centres_of(run.data, labels, run.k, run.centre_kind, run.metric)
    nearest = ties.lowest(run.data.distances_to(centres, run.metric), run.data.tie_rule(run.metric))
    return bool(nearest[np.arange(len(labels)), labels].all())


def centres_in(run: Any, turn: int) -> Part:
    working = list if run.incremental else lambda: run.updated(turn).working
    what = f"the centres after round {turn}"
    return Part(f"centres {turn}", what, centres_form(run), Slot("centres", turn), working)


def parts(run: Any, at: At) -> Iterator[Part]:
    for turn in range(1, run.rounds + 1):
        if not run.incremental:
            yield from distances_part(run, turn)
            yield assignment_part(run, turn)
        yield centres_in(run, turn)
    yield cost_part(run, cost_key(run))


def _with_centres(kind: str, instead_of: str) -> Callable[[Any], Result | None]:
    return lambda run: run.replay(centre_kind=kind) if run.centre_kind == instead_of else None


def _under(name: str, kind: str) -> Callable[[Any], Iterator[Result]]:
    def runs(run: Any) -> Iterator[Result]:
        metric, other_kind = METRICS[name], run.replay(centre_kind=kind)
        for each in dict.fromkeys([run.centre_kind, kind]) if metric != run.metric else ():
            again = run.replay(metric=metric, centre_kind=each)
            # Where the other kind of centre alone gives the same, that is the likelier slip.
            if each == run.centre_kind or not np.array_equal(again.centres, other_kind.centres):
                yield again

    return runs


def _half_a_round_ahead(run: Any) -> Result:
    staying = Replacing({"centres": lambda _, latest: latest["start"]})
    return run.replay(staying, start=Start(run.centres), max_rounds=1)


def _not_squared(run: Any) -> Result | None:
    return (
        replacing("errors", lambda errors, _: np.sqrt(errors))(run)
        if counts_squares(run.metric)
        else None
    )


def _averaged(run: Any) -> list[Result]:
    count = len(run.data)
    return [replacing("cost", lambda cost, _: cost / n)(run) for n in (count, count - 1) if n]  # noqa: B023


def by_sample_deviation(run: Any) -> Result | None:
    """Data that was scaled to deviation 1, as it would be with n - 1 under the line."""
    data, count = run.data, len(run.data)
    if not np.allclose(data.points.var(axis=0)[np.ptp(data.points, axis=0) > 0], 1):
        return None
    return replacing("errors", lambda errors, _: errors * (count - 1) / count)(run)


SAMPLE_DEVIATION = Mistake(
    "scaled by n - 1",
    "you scale the columns by the sample deviation, with n - 1, as R and pandas do",
    "scaled() divides by n.",
    by_sample_deviation,
)
MISTAKES = (
    Mistake(
        "means for medians",
        "you take means for the centres",
        "Under Manhattan distance they are medians, unless centre='mean' is asked for.",
        _with_centres("mean", instead_of="median"),
    ),
    Mistake(
        "medians for means",
        "you take medians for the centres",
        "",
        _with_centres("median", instead_of="mean"),
    ),
    replace(WRONG_METRICS[1], runs=_under("manhattan", "median")),
    replace(WRONG_METRICS[2], runs=_under("euclidean", "mean")),
    STOPPED_EARLY,
    Mistake(
        "half a round ahead",
        "you assign again after the update, as scikit-learn does",
        "Your labels are half a round ahead.",
        _half_a_round_ahead,
    ),
    Mistake(
        "errors not squared",
        "you add the distances to the centres",
        "The SSE adds their squares.",
        _not_squared,
    ),
    Mistake("mean error", "you average the errors", "The SSE is their sum.", _averaged),
    SAMPLE_DEVIATION,
)


def causes(run: Any, part: Part, given: Any) -> Iterator[Mistake]:
    if not run.converged or part.key not in ("clusters", "centres"):
        return
    if part.key == "centres":
        centres = part.form.carried(given, run.centres)
    elif _is_settled(run, given):
        centres = centres_of(run.data, given, run.k, run.centre_kind, run.metric)
    else:
        return
    other = Mistake(
        "other start",
        "you start from other centres",
        "k-means can stop there, but it is a different local minimum.",
        lambda run: run.replay(start=Start(centres), max_rounds=300),
    )
    if any(part.form.fits(given, part.value_in(again)) for again in other.made_in(run)):
        yield other


def _errors_by_hand(errors: Floats, rounder: Rounder, latest: Values) -> Floats:
    """Someone squares the rounded distances of their last table."""
    return rounder(np.sqrt(errors)) ** 2


def draw(random: RandomState) -> Problem:
    run = kmeans(grid_points(random, 6, 9), 2, ["X1", "X2"])
    task = "Run k-means with k = 2, from X1 and X2, until it settles. Give the two centres."
    fair = run.rounds == 3 and is_untied(run) and np.bincount(run.labels).min() > 1
    form = "centres, such as (1, 2.5) (4, 3.33)"
    return Problem(
        run, task, "centres", [STOPPED_EARLY.name], fair, form=form, last_step="centres 3"
    )


def _start(random: RandomState, points: Floats) -> tuple[Floats]:
    distinct = random.permutation(np.unique(points, axis=0))
    return (distinct[: random.randint(1, 5)] + (0, 0, 0.5)[random.randint(3)],)


def _never_empty(run: Any) -> bool:
    """Whether no way through the ties leaves a cluster empty, which has no one right remedy."""
    scripts = Scripts(40)
    for script in scripts:
        note = Following(run, {}, script).follow()
        if any(entry.name == "reseeded" for entry in note.entries):
            return False
        scripts.branch(note)
    return not scripts.waiting


CODING = Coding(
    "points, centres",
    "a label for each point",
    "clusters",
    _start,
    lambda points, centres: kmeans(points, len(centres), centres),
    _never_empty,
)
ROUNDED = places("centres", "errors") | {"errors, as lengths": _errors_by_hand}
TOPICS = [
    Topic(
        [kmeans, incremental_kmeans],
        asks,
        parts,
        MISTAKES,
        ROUNDED,
        drills={"kmeans": Drill(draw, HINT)},
        coding={"kmeans": CODING},
        counts="round",
        upto=upto,
        setting=start_given,
        effort=12_000,
        causes=causes,
    )
]
