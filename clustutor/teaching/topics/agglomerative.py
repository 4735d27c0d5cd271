"""Agglomerative clustering."""

from collections.abc import Callable, Hashable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain, islice
from typing import Any, NamedTuple

import numpy as np
from numpy.random import RandomState

from ...algorithms.clustering.agglomerative import LINKAGES, ON_SQUARES, agglomerative
from ...core.arrays import Floats, Ints
from ...core.dataset import Dataset
from ...core.metrics import EUCLIDEAN
from ...core.run import Result
from ...core.tree import Tree
from ..answers.clusters import Clusters
from ..answers.forms import Form, braced, rows_in, some_names
from ..answers.numeric import Numbers
from ..answers.statements import Reading
from ..answers.tokens import UnreadableError
from ..mistakes import WRONG_METRICS, Mistake, replacing
from ..parts import DeadEndError, Earlier, Guide, Part, Slot
from ..rounding import places
from ..topic import At, Coding, Drill, Problem, Topic, grid_points
from ..verdict import Claim
from .plain import TABLED, distance_table
from .trees import Node, height_part, tree_asks, turn_of

Pair = tuple[int, int]
BY_HAND = ["single", "complete", "average"]
HINT = "Write the table of distances. Merge its closest pair, update the table, and go again."


class Merging(Guide):
    """Follows the merges, and tries only tied pairs that could make a difference."""

    def __init__(self, run: Any, key: str, given: Any) -> None:
        self.run, self.key, self.given = run, key, given
        self.members: list[Node] = [frozenset([row]) for row in range(len(run.data))]
        self.made, self.state = 0, 0
        self.decided_after = len(run.heights)
        if key == "clusters":
            self.decided_after = len(run.data) - int(given.max()) - 1
        elif key.startswith("height "):
            self.decided_after = int(key.split()[1])

    def allows(self, pair: Pair) -> bool:
        a, b = pair
        if self.key == "tree":
            return self.members[a] | self.members[b] in self.given
        return self.key != "clusters" or self.given[a] == self.given[b]

    def is_decided(self) -> bool:
        return self.made >= self.decided_after

    def narrowed(self, tied: Iterable[Pair]) -> Iterable[Pair]:
        allowed = filter(self.allows, tied)
        if self.run.linkage == "centroid":  # a merge may bring clusters closer, so order matters
            return allowed
        if self.run.linkage == "single" or self.key == "tree":
            return islice(allowed, 1)
        # Pairs that share no cluster can merge in either order, so one order is enough.
        pairs = list(islice(allowed, 60))
        return chain(pairs, allowed) if len(pairs) == 60 else _entangled(pairs)

    def saw(self, name: str, at: Any, value: Any) -> Hashable:
        if name == "merge":
            self.members[value[0]] |= self.members[value[1]]
            self.made, self.state = self.made + 1, self.state + hash(self.members[value[0]])
            return self.made, self.state
        if name == "height" and self.key == "heights":
            typed, height = self.given[0][at - 1], self.run.data.as_given(value)
            if typed and not typed.rounds_from(height, 2):
                raise DeadEndError
        return None


def _entangled(pairs: list[Pair]) -> list[Pair]:
    """The first pair, and those that a chain of shared clusters joins to it."""
    clusters: set[int] = set(chain(*pairs[:1]))
    while more := {c for pair in pairs if clusters & set(pair) for c in pair} - clusters:
        clusters |= more
    return [pair for pair in pairs if clusters & set(pair)]


def asks(run: Any, at: At) -> Iterator[Part]:
    k_after = None if at is None else len(run.data) - turn_of(run, at)
    for part in tree_asks(run, at, k_after, either_way=False):
        part = replace(part, guide=partial(Merging, run, part.key))
        fixed = run.linkage == "single" and part.key.startswith("height")  # whatever the ties
        yield replace(part, possible=lambda _: False) if fixed else part
    if at is not None:
        yield replace(merge_part(run, turn_of(run, at)), alone=False)


def _owners(count: int, earlier: Earlier) -> Ints:
    merges = [(a, b, 0.0) for a, b in earlier("merge")]
    return Tree(count, merges).owners(len(merges))


class Merged(NamedTuple):
    """What a learner says of a merge."""

    rows: Ints
    sides: list[Ints]  # if the two were given apart


@dataclass(frozen=True)
class Merge(Form):
    """The two clusters that merge. All their points may be named, or one of each."""

    data: Dataset

    @property
    def example(self) -> str:  # type: ignore[override]
        first, second = some_names(self.data), some_names(self.data, 2, 1)
        return f"the two clusters, such as {{{first}}} {{{second}}}"

    def read(self, reading: Reading) -> Merged:
        clusters = Clusters(self.data)
        groups = [group for group in clusters.groups_in(reading.items) if group]
        sides = [np.array(rows) for rows in rows_in(self.data, groups) if rows]
        if len(sides) not in (1, 2):
            raise UnreadableError("")
        return Merged(np.sort(np.concatenate(sides)), sides if len(sides) == 2 else [])

    def fits(self, given: Merged, value: tuple[Ints, Ints]) -> bool:
        rows, sides = given
        one_of_each = len(rows) == 2 and all(np.isin(rows, side).any() for side in value)
        are_ours = all(any(np.isin(side, ours).all() for ours in value) for side in sides)
        return are_ours and (one_of_each or np.array_equal(rows, np.union1d(*value)))

    def carried(self, given: Merged, value: tuple[Ints, Ints]) -> Ints:
        return given.rows

    def show(self, value: Any) -> str:
        return " ".join(braced(self.data, side) for side in value)

    def answer(self, value: Any) -> object:
        return [self.data.named(side) for side in value]


