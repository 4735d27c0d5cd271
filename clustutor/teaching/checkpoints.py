"""The intermediate values of a run, in the order that a learner meets them."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from ..clustering.dbscan import DBSCAN
from ..clustering.hierarchy import Hierarchy
from ..clustering.nearest_centre import NearestCentre
from ..clustering.optics import OPTICS
from ..clustering.soft import Soft
from ..core.checks import listed
from ..core.working import Block
from ..measures.measure import Measure
from ..measures.pairwise import Silhouette
from ..outliers.deviation import DeviationOutliers
from ..outliers.neighbourly import NeighbourScoring
from ..outliers.pldof import PLDOF
from ..outliers.subspaces import SubspaceOutliers
from ..outliers.threshold import Threshold
from .about_clusters import clusters
from .about_points import neighbours


@dataclass(frozen=True)
class Checkpoint:
    label: str
    read: Callable[[Any], Any]  # from the right run, or a mistaken one
    working: Callable[[], Sequence[Block]]


def checkpoints(run: Any, row: int | None) -> Iterator[Checkpoint]:
    rows = [row] if row is not None else range(min(len(getattr(run, "data", ())), 100))
    if isinstance(run, Threshold):
        yield Checkpoint("the list of sorted scores", lambda r: r.bend.values, run.steps[-2].blocks)
    elif isinstance(run, NeighbourScoring):
        for each in rows if row is not None else run.order()[:100]:
            yield from _of_score(run, each)
    elif isinstance(run, DBSCAN):
        for each in rows:
            yield from _of_role(run, each)
    elif isinstance(run, NearestCentre) and not getattr(run, "incremental", False):
        for turn in range(min(run.rounds, 20)):
            yield from _of_round(run, turn)
    elif isinstance(run, Hierarchy):
        for turn in range(min(len(run.heights), 100)):
            step = partial(_step, run, 1 + 2 * turn)
            yield Checkpoint(f"height {turn + 1}", partial(lambda t, r: r.heights[t], turn), step)
    elif isinstance(run, OPTICS) and row is not None:
        yield from _of_hop(run, row)
    elif isinstance(run, PLDOF):
        yield Checkpoint("the set of candidates", lambda r: r.candidates, run.dbscan.blocks)
    elif isinstance(run, SubspaceOutliers):
        for columns in list(run.odd)[:-1]:
            read = partial(lambda c, r: r.data.named(np.flatnonzero(r.odd[c])), columns)
            yield Checkpoint(f"the set of outliers in {listed(columns)}", read, list)
    elif isinstance(run, Soft) and row is not None:
        label = f"the list of distances from {run.data.name(row)} to the centres"
        yield Checkpoint(label, lambda r: r.distances(r.positions(r.trail[-2]), [row])[:, 0], list)
    elif isinstance(run, DeviationOutliers):
        yield Checkpoint(
            "the variance of all the points", lambda r: r.variance, run.steps[0].blocks
        )
    elif isinstance(run, Silhouette):
        for each in [row] if row is not None else run.rows[:100]:
            yield from _of_silhouette(run, each)
    elif isinstance(run, Measure) and hasattr(run, "sizes"):
        yield Checkpoint("the list of cluster sizes", lambda r: r.sizes, run.working)
    if isinstance(run, Measure):
        yield Checkpoint("the final formula", lambda r: r.value, run.working)
    else:
        yield Checkpoint(
            "the last step",
            lambda r: None,
            run.step(-1 if row is None else run.data.name(row)).blocks,
        )


def _step(run: Any, number: int) -> Sequence[Block]:
    return run.steps[number].blocks()


def _of_score(run: Any, row: int) -> Iterator[Checkpoint]:
    def before(row: int) -> Iterator[Checkpoint]:
        name, found = run.data.name(row), partial(run.found, row)
        yield Checkpoint(f"the neighbourhood of {name}", lambda r: neighbours(r, row), found)
        yield Checkpoint(f"the k-distance of {name}", lambda r: r.k_distances[row], found)
        if hasattr(run, "densities"):
            label = f"{run.density_symbol}({name})"
            yield Checkpoint(
                label,
                lambda r: getattr(r, "densities", run.densities)[row],
                partial(run.groundwork, row),
            )

    for each in [row, *run.near.members(row)[: 20 * hasattr(run, "densities")]]:
        yield from before(each)
    yield Checkpoint(
        f"{run.symbol}({run.data.name(row)})", lambda r: r.scores[row], partial(run.formulas, row)
    )


def _of_role(run: DBSCAN, row: int) -> Iterator[Checkpoint]:
    name = run.data.name(row)

    def working() -> Sequence[Block]:
        return run.about(row).blocks()

    yield Checkpoint(f"the neighbourhood of {name}", lambda r: r.neighbourhood(name), working)
    yield Checkpoint(f"the role of {name}", lambda r: str(r.roles[row]), working)


def _of_hop(run: OPTICS, row: int) -> Iterator[Checkpoint]:
    def visited(r: Any) -> list[str]:
        return list(r.data.named(r.ordering[: np.argmax(r.ordering == row)]))

    before, working = run.came_from[row], run.about(row).blocks
    label = f"the core distance of {run.data.name(max(before, 0))}"
    yield Checkpoint(label, lambda r: r.core_distances[max(before, 0)], working)
    yield Checkpoint(f"the walk before {run.data.name(row)}", visited, working)


def _of_round(run: NearestCentre, turn: int) -> Iterator[Checkpoint]:
    def assignment(r: Any) -> Any:
        return clusters(r, r.assign(r.trail[turn])) if turn < r.rounds else "not made"

    yield Checkpoint(
        f"the assignment of round {turn + 1}", assignment, lambda: run.assigned(turn).blocks()
    )
    yield Checkpoint(
        f"the update of round {turn + 1}",
        lambda r: [getattr(r, "spelled", np.array)(c) for c in r.trail[min(turn + 1, r.rounds)]],
        lambda: run.updated(turn).blocks(),
    )


def _of_silhouette(run: Silhouette, row: int) -> Iterator[Checkpoint]:
    for field, letter in ("a", "a"), ("b", "b"), ("scores", "s"):
        read = partial(lambda field, r: getattr(r, field)[row], field)
        yield Checkpoint(f"{letter}({run.data.name(row)})", read, lambda: run.about(row).blocks())
