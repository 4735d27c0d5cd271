"""The steps of PLDOF."""

from collections.abc import Sequence
from functools import cached_property
from typing import Self

import numpy as np

from ...algorithms.clustering.k_distance_plot import k_distance_plot
from ...algorithms.outliers.pldof import pldof
from ...core.arrays import Flags, Ints
from ...core.checks import counted, listed
from ...core.controls import Control, Slider
from ...core.formula import show
from ...core.marks import Mark, Names, Points, clustered, focused
from ...core.run import Columns
from ...core.steps import Loop, Step, once
from ...core.working import Block, remark_if
from ..clustering.k_distance_plot import KDistancePlot
from .ldof import LDOF


class PLDOF(LDOF, explains=pldof):
    outline: Sequence[tuple[str, str]] = (
        ("choose Eps and MinPts", "def "),
        ("run DBSCAN", '"clustering"'),
        ("prune the clusters; the noise points are the candidates", '"pruned"'),
        ("for each candidate: find its LDOF, among all the points", "ldof."),
        ("the top n are the outliers", "return"),
    )
    pruned: Flags
    top: int
    eps: float
    min_pts: int

    @property
    def candidates(self) -> tuple[str, ...]:
        return self.data.named(np.flatnonzero(~self.pruned))

    @property
    def outliers(self) -> tuple[str, ...]:
        return self.data.named(self.with_scores()[: self.top])

    def rerun(self, **changes: object) -> Self:
        """What was left to the k-distance plot is left to it again."""
        return super().rerun(**dict.fromkeys(self._left_to_plot) | changes)

    @property
    def _left_to_plot(self) -> list[str]:
        return [name for name in ("eps", "min_pts") if self.call.given[name] is None]

    @cached_property
    def _plot(self) -> KDistancePlot:
        return k_distance_plot(self.data, min(self.min_pts, len(self.data)), self.metric)

    def sliders(self) -> Sequence[Control]:
        top = Slider("top", "top", 1, max(min(len(self.data), 30), self.top))
        return [*super().sliders(), top, *self._plot.dbscan_sliders(self.eps, self.min_pts)]

    def columns(self, rows: Ints) -> Columns:
        outlier = np.isin(rows, self.with_scores()[: self.top])
        verdict = np.select([outlier, self.pruned[rows]], ["outlier", "pruned"], "candidate")
        return {"LDOF": self.scores[rows], "verdict": verdict}

    def summary(self) -> str:
        pruned, kept = int(self.pruned.sum()), len(self.with_scores())
        words = [
            f"{pruned:,} of {len(self.data):,} points are pruned, which leaves "
            f"{counted(kept, 'candidate')}."
        ]
        if kept < self.top:
            words.append(f"That is fewer than top = {self.top}.")
        words.append(f"Outliers: {listed(self.outliers) or 'none'}.")
        if self._left_to_plot:
            words.append(f"The k-distance plot set {listed(self._left_to_plot)}.")
        return " ".join(words)

    def standing(self, row: int, among: str = "") -> str:
        if self.pruned[row]:
            return f"{self.data.located(row)} was pruned, so it has no score."
        return super().standing(row, counted(len(self.with_scores()), "candidate"))

    def formulas(self, row: int) -> list[Block]:
        return [] if self.pruned[row] else super().formulas(row)

    def why(self, row: int) -> list[Block]:
        """Why a point was pruned, or kept."""
        return [self.noted("clustering").about(row).sentence]

    def about(self, row: int) -> Step:
        state, last = {"point": self.data.name(row)}, len(self.pseudocode)
        if self.pruned[row]:
            marks = [*self._picture(), *focused(row)]
            return Step(last - 2, self.standing(row), self.why(row), marks, state)
        working = [*self.why(row), *self.found(row), *self.formulas(row)]
        marks = [*self._picture(), *self.measured(row)]
        return Step(last - 1, self.standing(row), working, marks, state)

    def loops(self) -> Sequence[Loop]:
        scoring = Loop(np.flatnonzero(~self.pruned), [self.about])
        return [
            once(self._choose),
            *self.clusterings(),
            once(self._prune),
            scoring,
            once(self.ranked),
        ]

    def clusterings(self) -> Sequence[Loop]:
        run = self.noted("clustering")
        return [once(lambda: Step(2, f"DBSCAN finds {run.summary()}", (), clustered(run.labels)))]

    def _choose(self) -> Step:
        source = "at the bend of the k-distance plot" if "eps" in self._left_to_plot else "as given"
        sentence = f"MinPts = {self.min_pts}, and Eps = {show(self.eps)}, {source}."
        marks: list[Mark] = [Points(range(len(self.data))), self._plot.beside(self.eps)]
        return Step(1, sentence, (), marks, {"eps": self.eps, "min_pts": self.min_pts})

    def _picture(self, top: int = 0) -> list[Mark]:
        outliers, others = np.split(self.with_scores(), [top])
        marks: list[Mark] = [
            Points(np.flatnonzero(self.pruned), "faint", "pruned"),
            Points(others, "dot", "candidate", np.zeros_like(others), numbered=False),
        ]
        if top:
            marks += [Points(outliers, "diamond", "outlier"), Names(outliers[:8])]
        return marks

    def _prune(self) -> Step:
        candidates = listed(self.candidates) or "none"
        sentence = f"{self.pruned.mean():.0%} are pruned. Candidates: {candidates}."
        state = {"candidates": self.candidates}
        return Step(len(self.pseudocode) - 2, sentence, (), self._picture(), state)

    def ranked(self) -> Step:
        order = self.with_scores()
        working = self.formulas(order[0]) if len(order) else []
        at_cut = self.ranks[order[self.top - 1 : self.top + 1]]
        tied = len(at_cut) == 2 and at_cut[0] == at_cut[1]
        working += remark_if(tied, "A tie at the cut. The earliest rows are taken.")
        marks, state = self._picture(self.top), {"outliers": self.outliers}
        return Step(len(self.pseudocode), self.summary(), working, marks, state)
