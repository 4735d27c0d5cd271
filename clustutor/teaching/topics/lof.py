"""LOF."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from ...algorithms.outliers.density_outliers import density_outliers
from ...algorithms.outliers.lof import lof
from ...core.arrays import Floats
from ...core.run import Values
from ..answers.numeric import Numeric
from ..mistakes import Mistake, replacing
from ..parts import Part
from ..topic import At, Drill, Topic
from ..verdict import Claim
from .density_outliers import DENSITY_FOR_SCORE, ROUNDED, asks, density_part
from .neighbours import (
    NEIGHBOUR_MISTAKES,
    RATIO_MISTAKES,
    USUAL_SLIPS,
    asked_rows,
    draw_density,
    neighbourhood_part,
    number_part,
    score_coding,
    score_part,
    with_neighbours,
)
from .plain import distances_from, sorted_upward


def _own_k_distance(reach: Floats, latest: Values) -> Floats:
    near = latest["neighbourhood"]
    return np.maximum(near.k_distances[near.owners], near.distances)


MISTAKES = (
    *NEIGHBOUR_MISTAKES,
    *RATIO_MISTAKES,
    DENSITY_FOR_SCORE,
    Mistake(
        "OF2 for LOF",
        "you use plain distances, as OF2 does",
        "LOF uses reachability distances.",
        lambda run: density_outliers(run.data, run.k, run.metric),
    ),
    Mistake(
        "own k-distance",
        "you use the point's own k-distance in reach-dist",
        "It takes the neighbour's.",
        replacing("reach", _own_k_distance),
    ),
)
SIGN = Mistake(
    "sign",
    "the sign is turned, as in scikit-learn's negative_outlier_factor_",
    "",
    lambda run: None,
)
EXPOSES = ("own k-distance", "OF2 for LOF", "upside down", *USUAL_SLIPS)
HINT = "A neighbour Y never counts as nearer than its own k-distance, so find those first."


def parts(run: Any, at: At) -> Iterator[Part]:
    rows = asked_rows(run, at)
    dense = with_neighbours(run, rows)
    reached = with_neighbours(run, dense)
    yield from distances_from(run, None if at is None else reached)
    yield from (neighbourhood_part(run, row) for row in reached)
    yield from (
        number_part(run, "k-distance", "the k-distance of {}", row, run.found) for row in reached
    )
    yield from (density_part(run, row) for row in dense)
    yield from (score_part(run, row) for row in rows)


def causes(run: Any, part: Part, given: Any) -> Iterator[Mistake]:
    yield from sorted_upward(run, part, given)
    if isinstance(part.form, Numeric) and all(typed.value < 0 for typed in given[0] if typed):
        turned = [[typed and replace(typed, value=-typed.value) for typed in given[0]]]
        claim = Claim(TOPICS[0], run, part, turned)
        others = [] if claim.fits(run) else [mistake for mistake, _ in claim.causes()]
        if others or claim.fits(run):
            yield from (*others, SIGN)


TOPICS = [
    Topic(
        [lof],
        asks,
        parts,
        MISTAKES,
        ROUNDED,
        drills={"lof": Drill(partial(draw_density, lof, EXPOSES), HINT)},
        coding={"lof": score_coding(lof)},
        causes=causes,
    )
]
