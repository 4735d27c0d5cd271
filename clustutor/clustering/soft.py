"""Alternating methods that share each point among the clusters. Their assignment is n by k."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ..core.arrays import ALL, Array
from ..core.checks import within_limit
from ..core.formula import formula, joined, show, vector
from ..core.loading import load
from ..core.marks import Mark, Points, focused
from ..core.metrics import METRICS
from ..core.steps import Loop, Step
from ..core.working import Block
from .alternating import Alternating
from .partition import ROWS

MAX_POINTS = 100_000


class Soft(Alternating):
    usual_starts = 3
    tolerance = 1e-6  # of the data's spread: a smaller move counts as none
    share = "membership"

    def solve(
        self, data: Any, k: int, init: Any, seed: int, max_rounds: int, restarts: Any
    ) -> None:
        self.data = load(data)
        self.points = self.data.numbers()
        within_limit(self.title, len(self.points), MAX_POINTS)
        self.k = self.checked_k(k, len(self.data.space().first))
        within_limit(self.title, self.k * self.points.size, 100_000_000, "numbers times k")
        self.spread = float(np.ptp(self.points, axis=0).max()) or 1.0
        self.fit(init, seed, max_rounds, restarts)
        self.memberships, self.centres = self.assignment, self.positions(self.trail[-1])
        self.labels = self.hardened()

    def hardened(self) -> Array:
        return self.memberships.argmax(axis=1)

    def distances(self, centres: Array, rows: Any = ALL) -> Array:
        return METRICS["euclidean"].between(centres, self.points[rows])

    def settled(self, before: Any, after: Any) -> bool:
        return bool(np.abs(after - before).max() <= self.tolerance * self.spread)

    def weighted_means(self, weights: Array, fallback: Array) -> Array:
        """A cluster with no weight at all keeps its centre."""
        totals, origin = weights.sum(axis=0)[:, None], self.points[0]
        means = origin + weights.T @ (self.points - origin) / np.where(totals > 0, totals, 1)
        return np.where(totals > 0, means, fallback)

    def shares_worked(self, row: int, centres: Any, shares: Array) -> list[Block]:
        raise NotImplementedError

    def centre_worked(self, cluster: int, shares: Array, after: Any) -> list[Block]:
        raise NotImplementedError

    def mean_worked(self, cluster: int, weights: Array, centre: Array) -> Block:
        shown = np.r_[: min(2, len(weights)), len(weights) - 1][: len(weights)]
        terms: list[Any] = [
            formula("# × #", round(weights[r], 6), vector(self.points[r, :7])) for r in shown
        ]
        terms[2:2] = [formula("…")] * (len(weights) > 3)
        return formula(
            r"c_# = \frac{#}{#} = #", cluster, joined("+", terms), weights.sum(), vector(centre)
        )

    def painted(self, shares: Array | None, centres: Any) -> list[Mark]:
        rows = np.arange(len(self.points))
        if shares is None:
            return [Points(rows, "faint")]
        sureness = (shares.max(axis=1) * self.k - 1) / (self.k - 1) if self.k > 1 else None
        return [Points(rows, "dot", "", shares.argmax(axis=1), strengths=sureness)]

    def turns(self) -> Sequence[Loop]:
        return [Loop(range(self.rounds), [self._assign, self._update])]

    def _table(self, rows: Array, shares: Array) -> list[Block]:
        heads = [f"in {cluster}" for cluster in range(self.k)]
        return self.by_cluster(rows, shares[rows].round(4), shares[rows].argmax(axis=1), heads)

    def _assign(self, turn: int) -> Step:
        shares = self.assign(self.trail[turn])
        row = int(shares.max(axis=1).argmin())
        sentence = (
            f"Round {turn + 1}: find each {self.share}. The least sure point is "
            f"{self.data.name(row)}."
        )
        rows = np.arange(len(shares) if len(shares) <= ROWS else 5)
        working = [
            *self.shares_worked(row, self.trail[turn], shares[row]),
            *self._table(rows, shares),
        ]
        marks = [*self.picture(shares, turn), *focused(row)]
        return Step(3, sentence, working, marks, {"memberships": shares})

    def _update(self, turn: int) -> Step:
        shares, after = self.assign(self.trail[turn]), self.trail[turn + 1]
        cost = self.reported(self.cost_of(shares, after))
        working = [
            b for c in range(min(self.k, 3)) for b in self.centre_worked(c, shares[:, c], after)
        ]
        sentence = (
            f"Round {turn + 1}: update the clusters. The {self.objective} is now {show(cost)}."
        )
        return Step(
            4,
            sentence,
            working,
            self.picture(shares, turn + 1),
            {"centres": self.positions(after), "cost": cost},
        )

    def about(self, row: int) -> Step:
        name, shares = self.data.name(row), self.memberships[row]
        sentence = (
            f"{name} is most in cluster {self.labels[row]}, with {self.share} {show(shares.max())}."
        )
        working = [
            *self.shares_worked(row, self.trail[-2], shares),
            *self._table(np.array([row]), self.memberships),
        ]
        marks = [*self.picture(self.memberships, self.rounds), *focused(row)]
        return Step(3, sentence, working, marks, {"point": name})

    def columns(self, rows: Array) -> dict[str, Any]:
        shares = {f"in {c}": self.memberships[rows, c].round(6) for c in range(self.k)}
        return {"cluster": self.labels[rows], **shares}
