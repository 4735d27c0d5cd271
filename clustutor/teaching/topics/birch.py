"""BIRCH."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.random import RandomState

from ...algorithms.clustering.birch import birch
from ...core.arrays import Ints
from ..answers.numeric import Number
from ..answers.statements import Reading
from ..answers.tokens import UnreadableError
from ..parts import Part, Slot
from ..topic import SETS, At, Drill, Problem, Topic, grid_points
from .plain import Partition, clusters_part, partition_asks

HINT = "Try each point in its nearest entry. The radius is the root of SS / n - (LS / n)^2."


class Entries(Partition):
    def read(self, reading: Reading) -> Ints:
        if not reading.named:  # bare sets are the clusters
            raise UnreadableError("")
        return super().read(reading)


def asks(run: Any, at: At) -> Iterator[Part]:
    if at is None and len(run.features) > run.k:
        form, words = Entries(run.data), ("entry", "entries", "leaf")
        yield Part("entries", "the leaf entries", form, lambda each: each.entries, words=words)
    yield from partition_asks(run, at)


def parts(run: Any, at: At) -> Iterator[Part]:
    for row, name in enumerate(run.data.names[1:], 1):
        slot = Slot("grown", row, lambda feature, _: feature.radius, lambda feature, *_: feature)
        yield Part(
            f"radius {name}", f"the radius of the nearest entry with {name} in it", Number(), slot
        )
    yield clusters_part(run)


def draw(random: RandomState) -> Problem:
    run = birch(grid_points(random, 6, 20, 1), 1, 1.5, 6)
    task = (
        "BIRCH reads these points in order, with a threshold of 1.5 on the radius, and its one "
        "node never splits. Which points share each leaf entry?"
    )
    run = run.rerun(k=len(run.features))
    # A tie, between entries or with the threshold, would go the other way under some small shake.
    shakes = 1e-4 * np.r_[np.eye(6), -np.eye(6)][:, :, None]
    shaken = (run.rerun(data=run.data.points + shake, k=1) for shake in shakes)
    fair = run.k == 3 and np.bincount(run.labels).max() > 2
    fair = fair and all((each.entries == run.entries).all() for each in shaken)
    return Problem(run, task, "clusters", (), fair, form=SETS)


TOPICS = [Topic([birch], asks, parts, drills={"birch": Drill(draw, HINT)}, effort=1_000)]
