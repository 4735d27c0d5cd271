"""The working and the chart of a bend. Positions along the curve count from 1."""

import numpy as np

from ..algorithms.bend import Bend
from ..core.arrays import Floats
from ..core.formula import formula
from ..core.marks import Chart, Curve
from ..core.working import Block, Remark, Table, remark_if


def chord_worked(bend: Bend) -> list[Block]:
    count, first, last = len(bend.values), bend.values[0], bend.values[-1]
    if count == 1:
        return []
    return [formula(r"chord(i) = # + \frac{# − #}{# − 1} × (i − 1)", first, last, first, count)]


def gaps_worked(bend: Bend, what: str) -> list[Block]:
    shown = range(len(bend.values))[max(bend.at - 4, 0) :][:11]
    lines = {what: bend.values, "chord": bend.chord, "gap": bend.gaps}
    rows = [[name, *line[shown]] for name, line in lines.items()]
    table = Table(["i", *(at + 1 for at in shown)], rows, [(2, shown.index(bend.at) + 1)])
    return [table, *gap_worked(bend)]


def gap_worked(bend: Bend) -> list[Block]:
    at = bend.at
    if not at:
        return [Remark("No point lies below the chord, so the curve has no bend.")]
    return [
        formula("gap(#) = # − # = #", at + 1, bend.chord[at], bend.value, bend.gaps[at]),
        *remark_if(bend.tied, "A tie: another point has the same gap. The first is taken."),
    ]


def chord_line(bend: Bend) -> Curve:
    return Curve([1, len(bend.values)], bend.values[[0, -1]], "dashed", legend="chord")


def bend_marks(bend: Bend) -> list[Curve]:
    if not bend.at:
        return [chord_line(bend)]
    x, y = bend.at + 1, bend.value
    drop = Curve([x, x], [y, bend.chord[bend.at]], "strong", legend="widest gap")
    return [chord_line(bend), drop, Curve([x], [y], None, "ring", "bend")]


def level_line(values: Floats, height: float, legend: str) -> Curve:
    return Curve([1, len(values)], [height, height], "accent", legend=legend)


def falling_chart(
    values: Floats, x_label: str, y_label: str, marks: list[Curve], leads: bool = True
) -> Chart:
    # A falling curve looks the same with a few hundred of its points, if the steep start stays.
    count = len(values)
    kept = np.unique(np.r_[: min(count, 100), 0 : count : count // 200 + 1, count - 1])
    curve = Curve(kept + 1, values[kept], "line", "dot" if count <= 40 else None)
    up = min(0.0, float(values.min())), max(0.0, float(values.max()))
    return Chart(x_label, y_label, (1, count), up, [curve, *marks], leads)
