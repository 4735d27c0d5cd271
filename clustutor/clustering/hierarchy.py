"""A tree of nested clusters, however it was built: its cuts, its dendrogram and its outlines."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np

from ..core.arrays import Array, numbered, read_only
from ..core.checks import InputError, listed, whole
from ..core.formula import formula, show
from ..core.marks import Chart, Curve, Mark, Outline, Points, clustered, focused
from ..core.nearby import name_set
from ..core.run import Choice, Run, Slider
from ..core.space import Space
from ..core.steps import Step
from ..core.working import Block, Remark, Table, left_out
from .merging import owners
from .partition import sizes

OUTLINED = 16  # with more points than this, nested outlines are a tangle


class Hierarchy(Run):
    space: Space
    pairs: Array  # bottom up: the first points of the two clusters that each merge joins
    levels: Array  # the height of each of those merges
    heights: Array  # the same, in the order of the steps
    k: int | None
    top_down = False

    def checked_k(self, k: Any) -> int | None:
        return None if k is None else whole("k", k, 1, len(self.data), " (the number of points)")

    def cut(self, k: int) -> Array:
        """The labels of exactly k clusters, even where heights tie."""
        count = len(self.data)
        return numbered(self.owners(count - whole("k", k, 1, count, " (the number of points)")))[0]

    @property
    def labels(self) -> Array:
        if self.k is None:
            raise InputError("A hierarchy has no labels until it is cut. Use cut(k), or pass k=.")
        return self.cut(self.k)

    def owners(self, merges: int) -> Array:
        return owners(self.pairs[:merges], len(self.data))

    @cached_property
    def _tree(self) -> Array:
        count = len(self.data)
        node, size, rows = list(range(count)), [1] * count, []
        for at, (a, b) in enumerate(self.pairs.tolist()):
            size[a] += size[b]
            rows.append([*sorted((node[a], node[b])), self.levels[at], size[a]])
            node[a] = count + at
        return read_only(np.array(rows, dtype=float).reshape(-1, 4))

    @property
    def linkage_matrix(self) -> Array:
        """The tree as SciPy writes it."""
        return self._tree.copy()

    def sliders(self) -> Sequence[Slider | Choice]:
        high = min(len(self.data), max(12, self.k or 0))
        return [Slider("k", "cut into k (0: no cut)", 0, high, optional=True)]

    def summary(self) -> str:
        top = listed(map(show, self.levels[::-1][:5])) or "none"
        cut = f" The cut gives {sizes(self.labels)}" if self.k else ""
        return f"The top joins of the tree are at heights {top}.{cut}"

    def columns(self, rows: Array) -> dict[str, Any]:
        first = np.zeros(len(self.data))
        first[self.pairs[::-1].ravel()] = self.levels[::-1].repeat(2)
        return ({"cluster": self.labels[rows]} if self.k else {}) | {"joins at": first[rows]}

    def joins(self, merges: Sequence[int] | Array) -> list[Block]:
        """A table of some merges, the highest of them if there are many."""
        rows = []
        for at in merges[-10:]:
            owner = self.owners(at)
            sides = [self.data.brief(np.flatnonzero(owner == side)) for side in self.pairs[at]]
            rows.append([*sides, self.levels[at]])
        shortened = left_out(len(rows), len(merges), "linkage_matrix has them all")
        return [Table(["cluster", "with", "height"], rows), *shortened]

    def about(self, row: int) -> Step:
        name, own, merges = self.data.name(row), row, []
        for at, (a, b) in enumerate(self.pairs.tolist()):
            if own in (a, b):
                own = a
                merges.append(at)
        sentence = f"The clusters that hold {name}, from the bottom of the tree up."
        marks = [*self.finished().marks, *focused(row)]
        return Step(len(self.pseudocode), sentence, self.joins(merges), marks, {"point": name})

    def finished(self) -> Step:
        count = len(self.data)
        working = self.joins(range(count - 1))
        if not self.k:
            return Step(len(self.pseudocode), self.summary(), working, self.picture(0, count - 1))
        labels, below = self.labels, count - self.k
        sets = [name_set(self.data, np.flatnonzero(labels == c)) for c in range(min(self.k, 6))]
        working[:0] = [formula("cluster # = #", c, s) for c, s in enumerate(sets) if count <= 40]
        lower, upper = np.r_[0, self.levels, self.levels.max(initial=0) * 1.08][below : below + 2]
        if 0 < below < count - 1 and upper <= self.space.reach(lower, 0):
            working.insert(
                0, Remark("No level line gives this cut. It undoes the last joins in order.")
            )
        marks = [
            *clustered(labels),
            *self.outlines(0, below),
            self.dendrogram(0, count - 1, labels, (lower + upper) / 2),
        ]
        return Step(len(self.pseudocode), self.summary(), working, marks, {"labels": labels})

    def picture(self, first: int, last: int, lit: int | None = None) -> list[Mark]:
        """The merges first:last of the tree. One of them may be picked out."""
        owner = self.owners(first if self.top_down else last)
        alone = np.bincount(owner)[owner] == 1
        colours = np.where(alone | (owner.max() == 0), -1, owner)
        points = Points(np.arange(len(owner)), "dot", "", colours, numbered=False)
        return [
            points,
            *self.outlines(first, last, lit),
            self.dendrogram(first, last, colours, lit=lit),
        ]

    def outlines(self, first: int, last: int, lit: int | None = None) -> list[Mark]:
        few = len(self.data) <= OUTLINED
        depth = np.zeros(len(self.data), dtype=int)
        marks: list[Mark] = []
        for at in range(last) if few else [] if lit is None else [lit]:
            a, b = self.pairs[at]
            if at >= first:
                rows = np.flatnonzero(self.owners(at + 1) == a)
                marks.append(
                    Outline(rows, max(depth[a], depth[b]), "accent" if at == lit else "thin")
                )
            depth[a] = max(depth[a], depth[b]) + 1
        return marks

    @cached_property
    def _layout(self) -> tuple[Array, Array, Array]:
        """The points from left to right, and the four corners of each join."""
        count, tree = len(self.data), self._tree
        children = tree[:, :2].astype(int)
        size = [1] * count + tree[:, 3].astype(int).tolist()
        x = [1.0] * (2 * count - 1)
        for at in range(count - 2, -1, -1):  # downward, x is where a subtree starts
            left, right = children[at]
            x[left], x[right] = x[count + at], x[count + at] + size[left]
        for at, (left, right) in enumerate(children.tolist()):  # upward, it becomes the middle
            x[count + at] = (x[left] + x[right]) / 2
        feet, top = np.r_[np.zeros(count), self.levels][children], self.levels
        xs = np.column_stack([np.array(x)[children].repeat(2, axis=1), np.full(count - 1, np.nan)])
        return np.argsort(x[:count]), xs, np.column_stack([feet[:, 0], top, top, feet[:, 1], top])

    def dendrogram(
        self, first: int, last: int, labels: Array, cut: float | None = None, lit: int | None = None
    ) -> Chart:
        order, xs, ys = self._layout
        count, shown = len(order), np.arange(first, last)
        sides = labels[self.pairs[shown]]
        inside = (sides[:, 0] == sides[:, 1]) & (sides[:, 0] >= 0)
        shades = np.where(inside & (len(np.unique(labels)) <= 13), sides[:, 0], -1)
        curves = [
            Curve(xs[shown[shades == c]].ravel(), ys[shown[shades == c]].ravel(), "line", cluster=c)
            for c in np.unique(shades)
        ]
        if lit is not None:
            curves.append(Curve(xs[lit], ys[lit], "strong", legend="this step"))
        if cut is not None:
            curves.append(Curve([0.5, count + 0.5], [cut, cut], "dashed", legend="cut"))
        names = self.data.named(order) if count <= 30 else ()
        top = max(float(self.levels.max(initial=0)), cut or 0)
        return Chart("", "height", (0.5, count + 0.5), (0, top), curves, True, names)
