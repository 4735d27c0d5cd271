"""OF2."""

from collections.abc import Iterator
from functools import partial
from typing import Any

from ...algorithms.outliers.density_outliers import density_outliers
from ...algorithms.outliers.lof import lof
from ..mistakes import Mistake, replacing
from ..parts import Part
from ..rounding import places
from ..topic import At, Drill, Topic
from .neighbours import (
    NEIGHBOUR_MISTAKES,
    RATIO_MISTAKES,
    USUAL_SLIPS,
    asked_rows,
    draw_density,
    neighbour_asks,
    neighbourhood_part,
    number_part,
    score_coding,
    score_part,
    scored_as,
    with_neighbours,
)
from .plain import distances_from, numbers_by_point, sorted_upward

DENSITY_FOR_SCORE = Mistake(
    "density for the score",
    "you stop at the density",
    "The score is the neighbours' mean density, divided by that.",
    scored_as("density"),
)
MISTAKES = (
    *NEIGHBOUR_MISTAKES,
    *RATIO_MISTAKES,
    DENSITY_FOR_SCORE,
    Mistake(
        "misprint 10-30",
        "you follow the misprinted equation 10-30",
        "Above the line it should have dsty(Y), the neighbours' density.",
        replacing("density around", lambda _, latest: latest["density"]),
    ),
    Mistake(
        "LOF for OF2",
        "you work out LOF, which uses reachability distances",
        "OF2 uses plain ones.",
        lambda run: lof(run.data, run.k, run.metric),
    ),
)
ROUNDED = places("neighbourhood", "mean distance", "density", "density around")
EXPOSES = ("upside down", "misprint 10-30", "LOF for OF2", "OF1 for a ratio", *USUAL_SLIPS)
HINT = "You need the density of the point and of each neighbour: 1 over its mean distance to D."


def density_part(run: Any, row: int) -> Part:
    return number_part(run, "density", f"{run.density_symbol}({{}})", row, run.groundwork)


def asks(run: Any, at: At) -> Iterator[Part]:
    yield from neighbour_asks(run, at)
    words = ("density", "densities", "dsty", "lrd")
    yield numbers_by_point(run, at, "densities", "density", run.density_symbol, words)


def parts(run: Any, at: At) -> Iterator[Part]:
    rows = asked_rows(run, at)
    needed = with_neighbours(run, rows)
    yield from distances_from(run, None if at is None else needed)
    yield from (neighbourhood_part(run, row) for row in needed)
    yield from (density_part(run, row) for row in needed)
    yield from (score_part(run, row) for row in rows)


TOPICS = [
    Topic(
        [density_outliers],
        asks,
        parts,
        MISTAKES,
        ROUNDED,
        drills={"density_outliers": Drill(partial(draw_density, density_outliers, EXPOSES), HINT)},
        coding={"density_outliers": score_coding(density_outliers)},
        causes=sorted_upward,
    )
]
