"""PLDOF: let DBSCAN prune the points that are plainly in clusters, and give LDOF the rest."""

from collections.abc import Sequence
from typing import Any, ClassVar

import numpy as np

from ..clustering.dbscan import DBSCAN
from ..clustering.k_distance import KDistancePlot
from ..core.arrays import Array
from ..core.checks import counted, listed, whole
from ..core.formula import show
from ..core.loading import load
from ..core.marks import Mark, Names, Points, clustered, focused
from ..core.neighbours import Neighbourhoods
from ..core.run import Slider
from ..core.steps import Loop, Step, once
from ..core.working import Block, Remark
from .ldof import LDOF
from .scoring import Scoring


class CandidateLDOF(LDOF):
    """LDOF for some points only. Their neighbours still come from all the data."""

    def __init__(self, data: Any, k: int, metric: str, rows: Array) -> None:
        self.rows = rows
        super().__init__(data, k, metric)

    def neighbourhoods(self) -> Neighbourhoods:
        return Neighbourhoods(
            self.space, self.k, self.piles(), np.unique(self.space.place[self.rows])
        )


class PLDOF(Scoring):
    """The top outliers by LDOF among DBSCAN's noise. A pruned point's score is NaN.

    Left out, min_pts is twice the number of columns, from 4 to 10, and eps is the bend of its
    k-distance plot.
    """

    title, symbol = "PLDOF", "LDOF"
    pseudocode: ClassVar[tuple[str, ...]] = (
        "choose Eps and MinPts",
        "run DBSCAN",
        "prune the clusters; the noise points are the candidates",
        "for each candidate: find its LDOF, among all the points",
        "the top n are the outliers",
    )

    def __init__(
        self, data: Any, k: int, top: int, eps: float | None = None, min_pts: int | None = None,
        metric: str = "euclidean",
    ) -> None:  # fmt: skip
        self.data, self.metric = load(data), metric
        self.top, self.given = whole("top", top, 1), {"eps": eps, "min_pts": min_pts}
        usual = min(max(4, 2 * len(self.data.columns)), 10, len(self.data))
        min_pts = whole("min_pts", usual if min_pts is None else min_pts, 1)
        if eps is None:
            eps = KDistancePlot(self.data, min_pts, metric).suggested_eps
        self.dbscan = DBSCAN(self.data, eps, min_pts, metric)
        self.eps, self.min_pts = self.dbscan.eps, min_pts
        self.pruned = self.prune()
        self.rows = np.flatnonzero(~self.pruned)
        self.ldof = CandidateLDOF(self.data, k, metric, self.rows)
        self.k, self.scores = self.ldof.k, np.where(self.pruned, np.nan, self.ldof.scores)
        self.candidates = self.data.named(self.rows)
        self.outliers = self.data.named(self.with_scores()[: self.top])

    def prune(self) -> Array:
        return self.dbscan.labels >= 0

    def rerun(self, **changes: Any) -> Any:
        """What was left to the k-distance plot is left to it again."""
        return super().rerun(**self.given | changes)

    def blur(self) -> Array:
        return self.ldof.blur()

    def sliders(self) -> Sequence[Slider]:
        top = Slider("top", "top", 1, max(min(len(self.data), 30), self.top))
        return [*self.ldof.sliders(), top, *self.dbscan.sliders()]

    def columns(self, rows: Array) -> dict[str, Any]:
        outlier = np.isin(rows, self.with_scores()[: self.top])
        verdict = np.where(outlier, "outlier", np.where(self.pruned[rows], "pruned", "candidate"))
        return {"LDOF": self.scores[rows], "verdict": verdict}

    def summary(self) -> str:
        kept, found = len(self.rows), listed(self.outliers) or "none"
        short = f" That is fewer than top = {self.top}." * (kept < self.top)
        picked = [name for name, value in self.given.items() if value is None]
        chosen = f" The k-distance plot set {listed(picked)}." * bool(picked)
        return (
            f"{len(self.data) - kept:,} of {len(self.data):,} points are pruned, which leaves "
            f"{counted(kept, 'candidate')}.{short} Outliers: {found}.{chosen}"
        )

    def standing(self, row: int) -> str:
        if self.pruned[row]:
            return f"{self.data.located(row)} was pruned, so it has no score."
        return (
            super()
            .standing(row)
            .replace(f"of {len(self.data):,}", f"of {counted(len(self.rows), 'candidate')}")
        )

    def formulas(self, row: int) -> list[Block]:
        return [] if self.pruned[row] else self.ldof.formulas(row)

    def why(self, row: int) -> list[Block]:
        """Why a point was pruned, or kept."""
        return [self.dbscan.about(row).sentence]

    def about(self, row: int) -> Step:
        state = {"point": self.data.name(row)}
        if self.pruned[row]:
            marks = [*self._picture(), *focused(row)]
            return Step(len(self.pseudocode) - 2, self.standing(row), self.why(row), marks, state)
        working = [*self.why(row), *self.ldof.found(row), *self.formulas(row)]
        marks = [*self._picture(), *self.ldof.measured(row)]
        return Step(len(self.pseudocode) - 1, self.standing(row), working, marks, state)

    def loops(self) -> Sequence[Loop]:
        scoring = [once(self._prune), Loop(self.rows, [self.about]), once(self.ranked)]
        return [once(self._choose), *self.clusterings(), *scoring]

    def clusterings(self) -> Sequence[Loop]:
        marks = clustered(self.dbscan.labels)
        return [once(lambda: Step(2, f"DBSCAN finds {self.dbscan.summary()}", (), marks))]

    def _choose(self) -> Step:
        plot = self.dbscan.k_distance_plot
        source = (
            "as given" if self.given["eps"] is not None else "at the bend of the k-distance plot"
        )
        sentence = f"MinPts = {self.min_pts}, and Eps = {show(self.eps)}, {source}."
        marks: list[Mark] = [
            Points(range(len(self.data))),
            plot.chart(plot.bend.level(self.eps, "Eps"), leads=False),
        ]
        return Step(1, sentence, (), marks, {"eps": self.eps, "min_pts": self.min_pts})

    def _picture(self, top: int = 0) -> list[Mark]:
        order = self.with_scores()
        marks: list[Mark] = [
            Points(np.flatnonzero(self.pruned), "faint", "pruned"),
            Points(order[top:], "dot", "candidate", np.zeros(len(order[top:]), int), False),
        ]
        return (
            [*marks, Points(order[:top], "diamond", "outlier"), Names(order[: min(top, 8)])]
            if top
            else marks
        )

    def _prune(self) -> Step:
        sentence = (
            f"{self.pruned.mean():.0%} are pruned. Candidates: {listed(self.candidates) or 'none'}."
        )
        return Step(
            len(self.pseudocode) - 2, sentence, (), self._picture(), {"candidates": self.candidates}
        )

    def ranked(self) -> Step:
        order = self.with_scores()
        working = self.formulas(order[0]) if len(order) else []
        if self.top < len(order) and len(set(self.ranks[order[self.top - 1 : self.top + 1]])) == 1:
            working.append(Remark("A tie at the cut. The earliest rows are taken."))
        return Step(
            len(self.pseudocode),
            self.summary(),
            working,
            self._picture(self.top),
            {"outliers": self.outliers},
        )
