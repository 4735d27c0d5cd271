"""What detectors built on D(X, k) share: the steps that find a neighbourhood."""

from collections.abc import Sequence

import numpy as np

from ...core.arrays import Floats, Ints
from ...core.checks import counted, listed
from ...core.controls import Control, Slider
from ...core.distances import Distances
from ...core.formula import formula, show
from ...core.marks import Ball, Links, Mark, Names, focused
from ...core.metrics import Metric
from ...core.neighbours import Neighbourhoods
from ...core.run import Columns
from ...core.steps import Step
from ...core.working import Block, Remark
from ..nearby import distance_worked, name_set, sorted_distances
from ..scoring import Scoring

FIND_NEIGHBOURS = (
    ("for each point X: measure its distance to the others", '"distances"'),
    ("    find its neighbourhood D(X, k)", '"neighbourhood"'),
)


class NeighbourScoring(Scoring):
    least_k = 1
    k: int
    metric: Metric

    @property
    def distances(self) -> Distances:
        return self.noted("distances")

    @property
    def near(self) -> Neighbourhoods:
        return self.noted("neighbourhood")

    @property
    def k_distances(self) -> Floats:
        return np.where(self.near.piled, 0, self.near.k_distances)

    def neighbourhood(self, name: str) -> tuple[str, ...]:
        """D(X, k): every other point within the k-distance, in the order of the data."""
        return self.data.named(self.near.members(self.data.row(name)))

    def sliders(self) -> Sequence[Control]:
        return [Slider("k", "k", self.least_k, min(len(self.data) - 1, max(50, 2 * self.k)))]

    def blur(self) -> Floats:
        return self.near.blur_of(self.scores)

    def to_neighbours(self, row: int) -> tuple[Ints, Floats]:
        """The neighbours as a score counts them, nearest first, and their distances."""
        rows, links = self.near.links(row)
        return rows, self.near.distances[links]

    def about(self, row: int) -> Step:
        working = [*self.found(row), *self.groundwork(row), *self.formulas(row)]
        marks = [self.scored(), *self.measured(row)]
        return Step(len(self.pseudocode) - 1, self.standing(row), working, marks, self.state(row))

    def groundwork(self, row: int) -> list[Block]:
        """Whatever comes between the neighbourhood and the score."""
        return []

    def state(self, row: int, **values: float) -> dict[str, object]:
        name = self.data.name(row)
        return {"point": name, "neighbourhood": self.neighbourhood(name), **values}

    def so_far(self, row: int) -> Mark:
        """The picture of what the first loop has worked out before it comes to this point."""
        return self.scored(row)

    def take(self, row: int) -> Step:
        marks = [self.so_far(row), *focused(row)]
        return Step(1, f"Take {self.data.located(row)}.", (), marks, {"point": self.data.name(row)})

    def find(self, row: int) -> Step:
        sentence = f"Sort the distances from {self.data.name(row)}, and find its neighbourhood."
        state = self.state(row, k_distance=float(self.k_distances[row]))
        return Step(2, sentence, self.found(row), [self.so_far(row), *self.circled(row)], state)

    def score_step(self, row: int, sentence: str, marks: list[Mark]) -> Step:
        state = self.state(row, score=float(self.scores[row]))
        line = len(self.pseudocode) - 1
        return Step(line, sentence, self.formulas(row), [self.scored(row + 1), *marks], state)

    def measured(self, row: int) -> list[Mark]:
        """The picture of the distances that go into a point's score."""
        return self.circled(row)

    def circled(self, row: int) -> list[Mark]:
        rows, _ = self.near.links(row)
        return [
            Ball(row, self.near.k_distances[row], self.metric, "k-distance"),
            Links(row, rows, legend="neighbour"),
            *focused(row),
            Names(rows[:8]),
        ]

    def found(self, row: int) -> list[Block]:
        """From the sorted distances to D(X, k)."""
        data, name, k = self.data, self.data.name(row), self.near.k
        rows, distances = self.to_neighbours(row)
        if not len(rows):
            return self.pile_remarks(row, rows)
        radius = self.near.k_distances[row]
        working = [
            *self.pile_remarks(row, rows),
            sorted_distances(data, self.distances, row, rows, radius),
            *distance_worked(data, self.metric, row, rows[k - 1]),
            formula("d_#(#) = #, so D(#, #) = #", k, name, radius, name, k, name_set(data, rows)),
        ]
        if len(rows) > k:
            tied = rows[self.distances.reach(distances, row) >= radius]
            working.append(
                Remark(
                    f"A tie: {listed(data.named(tied))} are at the same distance, {show(radius)}. "
                    f"Each is kept, so the neighbourhood holds {len(rows):,} points, not {k}."
                )
            )
        return working

    def pile_remarks(self, row: int, neighbours: Ints) -> list[Block]:
        """Say so, if a pile of identical points bears on this point's score."""
        near, bearing = self.near, np.append(row, neighbours)
        remarks: list[Block] = [
            Remark(
                f"{self.data.name(member)} is in a pile of {self.distances.pile_sizes[member]:,} "
                f"identical points, which would make {self.symbol} divide by zero. So the pile "
                "counts as one point, and its members score 1."
            )
            for member in bearing[near.piled[bearing]][:3]
        ]
        if 0 < near.k < self.k:
            left = counted(near.k, "other point")
            remarks.append(Remark(f"With each pile counted once there is only {left} to use."))
        return remarks

    def piled_score(self, row: int) -> list[Block]:
        return [
            f"{self.data.name(row)} is as dense as its neighbours, the other members of its pile.",
            formula("#(#) = #", self.symbol, self.data.name(row), self.scores[row]),
        ]

    def neighbour_columns(self, rows: Ints) -> Columns:
        near, copies = self.near, self.distances.pile_sizes

        def brief(row: int) -> str:
            if near.piled[row]:
                return f"pile of {copies[row]:,}"
            if near.sizes[row] > 6:
                return f"{int(near.sizes[row]):,} points"
            return " ".join(self.data.named(sorted(near.counted(row)[0])))

        return {"k-distance": self.k_distances[rows], "neighbourhood": [brief(row) for row in rows]}
