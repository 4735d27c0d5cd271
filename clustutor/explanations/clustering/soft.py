"""The steps of a method that shares each point among the clusters."""

from collections.abc import Sequence

import numpy as np

from ...core.arrays import Floats, Ints
from ...core.formula import formula, joined, show, vector
from ...core.marks import Mark, Points, focused
from ...core.run import Columns
from ...core.steps import Loop, Step
from ...core.working import Block
from ..partition import ROWS, by_cluster
from .rounds import Rounds


class Soft(Rounds):
    share = "membership"
    memberships: Floats

    def shares_worked(self, row: int, turn: int) -> list[Block]:
        raise NotImplementedError

    def centre_worked(self, cluster: int, turn: int) -> list[Block]:
        raise NotImplementedError

    def shares_in(self, turn: int) -> Floats:
        return self.memberships if turn == self.rounds else self.noted("memberships", turn)

    def mean_worked(self, cluster: int, weights: Floats, centre: Floats) -> Block:
        rows = range(len(weights)) if len(weights) <= 3 else [0, 1, -1]
        terms = [formula("# × #", round(weights[r], 6), vector(self.data.points[r])) for r in rows]
        if len(weights) > 3:
            terms.insert(2, formula("…"))
        values = joined("+", terms), weights.sum(), vector(centre)
        return formula(r"c_# = \frac{#}{#} = #", cluster, *values)

    def painted(self, turn: int) -> list[Mark]:
        shares = self.shares_in(turn)
        sureness = (shares.max(axis=1) * self.k - 1) / (self.k - 1) if self.k > 1 else None
        return [Points(range(len(shares)), "dot", "", shares.argmax(axis=1), strengths=sureness)]

    def turns(self) -> Sequence[Loop]:
        return [Loop(range(1, self.rounds + 1), [self._assign, self._update])]

    def columns(self, rows: Ints) -> Columns:
        shares = {f"in {c}": self.memberships[rows, c].round(6) for c in range(self.k)}
        return {"cluster": self.labels[rows], **shares}

    def about(self, row: int) -> Step:
        name, largest = self.data.name(row), show(self.memberships[row].max())
        sentence = f"{name} is most in cluster {self.labels[row]}, with {self.share} {largest}."
        table = self._table(np.array([row]), self.memberships)
        working = [*self.shares_worked(row, self.rounds), *table]
        return Step(3, sentence, working, [*self.finished().marks, *focused(row)], {"point": name})

    def _table(self, rows: Ints, shares: Floats) -> list[Block]:
        heads = [f"in {cluster}" for cluster in range(self.k)]
        return by_cluster(
            self.data, rows, shares[rows].round(4), shares[rows].argmax(axis=1), heads
        )

    def _assign(self, turn: int) -> Step:
        shares = self.shares_in(turn)
        row = int(shares.max(axis=1).argmin())
        name = self.data.name(row)
        sentence = f"Round {turn}: find each {self.share}. The least sure point is {name}."
        rows = np.arange(len(shares) if len(shares) <= ROWS else 5)
        working = [*self.shares_worked(row, turn), *self._table(rows, shares)]
        marks = [*self.picture(self.painted(turn), turn - 1), *focused(row)]
        return Step(3, sentence, working, marks, {"memberships": shares})

    def _update(self, turn: int) -> Step:
        value = self.objective_after(turn)
        sentence = f"Round {turn}: update the clusters. The {self.objective} is now {show(value)}."
        working = [block for c in range(min(self.k, 3)) for block in self.centre_worked(c, turn)]
        state = {"centres": self.positions(self.centres_after(turn)), "cost": value}
        return Step(4, sentence, working, self.picture(self.painted(turn), turn), state)
