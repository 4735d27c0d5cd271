"""OF1."""

from collections.abc import Iterator
from functools import partial
from typing import Any

from ...algorithms.outliers.distance_outliers import distance_outliers
from ..mistakes import Mistake, replacing
from ..parts import Part
from ..rounding import places
from ..topic import At, Drill, Topic
from .neighbours import (
    NEIGHBOUR_MISTAKES,
    asked_rows,
    draw_score,
    neighbour_asks,
    neighbourhood_part,
    score_coding,
    score_part,
)
from .plain import distances_from, sorted_upward

MISTAKES = (
    *NEIGHBOUR_MISTAKES,
    Mistake(
        "k-distance",
        "you give the k-distance, which is PyOD's default KNN score",
        "OF1 is the mean distance.",
        replacing("score", lambda _, latest: latest["neighbourhood"].k_distances),
    ),
    Mistake(
        "density",
        "you give the density",
        "That is OF1 upside down.",
        replacing("score", lambda scores, _: 1 / scores),
    ),
)
EXPOSES = (
    "dropped tie", "k-distance", "k too small", "own neighbour", "squared distance",
    "Manhattan distance", "sum for mean",
)  # fmt: skip
HINT = (
    "Sort the point's distances to the others. Its neighbours are the k nearest, and any that tie."
)


def parts(run: Any, at: At) -> Iterator[Part]:
    rows = asked_rows(run, at)
    yield from distances_from(run, None if at is None else rows)
    yield from (neighbourhood_part(run, row) for row in rows)
    yield from (score_part(run, row) for row in rows)


TOPICS = [
    Topic(
        [distance_outliers],
        neighbour_asks,
        parts,
        MISTAKES,
        places("neighbourhood"),
        drills={
            "distance_outliers": Drill(partial(draw_score, distance_outliers, 6, EXPOSES), HINT)
        },
        coding={"distance_outliers": score_coding(distance_outliers)},
        causes=sorted_upward,
    )
]
