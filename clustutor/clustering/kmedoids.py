"""k-medoids by PAM: centres are points of the data, so distances are all that it needs."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ..core import ties
from ..core.arrays import ALL, Array
from ..core.checks import InputError, listed, within_limit
from ..core.formula import formula, joined, show
from ..core.loading import load
from ..core.marks import Links, Mark, Names, Points, clustered, focused
from ..core.steps import Loop, Step, once
from ..core.working import Block, Remark, Table
from .partition import ROWS, Partition, progress_chart

MAX_POINTS = 5_000


class KMedoids(Partition):
    """Choose k points, the medoids, so that the total distance to the nearest one is least."""

    title = "k-medoids"
    pseudocode = (
        "k times: add the medoid that gives the least cost",
        "repeat",
        "    cost = total distance to the nearest medoids",
        "    make the swap, medoid for point, that lowers it most",
        "until no swap lowers the cost",
    )

    def __init__(self, data: Any, k: int, init: Any = None, metric: str = "euclidean") -> None:
        self.data = load(data)
        within_limit("k-medoids", len(self.data), MAX_POINTS)
        self.space, self.metric = self.data.space(metric), metric
        self.k = self.checked_k(k, len(self.space.first))
        if init is not None and (isinstance(init, str) or not np.iterable(init)):
            raise InputError(f"init must be a list of k = {self.k} point names, or be left out.")
        self.init = None if init is None else tuple(init)
        medoids = [self.data.row(name) for name in self.init or ()]
        if init is not None and len(set(self.space.place[medoids])) != self.k:
            raise InputError(f"init must name k = {self.k} points that are not at the same place.")
        self.blurred = 2 * self.space.blur.sum()
        self.stages = [medoids] * bool(medoids)
        while len(medoids) < self.k:
            medoids = [*medoids, int(self._best(self._if_added(medoids))[0])]
            self.stages.append(medoids)
        self.built = len(self.stages)
        while True:
            costs, now = self._if_swapped(medoids), self._cost(medoids)
            if costs.min() >= now - ties.slack(now, self.blurred):
                break
            out, row = divmod(int(self._best(costs)[0]), len(self.data))
            medoids = [*medoids[:out], row, *medoids[out + 1 :]]
            self.stages.append(medoids)
        self.cost, self.labels = now, self._nearest(medoids).argmax(axis=0)
        self.medoids = self.data.named(medoids)

    def rerun(self, **changes: Any) -> Any:
        fits = changes.get("k", self.k) == self.k and "data" not in changes
        return super().rerun(**{"init": self.init if fits else None} | changes)

    def _best(self, costs: Array) -> Array:
        return np.flatnonzero(ties.lowest(costs.ravel(), self.blurred))

    def _cost(self, medoids: list[int]) -> float:
        return float(self.space.between(medoids).min(axis=0).sum())

    def _nearest(self, medoids: list[int]) -> Array:
        distances = self.space.between(medoids)
        return distances <= self.space.reach(distances.min(axis=0), ALL)

    def _if_added(self, medoids: list[int]) -> Array:
        """The cost, were each point a medoid as well."""
        now = self.space.between(medoids).min(axis=0, initial=np.inf)
        parts = self.space.in_blocks(
            lambda _, d: np.minimum(d, now).sum(axis=1), np.arange(len(now))
        )
        return np.where(now > 0, np.concatenate(parts), np.inf)

    def _if_swapped(self, medoids: list[int]) -> Array:
        """The cost, were each medoid (a row) swapped for each point (a column)."""
        distances = np.vstack([self.space.between(medoids), np.full(len(self.data), np.inf)])
        nearest, second = np.sort(distances, axis=0)[:2]
        owned = np.eye(self.k)[distances.argmin(axis=0)]

        def costs(_: slice, to_new: Array) -> Array:
            # A point whose medoid leaves falls back on its second. The rest keep their nearest.
            kept = np.minimum(to_new, nearest)
            return kept.sum(axis=1, keepdims=True) + (np.minimum(to_new, second) - kept) @ owned

        every = np.vstack(self.space.in_blocks(costs, np.arange(len(self.data)))).T
        return np.where(nearest > 0, every, np.inf)

    def summary(self) -> str:
        return f"{super().summary()} Medoids: {listed(self.medoids)}. Cost = {show(self.cost)}."

    def columns(self, rows: Array) -> dict[str, Any]:
        own = self.space.between(self.stages[-1], rows).min(axis=0)
        return {"cluster": self.labels[rows], "to its medoid": own}

    def loops(self) -> Sequence[Loop]:
        swaps = Loop(range(self.built - 1, len(self.stages)), [self._assign, self._swap])
        return [Loop(range(self.built), [self._add]), swaps, once(self._finish)]

    def _picture(self, stage: int) -> list[Mark]:
        medoids, costs = np.array(self.stages[stage]), [self._cost(each) for each in self.stages]
        labels = self._nearest(self.stages[stage]).argmax(axis=0)
        rows = np.arange(len(labels) if len(labels) <= 400 else 0)
        return [
            Links(medoids[labels[rows]], rows, "thin"),
            *clustered(labels),
            Points(medoids, "centre", "medoid", labels[medoids]),
            Names(medoids),
            progress_chart(
                "additions and swaps", "cost", range(1, len(costs) + 1), costs, stage + 1
            ),
        ]

    def _options(self, what: str, names: Sequence[str], costs: Array) -> list[Block]:
        """The table of costs, for the few points that give the lowest."""
        shown = np.sort(np.argsort(costs.min(axis=0), kind="stable")[:5])
        shown = shown[np.isfinite(costs[0, shown])]
        best = self._best(costs)
        row, column = divmod(int(best[0]), costs.shape[1])
        lit = [(row, at + 1) for at in np.flatnonzero(shown == column)]
        lines = [[name, *line[shown]] for name, line in zip(names, costs, strict=True)]
        tie = Remark("A tie for the lowest cost. Either choice is right, and the first is taken.")
        return [
            Table([what, *self.data.named(shown)], lines[:ROWS], lit),
            *[tie] * (len(best) > 1),
        ] * bool(len(shown))

    def _add(self, stage: int) -> Step:
        medoids = self.stages[stage]
        state = {"medoids": self.data.named(medoids)}
        if self.init:
            return Step(1, f"Start from {listed(self.init)}.", (), self._picture(stage), state)
        working = self._options("with", ["cost"], self._if_added(medoids[:-1])[None])
        return Step(
            1,
            f"Add {self.data.name(medoids[-1])} as a medoid.",
            working,
            self._picture(stage),
            state,
        )

    def _table(self, rows: Array, medoids: list[int]) -> list[Block]:
        nearest, heads = (
            self._nearest(medoids)[:, rows],
            [f"to {n}" for n in self.data.named(medoids)],
        )
        table = self.by_cluster(
            rows, self.space.between(rows, medoids), nearest.argmax(axis=0), heads
        )
        return [*table, *self.tied(rows[nearest.sum(axis=0) > 1])]

    def _total(self, medoids: list[int]) -> Block:
        own = self.space.between(medoids).min(axis=0)
        return formula("cost = # = #", joined("+", own), own.sum())

    def _assign(self, stage: int) -> Step:
        medoids = self.stages[stage]
        working = [*self._table(np.arange(len(self.data))[:ROWS], medoids), self._total(medoids)]
        state = {"cost": self._cost(medoids)}
        return Step(
            3, "Give each point to its nearest medoid.", working, self._picture(stage), state
        )

    def _swap(self, stage: int) -> Step:
        medoids, after = self.stages[stage], min(stage + 1, len(self.stages) - 1)
        working = self._options("out / in", self.data.named(medoids), self._if_swapped(medoids))
        sentence = f"No swap gives a cost under {show(self.cost)}."
        for out, row in zip(medoids, self.stages[after], strict=True):
            if out != row:
                sentence = f"Swap {self.data.name(out)} for {self.data.name(row)}."
        return Step(
            4,
            sentence,
            working,
            self._picture(after),
            {"medoids": self.data.named(self.stages[after])},
        )

    def _finish(self) -> Step:
        working = [*self.members(self.labels), self._total(self.stages[-1])]
        return Step(
            5, self.summary(), working, self._picture(len(self.stages) - 1), {"labels": self.labels}
        )

    def about(self, row: int) -> Step:
        name, cluster = self.data.name(row), self.labels[row]
        sentence = f"{name} ends in cluster {cluster}, whose medoid is {self.medoids[cluster]}."
        marks = [*self._picture(len(self.stages) - 1), *focused(row)]
        return Step(
            3, sentence, self._table(np.array([row]), self.stages[-1]), marks, {"point": name}
        )