def merge_part(run: Any, turn: int) -> Part:
    count, form = len(run.data), Merge(run.data)

    def sides(pair: Pair, earlier: Earlier) -> tuple[Ints, Ints]:
        owner = _owners(count, earlier)
        return np.flatnonzero(owner == pair[0]), np.flatnonzero(owner == pair[1])

    def put(pair: Pair, theirs: Ints, earlier: Earlier) -> Pair:
        touched = np.unique(_owners(count, earlier)[theirs]).tolist()
        return (touched[0], touched[1]) if len(touched) == 2 else pair

    def adopt(pair: Pair, given: Merged, just_tied: list[Iterable[Pair]], earlier: Earlier) -> Pair:
        theirs = put(pair, given.rows, earlier)
        return theirs if theirs in just_tied[0] else pair

    slot, working = Slot("merge", turn, sides, put, adopt), lambda: run.steps[2 * turn - 1].working
    return Part(f"merge {turn}", f"the two clusters of merge {turn}", form, slot, working)


def update_part(run: Any, turn: int) -> Part:
    count, as_given = len(run.data), run.data.as_given

    def others(earlier: Earlier) -> Ints:
        return np.setdiff1d(_owners(count, earlier), earlier("merge")[-1])

    def put(row: Floats, theirs: Floats, earlier: Earlier) -> Floats:
        changed = row.copy()
        changed[others(earlier)] = as_given(theirs)
        return changed

    # The columns are not named, because their names would give the merges away.
    form = Numbers([f"other {place + 1}" for place in range(count - 1 - turn)])
    slot = Slot("update", turn, lambda row, earlier: as_given(row[others(earlier)]), put)
    kind = "squared proximities" if run.linkage in ON_SQUARES else "proximities"
    what = f"the {kind} from the new cluster of merge {turn} to the others, in the data's order"
    return Part(f"update {turn}", what, form, slot, lambda: run.steps[2 * turn].working)


def parts(run: Any, at: At) -> Iterator[Part]:
    yield from distance_table(run)
    last = len(run.heights) if at is None else turn_of(run, at)
    for turn in range(1, last + 1):
        yield from (merge_part(run, turn), height_part(run, turn))
        if turn < last and len(run.data) <= TABLED:
            yield update_part(run, turn)
    if run.k and at is None:
        yield list(asks(run, None))[-1]


def _with_linkage(linkage: str) -> Callable[[Any], Result | None]:
    def mistaken(run: Any) -> Result | None:
        has_means = run.metric == EUCLIDEAN and run.data.top_similarity is None
        possible = linkage != run.linkage and (has_means or linkage not in ON_SQUARES)
        return run.replay(linkage=linkage) if possible else None

    return mistaken


def _heights_as(change: Callable[[float], float], *linkages: str) -> Callable[[Any], Result | None]:
    mistaken = replacing("height", lambda height, _: change(height))
    return lambda run: mistaken(run) if run.linkage in linkages else None


def _unless_on_squares(mistake: Mistake) -> Mistake:
    return replace(
        mistake, runs=lambda run: None if run.linkage in ON_SQUARES else mistake.runs(run)
    )


MISTAKES = (
    *map(_unless_on_squares, WRONG_METRICS),
    *(
        Mistake(f"{name} linkage", f"you use {name} linkage", "", _with_linkage(name))
        for name in LINKAGES
    ),
    Mistake(
        "Ward's scale",
        "you give Ward's rises in SSE",
        "The height is on another scale: the square root of twice the rise.",
        _heights_as(lambda height: height**2 / 2, "ward"),
    ),
    Mistake(
        "squared heights",
        "you give the squared proximities",
        "A height is the square root.",
        _heights_as(lambda height: height**2, *ON_SQUARES),
    ),
)


def draw(random: RandomState) -> Problem:
    points, others = grid_points(random, 5, 9), list(BY_HAND)
    run = agglomerative(points, others.pop(random.randint(3)), "manhattan")
    task = f"Cluster with {run.linkage} linkage and Manhattan distance. Give the four heights."
    fair = not run.has_ties() and not any(
        _can_give(run.replay(linkage=name), run) for name in others
    )
    exposes, form = [f"{name} linkage" for name in others], "heights, such as 1, 2, 3.5, 7"
    return Problem(run, task, "heights", exposes, fair, form=form, last_step="height 4")


def _can_give(other: Any, run: Any) -> bool:
    """Whether another linkage has the same heights, on some side of its ties."""
    part = next(part for part in asks(other, None) if part.key == "heights")
    return bool(
        Claim(TOPICS[0], other, part, part.form.read_back(run.heights, run.data)).by_another_tie()
    )


CODING = Coding(
    "points, linkage",
    "the n - 1 heights, in the order of the merges",
    "heights",
    lambda random, points: (BY_HAND[random.randint(3)],),
    agglomerative,
    lambda run: 1 < len(run.data) <= 12,
)
TOPICS = [
    Topic(
        [agglomerative],
        asks,
        parts,
        MISTAKES,
        places("distances", "update"),
        drills={"agglomerative": Drill(draw, HINT)},
        coding={"agglomerative": CODING},
        counts="merge",
    )
]
