"""What detectors built on D(X, k) share: the neighbourhoods, and the steps that find them."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ..core.arrays import Array
from ..core.checks import InputError, counted, listed, whole
from ..core.formula import formula, show
from ..core.loading import load
from ..core.marks import Ball, Links, Mark, Names, Points
from ..core.nearby import distance_worked, name_set, sorted_distances
from ..core.neighbours import Neighbourhoods
from ..core.run import Slider
from ..core.steps import Step
from ..core.working import Block, Remark
from .scoring import Scoring


class NeighbourScoring(Scoring):
    least_k = 1
    scoring_line = 4  # of the pseudocode

    def __init__(self, data: Any, k: int, metric: str = "euclidean") -> None:
        self.data = load(data)
        self.space, self.metric = self.data.space(metric), metric
        count = len(self.data)
        if count <= self.least_k:
            raise InputError(
                f"{self.symbol} compares a point with its neighbours, so it needs at least "
                f"{self.least_k + 1} points, and the data has {count}."
            )
        self.k = whole("k", k, self.least_k, count - 1, f" (there are {count} points)")
        self.near = self.neighbourhoods()
        self.scores = self.score()[self.space.place]

    def neighbourhoods(self) -> Neighbourhoods:
        return Neighbourhoods(self.space, self.k, self.piles())

    def piles(self) -> Array | None:
        """The places with so many copies that the score would divide by zero."""
        return None

    def score(self) -> Array:
        """The score of each place."""
        raise NotImplementedError

    @property
    def k_distances(self) -> Array:
        return np.where(self.near.piles, 0, self.near.radii)[self.space.place]

    def neighbourhood(self, name: str) -> tuple[str, ...]:
        """D(X, k): every other point within the k-distance, in the order of the data."""
        return self.data.named(self.near.members(self.data.row(name)))

    def sliders(self) -> Sequence[Slider]:
        high = min(len(self.data) - 1, max(50, 2 * self.k))
        return [Slider("k", "k", self.least_k, high)]

    def blur(self) -> Array:
        # A ratio of distances is as uncertain as the distances above and below its line.
        near = self.near
        typical = near.mean(near.distances)
        allowed = self.space.reach(typical, self.space.first) - typical
        share = np.divide(allowed, typical, out=np.zeros(len(typical)), where=typical > 0)
        return self.scores * (share + near.mean(share[near.others]))[self.space.place]

    def about(self, row: int) -> Step:
        working = [*self.found(row), *self.groundwork(row), *self.formulas(row)]
        marks = [self.scored(), *self.measured(row)]
        return Step(self.scoring_line, self.standing(row), working, marks, self.state(row))

    def groundwork(self, row: int) -> list[Block]:
        """Whatever comes between the neighbourhood and the score."""
        return []

    def state(self, row: int, **values: Any) -> dict[str, Any]:
        members = self.data.named(self.near.members(row))
        return {"point": self.data.name(row), "neighbourhood": members, **values}

    def take(self, row: int, line: int, so_far: Mark) -> Step:
        marks = [so_far, Points([row], "focus"), Names([row])]
        return Step(
            line, f"Take {self.data.located(row)}.", (), marks, {"point": self.data.name(row)}
        )

    def find(self, row: int, line: int, so_far: Mark) -> Step:
        sentence = f"Sort the distances from {self.data.name(row)}, and find its neighbourhood."
        state = self.state(row, k_distance=float(self.k_distances[row]))
        return Step(line, sentence, self.found(row), [so_far, *self.circled(row)], state)

    def measured(self, row: int) -> list[Mark]:
        """The picture of the distances that go into a point's score."""
        return self.circled(row)

    def circled(self, row: int) -> list[Mark]:
        rows, _ = self.near.counted(row)
        return [
            Ball(row, self.near.radii[self.space.place[row]], self.space.metric, "k-distance"),
            Links(row, rows, legend="neighbour"),
            Points([row], "focus"),
            Names([row, *rows[:8]]),
        ]

    def found(self, row: int) -> list[Block]:
        """From the sorted distances to D(X, k)."""
        data, near, name, k = self.data, self.near, self.data.name(row), self.near.k
        rows, distances = near.counted(row)
        if not len(rows):
            return self.piled(row)
        radius = near.radii[self.space.place[row]]
        table, _ = sorted_distances(data, self.space, row, rows, radius)
        working: list[Block] = [*self.piled(row), table]
        working += distance_worked(data, self.space, row, rows[k - 1])
        template = "d_#(#) = #, so D(#, #) = #"
        working.append(formula(template, k, name, radius, name, k, name_set(data, rows)))
        if len(rows) > k:
            tied = rows[self.space.reach(distances, row) >= radius]
            working.append(
                Remark(
                    f"A tie: {listed(data.named(tied))} are at the same distance, {show(radius)}. "
                    f"Each is kept, so the neighbourhood holds {len(rows):,} points, not {k}."
                )
            )
        return working

    def piled(self, row: int) -> list[Block]:
        """Say so, if a pile of identical points bears on this point's score."""
        space, near = self.space, self.near
        place = space.place[row]
        bearing = near.others[near.of(row)]
        remarks: list[Block] = [
            Remark(
                f"{self.data.name(row if pile == place else space.first[pile])} is in a pile of "
                f"{space.copies[pile]:,} identical points, which would make {self.symbol} divide "
                "by zero. So the pile counts as one point, and its members score 1."
            )
            for pile in bearing[near.piles[bearing]][:3]
        ]
        if 0 < near.k < self.k:
            left = counted(near.k, "other point")
            remarks.append(Remark(f"With each pile counted once there is only {left} to use."))
        return remarks

    def piled_score(self, row: int) -> list[Block]:
        """The working of a point whose score the pile rule gives, and otherwise nothing."""
        if not self.near.piles[self.space.place[row]]:
            return []
        return [
            f"{self.data.name(row)} is as dense as its neighbours, the other members of its pile.",
            formula("#(#) = 1", self.symbol, self.data.name(row)),
        ]

    def neighbour_columns(self, rows: Array) -> dict[str, Any]:
        near, space = self.near, self.space

        def brief(row: int) -> str:
            if near.piles[space.place[row]]:
                return f"pile of {space.copies[space.place[row]]:,}"
            links = near.of(row)
            others = near.others[links][near.weights[links] > 0]
            size = int(near.sizes[space.place[row]])
            if size > 6:
                return f"{size:,} points"
            if size > len(others) or near.weights[links.start]:
                return " ".join(self.data.named(near.members(row)))
            return " ".join(self.data.named(np.sort(space.first[others])))

        return {"k-distance": self.k_distances[rows], "neighbourhood": [brief(row) for row in rows]}
