"""DIANA."""

from collections.abc import Hashable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
from numpy.random import RandomState

from ...algorithms.clustering.diana import diana
from ...core.arrays import Ints
from ..answers.clusters import Clusters
from ..answers.forms import Names, braced
from ..mistakes import WRONG_METRICS
from ..parts import DeadEndError, Earlier, Guide, Part, Slot
from ..rounding import places
from ..topic import SETS, At, Drill, Problem, Topic, grid_points
from .plain import distance_table
from .trees import height_part, tree_asks, turn_of

HINT = "The point with the largest mean distance leaves first. Others follow while nearer to it."


class Splitting(Guide):
    """Gives up on a way through the ties as soon as one of its splits rules the answer out."""

    def __init__(self, key: str, given: Any) -> None:
        self.key, self.given, self.state, self.made = key, given, 0, 0
        self.in_a_pair = False

    def preferred(self) -> int | None:
        """Whichever of two points leaves the other, the split is the same."""
        return 0 if self.in_a_pair else None

    def is_decided(self) -> bool:
        return self.key == "clusters" and self.made >= self.given.max()

    def saw(self, name: str, at: Any, value: Any) -> Hashable:
        self.in_a_pair = name == "pulls" and len(value) == 2
        if name == "widest":
            self.members = value
        elif name == "height" and self.key == "heights":
            if not any(way[at - 1] is None or way[at - 1].is_near(value) for way in self.given):
                raise DeadEndError
        elif name == "splinter group" and not self.is_decided():
            sides = value, np.setdiff1d(self.members, value)
            if (
                self.key == "clusters"
                and np.intersect1d(*(self.given[side] for side in sides)).size
            ):
                raise DeadEndError
            nodes = [frozenset(side.tolist()) for side in sides]
            if self.key == "tree" and any(
                len(node) > 1 and node not in self.given for node in nodes
            ):
                raise DeadEndError
            self.made, self.state = self.made + 1, self.state + hash(frozenset(nodes))
            return self.made, self.state
        return None


def asks(run: Any, at: At) -> Iterator[Part]:
    k_after = None if at is None else turn_of(run, at) + 1
    for part in tree_asks(run, at, k_after, either_way=True):
        similar = run.data.top_similarity is not None and part.key == "heights"
        yield part if similar else replace(part, guide=partial(Splitting, part.key))


@dataclass(frozen=True)
class Split(Clusters):
    """The two parts of a split, or the splinter group alone."""

    def fits(self, given: Ints, value: Any) -> bool:
        theirs = [rows.tolist() for rows in self.sets(given)]
        ours = [side.tolist() for side in value]
        return theirs == ours[:1] or all(side in theirs for side in ours) and len(theirs) == 2

    def carried(self, given: Ints, value: Any) -> Any:
        """Their first set that is a part of the cluster being split."""
        members = np.union1d(*value)
        inside = [rows for rows in self.sets(given) if np.isin(rows, members).all()]
        return next((rows for rows in inside if len(rows) < len(members)), value[0])

    def astray(self, given: Ints, value: Any) -> str:
        return ""

    def show(self, value: Any) -> str:
        return " ".join(braced(self.data, side) for side in sorted(value, key=min))

    def answer(self, value: Any) -> object:
        return [self.data.named(side) for side in value]


def _sides(group: Ints, earlier: Earlier) -> tuple[Ints, Ints]:
    return group, np.setdiff1d(earlier("widest")[-1], group)


def _if_a_cluster(ours: Ints, theirs: Ints, earlier: Earlier) -> Ints:
    """Their choice, if it is one of the clusters that there are to split."""
    split = list(zip(earlier("widest"), earlier("splinter group"), strict=True))
    made = [part for whole, group in split for part in (group, np.setdiff1d(whole, group))]
    is_made = any(np.array_equal(theirs, part) for part in made)
    is_gone = any(np.array_equal(theirs, whole) for whole, _ in split)
    return theirs if len(theirs) > 1 and is_made and not is_gone else ours


def parts(run: Any, at: At) -> Iterator[Part]:
    yield from distance_table(run)
    for turn in range(1, (len(run.heights) if at is None else turn_of(run, at)) + 1):
        if turn > 1:
            slot = Slot("widest", turn, put=_if_a_cluster)
            yield Part(
                f"cluster {turn}", f"the cluster that split {turn} divides", Names(run.data), slot
            )
        yield height_part(run, turn)
        slot, working = Slot("splinter group", turn, _sides), partial(_working, run, turn)
        yield Part(
            f"split {turn}", f"the two parts of split {turn}", Split(run.data), slot, working
        )


def _working(run: Any, turn: int) -> Any:
    return run.steps[2 * turn - 1].working


def draw(random: RandomState) -> Problem:
    run = diana(grid_points(random, 5, 9), "manhattan", 2)
    task = "With Manhattan distance, which two clusters does DIANA's first split give?"
    fair = np.bincount(run.labels).min() > 1 and not run.pulls_tie(1)
    return Problem(run, task, "clusters", (), fair, form=SETS, last_step="split 1")


TOPICS = [
    Topic(
        [diana],
        asks,
        parts,
        WRONG_METRICS,
        places("distances"),
        drills={"diana": Drill(draw, HINT)},
        counts="merge",
        effort=1_200,
    )
]
