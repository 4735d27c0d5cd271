"""The steps of rough k-means."""

from collections.abc import Sequence

import numpy as np

from ...algorithms.clustering.rough_kmeans import rough_kmeans
from ...core.checks import counted
from ...core.controls import Control, Slider
from ...core.formula import formula, vector
from ...core.marks import Mark, Points
from ...core.working import Block
from .soft import Soft


class RoughKMeans(Soft, explains=rough_kmeans):
    objective = "shared SSE"
    outline = (
        ("choose k starting centres", '"start"'),
        ("repeat", "for turn"),
        ("    a point may be in any cluster within ratio * nearest", "upper ="),
        ("    centre = weighted means of sure and boundary points", '"centres"'),
        ("until no centre moves", "if converged"),
    )
    ratio: float
    lower_weight: float

    def sliders(self) -> Sequence[Control]:
        return [
            super().sliders()[0],
            Slider("ratio", "ratio", 1.0, max(4.0, self.ratio), 0.1),
            Slider("lower_weight", "lower weight", 0.0, 1.0, 0.05),
        ]

    def painted(self, turn: int) -> list[Mark]:
        shares = self.shares_in(turn)
        sure = shares.max(axis=1) == 1
        return [
            Points(np.flatnonzero(sure), "dot", "sure", shares[sure].argmax(axis=1)),
            Points(np.flatnonzero(~sure), "hollow", "boundary"),
        ]

    def shares_worked(self, row: int, turn: int) -> list[Block]:
        distances, shares = self.noted("distances", turn)[row], self.shares_in(turn)[row]
        nearest, *others = np.argsort(distances, kind="stable")[:4]
        least = distances[nearest]
        working: list[Block] = [formula("nearest: d_# = #", nearest, least)]
        for other in others:
            template = f"d_# = # {'≤' if shares[other] else '>'} # × #"
            working.append(formula(template, other, distances[other], self.ratio, least))
        return working

    def centre_worked(self, cluster: int, turn: int) -> list[Block]:
        shares, centre = self.shares_in(turn)[:, cluster], vector(self.centres_after(turn)[cluster])
        sure, unsure = int((shares == 1).sum()), int(((shares > 0) & (shares < 1)).sum())
        counts = (
            f"Cluster {cluster} has {counted(sure, 'sure point')} and {unsure:,} in its boundary."
        )
        if not (sure and unsure):
            return [counts, formula("c_# = #", cluster, centre)]
        inner, outer = (
            vector(self.noted(m, turn)[cluster]) for m in ("sure means", "boundary means")
        )
        values = self.lower_weight, inner, 1 - self.lower_weight, outer, centre
        return [counts, formula("c_# = # × # + # × # = #", cluster, *values)]
