"""DBSCAN."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.random import RandomState

from ...algorithms.clustering.dbscan import dbscan
from ...core.arrays import NOISE, Flags, Floats, Ints
from ...core.run import Result, Values
from ..answers.clusters import CLUSTER_WORDS
from ..answers.density import ROLES, DensityClusters, Grown, Having, Roles
from ..answers.forms import Names, Word
from ..mistakes import WRONG_METRICS, Mistake, replacing
from ..parts import Earlier, Part, Slot
from ..topic import SETS, At, Coding, Drill, Problem, Topic, grid_points
from .plain import distances_from

HINT = "Count each point's neighbourhood, itself too. Only a core point passes a cluster on."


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
