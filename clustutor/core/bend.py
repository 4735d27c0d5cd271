"""The bend of a falling curve: the point that lies farthest below the chord between its ends."""

import numpy as np

from . import ties
from .arrays import Array
from .formula import formula
from .marks import Chart, Curve, Shape
from .working import Block, Remark, Table


class Bend:
    def __init__(self, values: Array, blurred: float = 0.0, start: int = 1) -> None:
        """The values fall from left to right, and their positions count from start."""
        self.values = values
        self.positions = np.arange(len(values)) + start
        self.chord = np.linspace(values[0], values[-1], len(values))
        allowed = ties.slack(np.abs(values).max(), blurred)
        gaps = self.chord - values
        self.gaps = np.where(np.abs(gaps) <= allowed, 0, gaps)
        self.tied = np.flatnonzero(ties.lowest(-self.gaps, allowed))
        self.at = int(self.tied[0])  # 0 where no point is below the chord
        self.value = float(values[self.at])

    def chord_worked(self) -> list[Block]:
        (x0, x1), (y0, y1) = self.positions[[0, -1]], self.values[[0, -1]]
        if x0 == x1:
            return []
        return [formula(r"chord(i) = # + \frac{# − #}{# − #} × (i − #)", y0, y1, y0, x1, x0, x0)]

    def gaps_worked(self, what: str) -> list[Block]:
        shown = range(len(self.values))[max(self.at - 4, 0) :][:11]
        lines = {what: self.values, "chord": self.chord, "gap": self.gaps}
        rows = [[name, *line[shown]] for name, line in lines.items()]
        table = Table(["i", *self.positions[shown]], rows, [(2, shown.index(self.at) + 1)])
        return [table, *self.gap_worked()]

    def gap_worked(self) -> list[Block]:
        if not self.at:
            return [Remark("No point lies below the chord, so the curve has no bend.")]
        at, position = self.at, self.positions[self.at]
        gap = formula("gap(#) = # − # = #", position, self.chord[at], self.value, self.gaps[at])
        tie = [Remark("A tie: another point has the same gap. The first is taken.")]
        return [gap, *tie * (len(self.tied) > 1)]

    def curve(self, legend: str = "") -> Curve:
        # A falling curve looks the same with a few hundred of its points, if the steep start stays.
        count = len(self.values)
        kept = np.unique(np.r_[: min(count, 100), 0 : count : count // 200 + 1, self.at, count - 1])
        shape: Shape | None = "dot" if count <= 40 else None
        return Curve(self.positions[kept], self.values[kept], "line", shape, legend)

    def chord_marks(self, gap: bool = True) -> list[Curve]:
        chord = Curve(self.positions[[0, -1]], self.values[[0, -1]], "dashed", legend="chord")
        if not (gap and self.at):
            return [chord]
        x, value = self.positions[self.at], self.value
        drop = Curve([x, x], [value, self.chord[self.at]], "strong", legend="widest gap")
        return [chord, drop, Curve([x], [value], None, "ring", "bend")]

    def level(self, value: float, legend: str) -> Curve:
        return Curve(self.positions[[0, -1]], [value, value], "accent", legend=legend)

    def chart(
        self, x_label: str, y_label: str, marks: list[Curve], leads: bool = True, top: float = 0
    ) -> Chart:
        across = (float(self.positions[0]), float(self.positions[-1]))
        up = (min(0.0, float(self.values.min())), max(top, float(self.values.max())))
        return Chart(x_label, y_label, across, up, [self.curve(), *marks], leads)
