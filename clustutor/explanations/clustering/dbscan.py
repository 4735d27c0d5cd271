"""The steps of DBSCAN. A wave of the trace unfolds into a step for each of its points."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from ...algorithms.clustering.dbscan import dbscan
from ...algorithms.clustering.k_distance_plot import k_distance_plot
from ...core.arrays import NOISE, Array, Flags, Floats, Ints
from ...core.checks import counted, listed
from ...core.controls import Control
from ...core.distances import Distances
from ...core.formula import Formula, compared, formula, joined, show
from ...core.marks import Ball, Links, Mark, Names, Points, focused
from ...core.metrics import Metric
from ...core.run import Columns, Run
from ...core.steps import Loop, Step, once
from ...core.within import Within
from ...core.working import Block, Remark, remark_if
from ..nearby import distance_worked, name_set, sorted_distances
from ..partition import members
from .chains import Growth
from .k_distance_plot import KDistancePlot

LINKS_DRAWN = 400


class DBSCAN(Run, explains=dbscan):
    outline = (
        ("for each point X: N(X) = all points within Eps of X", '"neighbourhood"'),
        ("    X is core if |N(X)| >= MinPts", '"core"'),
        ("while a core point has no cluster: start one from it", '"seed"'),
        ("    add each core point within Eps of a member", '"reached"'),
        ("any other point within Eps of a core point is border", "labels[non_core"),
        ("the rest are noise", '"clusters"'),
        ("report the clusters and the noise", "return"),
    )
    eps: float
    min_pts: int
    metric: Metric
    labels: Ints
    core: Flags

    @property
    def distances(self) -> Distances:
        return self.noted("distances")

    @property
    def near(self) -> Within:
        return self.noted("neighbourhood")

    @property
    def roles(self) -> Array:
        """For each point, "core", "border" or "noise"."""
        return np.select([self.core, self.labels != NOISE], ["core", "border"], "noise")

    @property
    def noise(self) -> tuple[str, ...]:
        return self.data.named(np.flatnonzero(self.labels == NOISE))

    @property
    def k_distances(self) -> Floats:
        return self._plot.k_distances

    @property
    def suggested_eps(self) -> float:
        return self._plot.suggested_eps

    def neighbourhood(self, name: str) -> tuple[str, ...]:
        """N(X): every point within Eps, X among them, in the order of the data."""
        return self.data.named(self.near.members(self.data.row(name)))

    def chain(self, name: str) -> tuple[str, ...]:
        """The points that lead from the start of a cluster to this one. Noise has none."""
        return self.data.named(self._chain(self.data.row(name)))

    def relation(self, start: str, end: str) -> Step:
        """Whether end is directly reachable from start, reachable, or connected to it, and why."""
        a, b = self.data.row(start), self.data.row(end)
        sources, last_cores = self._cores_by_cluster(a), self._cores_by_cluster(b)
        shared = min(sources.keys() & last_cores.keys(), default=None)
        chains = []
        if shared is None:
            kind = "none"
            sentence = f"{start} and {end} are not connected: no core point reaches both."
        elif self.core[a]:
            chains = [self._growth.path(a, last_cores[shared], b)]
            kind = "directly reachable" if len(chains[0]) <= 2 else "reachable"
            sentence = f"{end} is {kind} from {start}, and so the two are connected."
        else:
            source = sources[shared]
            chains = [[source, a], self._growth.path(source, last_cores[shared], b)]
            kind = "connected"
            sentence = (
                f"{end} is not reachable from {start}, because {start} is not core. They are "
                f"connected: core point {self.data.name(source)} reaches both."
            )
        working = [block for chain in chains if len(chain) > 1 for block in self._chained(chain)]
        marks = [*self._picture(), Points([a, b], "focus"), Names([a, b])]
        marks += [mark for chain in chains for mark in _arrows(chain)]
        return Step(4, sentence, working, marks, {"relation": kind})

    def cores_near(self, row: int) -> Ints:
        """The core points within Eps of a point, nearest first."""
        inside = self.near.members(row)
        return self.distances.nearest_first(row, inside[self.core[inside]])

    def sliders(self) -> Sequence[Control]:
        return self._plot.dbscan_sliders(self.eps, self.min_pts)

    def columns(self, rows: Ints) -> Columns:
        counts = self.near.sizes(rows)
        return {"within Eps": counts, "role": self.roles[rows], "cluster": self.labels[rows]}

    def summary(self) -> str:
        core, noise = np.count_nonzero(self.core), np.flatnonzero(self.labels == NOISE)
        who = f" ({listed(self.data.named(noise))})" if 0 < len(noise) <= 8 else ""
        return (
            f"{counted(self.labels.max() + 1, 'cluster')}: {core:,} core, "
            f"{len(self.data) - core - len(noise):,} border and {len(noise):,} noise{who}."
        )

    def loops(self) -> Sequence[Loop]:
        return [
            Loop(range(len(self.data)), [self._find, self._count]),
            Loop(range(np.count_nonzero(self.core)), [self._grow]),
            Loop(np.flatnonzero(~self.core), [self._settle]),
            once(self._report),
        ]

    def about(self, row: int) -> Step:
        line, sentence, why = self._role(row)
        chain = self._chain(row)
        working = [*self.found(row), self._counted(row), *why]
        if len(chain) > 1:
            working += self._chained(chain)
        elif chain:
            working.append(f"Cluster {self.labels[row]} starts from it.")
        marks = [*self._picture(), *self._neighbourhood(row), *_arrows(chain)]
        state = {"point": self.data.name(row), "chain": self.data.named(chain)}
        return Step(line, sentence, working, marks, state)

    @cached_property
    def _plot(self) -> KDistancePlot:
        return k_distance_plot(self.data, min(self.min_pts, len(self.data)), self.metric)

    @cached_property
    def _growth(self) -> Growth:
        return Growth(self)

    def _nearest_core(self, row: int) -> int:
        """For a core point, itself; for noise, -1."""
        if self.core[row]:
            return row
        return int(self.noted("nearest core")[np.count_nonzero(~self.core[:row])])

    def _cores_by_cluster(self, row: int) -> dict[int, int]:
        """For each cluster that reaches a point, the nearest of its core points that does."""
        cores = [row] if self.core[row] else self.cores_near(row).tolist()
        return {int(self.labels[core]): core for core in reversed(cores)}

    def _chain(self, row: int) -> list[int]:
        if self.labels[row] == NOISE:
            return []
        last_core = self._nearest_core(row)
        return self._growth.path(int(self.noted("seed", self.labels[row])[0]), last_core, row)

    def _find(self, row: int) -> Step:
        name = self.data.name(row)
        sentence = f"Find every point within Eps of {self.data.located(row)}."
        marks = [*self._counted_so_far(row), *self._neighbourhood(row)]
        state = {"point": name, "neighbourhood": self.neighbourhood(name)}
        return Step(1, sentence, self.found(row), marks, state)

    def _count(self, row: int) -> Step:
        name, core = self.data.name(row), bool(self.core[row])
        sentence = f"{name} is core." if core else f"{name} is not core. Line 5 settles its role."
        marks = [*self._counted_so_far(row + 1), *self._neighbourhood(row)]
        return Step(2, sentence, [self._counted(row)], marks, {"point": name, "core": core})

    def _grow(self, turn: int) -> Step:
        grown = self._growth.order[: turn + 1]
        parents = self._growth.parents(grown[-LINKS_DRAWN:])
        row, parent = int(grown[-1]), int(parents[-1])
        name, cluster = self.data.name(row), int(self.labels[row])
        clusters = np.full(len(self.data), NOISE)
        clusters[grown] = self.labels[grown]
        links = Links(parents, grown[-LINKS_DRAWN:], "thin")
        marks = [*self._roles(self.core, clusters, settled=0), links, *self._circled(parent)]
        state = {"point": name, "cluster": cluster}
        if parent == row:
            sentence = f"{name} is core and has no cluster yet, so it starts cluster {cluster}."
            return Step(3, sentence, (), marks, state)
        sentence = f"Core point {name} joins cluster {cluster} through {self.data.name(parent)}."
        marks += [Links(parent, [row], "arrow"), Names([row])]
        return Step(4, sentence, [self._hop(parent, row, "≤")], marks, state)

    def _settle(self, row: int) -> Step:
        line, sentence, working = self._role(row)
        marks = [*self._roles(self.core, self.labels, settled=row + 1), *self._circled(row)]
        if self.labels[row] != NOISE:
            marks.append(Links(self._nearest_core(row), [row], "arrow"))
        state = {"point": self.data.name(row), "cluster": int(self.labels[row])}
        return Step(line, sentence, working, marks, state)

    def _report(self) -> Step:
        sizes = np.bincount(self.labels + 1)[1:]
        working = members(self.data, self.labels) if len(sizes) <= 5 else []
        if len(sizes) and not working:
            working.append(f"Points in each cluster: {listed(sizes)}.")
        if self.min_pts <= len(self.data):
            working.append(f"The k-distance plot suggests Eps = {show(self.suggested_eps)}.")
        marks = [*self._picture(), self._plot.beside(self.eps)]
        return Step(7, self.summary(), working, marks, {"labels": self.labels})

    def _role(self, row: int) -> tuple[int, str, list[Block]]:
        name, cluster = self.data.name(row), self.labels[row]
        if self.core[row]:
            return 2, f"{name} is a core point of cluster {cluster}.", []
        if cluster == NOISE:
            sentence = f"{name} is noise: it is not core, and no core point lies within Eps of it."
            if not self.core.any():
                return 6, sentence, ["There is no core point at all."]
            nearest = int(np.where(self.core, self.distances.around(row), np.inf).argmin())
            return 6, sentence, ["Its nearest core point is too far:", self._hop(row, nearest, ">")]
        core = self._nearest_core(row)
        sentence = (
            f"{name} is a border point of cluster {cluster}: it is not core, but core point "
            f"{self.data.name(core)} lies within Eps of it."
        )
        return 5, sentence, [self._hop(core, row, "≤"), *self._rival(row, core)]

    def _rival(self, row: int, core: int) -> list[Block]:
        """Say so, if a core point of another cluster reaches a border point too."""
        rivals = [each for each in self.cores_near(row) if self.labels[each] != self.labels[row]]
        if not rivals:
            return []
        own, other = self.distances.between([row], [core, rivals[0]])[0]
        rival = f"{self.data.name(rivals[0])}, a core point of cluster {self.labels[rivals[0]]}, is"
        if other <= self.distances.reach(own, row):
            words = f"A tie: {rival} just as near. Either cluster is right; the earlier row wins."
            return [Remark(words)]
        return [Remark(f"{rival} within Eps too, at {show(other)}. The nearer one wins.")]

    def found(self, row: int) -> list[Block]:
        """From the sorted distances to N(X)."""
        data, inside = self.data, self.near.members(row)
        distances = self.distances.around(row)[inside]
        working: list[Block] = [sorted_distances(data, self.distances, row, inside, self.eps)]
        if distances.max() > 0:
            working += distance_worked(data, self.metric, row, inside[distances.argmax()])
        working.append(formula("N(#) = #", data.name(row), name_set(data, inside)))
        edge = data.named(inside[self.distances.reach(distances, row) >= self.eps])
        return [*working, *remark_if(edge, f"Exactly at Eps, and so inside: {listed(edge)}.")]

    def _counted(self, row: int) -> Formula:
        template = f"|N(#)| = # {'≥' if self.core[row] else '<'} MinPts = #"
        return formula(template, self.data.name(row), len(self.near.members(row)), self.min_pts)

    def _hop(self, start: int, end: int, sign: str) -> Formula:
        sides = compared(self.distances.between([start], [end])[0, 0], sign, self.eps)
        return formula("d(#, #) = # # Eps = #", *self.data.named([start, end]), *sides)

    def _chained(self, chain: list[int]) -> list[Block]:
        return [
            f"A chain reaches {self.data.name(chain[-1])}. Each hop starts at a core point, and is "
            f"at most Eps long ({listed(map(show, self._growth.hops(chain)))}):",
            joined("→", self.data.named(chain)),
        ]

    def _circled(self, row: int) -> list[Mark]:
        return [Ball(row, self.eps, self.metric, "Eps"), *focused(row)]

    def _neighbourhood(self, row: int) -> list[Mark]:
        return [*self._circled(row), Links(row, self.near.members(row))]

    def _picture(self) -> list[Mark]:
        return self._roles(self.core, self.labels, settled=len(self.data))

    def _counted_so_far(self, upto: int) -> list[Mark]:
        core = self.core & (np.arange(len(self.data)) < upto)
        return self._roles(core, np.full(len(self.data), NOISE), settled=0)

    def _roles(self, core: Flags, clusters: Ints, settled: int) -> list[Mark]:
        """The points, as far as is known. Of those that are not core, so many rows are settled."""
        done = ~self.core & (np.arange(len(core)) < settled)
        border = np.flatnonzero(done & (clusters != NOISE))
        undecided = "undecided" if settled < len(core) else ""
        return [
            Points(np.flatnonzero(~core & ~done), "faint", undecided),
            Points(np.flatnonzero(core), "dot", "core", clusters[core]),
            Points(border, "hollow", "border", clusters[border]),
            Points(np.flatnonzero(done & (clusters == NOISE)), "cross", "noise"),
        ]


def _arrows(chain: list[int]) -> list[Mark]:
    return [Links(chain[:-1], chain[1:], "arrow", "chain")] if len(chain) > 1 else []
