"""The steps of grid clustering."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from ...algorithms.clustering.grid_clusters import grid_clusters
from ...core.arrays import NOISE, Floats, Ints, read_only
from ...core.checks import counted
from ...core.controls import Control, Slider, round_step, slider_up_to
from ...core.formula import formula, show, vector
from ...core.marks import Boxes, Mark, Points, clustered, focused
from ...core.run import Columns
from ...core.steps import Loop, Step, once
from ...core.working import Table
from ..partition import Partition, members

DRAWN = 3000  # cells
DENSE = 7  # the colour of a dense cell that has no cluster yet


class GridClusters(Partition, explains=grid_clusters):
    outline = (
        ("count the points in each cell", '"counts"'),
        ("a cell is dense if it holds at least min_count", '"dense"'),
        ("join dense cells that touch", '"groups"'),
        ("points in the other cells are noise", "labels ="),
    )
    cell: float
    min_count: int
    cells: Floats
    counts: Ints
    cell_of: Ints

    def sliders(self) -> Sequence[Control]:
        side = slider_up_to("cell", "cell size", round_step(self.cell, 5), 5 * self.cell)
        return [side, Slider("min_count", "min_count", 1, max(15, 2 * self.min_count))]

    def columns(self, rows: Ints) -> Columns:
        return {"in its cell": self.counts[self.cell_of[rows]], "cluster": self.labels[rows]}

    def loops(self) -> Sequence[Loop]:
        joins = Loop(range(self.labels.max() + 1), [self._join])
        return [once(self._count), once(self._select), joins, once(self._finish)]

    def about(self, row: int) -> Step:
        name, cell, noise = self.data.name(row), self.cell_of[row], self.labels[row] == NOISE
        point, place = vector(self.data.points[row]), vector(self.cells[cell])
        working = [
            formula("cell = floor(# / #) = #", point, self.cell, place),
            formula(f"count = # {'<' if noise else '≥'} #", self.counts[cell], self.min_count),
        ]
        ending = "noise" if noise else f"in cluster {self.labels[row]}"
        return Step(2, f"{name} is {ending}.", working, [*self._finish().marks, *focused(row)])

    @cached_property
    def _clusters(self) -> Ints:
        """The cluster of each cell."""
        clusters = np.full(len(self.cells), NOISE)
        clusters[self.cell_of] = self.labels
        return read_only(clusters)

    def _count(self) -> Step:
        count = len(self.cells)
        sentence = (
            f"With cells of side {show(self.cell)}, the points fill {counted(count, 'cell')}."
        )
        return self._step(1, sentence, np.arange(count), np.full(count, NOISE))

    def _select(self) -> Step:
        dense = self.noted("dense")
        sentence = f"Dense cells, with at least {self.min_count}: {dense.sum():,}."
        return self._step(2, sentence, np.flatnonzero(dense), np.where(dense, DENSE, NOISE))

    def _join(self, cluster: int) -> Step:
        cells = np.flatnonzero(self._clusters == cluster)
        sentence = f"Cluster {cluster} joins {counted(len(cells), 'dense cell')}."
        so_far = np.where(self._clusters <= cluster, self._clusters, NOISE)
        return self._step(3, sentence, cells, so_far)

    def _finish(self) -> Step:
        marks = [self._boxes(self._clusters), *clustered(self.labels)]
        working = members(self.data, self.labels)
        return Step(4, self.summary(), working, marks, {"labels": self.labels})

    def _step(self, line: int, sentence: str, cells: Ints, colours: Ints) -> Step:
        lines = [[vector(self.cells[c] * self.cell), self.counts[c]] for c in cells[:10]]
        lit = [(at, 1) for at, c in enumerate(cells[:10]) if self.noted("dense")[c]]
        marks: list[Mark] = [self._boxes(colours), Points(range(len(self.data)))]
        table = Table(["cell from", "points"], lines, lit)
        return Step(line, sentence, [table], marks, {"cells": self.cells[cells]})

    def _boxes(self, colours: Ints) -> Boxes:
        cells = self.cells[:DRAWN]
        texts = [str(count) for count in self.counts] if len(cells) <= 60 else []
        return Boxes(cells * self.cell, (cells + 1) * self.cell, colours[:DRAWN], texts)
