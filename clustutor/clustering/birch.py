"""BIRCH: summarise the data in one pass, as a tree of features, then cluster the summaries."""

from collections.abc import Sequence
from functools import cached_property
from itertools import islice
from typing import Any

import numpy as np

from ..core import ties
from ..core.arrays import Array, numbered
from ..core.checks import InputError, counted, positive, whole, within_limit
from ..core.formula import Formula, formula, vector
from ..core.loading import load
from ..core.marks import Chart, Curve, Ellipses, Mark, Points, Tag, clustered, focused
from ..core.metrics import METRICS
from ..core.run import Slider, round_step
from ..core.steps import Loop, Step, once
from ..core.working import Block, Remark
from .agglomerative import MAX_POINTS as MAX_ENTRIES
from .agglomerative import merger
from .cf_tree import Feature, Tree
from .merging import closest_pairs, owners
from .partition import Partition

MAX_POINTS = 50_000


class BIRCH(Partition):
    """threshold is the largest radius of a leaf entry; left out, it is about a fifth of the data's.
    branching is the most entries in a node. `features` lists the leaf entries' (n, ls, ss).
    """

    title = "BIRCH"
    pseudocode = (
        "for each point: go down the tree to the nearest entry",
        "    if its radius stays within the threshold, absorb it",
        "    otherwise it starts a new entry",
        "    split any node that now has too many entries",
        "merge the leaf entries, by Ward's method, down to k",
    )

    def __init__(
        self, data: Any, k: int, threshold: float | None = None, branching: int = 4
    ) -> None:
        self.data = load(data)
        points = self.data.numbers()
        within_limit("BIRCH", len(points), MAX_POINTS)
        self.k, self.branching = (
            self.checked_k(k, len(self.data.space().first)),
            whole("branching", branching, 2, 100),
        )
        radius = (
            round_step(points.var(axis=0).sum() ** 0.5, 4)
            if threshold is None
            else positive("threshold", threshold)
        )
        while True:
            tree = Tree(radius, self.branching)
            insertions = [tree.insert(row, point) for row, point in enumerate(points)]
            leaves = tree.leaves()
            if len(leaves) >= self.k:
                break
            if threshold is not None:
                raise InputError(
                    f"That threshold leaves too few entries ({len(leaves)}) for k = "
                    f"{self.k}. Lower it."
                )
            radius /= 2
        within_limit("BIRCH", len(leaves), MAX_ENTRIES, "leaf entries (raise the threshold)")
        self.threshold, self.tree, self.insertions = radius, tree, insertions
        self.features = [leaf.feature for leaf in leaves]
        self.entries = numbered(np.array([each.first for each in insertions]))[0]
        sizes, means = (
            np.array([f.n for f in self.features], float),
            np.array([f.mean for f in self.features]),
        )
        ward = METRICS["sqeuclidean"].between(means, means)
        ward *= 2 / np.add.outer(1 / sizes, 1 / sizes)
        merges = closest_pairs(
            ward, merger("ward", ward, sizes), lambda value, _: value + ties.slack(value)
        )
        pairs = np.reshape(list(islice(merges, len(leaves) - self.k)), (-1, 3))[:, :2].astype(int)
        self.labels = numbered(owners(pairs, len(leaves))[self.entries])[0]

    def sliders(self) -> Sequence[Any]:
        step = round_step(self.threshold, 5)
        radius = Slider(
            "threshold", "threshold", step, step * round(4 * self.threshold / step), step
        )
        return [
            *super().sliders(),
            radius,
            Slider("branching", "branching", 2, max(10, self.branching)),
        ]

    def summary(self) -> str:
        entries = f"{len(self.features):,} leaf entr{'y' if len(self.features) == 1 else 'ies'}"
        return (
            f"The tree holds {counted(len(self.data), 'point')} in {entries}, which make "
            f"{super().summary()}"
        )

    def columns(self, rows: Array) -> dict[str, Any]:
        return {"leaf entry": self.entries[rows], "cluster": self.labels[rows]}

    def loops(self) -> Sequence[Loop]:
        return [Loop(range(len(self.data)), [self.about]), once(self._finish)]

    @cached_property
    def _replay(self) -> list[Any]:
        return [0, Tree(self.threshold, self.branching)]

    def _tree_after(self, count: int) -> Tree:
        """The tree is rebuilt for a step. Going forward, it carries on from the last one shown."""
        if count == len(self.data):
            return self.tree
        if self._replay[0] > count:
            self._replay[:] = 0, Tree(self.threshold, self.branching)
        for row in range(self._replay[0], count):
            self._replay[1].insert(row, self.data.points[row])
        self._replay[0] = count
        return self._replay[1]

    def _drawn(self, tree: Tree, lit: int = -1) -> list[Mark]:
        features = [leaf.feature for leaf in tree.leaves()][:150]
        rounds = np.array([np.eye(len(f.mean)) * f.radius**2 for f in features])
        levels, path = list(tree.levels()), []
        tags: list[Any] = []
        for depth, nodes in enumerate(levels[:4]):
            if len(nodes) > 7:
                tags.append(
                    Tag(
                        0.5,
                        -depth,
                        f"{len(nodes)} nodes{', and more below' * (depth + 1 < len(levels))}",
                    )
                )
                break
            above = [at for at, node in enumerate(levels[depth - 1]) for _ in node] if depth else []
            for at, node in enumerate(nodes):
                x, holds = (
                    (at + 0.5) / len(nodes),
                    any(e.first == lit and not e.children for e in node),
                )
                tags.append(
                    Tag(
                        x,
                        -depth,
                        ("|" if len(nodes) < 5 else "\n").join(str(e.feature.n) for e in node[:6]),
                        holds,
                    )
                )
                path += (
                    [
                        (x, -depth),
                        ((above[at] + 0.5) / len(levels[depth - 1]), 1 - depth),
                        (np.nan,) * 2,
                    ]
                    if depth
                    else []
                )
        x, y = np.reshape(path, (-1, 2)).T
        chart = Chart(
            "the CF tree: n of each entry",
            "",
            (0, 1),
            (-3, 0.3),
            [Curve(x, y, "thin"), *tags],
            names=(),
        )
        return [Ellipses(np.array([f.mean for f in features]), rounds, legend="leaf entry"), chart]

    def about(self, row: int) -> Step:
        event, name, point = self.insertions[row], self.data.name(row), self.data.points[row]
        new = Feature(1, point, 0 * point)
        working: list[Block] = [formula("CF(#) = (n, LS, SS) = #", name, _written(new))]
        if event.nearest:
            grown = event.nearest + new
            template = (
                r"radius = \sqrt{\frac{Σ SS}{n} − \frac{Σ LS^2}{n^2}} = \sqrt{\frac{#}{#} − "
                r"\frac{#}{#}} = # # #"
            )
            values = grown.ss.sum(), grown.n, grown.ls @ grown.ls, grown.n**2, grown.radius
            working += [
                formula(
                    "nearest entry + CF(#) = # + # = #",
                    name,
                    *map(_written, (event.nearest, new, grown)),
                ),
                formula(template, *values, formula("≤" if event.absorbed else ">"), self.threshold),
            ]
        if event.splits:
            working.append(
                Remark(
                    f"Its node then has over {self.branching} entries, so "
                    f"{counted(event.splits, 'node')} split."
                )
            )
        sentence = (
            f"{name} {'is absorbed by' if event.absorbed else 'starts'} leaf entry "
            f"{self.entries[row]}."
        )
        seen = np.arange(row + 1)
        marks = [
            Points(range(row + 1, len(self.data)), "faint"),
            Points(seen, "dot", "", self.entries[seen], False),
        ]
        drawn = self._drawn(self._tree_after(row + 1), event.first)
        line = 2 if event.absorbed else 4 if event.splits else 3
        return Step(
            line,
            sentence,
            working,
            [*marks, *drawn, *focused(row)],
            {"point": name, "splits": event.splits},
        )

    def _finish(self) -> Step:
        working = [
            formula("entry # = #", at, _written(f)) for at, f in enumerate(self.features[:6])
        ]
        return Step(
            5,
            self.summary(),
            working,
            [*clustered(self.labels), *self._drawn(self.tree)],
            {"labels": self.labels},
        )


def _written(feature: Feature) -> Formula:
    return formula("(#, #, #)", feature.n, vector(feature.ls), vector(feature.ss))
