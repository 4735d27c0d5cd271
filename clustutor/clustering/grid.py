"""Grid clustering: count the points in each cell, and join the dense cells that touch."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components
from scipy.spatial import KDTree

from ..core import ties
from ..core.arrays import Array, numbered
from ..core.checks import counted, positive, whole, within_limit
from ..core.formula import formula, show, vector
from ..core.loading import load
from ..core.marks import Boxes, Mark, Points, clustered, focused
from ..core.run import Slider, round_step
from ..core.steps import Loop, Step, once
from ..core.working import Block, Table
from .partition import Partition

MAX_COLUMNS = 6


class GridClusters(Partition):
    """Cells are squares of side `cell`, counted from 0; a point on an edge is in the upper one.
    Cells touch at a corner too. Left out, min_count is half the mean count of the cells in use.
    """

    title = "Grid clustering"
    pseudocode = (
        "count the points in each cell",
        "a cell is dense if it holds at least min_count",
        "join dense cells that touch",
        "points in the other cells are noise",
    )

    def __init__(self, data: Any, cell: float | None = None, min_count: int | None = None) -> None:
        self.data = load(data)
        points = self.data.numbers()
        within_limit("Grid clustering", points.shape[1], MAX_COLUMNS, "columns")
        across = int(np.clip(len(points) ** (1 / points.shape[1]) / 1.2, 2, 50))
        usual = round_step(np.ptp(points, axis=0).max(), across)
        self.cell = positive("cell", usual if cell is None else cell)
        index = np.floor(
            (points + ties.slack(self.cell, ties.blur(points) + np.spacing(abs(points))))
            / self.cell
        )
        self.cells, self.cell_of, self.counts = np.unique(
            index, axis=0, return_inverse=True, return_counts=True
        )
        least = max(1, round(self.counts.mean() / 2))
        self.min_count = whole("min_count", least if min_count is None else min_count, 1)
        self.dense = np.flatnonzero(self.counts >= self.min_count)
        within_limit(
            "Grid clustering", len(self.dense) * 3 ** points.shape[1], 50_000_000, "pairs of cells"
        )
        a, b = self.dense[
            KDTree(self.cells[self.dense]).query_pairs(1, np.inf, output_type="ndarray").T
        ]
        touching = coo_array((np.ones(len(a)), (a, b)), (len(self.cells),) * 2)
        group, inside = (
            connected_components(touching, directed=False)[1],
            self.counts[self.cell_of] >= self.min_count,
        )
        labels, clusters = np.full(len(points), -1), np.full(len(self.cells), -1)
        labels[inside] = numbered(group[self.cell_of[inside]])[0]
        clusters[self.cell_of] = labels
        self.labels, self.cell_labels = labels, clusters

    def sliders(self) -> Sequence[Slider]:
        step = round_step(self.cell, 5)
        side = Slider("cell", "cell size", step, step * round(5 * self.cell / step), step)
        return [side, Slider("min_count", "min_count", 1, max(15, 2 * self.min_count))]

    def columns(self, rows: Array) -> dict[str, Any]:
        return {"in its cell": self.counts[self.cell_of[rows]], "cluster": self.labels[rows]}

    def loops(self) -> Sequence[Loop]:
        return [
            once(self._count),
            once(self._select),
            Loop(range(self.labels.max() + 1), [self._join]),
            once(self._finish),
        ]

    def _boxes(self, clusters: Array) -> Boxes:
        cells, texts = self.cells[:3000], [str(n) for n in self.counts[:61]]
        return Boxes(
            cells * self.cell, (cells + 1) * self.cell, clusters[:3000], texts * (len(texts) <= 60)
        )

    def _table(self, cells: Array) -> Table:
        lines = [[vector(self.cells[c] * self.cell), self.counts[c]] for c in cells[:10]]
        lit = [(at, 1) for at, c in enumerate(cells[:10]) if self.counts[c] >= self.min_count]
        return Table(["cell from", "points"], lines, lit)

    def _step(self, line: int, sentence: str, cells: Array, clusters: Array) -> Step:
        marks: list[Mark] = [self._boxes(clusters), Points(range(len(self.data)))]
        return Step(line, sentence, [self._table(cells)], marks, {"cells": self.cells[cells]})

    def _count(self) -> Step:
        sentence = (
            f"With cells of side {show(self.cell)}, the points fill "
            f"{counted(len(self.cells), 'cell')}."
        )
        return self._step(1, sentence, np.arange(len(self.cells)), np.full(len(self.cells), -1))

    def _select(self) -> Step:
        sentence = f"Dense cells, with at least {self.min_count}: {len(self.dense):,}."
        return self._step(2, sentence, self.dense, np.where(self.cell_labels < 0, -1, 7))

    def _join(self, cluster: int) -> Step:
        cells = np.flatnonzero(self.cell_labels == cluster)
        sentence = f"Cluster {cluster} joins {counted(len(cells), 'dense cell')}."
        return self._step(
            3, sentence, cells, np.where(self.cell_labels <= cluster, self.cell_labels, -1)
        )

    def _finish(self) -> Step:
        marks = [self._boxes(self.cell_labels), *clustered(self.labels)]
        return Step(4, self.summary(), self.members(self.labels), marks, {"labels": self.labels})

    def about(self, row: int) -> Step:
        name, cell = self.data.name(row), self.cell_of[row]
        working: list[Block] = [
            formula(
                "cell = floor(# / #) = #",
                vector(self.data.points[row]),
                self.cell,
                vector(self.cells[cell]),
            ),
            formula(
                f"count = # {'<' if self.labels[row] < 0 else '≥'} #",
                self.counts[cell],
                self.min_count,
            ),
        ]
        ending = "noise" if self.labels[row] < 0 else f"in cluster {self.labels[row]}"
        return Step(2, f"{name} is {ending}.", working, [*self._finish().marks, *focused(row)])
