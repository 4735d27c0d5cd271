"""DBSCAN's steps and explanations, told from the records of a run."""

from collections.abc import Sequence
from functools import cached_property
from itertools import pairwise
from typing import TYPE_CHECKING, Any

import numpy as np

from ..core.arrays import Array
from ..core.checks import listed
from ..core.formula import Formula, formula, joined, number, show, telling
from ..core.marks import Ball, Links, Mark, Names, Points
from ..core.nearby import distance_worked, name_set, sorted_distances
from ..core.neighbours import nearest_first
from ..core.steps import Loop, Step, once
from ..core.working import Block, Remark

if TYPE_CHECKING:
    from .dbscan import DBSCAN


class DensityStory:
    def __init__(self, run: "DBSCAN") -> None:
        self.run, self.data, self.space = run, run.data, run.space
        self.rows = np.arange(len(run.data))
        self.rest = np.flatnonzero(~run.core)

    @cached_property
    def growth(self) -> tuple[Array, Array]:
        """The core points in the order that they join, and the point that brings each one in."""
        run, space = self.run, self.space
        met, came_from = run.graph.spread(run.seeds)
        turn = np.zeros(len(space.first), dtype=np.intp)
        turn[met] = np.arange(len(met))
        cores = np.flatnonzero(run.core)
        places = space.place[cores]
        parent = self.rows.copy()
        is_first = space.first[places] == cores
        parent[cores] = space.first[np.where(is_first, came_from[places], places)]
        joins = run.labels[cores] * len(turn) + turn[places]
        return cores[np.argsort(joins * len(self.rows) + cores)], parent

    def loops(self) -> Sequence[Loop]:
        return [
            Loop(self.rows, [self._find, self._count]),
            Loop(range(len(self.rows) - len(self.rest)), [self._grow]),
            Loop(self.rest, [self._settle]),
            once(self._report),
        ]

    def _find(self, row: int) -> Step:
        sentence = f"Find every point within Eps of {self.data.located(row)}."
        marks = [*self._picture(counted=row), *self._circled(row)]
        state = {
            "point": self.data.name(row),
            "neighbourhood": self.data.named(self.run.within(row)),
        }
        return Step(1, sentence, self._found(row), marks, state)

    def _count(self, row: int) -> Step:
        name, core = self.data.name(row), bool(self.run.core[row])
        sentence = f"{name} is core." if core else f"{name} is not core. Line 5 settles its role."
        marks = [*self._picture(counted=row + 1), *self._circled(row)]
        return Step(2, sentence, [self._counted(row)], marks, {"point": name, "core": core})

    def _grow(self, turn: int) -> Step:
        order, parent = self.growth
        row, grown = order[turn], order[: turn + 1]
        name, cluster = self.data.name(row), int(self.run.labels[row])
        marks = [
            *self._picture(grown=grown),
            Links(parent[grown[-2000:]], grown[-2000:], "thin"),
            *self._circled(parent[row], links=False),
        ]
        state = {"point": name, "cluster": cluster}
        if parent[row] == row:
            sentence = f"{name} is core and has no cluster yet, so it starts cluster {cluster}."
            return Step(3, sentence, (), marks, state)
        sentence = (
            f"Core point {name} joins cluster {cluster} through {self.data.name(parent[row])}."
        )
        marks += [Links(parent[row], [row], "arrow"), Names([row])]
        return Step(4, sentence, [self._hop(parent[row], row)], marks, state)

    def _settle(self, row: int) -> Step:
        line, sentence, working = self._role(row)
        picture = self._picture(grown=np.flatnonzero(self.run.core), settled=row + 1)
        marks = [*picture, *self._circled(row, links=False)]
        marks += [Links(core, [row], "arrow") for core in self.cores_near(row)[:1]]
        state = {"point": self.data.name(row), "cluster": int(self.run.labels[row])}
        return Step(line, sentence, working, marks, state)

    def _report(self) -> Step:
        run = self.run
        sizes = np.bincount(run.labels + 1)[1:]
        working: list[Block] = [
            formula(
                "cluster # = #", cluster, name_set(self.data, np.flatnonzero(run.labels == cluster))
            )
            for cluster in range(len(sizes) if len(sizes) <= 5 and len(self.rows) <= 40 else 0)
        ]
        if len(sizes) and not working:
            working.append(f"Points in each cluster: {listed(sizes)}.")
        if run.min_pts <= len(self.rows):
            working.append(f"The k-distance plot suggests Eps = {show(run.suggested_eps)}.")
        return Step(7, run.summary(), working, self._result(), {"labels": run.labels})

    def about(self, row: int) -> Step:
        line, sentence, why = self._role(row)
        chain = self.chain(row)
        working = [*self._found(row), self._counted(row), *why]
        if len(chain) > 1:
            working += self._chained(chain)
        elif chain:
            working.append(f"Cluster {self.run.labels[row]} starts from it.")
        marks = [*self._result()[:-1], *self._circled(row), *self._arrows(chain)]
        state = {"point": self.data.name(row), "chain": self.data.named(chain)}
        return Step(line, sentence, working, marks, state)

    def relation(self, start: int, end: int) -> Step:
        a, b = self.data.named([start, end])
        cores = [
            np.append(self.cores_near(row), [row] * int(self.run.core[row])) for row in (start, end)
        ]
        starts, ends = (
            {int(self.run.labels[int(c)]): int(c) for c in near[::-1]} for near in cores
        )
        shared = sorted(starts.keys() & ends.keys())
        chains: list[list[int]] = []
        if not shared:
            kind, sentence = "none", f"{a} and {b} are not connected: no core point reaches both."
        elif self.run.core[start]:
            chains = [self._path(start, ends[shared[0]], end)]
            kind = "directly reachable" if len(chains[0]) <= 2 else "reachable"
            sentence = f"{b} is {kind} from {a}, and so the two are connected."
        else:
            source = starts[shared[0]]
            chains = [[source, start], self._path(source, ends[shared[0]], end)]
            kind = "connected"
            sentence = (
                f"{b} is not reachable from {a}, because {a} is not core. They are connected: "
                f"core point {self.data.name(source)} reaches both."
            )
        working = [block for chain in chains if len(chain) > 1 for block in self._chained(chain)]
        marks = [*self._result()[:-1], Points([start, end], "focus"), Names([start, end])]
        marks += [mark for chain in chains for mark in self._arrows(chain)]
        return Step(4, sentence, working, marks, {"relation": kind})

    def chain(self, row: int) -> list[int]:
        if self.run.labels[row] < 0:
            return []
        seed = self.space.first[self.run.seeds[self.run.labels[row]]]
        return self._path(seed, row if self.run.core[row] else self.cores_near(row)[0], row)

    def _path(self, start: int, last_core: int, end: int) -> list[int]:
        """A chain from one core point, by way of another, to the end. It takes any short cut."""
        up, down = [start], [last_core]
        for climb in (up, down):
            while (parent := int(self.growth[1][climb[-1]])) != climb[-1]:
                climb.append(parent)
        walk = np.array([*up, *down[::-1], end])
        at, chain = 0, [start]
        while chain[-1] != end:
            reachable = self.space.between([walk[at]], walk[at:])[0] <= self.run.reach(walk[at])
            at += max(int(np.flatnonzero(reachable)[-1]), 1)
            chain.append(int(walk[at]))
        return chain

    def cores_near(self, row: Any) -> Array:
        """The core points within Eps of a point that is not core, nearest first."""
        inside = self.rows[:0] if self.run.core[row] else self.run.within(row)
        cores = inside[self.run.core[inside]]
        return cores[nearest_first(self.space, row, self.space.between([row], cores)[0])]

    def _role(self, row: int) -> tuple[int, str, list[Block]]:
        run, name = self.run, self.data.name(row)
        if run.core[row]:
            return 2, f"{name} is a core point of cluster {run.labels[row]}.", []
        cores = self.cores_near(row)
        if not len(cores):
            sentence = f"{name} is noise: it is not core, and no core point lies within Eps of it."
            if not run.core.any():
                return 6, sentence, ["There is no core point at all."]
            nearest = int(np.where(run.core, self.space.around(row), np.inf).argmin())
            return 6, sentence, ["Its nearest core point is too far:", self._hop(row, nearest)]
        sentence = (
            f"{name} is a border point of cluster {run.labels[row]}: it is not core, but core "
            f"point {self.data.name(cores[0])} lies within Eps of it."
        )
        working: list[Block] = [self._hop(cores[0], row)]
        for rival in cores[run.labels[cores] != run.labels[row]][:1]:
            own, other = self.space.between([row], [cores[0], rival])[0]
            tied = other <= self.space.reach(own, row)
            opening = f"{self.data.name(rival)}, a core point of cluster {run.labels[rival]}, is"
            working.append(
                Remark(
                    f"A tie: {opening} just as near. Either cluster is right; the earlier row wins."
                    if tied
                    else f"{opening} within Eps too, at {show(other)}. The nearer one wins."
                )
            )
        return 5, sentence, working

    def _found(self, row: int) -> list[Block]:
        data, eps, inside = self.data, self.run.eps, self.run.within(row)
        table, _ = sorted_distances(data, self.space, row, inside, eps)
        distances = self.space.around(row)[inside]
        working: list[Block] = [table]
        if distances.max() > 0:
            working += distance_worked(data, self.space, row, inside[distances.argmax()])
        working.append(formula("N(#) = #", data.name(row), name_set(data, inside)))
        edge = inside[self.space.reach(distances, row) >= eps]
        if len(edge):
            working.append(Remark(f"Exactly at Eps, and so inside: {listed(data.named(edge))}."))
        return working

    def _counted(self, row: int) -> Formula:
        sign = "≥" if self.run.core[row] else "<"
        count = len(self.run.within(row))
        return formula(
            f"|N(#)| = # {sign} MinPts = #", self.data.name(row), count, self.run.min_pts
        )

    def _hop(self, start: int, end: int) -> Formula:
        distance, eps = self.space.between([start], [end])[0, 0], self.run.eps
        sign, digits = (
            ("≤", 4) if distance <= self.run.reach(start) else (">", telling(distance, eps))
        )
        values: list[Any] = [
            *self.data.named([start, end]),
            number(distance, digits),
            number(eps, digits),
        ]
        return formula(f"d(#, #) = # {sign} Eps = #", *values)

    def _chained(self, chain: list[int]) -> list[Block]:
        hops = [show(self.space.between([a], [b])[0, 0]) for a, b in pairwise(chain)]
        return [
            f"A chain reaches {self.data.name(chain[-1])}. Each hop starts at a core point, and is "
            f"at most Eps long ({listed(hops)}):",
            joined("→", self.data.named(chain)),
        ]

    def _arrows(self, chain: list[int]) -> list[Mark]:
        return [Links(chain[:-1], chain[1:], "arrow", "chain")] if len(chain) > 1 else []

    def _circled(self, row: int, links: bool = True) -> list[Mark]:
        marks: list[Mark] = [Ball(row, self.run.eps, self.space.metric, "Eps")]
        marks += [Links(row, self.run.within(row))] if links else []
        return [*marks, Points([row], "focus"), Names([row])]

    def _result(self) -> list[Mark]:
        plot = self.run.k_distance_plot
        chart = plot.chart(plot.bend.level(self.run.eps, "Eps"), leads=False)
        return [*self._picture(grown=np.flatnonzero(self.run.core), settled=len(self.rows)), chart]

    def _picture(
        self, counted: int | None = None, grown: Array | None = None, settled: int = 0
    ) -> list[Mark]:
        """The points, as far as the lines of the pseudocode have got."""
        run = self.run
        core = run.core & (self.rows < (len(self.rows) if counted is None else counted))
        done = ~run.core & (self.rows < settled)
        cluster = np.full(len(self.rows), -1)
        if grown is not None:
            cluster[grown] = run.labels[grown]
        cores, border = np.flatnonzero(core), np.flatnonzero(done & (run.labels >= 0))
        return [
            Points(
                np.flatnonzero(~core & ~done), "faint", "" if settled == len(done) else "undecided"
            ),
            Points(cores, "dot", "core", cluster[cores]),
            Points(border, "hollow", "border", run.labels[border]),
            Points(np.flatnonzero(done & (run.labels < 0)), "cross", "noise"),
        ]
