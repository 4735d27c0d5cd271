"""The steps of PAM."""

from collections.abc import Sequence
from functools import cached_property
from typing import Self

import numpy as np

from ...algorithms.clustering.kmedoids import kmedoids
from ...core import ties
from ...core.arrays import Floats, Ints
from ...core.checks import listed
from ...core.distances import Distances
from ...core.formula import formula, joined, show
from ...core.marks import Links, Mark, Names, Points, clustered, focused
from ...core.run import Columns
from ...core.steps import Loop, Step, once
from ...core.working import Block, Table, remark_if
from ..partition import ROWS, Partition, by_cluster, members, progress_chart, tie_remark


class KMedoids(Partition, explains=kmedoids):
    outline = (
        ("k times: add the medoid that gives the least cost", '"added"'),
        ("repeat", "for turn"),
        ("    cost = total distance to the nearest medoids", 'note("cost"'),
        ("    make the swap, medoid for point, that lowers it most", "leaving, joining"),
        ("until no swap lowers the cost", "return"),
    )
    init: tuple[str, ...] | None
    medoids: tuple[str, ...]
    cost: float

    @property
    def distances(self) -> Distances:
        return self.noted("distances")

    @cached_property
    def rounds(self) -> int:
        return len(self.trace.named("cost"))

    def rerun(self, **changes: object) -> Self:
        fits = changes.get("k", self.k) == self.k and "data" not in changes
        return super().rerun(**{"init": self.init if fits else None} | changes)

    def summary(self) -> str:
        return f"{super().summary()} Medoids: {listed(self.medoids)}. Cost = {show(self.cost)}."

    def columns(self, rows: Ints) -> Columns:
        return {"cluster": self.labels[rows], "to its medoid": self._to_own(self.rounds)[rows]}

    def loops(self) -> Sequence[Loop]:
        start = once(self._given) if self.init else Loop(range(1, self.k + 1), [self._add])
        swaps = Loop(range(1, self.rounds + 1), [self.assigned, self.swapped])
        return [start, swaps, once(self._finish)]

    def about(self, row: int) -> Step:
        name, cluster = self.data.name(row), self.labels[row]
        sentence = f"{name} ends in cluster {cluster}, whose medoid is {self.medoids[cluster]}."
        marks = [*self._picture(self.rounds), *focused(row)]
        return Step(3, sentence, self._table(np.array([row]), self.rounds), marks, {"point": name})

    def _given(self) -> Step:
        sentence = f"Start from {listed(self.init or ())}."
        return Step(1, sentence, (), self._picture(1), {"medoids": self.init})

    def _add(self, size: int) -> Step:
        medoids = self.noted("medoids", 1)[:size]
        working = self._options("with", ["cost"], self.noted("costs if added", size)[None])
        labels = self.distances.between(medoids).argmin(axis=0)
        sentence = f"Add {self.data.name(medoids[-1])} as a medoid."
        marks = self._drawn(medoids, labels, size)
        return Step(1, sentence, working, marks, {"medoids": self.data.named(medoids)})

    def assigned(self, turn: int) -> Step:
        working = [*self._table(np.arange(len(self.data))[:ROWS], turn), self._total(turn)]
        sentence, state = (
            "Give each point to its nearest medoid.",
            {"cost": self.noted("cost", turn)},
        )
        return Step(3, sentence, working, self._picture(turn), state)

    def swapped(self, turn: int) -> Step:
        next_turn = min(turn + 1, self.rounds)
        before, after = (self.data.named(self.noted("medoids", at)) for at in (turn, next_turn))
        working = self._options("out / in", before, self.noted("costs if swapped", turn))
        sentence = f"No swap gives a cost under {show(self.cost)}."
        for leaving, joining in zip(before, after, strict=True):
            if leaving != joining:
                sentence = f"Swap {leaving} for {joining}."
        return Step(4, sentence, working, self._picture(next_turn), {"medoids": after})

    def _finish(self) -> Step:
        working = [*members(self.data, self.labels), self._total(self.rounds)]
        return Step(5, self.summary(), working, self._picture(self.rounds), {"labels": self.labels})

    def _to_own(self, turn: int) -> Floats:
        labels = self.noted("assignment", turn)
        return self.noted("to medoids", turn)[np.arange(len(labels)), labels]

    def _total(self, turn: int) -> Block:
        return formula("cost = # = #", joined("+", self._to_own(turn)), self.noted("cost", turn))

    def _table(self, rows: Ints, turn: int) -> list[Block]:
        distances, chosen = (
            self.noted("to medoids", turn)[rows],
            self.noted("assignment", turn)[rows],
        )
        heads = [f"to {name}" for name in self.data.named(self.noted("medoids", turn))]
        tied = ties.lowest(distances, self.distances.tie_rule(rows)).sum(axis=1) > 1
        table = by_cluster(self.data, rows, distances, chosen, heads)
        return [*table, *tie_remark(self.data, rows[tied])]

    def _options(self, what: str, names: Sequence[str], costs: Floats) -> list[Block]:
        """The table of costs, for the few points that give the lowest."""
        shown = np.sort(np.argsort(costs.min(axis=0), kind="stable")[:5])
        shown = shown[np.isfinite(costs[0, shown])]
        if not len(shown):
            return []
        best = ties.lowest(costs.ravel(), self.distances.tie_rule_for(len(self.data)))
        row, column = divmod(int(best.argmax()), costs.shape[1])
        lit = [(row, at + 1) for at, point in enumerate(shown) if point == column]
        lines = [[name, *line[shown]] for name, line in zip(names, costs, strict=True)]
        tie = "A tie for the lowest cost. Either choice is right, and the first is taken."
        table = Table([what, *self.data.named(shown)], lines[:ROWS], lit)
        return [table, *remark_if(best.sum() > 1, tie)]

    @cached_property
    def _costs(self) -> list[float]:
        """The cost after each addition and each swap."""
        sizes = () if self.init else range(1, self.k)
        added = [self.noted("costs if added", size)[self.noted("added", size)] for size in sizes]
        return added + [self.noted("cost", turn) for turn in range(1, self.rounds + 1)]

    def _picture(self, turn: int) -> list[Mark]:
        stage = len(self._costs) - self.rounds + turn
        return self._drawn(self.noted("medoids", turn), self.noted("assignment", turn), stage)

    def _drawn(self, medoids: list[int], labels: Ints, stage: int) -> list[Mark]:
        rows, stages = np.arange(len(labels) if len(labels) <= 400 else 0), len(self._costs)
        return [
            Links(np.array(medoids)[labels[rows]], rows, "thin"),
            *clustered(labels),
            Points(medoids, "centre", "medoid", labels[medoids]),
            Names(medoids),
            progress_chart("additions and swaps", "cost", range(1, stages + 1), self._costs, stage),
        ]
