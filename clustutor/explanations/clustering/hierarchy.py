"""What runs that build a tree share: its cuts, its tables and its pictures."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from ...algorithms.settings import up_to_all_points
from ...core.arrays import NOISE, Floats, Ints, read_only
from ...core.checks import InputError, between, listed
from ...core.controls import Control, Slider
from ...core.distances import Distances
from ...core.formula import show
from ...core.marks import Chart, Curve, Mark, Outline, Points, clustered, focused
from ...core.metrics import Metric
from ...core.run import Columns, Run
from ...core.steps import Step
from ...core.tree import Tree
from ...core.working import Block, Table, left_out, remark_if
from ..partition import members, sizes

OUTLINED = 16  # with more points than this, nested outlines are a tangle


class Hierarchy(Run):
    tree: Tree
    k: int | None
    metric: Metric

    @property
    def distances(self) -> Distances:
        return self.noted("distances")

    @cached_property
    def levels(self) -> Floats:
        """The height of each join, from the bottom up; its similarity, if those were given."""
        return read_only(self.data.as_given(self.tree.heights))

    @property
    def labels(self) -> Ints:
        if self.k is None:
            raise InputError("A hierarchy has no labels until it is cut. Use cut(k), or pass k=.")
        return self.tree.cut(self.k)

    @property
    def linkage_matrix(self) -> Floats:
        """The tree as SciPy writes it, and so in distances."""
        return self.tree.linkage.copy()

    def cut(self, k: int | None = None, *, height: float | None = None) -> Ints:
        """The labels of exactly k clusters, or of those that have formed by a height.

        A join at exactly that height is kept.
        """
        if (k is None) == (height is None):
            raise InputError("Give either k or height, as in cut(3) or cut(height=2.5).")
        if k is not None:
            return self.tree.cut(up_to_all_points("k", k, self.data))
        level = self.data.as_given(between("height", height, -np.inf, np.inf))
        return self.tree.cut_at(level + self.distances.blur_at(abs(level)))

    def sliders(self) -> Sequence[Control]:
        high = min(len(self.data), max(12, self.k or 0))
        return [Slider("k", "cut into k (0: no cut)", 0, high, optional=True)]

    @property
    def scale(self) -> str:
        return "height" if self.data.top_similarity is None else "similarity"

    def summary(self) -> str:
        top = listed(map(show, self.levels[::-1][:5])) or "none"
        cut = f" The cut gives {sizes(self.labels)}" if self.k else ""
        plural = "heights" if self.scale == "height" else "similarities"
        return f"The top joins of the tree are at {plural} {top}.{cut}"

    def columns(self, rows: Ints) -> Columns:
        first = np.zeros(len(self.data))
        first[self.tree.pairs[::-1].ravel()] = self.levels[::-1].repeat(2)
        clusters: Columns = {"cluster": self.labels[rows]} if self.k else {}
        return clusters | {"joins at": first[rows]}

    def about(self, row: int) -> Step:
        name, own, merges = self.data.name(row), row, []
        for merge, (a, b) in enumerate(self.tree.pairs.tolist()):
            if own in (a, b):
                own = a
                merges.append(merge)
        sentence = f"The clusters that hold {name}, from the bottom of the tree up."
        marks = [*self.finished().marks, *focused(row)]
        return Step(len(self.pseudocode), sentence, self._joins(merges), marks, {"point": name})

    def finished(self) -> Step:
        every, line = range(len(self.data) - 1), len(self.pseudocode)
        if not self.k:
            colours = np.full(len(self.data), NOISE)
            return Step(line, self.summary(), self._joins(every), self.picture(every, colours))
        labels, below = self.labels, len(self.data) - self.k
        lower, upper = self._either_side(below)
        level = 0 < below < len(every) and upper <= self.distances.reach(lower, 0)
        working = [
            *remark_if(level, "No level line gives this cut. It undoes the last joins in order."),
            *members(self.data, labels, most=6),
            *self._joins(every),
        ]
        marks = [*clustered(labels), *self._outlines(range(below)), self._dendrogram(every, labels)]
        return Step(line, self.summary(), working, marks, {"labels": labels})

    def colours(self, merges: int) -> Ints:
        """A colour for each cluster of more than one point, after so many merges."""
        owner = self.tree.owners(merges)
        return np.where((np.bincount(owner)[owner] == 1) | (owner.max() == 0), NOISE, owner)

    def picture(self, merges: range, colours: Ints, lit: int | None = None) -> list[Mark]:
        """Some merges of the tree. One of them may be picked out."""
        points = Points(range(len(colours)), "dot", "", colours, numbered=False)
        return [points, *self._outlines(merges, lit), self._dendrogram(merges, colours, lit)]

    def _joins(self, merges: Sequence[int]) -> list[Block]:
        """A table of some merges, the highest of them if there are many."""
        rows = [
            [*map(self.data.brief, self.tree.sides(at)), self.levels[at]] for at in merges[-10:]
        ]
        shortened = left_out(len(rows), len(merges), "linkage_matrix has them all")
        return [Table(["cluster", "with", self.scale], rows), *shortened]

    def _either_side(self, merges: int) -> Floats:
        """The heights under and over a cut after so many merges."""
        heights = self.tree.heights
        return np.r_[0, heights, heights.max(initial=0) * 1.08][merges : merges + 2]

    def _outlines(self, merges: range, lit: int | None = None) -> list[Mark]:
        if len(self.data) > OUTLINED:
            return (
                [] if lit is None else [Outline(np.concatenate(self.tree.sides(lit)), 0, "accent")]
            )
        marks: list[Mark] = []
        depth = np.zeros(len(self.data), dtype=int)
        for merge, (a, b) in enumerate(self.tree.pairs):
            if merge in merges:
                rows, deepest = np.concatenate(self.tree.sides(merge)), max(depth[a], depth[b])
                marks.append(Outline(rows, deepest, "accent" if merge == lit else "thin"))
            depth[a] = max(depth[a], depth[b]) + 1
        return marks

    def _dendrogram(self, merges: range, labels: Ints, lit: int | None = None) -> Chart:
        order, xs, ys = self._layout
        count, shown = len(order), np.array(merges, dtype=int)
        left, right = labels[self.tree.pairs[shown]].T
        shades = np.where((left == right) & (len(np.unique(labels)) <= 13), left, NOISE)
        curves = [
            Curve(xs[shown[shades == c]].ravel(), ys[shown[shades == c]].ravel(), cluster=c)
            for c in np.unique(shades)
        ]
        if lit is not None:
            curves.append(Curve(xs[lit], ys[lit], "strong", legend="this step"))
        top = float(self.tree.heights.max(initial=0))
        if self.k:
            cut = self._either_side(count - self.k).mean()
            curves.append(Curve([0.5, count + 0.5], [cut, cut], "dashed", legend="cut"))
            top = max(top, cut)
        names = self.data.named(order) if count <= 30 else ()
        similar = self.data.top_similarity
        y_label = "height" if similar is None else f"{show(similar)} − similarity"
        return Chart("", y_label, (0.5, count + 0.5), (0, top), curves, True, names)

    @cached_property
    def _layout(self) -> tuple[Ints, Floats, Floats]:
        """The points from left to right, and the four corners of each join."""
        count, linkage, top = len(self.data), self.tree.linkage, self.tree.heights
        children = linkage[:, :2].astype(int)
        size = [1] * count + linkage[:, 3].astype(int).tolist()
        x = [1.0] * (2 * count - 1)
        for at in reversed(range(count - 1)):  # downward, x is where a subtree starts
            left, right = children[at]
            x[left], x[right] = x[count + at], x[count + at] + size[left]
        for at, (left, right) in enumerate(children.tolist()):  # upward, it becomes the middle
            x[count + at] = (x[left] + x[right]) / 2
        feet = np.r_[np.zeros(count), top][children]
        xs = np.column_stack([np.array(x)[children].repeat(2, axis=1), np.full(count - 1, np.nan)])
        return np.argsort(x[:count]), xs, np.column_stack([feet[:, 0], top, top, feet[:, 1], top])
