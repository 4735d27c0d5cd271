"""What k-means and k-modes share: a table of distances and an assignment in each round."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from ...core import ties
from ...core.arrays import NOISE, Flags, Ints
from ...core.checks import whole
from ...core.run import Result
from ...core.working import Block
from ...explanations.clustering.starts import start_worked
from ..answers.clusters import CLUSTER_WORDS, renumbered
from ..answers.numeric import Table
from ..mistakes import Mistake
from ..parts import Earlier, Part, Slot
from ..topic import At
from .plain import TABLED, Cost, Partition

COST_WORDS = ("cost", "sse", "total", "error")


def upto(run: Any, at: At) -> Result:
    """The run, stopped after a round."""
    if at is None or whole("at, the round,", at, 1) >= run.rounds:
        return run
    return run.replay(max_rounds=at)


def their_side(labels: Ints, given: Ints, just_tied: list[Flags], earlier: Earlier) -> Ints:
    """The labels, with each tied point where the learner has put it."""
    tied = just_tied[0]
    theirs = renumbered(given, tied)
    return np.where((theirs != NOISE) & tied[np.arange(len(labels)), theirs], theirs, labels)


def assignment_part(run: Any, turn: int, key: str = "") -> Part:
    return Part(
        key or f"assignment {turn}",
        f"the clusters of round {turn}",
        Partition(run.data),
        Slot("assignment", turn, adopt=their_side),
        lambda: run.assigned(turn).working,
        CLUSTER_WORDS,
        alone=False,
    )


def distances_part(run: Any, turn: int) -> Iterator[Part]:
    if len(run.data) <= TABLED:
        form = Table(run.data.names, [f"to c{cluster}" for cluster in range(run.k)], clusters=1)
        what = f"the distances to the centres in round {turn}"
        yield Part(
            f"distances {turn}",
            what,
            form,
            Slot("distances", turn),
            lambda: run.assigned(turn).working,
        )


def cost_part(run: Any, key: str) -> Part:
    slot = Slot("cost", run.rounds if run.params.get("incremental") else None)
    return Part(key, f"the {run.objective}", Cost(), slot, lambda: [run.cost_worked()], COST_WORDS)


def last_clusters(run: Any, at: At) -> Part:
    """At a round, the answer itself says which side of that round's ties it took."""
    reseeded = run.trace.positions("reseeded", at)
    if at is not None and run.trace.positions("assignment", at) and not reseeded:
        return assignment_part(run, int(at), "clusters")
    form = Partition(run.data)
    return Part(
        "clusters", "the clusters", form, lambda each: each.labels, words=CLUSTER_WORDS, alone=False
    )


def start_given(run: Any) -> list[Block]:
    sentence, working = start_worked(run.data, run.start, run.objective)
    if run.start.how == "partition":
        return [sentence, *working[: run.k]]
    if "rows" in run.start.details:
        names = run.data.named(run.start.details["rows"])
        return [f"Start from {', '.join(f'c{c} = {name}' for c, name in enumerate(names))}."]
    return [
        "Start from these centres.",
        *start_worked(run.data, type(run.start)(run.start.centres), "")[1],
    ]


def is_untied(run: Any) -> bool:
    tables = [run.noted("distances", turn) for turn in range(1, run.rounds + 1)]
    return all(ties.lowest(table).sum() == len(table) for table in tables)


def _stopped(run: Any) -> Sequence[Result]:
    last = min(run.rounds - run.converged, 20 if len(run.data) <= 100 else 3)
    return [run.replay(max_rounds=rounds) for rounds in range(1, last)]


STOPPED_EARLY = Mistake(
    "stopped early", "you stop early", "Go on until a round moves no centre.", _stopped
)
