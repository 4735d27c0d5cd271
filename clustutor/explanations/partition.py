"""What runs that end in a flat partition share: its table, its summary and its working."""

from collections.abc import Sequence

import numpy as np

from ..core.arrays import Floats, Ints
from ..core.checks import counted, listed
from ..core.controls import Control, Slider
from ..core.dataset import Dataset
from ..core.formula import formula
from ..core.marks import Chart, Curve, Numbers
from ..core.run import Columns, Run
from ..core.working import Block, Table, left_out, remark_if
from .nearby import name_set

ROWS, COLUMNS = 12, 8  # of a distance table


class Partition(Run):
    labels: Ints
    k: int

    def sliders(self) -> Sequence[Control]:
        return [Slider("k", "k", 1, min(len(self.data), max(10, self.k)))]

    def columns(self, rows: Ints) -> Columns:
        return {"cluster": self.labels[rows]}

    def summary(self) -> str:
        return sizes(self.labels)


def sizes(labels: Ints) -> str:
    counts, noise = np.bincount(labels + 1)[1:], int(np.count_nonzero(labels < 0))
    words = counted(len(counts), "cluster")
    if len(counts):
        words += f", of {listed(counts)} {'point' if counts.sum() == 1 else 'points'}"
    return f"{words}; {noise:,} noise." if noise else f"{words}."


def members(data: Dataset, labels: Ints, most: int = COLUMNS) -> list[Block]:
    """Each cluster as a set of names, if the data is small."""
    clusters = np.unique(labels[labels >= 0])[:most].tolist() if len(labels) <= 40 else []
    return [
        formula("cluster # = #", c, name_set(data, np.flatnonzero(labels == c))) for c in clusters
    ]


def by_cluster(
    data: Dataset, rows: Ints, values: Floats, chosen: Ints, heads: Sequence[str]
) -> list[Block]:
    """The table that a student writes: a row for each point, a column for each cluster."""
    shown = sorted(list(dict.fromkeys([*chosen, *range(len(heads))]))[:COLUMNS])
    cells = zip(data.named(rows), values[:, shown], chosen, strict=True)
    marked = [(r, shown.index(c) + 1) for r, c in enumerate(chosen) if c in shown]
    header = ["point", *(heads[c] for c in shown), "cluster"]
    table = Table(header, [[name, *line, cluster] for name, line, cluster in cells], marked)
    total = len(data) if len(rows) > 1 else 1
    return [table, *left_out(len(rows), total, "explain(name) works any other")]


def tie_remark(data: Dataset, rows: Ints) -> list[Block]:
    names = listed(data.named(rows))
    words = f"A tie for {names}: either nearest cluster is right, and the first is taken."
    return remark_if(len(rows), words)


def progress_chart(x_label: str, y_label: str, x: Numbers, y: Numbers, upto: float) -> Chart:
    """A quantity as it changes through a run, drawn as far as the run has got."""
    x, y = np.asarray(x), np.asarray(y)
    line = Curve(x[x <= upto], y[x <= upto], "line", "dot" if len(x) <= 40 else None)
    up = min(0.0, float(y.min())), float(y.max())
    return Chart(x_label, y_label, (float(x[0]), float(x[-1])), up, [line])
