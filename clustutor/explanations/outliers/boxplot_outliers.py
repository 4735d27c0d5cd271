"""The steps of Tukey's fences."""

from collections.abc import Sequence

import numpy as np

from ...algorithms.outliers.boxplot_outliers import boxplot_outliers
from ...core.arrays import Floats, Ints
from ...core.checks import listed
from ...core.controls import Choice, Control, Slider
from ...core.formula import compared, formula
from ...core.marks import Boxes, Mark, Names, Points
from ...core.run import Columns
from ...core.steps import Step
from ...core.working import Block, Table, left_out
from ..scoring import PointByPoint

SHOWN = 4  # columns that are worked


class BoxplotOutliers(PointByPoint, explains=boxplot_outliers):
    outline = (
        ("in each column: the fences are whisker * IQR from Q1 and Q3", '"fences"'),
        ("for each point: find how far it is beyond a fence", '"score"'),
        ("report the points that are beyond one", "return"),
    )
    whisker: float
    fences: Floats
    outliers: tuple[str, ...]

    def sliders(self) -> Sequence[Control]:
        whisker = Slider("whisker", "whisker", min(0.1, self.whisker), max(4.0, self.whisker), 0.1)
        return [whisker, Choice("quartiles", "quartiles", ("linear", "halves", "hinges"))]

    def summary(self) -> str:
        return f"Outliers: {listed(self.outliers)}." if self.outliers else "No point is an outlier."

    def columns(self, rows: Ints) -> Columns:
        return super().columns(rows) | {"outlier": self.scores[rows] > 0}

    def prepared(self) -> tuple[str, list[Block]]:
        (q1, q3), iqr, (lower, upper) = self.noted("quartiles"), self.noted("IQR"), self.fences
        lines = list(zip(self.data.columns[:12], q1, q3, iqr, lower, upper, strict=False))
        working = [
            Table(["column", "Q1", "Q3", "IQR", "lower fence", "upper fence"], lines),
            *left_out(len(lines), len(iqr), "`fences` has them all"),
            formula("IQR(#) = Q_3 − Q_1 = # − # = #", self.data.columns[0], q3[0], q1[0], iqr[0]),
            formula("lower fence = # − # × # = #", q1[0], self.whisker, iqr[0], lower[0]),
            formula("upper fence = # + # × # = #", q3[0], self.whisker, iqr[0], upper[0]),
        ]
        return "Find the quartiles of each column, and set a fence beyond each.", working

    def formulas(self, row: int) -> list[Block]:
        beyond, point = self.noted("beyond")[row], self.data.points[row]
        working: list[Block] = []
        for column in np.sort(np.argsort(-beyond, kind="stable")[:SHOWN]):
            title, value, (low, high) = (
                self.data.columns[column],
                point[column],
                self.fences[:, column],
            )
            if not beyond[column]:
                working.append(formula("#: # ≤ # ≤ #", title, low, value, high))
                continue
            sign, fence = (">", high) if value > high else ("<", low)
            values = value, fence, self.noted("unit")[column], beyond[column]
            sides = compared(value, sign, fence)
            working.append(formula(r"#: # # #, by \frac{|# − #|}{#} = #", title, *sides, *values))
        return working

    def backdrop(self) -> list[Mark]:
        return [Boxes(self.fences[:1], self.fences[1:], np.array([7]))]

    def ranked(self) -> Step:
        outliers = self.order()[: len(self.outliers)]
        marks = [
            *self.backdrop(),
            Points(self.order()[len(outliers) :], "dot", "inside the fences"),
            Points(outliers, "diamond", "outlier"),
            Names(outliers[:8]),
        ]
        working = self.formulas(self.order()[0])
        return Step(3, self.summary(), working, marks, {"outliers": self.outliers})
