"""The silhouette."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.random import RandomState

from ...algorithms.measures.silhouette import silhouette
from ...core.arrays import Floats, Ints
from ...core.run import Result
from ..mistakes import WRONG_METRICS, Mistake, replacing
from ..parts import Part, Slot
from ..rounding import places
from ..topic import At, Coding, Drill, Problem, Topic, grid_points
from .measures import NOISE_AS_CLUSTER, OVER_ALL_POINTS
from .neighbours import number_part
from .plain import distances_from, labelling, numbers_by_point, value_part

HINT = (
    "a is the point's mean distance to the others of its cluster, and b that to the other cluster."
)


def asks(run: Any, at: At) -> Iterator[Part]:
    if at is None:
        yield replace(value_part(run), words=("mean", "average", "overall"))
    yield numbers_by_point(
        run,
        at,
        "scores",
        "score",
        "s",
        ("score", "scores") if at is None else ("s", "score", "silhouette"),
    )
    yield from (numbers_by_point(run, at, letter, letter, letter, [letter]) for letter in "ab")


def parts(run: Any, at: At) -> Iterator[Part]:
    rows = run.clusters.rows.tolist() if at is None else [run.data.row(at)]
    shared = [row for row in rows if run.clusters.sizes[run.clusters.labels[row]] > 1]
    yield from distances_from(run, None if at is None else rows)
    for entry, what, own in (
        ("a", "a({})", shared),
        ("b", "b({})", shared),
        ("score", "s({})", rows),
    ):
        yield from (
            number_part(run, entry, what, row, lambda row: run.about(row).blocks()) for row in own
        )
    if at is None:
        yield value_part(run, "silhouette", Slot("value"))


def _own_companion(run: Any) -> Result:
    sizes = run.clusters.sizes[run.clusters.labels]
    return replacing("a", lambda a, _: a * (sizes - 1) / sizes)(run)


def _to_all_others(run: Any) -> Result:
    clusters = run.clusters
    sums = run.noted("distances").by_cluster(clusters.labels).sum_to_others
    return replacing("b", lambda *_: sums / (len(clusters.rows) - clusters.sizes[clusters.labels]))(
        run
    )


MISTAKES = (
    *WRONG_METRICS,
    NOISE_AS_CLUSTER,
    OVER_ALL_POINTS,
    Mistake(
        "own companion",
        "you count the point itself in a",
        "Divide by the size of its cluster, less one.",
        _own_companion,
    ),
    Mistake(
        "divided by b",
        "you divide by b",
        "The silhouette divides by the larger of a and b.",
        replacing(
            "score", lambda s, latest: s * np.maximum(latest["a"], latest["b"]) / latest["b"]
        ),
    ),
    Mistake(
        "a and b swapped",
        "you have a and b swapped",
        "a is within the point's own cluster, and the silhouette is (b - a) / max(a, b).",
        replacing("score", lambda scores, _: -scores),
    ),
    Mistake(
        "b over all the others",
        "you take b over all the other clusters together",
        "It is the mean distance to the nearest one.",
        _to_all_others,
    ),
)


def draw(random: RandomState) -> Problem:
    labels = [0, 0, 0, 1, 1, 1]
    run = silhouette(np.sort(grid_points(random, 6, 16, 1), axis=0), labels)
    row = random.randint(1, 7) - 1
    name, exposes = run.data.name(row), ["own companion", "squared distance"]
    task, fair = f"Find the silhouette of {name}.", abs(run.scores[row]) > 0.1
    return Problem(run, task, f"score {name}", exposes, fair, name, {"cluster": labels})


def _labels(random: RandomState, points: Floats) -> tuple[Ints]:
    return (random.permutation(np.arange(len(points)) % random.randint(2, 5)),)


def _is_settled(run: Any) -> bool:
    """Labels run from 0 with no gap, and nothing divides 0 by 0."""
    numbered = run.clusters.names == tuple(map(str, range(run.clusters.k)))
    return numbered and run.clusters.k < len(run.data) and bool(np.maximum(run.a, run.b).all())


CODING = Coding(
    "points, labels", "one number", "value", _labels, silhouette, _is_settled, per_point=[0]
)
TOPICS = [
    Topic(
        [silhouette],
        asks,
        parts,
        MISTAKES,
        places("distances", "a", "b", "score"),
        drills={"silhouette": Drill(draw, HINT)},
        coding={"silhouette": CODING},
        setting=labelling,
    )
]
