"""What methods that end in a flat partition share: its table, its summary and its working."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ..core.arrays import Array
from ..core.checks import counted, listed, whole
from ..core.formula import formula
from ..core.marks import Chart, Curve
from ..core.nearby import name_set
from ..core.run import Choice, Run, Slider
from ..core.working import Block, Remark, Table, left_out

MAX_K = 200
ROWS, COLUMNS = 12, 8  # of a distance table


class Partition(Run):
    labels: Array
    k: int

    def checked_k(self, k: Any, distinct: int) -> int:
        why = " (the number of distinct points)" if distinct < MAX_K else ""
        return whole("k", k, 1, min(distinct, MAX_K), why)

    def sliders(self) -> Sequence[Slider | Choice]:
        return [Slider("k", "k", 1, min(len(self.data), max(10, self.k)))]

    def columns(self, rows: Array) -> dict[str, Any]:
        return {"cluster": self.labels[rows]}

    def summary(self) -> str:
        return sizes(self.labels)

    def members(self, labels: Array) -> list[Block]:
        """Each cluster as a set of names, if the data is small."""
        clusters = np.unique(labels[labels >= 0])[: COLUMNS * (len(labels) <= 40)]
        return [
            formula("cluster # = #", c, name_set(self.data, np.flatnonzero(labels == c)))
            for c in clusters
        ]

    def by_cluster(
        self, rows: Array, values: Array, chosen: Array, heads: Sequence[str]
    ) -> list[Block]:
        """The table that a student writes: a row for each point, a column for each cluster."""
        shown = list(dict.fromkeys([*chosen, *range(len(heads))]))[:COLUMNS]
        shown.sort()
        cells = zip(self.data.named(rows), values[:, shown], chosen, strict=True)
        marked = [(r, shown.index(c) + 1) for r, c in enumerate(chosen) if c in shown]
        header = ["point", *(heads[c] for c in shown), "cluster"]
        table = Table(header, [[name, *line, cluster] for name, line, cluster in cells], marked)
        total = len(self.data) if len(rows) > 1 else 1
        return [table, *left_out(len(rows), total, "explain(name) works any other")]

    def tied(self, rows: Array) -> list[Block]:
        names = listed(self.data.named(rows))
        remark = f"A tie for {names}: either nearest cluster is right, and the first is taken."
        return [Remark(remark)] * (len(rows) > 0)


def sizes(labels: Array) -> str:
    counts, noise = np.bincount(labels + 1)[1:], int(np.count_nonzero(labels < 0))
    each = f", of {listed(counts)} point{'s' * (len(labels) - noise != 1)}" if len(counts) else ""
    return f"{counted(len(counts), 'cluster')}{each}{f'; {noise:,} noise' * bool(noise)}."


def progress_chart(x_label: str, y_label: str, x: Any, y: Any, upto: float) -> Chart:
    """A quantity as it changes through a run, drawn as far as the run has got."""
    x, y = np.asarray(x), np.asarray(y)
    line = Curve(x[x <= upto], y[x <= upto], "line", "dot" if len(x) <= 40 else None)
    bottom = float(min(0, y.min()) if y.min() >= 0 else y.min())
    return Chart(x_label, y_label, (float(x[0]), float(x[-1])), (bottom, float(y.max())), [line])
