"""The steps of LOF. They are OF2's, with reachability distances in the density."""

from ...algorithms.outliers.lof import lof
from ...core.arrays import Floats, Ints, divide
from ...core.formula import formula, joined
from ...core.marks import Ball, Links, Mark, Names, focused
from ...core.working import Block, Table
from .density_outliers import DensityOutliers
from .neighbourhoods import FIND_NEIGHBOURS


class LOF(DensityOutliers, explains=lof):
    symbol, density_symbol = "LOF", "lrd"
    definition = r"LOF(#, #) = \frac{Σ_{Y ∈ D} lrd(Y) / |D|}{lrd(#)}"
    outline = (
        *FIND_NEIGHBOURS,
        ("    reach(X, Y) = max(d_k(Y), d(X, Y)) for each Y in D", '"reach"'),
        ("    lrd(X) = 1 / mean reach(X, Y)", '"density"'),
        ("for each point X: find the mean lrd of D(X, k)", '"density around"'),
        ("    LOF(X) = that mean / lrd(X)", '"score"'),
        ("report the scores, highest first", "return"),
    )

    def _reaches(self, row: int) -> tuple[Ints, Floats, Floats, Floats]:
        rows, links = self.near.links(row)
        k_distances = self.noted("k-distance")[rows]
        return rows, self.near.distances[links], k_distances, self.noted("reach")[links]

    def density_worked(self, row: int) -> list[Block]:
        name, (rows, distances, radii, reaches) = self.data.name(row), self._reaches(row)
        lines = {f"d({name}, Y)": distances, "k-distance of Y": radii, "reach-dist": reaches}
        larger = [(int(radii[at] > distances[at]), at + 1) for at in range(min(len(rows), 6))]
        cells = [[title, *values[:6]] for title, values in lines.items()]
        template = r"lrd(#) = \frac{|D|}{Σ_{Y ∈ D} reach(#, Y)} = \frac{#}{#} = #"
        return [
            Table(["Y", *self.data.named(rows[:6])], cells, larger),
            formula(template, name, name, len(rows), joined("+", reaches), self.densities[row]),
        ]

    def measured(self, row: int) -> list[Mark]:
        rows, distances, radii, reaches = (each[:20] for each in self._reaches(row))
        rings = [
            Ball(other, radius, self.metric, "Y's k-distance", filled=False)
            for other, radius in zip(rows[:4], radii, strict=False)
        ]
        links = Links(
            rows, [row] * len(rows), "accent", "reach-dist", divide(reaches, distances, 1)
        )
        return [*rings, links, *focused(row), Names(rows[:8])]
