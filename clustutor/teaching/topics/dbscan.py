"""DBSCAN."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.random import RandomState
from scipy.sparse.csgraph import connected_components

from ...algorithms.clustering.dbscan import dbscan
from ...core.arrays import NOISE, Array, Flags, Floats, Ints
from ...core.dataset import Dataset
from ...core.run import Result, Values
from ...core.within import Within
from ..answers.forms import (
    Clusters,
    Form,
    Names,
    Word,
    points_in,
    rows_in,
    same_partition,
    some_names,
)
from ..answers.grammar import Group, Name, Reading
from ..answers.numeric import numbers_in
from ..answers.tokens import UnreadableError
from ..mistakes import WRONG_METRICS, Mistake, replacing
from ..parts import Earlier, Part, Slot
from ..topic import SETS, At, Coding, Drill, Problem, Topic, grid_points
from .plain import CLUSTER_WORDS, distances_from

ROLES = ("core", "border", "noise")
HINT = "Count each point's neighbourhood, itself too. Only a core point passes a cluster on."


@dataclass(frozen=True)
class Grown:
    labels: Ints
    core: Flags
    near: Within

    def allows(self, labels: Ints) -> bool:
        """After a slip, a link may be listed from one end only. It may then count or not."""
        rows = np.arange(len(labels))
        lists = np.array([np.isin(rows, self.near.members(row)) for row in rows.tolist()])
        together = (labels[:, None] == labels) & (labels != NOISE)
        sure, possible = lists & lists.T & self.core, (lists | lists.T) & self.core & together
        pieces = connected_components(possible[np.ix_(self.core, self.core)])[1]
        return bool(
            together[sure & self.core[:, None]].all()
            and (labels[sure.any(axis=1)] != NOISE).all()
            and possible[(labels != NOISE) & ~self.core].any(axis=1).all()
            and same_partition(pieces, labels[self.core])
        )


class DensityClusters(Clusters):
    """Its value is a Grown. A border point may be in any cluster that reaches it."""

    def fits(self, given: Ints, value: Any) -> bool:
        if not value.near.mutual:
            return value.allows(given)
        return self.suspect(given, value) is None

    def suspect(self, given: Ints, value: Any) -> int | None:
        labels, core = value.labels, value.core
        if ((given == NOISE) != (labels == NOISE)).any():
            return int(np.argmax((given == NOISE) != (labels == NOISE)))
        if not same_partition(given[core], labels[core]):
            return int(np.flatnonzero(core)[super().suspect(given[core], labels[core])])
        theirs = dict(zip(labels[core].tolist(), given[core].tolist(), strict=True))
        for row in np.flatnonzero(~core & (labels != NOISE)).tolist():
            if given[row] != theirs.get(labels[row]):
                inside = value.near.members(row)
                if given[row] not in given[inside[core[inside]]]:
                    return row
        return None

    def carried(self, given: Ints, value: Any) -> Ints:
        return given

    def show(self, value: Grown | Ints) -> str:
        return super().show(value.labels if isinstance(value, Grown) else value)

    def answer(self, value: Any) -> object:
        return super().answer(value.labels)


Claims = tuple[dict[int, str], set[str]]  # the role of some points; and the roles given in full


@dataclass(frozen=True)
class Roles(Form):
    """A role for each point or for some, or the points that have some roles."""

    data: Dataset

    @property
    def example(self) -> str:  # type: ignore[override]
        return f"roles, such as core: {some_names(self.data)}; noise: {some_names(self.data, 2, 1)}"

    def read(self, reading: Reading) -> Claims:
        roles = [word for word in reading.words if word in ROLES]
        if len(roles) == len(reading.leaves) == len(self.data) and len(reading.statements) == 1:
            return dict(enumerate(roles)), set()
        named: dict[str, list[Any]] = {}
        in_full = set()
        for statement in reading.statements:
            stream = [*map(Name, statement.label.points), *points_in(self.data, statement.items)]
            if labelled := set(statement.label.words) & set(ROLES):
                in_full |= labelled
                stream = [*stream, *labelled]
            waiting: list[Any] = []
            for item in stream:
                if item not in ROLES:
                    waiting.append(item)
                    continue
                if len([each for each in waiting if not isinstance(each, str)]) > 1:
                    in_full.add(str(item))
                named[str(item)], waiting = [*named.get(str(item), []), *waiting], []
            if not all(isinstance(item, str) for item in waiting):
                raise UnreadableError("")
        rows = rows_in(self.data, list(named.values()))
        brackets = [
            sum(isinstance(item, Group) for item in each.items) for each in reading.statements
        ]
        if not (in_full or any(rows)) or max(brackets) > 1:  # several brackets are clusters
            raise UnreadableError("")
        return {row: role for role, own in zip(named, rows, strict=True) for row in own}, in_full

    def suspect(self, given: Claims, value: Array) -> int | None:
        roles, in_full = given
        wrong = [row for row, role in roles.items() if value[row] != role]
        missed = set(np.flatnonzero(np.isin(value, list(in_full))).tolist()) - roles.keys()
        return min([*wrong, *missed], default=None)

    def fits(self, given: Claims, value: Array) -> bool:
        return self.suspect(given, value) is None

    def astray(self, given: Claims, value: Array) -> str:
        return self.data.name(self.suspect(given, value) or 0)

    def show(self, value: Array) -> str:
        names = Names(self.data)
        return "; ".join(f"{role} {names.show(np.flatnonzero(value == role))}" for role in ROLES)


@dataclass(frozen=True)
class Having(Names):
    """The points with one role. Bare names are taken for whichever set they are nearest."""

    roles: Array
    role: str

    def read(self, reading: Reading) -> Ints:
        rows = super().read(reading)
        if reading.named or (self.role == "core" and {"true", "false"} & set(reading.words)):
            return rows
        sets = {role: self.roles == role for role in ROLES} | {"clusters": self.roles != "noise"}
        nearest = min(sets, key=lambda name: len(np.setxor1d(np.flatnonzero(sets[name]), rows)))
        several = (
            len(reading.statements) > 1 or sum(isinstance(i, Group) for i in reading.items) > 1
        )
        numbers = any(
            getattr(each, "text", "") not in self.data for each in numbers_in(reading.items)
        )
        if nearest != self.role or several or numbers or set(reading.words) & set(CLUSTER_WORDS):
            raise UnreadableError("")
        return rows


def clusters_part(run: Any) -> Part:
    def grown(labels: Ints, earlier: Earlier) -> Grown:
        return Grown(labels, earlier("core")[0], earlier("neighbourhood")[0])

    slot = Slot("clusters", None, grown, lambda labels, *_: labels)
    return Part(
        "clusters",
        "the clusters",
        DensityClusters(run.data),
        slot,
        words=CLUSTER_WORDS,
        alone=False,
    )


def neighbourhood_part(run: Any, row: int) -> Part:
    name = run.data.name(row)
    return Part(
        f"neighbourhood {name}",
        f"the neighbourhood of {name}",
        Names(run.data),
        Slot(
            "neighbourhood",
            None,
            lambda near, _: near.members(row),
            lambda near, theirs, _: near.replaced({row: theirs}),
        ),
        lambda: run.found(row),
        ("neighbourhood", "neighborhood", "neighbours", "neighbors", "n"),
        row=row,
    )


def role_part(run: Any, row: int) -> Part:
    name, working = run.data.name(row), lambda: run.about(row).blocks()
    return Part(
        f"role {name}",
        f"the role of {name}",
        Word(ROLES),
        lambda each: each.roles[row],
        working,
        ["role"],
        row=row,
    )


def having_part(run: Any, role: str) -> Part:
    form = Having(run.data, run.roles, role)
    return Part(
        role,
        f"the {role} points",
        form,
        lambda each: np.flatnonzero(each.roles == role),
        words=[role],
        alone=False,
    )


def asks(run: Any, at: At) -> Iterator[Part]:
    if at is not None:
        yield from (role_part(run, run.data.row(at)), neighbourhood_part(run, run.data.row(at)))
        return
    yield Part(
        "roles", "the roles", Roles(run.data), lambda each: each.roles, words=ROLES, alone=False
    )
    yield from (having_part(run, role) for role in ROLES)
    yield clusters_part(run)


def parts(run: Any, at: At) -> Iterator[Part]:
    every = np.arange(len(run.data))
    if at is not None:
        row = run.data.row(at)
        needed = [row, *(other for other in run.near.members(row).tolist()[:30] if other != row)]
        yield from distances_from(run, needed)
        yield from (neighbourhood_part(run, each) for each in needed)
        yield role_part(run, row)
        return
    yield from distances_from(run, None)
    yield from (neighbourhood_part(run, row) for row in every.tolist())
    slot = Slot(
        "core", None, lambda core, _: every[core], lambda _, theirs, __: np.isin(every, theirs)
    )
    yield Part("core", "the core points", Names(run.data), slot)
    yield clusters_part(run)


def _strictly(run: Any) -> Result:
    return run.replay(eps=run.eps * (1 - 1e-9) - 2 * run.distances.blur_at(run.eps))


def _spreading(core: Flags, latest: Values) -> Flags:
    spreads, wave = core.copy(), np.flatnonzero(core)
    while len(wave):
        wave = latest["neighbourhood"].neighbours_of(wave, among=~spreads)
        spreads[wave] = True
    return spreads


MIN_PTS_WITHOUT = Mistake(
    "MinPts without the point",
    "you leave the point itself out of the count",
    "It counts toward MinPts.",
    lambda run: run.replay(min_pts=run.min_pts + 1),
)
MISTAKES = (
    *WRONG_METRICS,
    MIN_PTS_WITHOUT,
    Mistake("< for <=", "you leave out points at exactly Eps", "The test is <=, not <.", _strictly),
    Mistake(
        "expanded from a border",
        "you expand a cluster from a border point",
        "Only core points pass a cluster on.",
        replacing("core", _spreading),
    ),
    Mistake(
        "border as noise",
        "you leave the border points out",
        "A point within Eps of a core point is not noise.",
        replacing("nearest core", lambda nearest, _: np.full_like(nearest, -1)),
    ),
)


def causes(run: Any, part: Part, given: Any) -> Iterator[Mistake]:
    if part.key != "clusters":
        return
    noise = run.labels == NOISE
    apart = not set(given[noise]) & set(given[~noise])
    if apart and part.form.fits(np.where(noise, NOISE, given), part.value_in(run)):
        advice = "Give it -1, or leave it out."
        yield Mistake(
            "noise numbered",
            "you make clusters of the noise, as R's 0 does",
            advice,
            lambda _: None,
        )
    elif (run.data.points % 1).any() and _between(_strictly(run), given, run):
        slip = "distances of exactly Eps are lost to floating-point rounding, as in scikit-learn"
        yield Mistake("float error", slip, "", _strictly)


def _between(strict: Any, given: Ints, run: Any) -> bool:
    """Whether losing some of the pairs at exactly Eps, but not all, could give these clusters."""

    def inside(finer: Ints, coarser: Ints, among: Flags) -> bool:
        among = among & (finer != NOISE)
        return len(set(zip(finer[among], coarser[among], strict=True))) == len(set(finer[among]))

    noise = [labels == NOISE for labels in (strict.labels, given, run.labels)]
    nested = (noise[0] >= noise[1]).all() and (noise[1] >= noise[2]).all()
    return (
        nested and inside(strict.labels, given, strict.core) and inside(given, run.labels, run.core)
    )


def draw(random: RandomState) -> Problem:
    run = dbscan(grid_points(random, 8, 6), 2, 4)
    task = "Run DBSCAN with Eps = 2 and MinPts = 4. Give the clusters, and leave out the noise."
    exposes = [mistake.name for mistake in MISTAKES[len(WRONG_METRICS) :]]
    return Problem(run, task, "clusters", exposes, bool(run.core.any() and run.noise), form=SETS)


def _settings(random: RandomState, points: Floats) -> tuple[float, int]:
    """Eps is never 2, where the square of a rounded root would muddle a diagnosis."""
    return (1.0, 2.5, 1.5, 3.0, 4.0)[random.randint(5)], int(random.randint(1, 6))


CODING = Coding(
    "points, eps, min_pts",
    "a label for each point, with -1 for noise",
    "clusters",
    _settings,
    dbscan,
)
TOPICS = [
    Topic(
        [dbscan],
        asks,
        parts,
        MISTAKES,
        drills={"dbscan": Drill(draw, HINT)},
        coding={"dbscan": CODING},
        causes=causes,
    )
]
