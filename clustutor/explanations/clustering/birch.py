"""The steps of BIRCH."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from ...algorithms.clustering.birch import birch
from ...algorithms.clustering.cf_tree import CFTree, Feature
from ...core.arrays import Ints
from ...core.checks import counted
from ...core.controls import Control, Slider, round_step, slider_up_to
from ...core.formula import Formula, compared, formula, vector
from ...core.marks import Chart, Curve, Ellipses, Mark, Points, Tag, clustered, focused
from ...core.run import Columns
from ...core.steps import Loop, Step, once
from ...core.working import Block, Remark
from ..partition import Partition

LEVELS, NODES, CIRCLES = 4, 7, 150  # the most that are drawn

Node = tuple[tuple[int, int], ...]  # for each entry: its n, and its number if it is a leaf entry
Sketch = list[list[Node]]  # the nodes of the top few levels


class BIRCH(Partition, explains=birch):
    outline = (
        ("for each point: go down the tree to the nearest entry", "path_to_nearest"),
        ("    if its radius stays within the threshold, absorb it", "tree.absorb"),
        ("    otherwise it starts a new entry", "start_entry"),
        ("    split any node that now has too many entries", '"splits"'),
        ("merge the leaf entries, by Ward's method, down to k", "ward_clusters"),
    )
    threshold: float
    branching: int
    entries: Ints
    features: list[Feature]
    tree: CFTree

    def sliders(self) -> Sequence[Control]:
        return [
            *super().sliders(),
            slider_up_to(
                "threshold", "threshold", round_step(self.threshold, 5), 4 * self.threshold
            ),
            Slider("branching", "branching", 2, max(10, self.branching)),
        ]

    def summary(self) -> str:
        count = len(self.features)
        entries = f"{count:,} leaf {'entry' if count == 1 else 'entries'}"
        points = counted(len(self.data), "point")
        return f"The tree holds {points} in {entries}, which make {super().summary()}"

    def columns(self, rows: Ints) -> Columns:
        return {"leaf entry": self.entries[rows], "cluster": self.labels[rows]}

    def loops(self) -> Sequence[Loop]:
        return [Loop(range(len(self.data)), [self.about]), once(self._finish)]

    def about(self, row: int) -> Step:
        name, new, entry = self.data.name(row), Feature.of(self.data.points[row]), self.entries[row]
        absorbed = self.noted("absorbed", row)
        splits = 0 if absorbed else self.noted("splits", row)
        working: list[Block] = [formula("CF(#) = (n, LS, SS) = #", name, _written(new))]
        if row:
            features = map(_written, (self.noted("nearest", row), new, self.noted("grown", row)))
            working.append(formula("nearest entry + CF(#) = # + # = #", name, *features))
            working.append(self._radius_worked(self.noted("grown", row), absorbed))
        if splits:
            split = counted(splits, "node")
            working.append(
                Remark(f"Its node then has over {self.branching} entries, so {split} split.")
            )
        sentence = f"{name} {'is absorbed by' if absorbed else 'starts'} leaf entry {entry}."
        marks = [
            Points(range(row + 1, len(self.data)), "faint"),
            Points(range(row + 1), "dot", "", self.entries[: row + 1], numbered=False),
            *self._circles(self._features_after(row)),
            _chart(self._sketches[row], entry),
            *focused(row),
        ]
        line = 2 if absorbed else 4 if splits else 3
        return Step(line, sentence, working, marks, {"point": name, "splits": splits})

    def _finish(self) -> Step:
        working = [
            formula("entry # = #", at, _written(f)) for at, f in enumerate(self.features[:6])
        ]
        marks = [*clustered(self.labels), *self._circles(self.features), _chart(_sketch(self.tree))]
        return Step(5, self.summary(), working, marks, {"labels": self.labels})

    def _radius_worked(self, grown: Feature, absorbed: bool) -> Formula:
        template = (
            r"radius = \sqrt{\frac{Σ SS}{n} − \frac{Σ LS^2}{n^2}} "
            r"= \sqrt{\frac{#}{#} − \frac{#}{#}} = # # #"
        )
        sides = compared(grown.radius, "≤" if absorbed else ">", self.threshold)
        return formula(template, grown.ss.sum(), grown.n, grown.ls @ grown.ls, grown.n**2, *sides)

    @cached_property
    def _sketches(self) -> list[Sketch]:
        return self.excerpts("tree", _sketch)

    def _features_after(self, row: int) -> list[Feature]:
        """Each of the first leaf entries, as the last point to join it had left it."""
        last = np.zeros(self.entries[: row + 1].max() + 1, dtype=int)
        last[self.entries[: row + 1]] = np.arange(row + 1)
        return [
            self.noted("grown", at)
            if self.noted("absorbed", at)
            else Feature.of(self.data.points[at])
            for at in last[:CIRCLES].tolist()
        ]

    def _circles(self, features: list[Feature]) -> list[Mark]:
        columns = len(self.data.columns)
        if columns > 100:  # a matrix for each would be too large
            return []
        means = np.array([feature.mean for feature in features[:CIRCLES]])
        radii = np.array([feature.radius for feature in features[:CIRCLES]])
        return [Ellipses(means, np.multiply.outer(radii**2, np.eye(columns)), legend="leaf entry")]


def _written(feature: Feature) -> Formula:
    return formula("(#, #, #)", feature.n, vector(feature.ls), vector(feature.ss))


def _sketch(tree: CFTree) -> Sketch:
    """The levels of the tree that fit in a picture."""
    levels: Sketch = []
    for nodes in tree.levels():
        if len(nodes) > NODES or len(levels) == LEVELS:
            break
        levels.append([tuple((entry.feature.n, entry.number) for entry in node) for node in nodes])
    return levels


def _chart(levels: Sketch, lit: int | None = None) -> Chart:
    tags, edges, parents = [], [], [0.5]
    for depth, nodes in enumerate(levels):
        places = (np.arange(len(nodes)) + 0.5) / len(nodes)
        for x, node, parent in zip(places, nodes, parents, strict=True):
            text = ("|" if len(nodes) < 5 else "\n").join(str(n) for n, _ in node[:6])
            tags.append(Tag(x, -depth, text, any(number == lit for _, number in node)))
            edges.append([(x, -depth), (parent, min(1 - depth, 0)), (np.nan, np.nan)])
        parents = [x for x, node in zip(places, nodes, strict=True) for _ in node]
    if levels[-1][0][0][1] < 0:  # the last level that is drawn is not the leaves
        tags.append(Tag(0.5, -min(len(levels), LEVELS - 0.5), f"{len(parents)} nodes below"))
    x, y = np.reshape(edges, (-1, 2)).T
    marks: list[Curve | Tag] = [Curve(x, y, "thin"), *tags]
    return Chart("the CF tree: n of each entry", "", (0, 1), (0.4 - LEVELS, 0.3), marks, names=())
